//! The home page.

use leptos::either::Either;
use leptos::prelude::*;

use super::components::{BodyContent, HeadingLevel, LabCards, PostList, list_body_labs, use_site};
use super::layout::{PageKind, PageMetadata};
use super::renderer::{PageRenderer, RenderedPage};
use crate::content::HOME_ROUTE;
use crate::html::Segment;

const RECENT_POST_COUNT: usize = 8;

pub fn render_home_page(renderer: &PageRenderer) -> RenderedPage {
    let site = &renderer.site;
    let has_interactive_labs = site
        .find_page(HOME_ROUTE)
        .is_some_and(|page| !list_body_labs(site, &page.body).is_empty());
    let metadata = PageMetadata {
        kind: if has_interactive_labs {
            PageKind::Article
        } else {
            PageKind::List
        },
        labs: site.iter_labs().collect(),
        ..PageMetadata::default()
    };
    renderer.render_page(metadata, || view! { <HomePage /> })
}

#[component]
fn HomePage() -> impl IntoView {
    let sections = if use_site().is_bundled {
        Either::Left(view! { <LabsSection /> <PostsSection /> })
    } else {
        Either::Right(view! { <PostsSection /> <LabsSection /> })
    };
    view! { <HomeHeader /> <Introduction /> {sections} }
}

/// The title and summary of `pages/index.md`, or else those of the site.
#[component]
fn HomeHeader() -> impl IntoView {
    let site = use_site();
    let (default_title, default_summary) = match &site.description {
        Some(description) if site.is_bundled => (description.clone(), None),
        description => (site.title.clone(), description.clone()),
    };
    let custom_page = site.find_page(HOME_ROUTE);
    let title = custom_page
        .and_then(|page| page.post.title.clone())
        .unwrap_or(default_title);
    let summary = custom_page
        .and_then(|page| page.post.summary.clone())
        .or(default_summary);
    let is_compact = site.is_bundled;
    view! {
        <header class="page-header" class:is-compact=is_compact>
            <h1 dir="auto">{title}</h1>
            {summary.map(|summary| view! { <p class="page-summary" dir="auto">{summary}</p> })}
        </header>
    }
}

/// The body of `pages/index.md`, if it is not empty.
#[component]
fn Introduction() -> impl IntoView {
    let segments = use_site()
        .find_page(HOME_ROUTE)
        .map(|page| page.body.segments.clone())
        .unwrap_or_default();
    let is_empty = segments
        .iter()
        .all(|segment| matches!(segment, Segment::Html(html) if html.is_empty()));
    (!is_empty).then(|| {
        view! { <div class="prose introduction" dir="auto"><BodyContent segments /></div> }
    })
}

#[component]
fn PostsSection() -> impl IntoView {
    let site = use_site();
    let articles = site.posts.iter().take(RECENT_POST_COUNT).cloned().collect();
    let archive_link = (site.posts.len() > RECENT_POST_COUNT).then(|| {
        view! { <p><a href=site.base_url.resolve_path("blog/")>"All posts"</a></p> }
    });
    view! {
        <section>
            <h2 class="section-label">"Posts"</h2>
            <PostList articles heading_level=HeadingLevel::H3 />
            {archive_link}
        </section>
    }
}

#[component]
fn LabsSection() -> impl IntoView {
    (!use_site().guides.is_empty()).then(|| {
        view! {
            <section>
                <h2 class="section-label">"Labs"</h2>
                <LabCards heading_level=HeadingLevel::H3 />
            </section>
        }
    })
}
