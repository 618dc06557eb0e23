//! The paginated post lists, the tag index and the page index.

use std::sync::Arc;

use kit_model::format::format_plural;
use leptos::either::Either;
use leptos::prelude::*;
use rayon::prelude::*;

use super::components::{HeadingLevel, PageHeader, PostList, use_site};
use super::layout::PageMetadata;
use super::renderer::{PageRenderer, RenderedPage};
use crate::content::Tag;
use crate::site::Article;

const POSTS_PER_PAGE: usize = 25;

pub fn render_blog_pages(renderer: &PageRenderer) -> impl ParallelIterator<Item = RenderedPage> {
    render_paginated_list(
        renderer,
        "blog/",
        "Posts".to_owned(),
        renderer.site.posts.clone(),
    )
}

pub fn render_tag_pages(
    renderer: &PageRenderer,
    tag: &Tag,
) -> impl ParallelIterator<Item = RenderedPage> {
    let post_count_text = format_plural(tag.post_indices.len() as u64, "post");
    let title = format!("{post_count_text} tagged “{}”", tag.name);
    let articles = tag
        .post_indices
        .iter()
        .map(|index| renderer.site.posts[*index].clone())
        .collect();
    render_paginated_list(renderer, &tag.route, title, articles)
}

fn render_paginated_list(
    renderer: &PageRenderer,
    list_route: &str,
    title: String,
    articles: Vec<Arc<Article>>,
) -> impl ParallelIterator<Item = RenderedPage> {
    let page_count = articles.len().div_ceil(POSTS_PER_PAGE).max(1);
    (1..=page_count).into_par_iter().map(move |page_number| {
        let page_title = if page_number == 1 {
            title.clone()
        } else {
            format!("{title}, page {page_number}")
        };
        let metadata =
            create_list_metadata(&format_page_route(list_route, page_number), &page_title);
        let articles = articles
            .iter()
            .skip((page_number - 1) * POSTS_PER_PAGE)
            .take(POSTS_PER_PAGE)
            .cloned()
            .collect();
        renderer.render_page(metadata, || {
            let pagination = (page_count > 1).then(|| {
                view! { <Pagination list_route page_number page_count /> }
            });
            view! {
                <PageHeader title=title.clone() />
                <PostList articles heading_level=HeadingLevel::H2 />
                {pagination}
            }
        })
    })
}

fn format_page_route(list_route: &str, page_number: usize) -> String {
    if page_number == 1 {
        list_route.to_owned()
    } else {
        format!("{list_route}page/{page_number}/")
    }
}

fn create_list_metadata(route: &str, title: &str) -> PageMetadata {
    PageMetadata {
        route: route.to_owned(),
        title: Some(title.to_owned()),
        ..PageMetadata::default()
    }
}

#[component]
fn Pagination(
    /// The route of the first page.
    #[prop(into)]
    list_route: String,
    /// From 1 to `page_count`.
    page_number: usize,
    page_count: usize,
) -> impl IntoView {
    let site = use_site();
    let get_page_url = |number| {
        site.base_url
            .resolve_path(&format_page_route(&list_route, number))
    };
    let newer_url = (page_number > 1).then(|| get_page_url(page_number - 1));
    let older_url = (page_number < page_count).then(|| get_page_url(page_number + 1));
    view! {
        <nav class="pagination" aria-label="Pages" lang="en">
            {newer_url.map(|href| view! { <a rel="prev" href=href>"Newer posts"</a> })}
            <span>{format!("Page {page_number} of {page_count}")}</span>
            {older_url.map(|href| view! { <a rel="next" href=href>"Older posts"</a> })}
        </nav>
    }
}

pub fn render_tag_index(renderer: &PageRenderer) -> RenderedPage {
    renderer.render_page(create_list_metadata("tags/", "Tags"), || {
        view! {
            <PageHeader title="Tags" />
            <TagIndex />
        }
    })
}

#[component]
fn TagIndex() -> impl IntoView {
    let site = use_site();
    if site.tags.is_empty() {
        return Either::Left(view! { <p class="page-summary">"No post has a tag."</p> });
    }
    let items = site.tags.values().map(|tag| {
        view! {
            <li>
                <a href=site.base_url.resolve_path(&tag.route) dir="auto">{tag.name.clone()}</a>
                " "
                <span>{tag.post_indices.len()}</span>
            </li>
        }
    });
    Either::Right(view! { <ul class="tag-index">{items.collect_view()}</ul> })
}

/// The list of the pages from `pages/`, at `route`.
pub fn render_page_index(renderer: &PageRenderer, route: &str) -> RenderedPage {
    let articles = renderer.site.iter_listed_pages().cloned().collect();
    renderer.render_page(create_list_metadata(route, "Pages"), || {
        view! {
            <PageHeader title="Pages" />
            <PostList articles heading_level=HeadingLevel::H2 />
        }
    })
}
