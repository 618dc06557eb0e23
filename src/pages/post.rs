//! A post, or a page such as About.

use std::sync::Arc;

use leptos::either::Either;
use leptos::prelude::*;
use url::Url;

use super::components::{Attachments, BodyContent, LeadImages, PostTime, list_body_labs, use_site};
use super::layout::{PageKind, PageMetadata};
use super::renderer::{PageRenderer, RenderedPage};
use crate::content::Author;
use crate::site::Article;

/// An article with fewer headings has no table of contents.
const MIN_TABLE_OF_CONTENTS_ENTRIES: usize = 3;

/// The posts before and after a post, by date.
#[derive(Default)]
pub struct AdjacentPosts {
    pub older: Option<Arc<Article>>,
    pub newer: Option<Arc<Article>>,
}

pub fn render_article_page(
    renderer: &PageRenderer,
    article: &Arc<Article>,
    adjacent_posts: AdjacentPosts,
) -> RenderedPage {
    let post = &article.post;
    let metadata = PageMetadata {
        route: post.route.clone(),
        title: Some(article.get_display_title().to_owned()),
        description: article.get_description().map(str::to_owned),
        language: post.language.clone(),
        image_url: post.image.clone().or_else(|| post.banner.clone()),
        kind: PageKind::Article,
        labs: list_body_labs(&renderer.site, &article.body),
        ..PageMetadata::default()
    };
    let article = article.clone();
    renderer.render_page(
        metadata,
        || view! { <ArticlePage article adjacent_posts /> },
    )
}

#[component]
fn ArticlePage(article: Arc<Article>, adjacent_posts: AdjacentPosts) -> impl IntoView {
    view! {
        <article class="post">
            <ArticleHeader article=article.clone() />
            <TableOfContents article=article.clone() />
            <div class="prose" dir="auto">
                <LeadImages article=article.clone() />
                <Attachments article=article.clone() />
                <BodyContent segments=article.body.segments.clone() />
            </div>
            <footer>
                <TagLinks names=article.post.tags.clone() />
                {article.post.url.clone().map(|url| view! { <OriginalLink url /> })}
                <AdjacentPostLinks posts=adjacent_posts />
            </footer>
        </article>
    }
}

#[component]
fn ArticleHeader(article: Arc<Article>) -> impl IntoView {
    let post = &article.post;
    let summary = post
        .summary
        .clone()
        .filter(|summary| !is_repeated_in_excerpt(summary, &article.body.excerpt));
    let external_link = post.external_url.as_ref().map(|url| {
        let label = format!("Read it at {}", url.host_str().unwrap_or_default());
        view! { <p class="external-link"><a href=url.to_string()>{label}</a></p> }
    });
    // The display title of an untitled post is its excerpt, which the body repeats.
    let is_title_redundant = post.title.is_none() && article.get_description().is_some();
    view! {
        <header class="page-header">
            <Byline article=article.clone() />
            <h1 dir="auto" class=is_title_redundant.then_some("visually-hidden")>
                {article.get_display_title().to_owned()}
            </h1>
            {summary.map(|summary| view! { <p class="page-summary" dir="auto">{summary}</p> })}
            {external_link}
        </header>
    }
}

/// Many feeds create a summary by truncating the text. This compares the first 80% of `summary`,
/// up to 40 bytes.
fn is_repeated_in_excerpt(summary: &str, excerpt: &str) -> bool {
    let prefix_length = summary.floor_char_boundary(40.min(summary.len() * 4 / 5));
    excerpt.starts_with(&summary[..prefix_length])
}

#[component]
fn Byline(article: Arc<Article>) -> impl IntoView {
    let Article { post, body, .. } = &*article;
    let authors = post
        .authors
        .iter()
        .map(|author| view! { <AuthorCredit author=author.clone() /> });
    let reading_time = (body.reading_minutes > 1).then(|| {
        view! { <span lang="en">{format!("{} min read", body.reading_minutes)}</span> }
    });
    view! {
        <p class="byline">
            {post.date.map(|date| view! { <PostTime date /> })}
            {authors.collect_view()}
            {reading_time}
        </p>
    }
}

#[component]
fn AuthorCredit(author: Author) -> impl IntoView {
    let name = author.name.or_else(|| author.url.clone());
    let name = match author.url {
        Some(url) => Either::Left(view! { <a href=url>{name}</a> }),
        None => Either::Right(name),
    };
    let avatar = author.avatar.map(|url| {
        view! { <img src=url alt="" width="24" height="24" loading="lazy" /> }
    });
    view! { <span class="author" dir="auto">{avatar} {name}</span> }
}

/// Links to the headings of the top two levels.
#[component]
fn TableOfContents(article: Arc<Article>) -> impl IntoView {
    let headings = &article.body.headings;
    let top_level = headings
        .iter()
        .map(|heading| heading.level)
        .min()
        .unwrap_or(2);
    let entries = headings
        .iter()
        .filter(|heading| heading.level <= top_level + 1 && !heading.text.trim().is_empty())
        .map(|heading| {
            let class = (heading.level > top_level).then_some("is-nested");
            let href = format!("#{}", heading.id);
            view! { <li class=class><a href=href>{heading.text.clone()}</a></li> }
        })
        .collect_view();
    (entries.len() >= MIN_TABLE_OF_CONTENTS_ENTRIES).then(|| {
        view! {
            <details class="table-of-contents">
                <summary lang="en">"Contents"</summary>
                <nav aria-label="Contents"><ul dir="auto">{entries}</ul></nav>
            </details>
        }
    })
}

/// Links to the tag pages. A name that no post has as a tag is omitted.
#[component]
fn TagLinks(names: Vec<String>) -> impl IntoView {
    let site = use_site();
    let render_link = |name: String| {
        let tag = site.tags.get(&name.to_lowercase())?;
        let href = site.base_url.resolve_path(&tag.route);
        Some(view! { <li><a href=href dir="auto">{name}</a></li> })
    };
    let links = names.into_iter().filter_map(render_link).collect_view();
    (!links.is_empty()).then(|| view! { <ul class="tags" aria-label="Tags">{links}</ul> })
}

/// A link to a post's original URL. It is omitted if this site has replaced the original one.
#[component]
fn OriginalLink(url: Url) -> impl IntoView {
    let site = use_site();
    let is_on_this_site =
        site.base_url.has_origin() && url.as_str().starts_with(&site.base_url.resolve_url(""));
    let host = url.host_str().unwrap_or_default().to_owned();
    (!is_on_this_site).then(|| {
        view! {
            <p class="original-link" lang="en">
                "First published at " <a href=url.to_string()>{host}</a> "."
            </p>
        }
    })
}

#[component]
fn AdjacentPostLinks(posts: AdjacentPosts) -> impl IntoView {
    let AdjacentPosts { older, newer } = posts;
    let older = older.map(|article| {
        view! { <AdjacentPostLink article rel="prev" label="Older" /> }
    });
    let newer = newer.map(|article| {
        view! { <AdjacentPostLink article rel="next" label="Newer" /> }
    });
    (older.is_some() || newer.is_some()).then(|| {
        view! { <nav class="adjacent-posts" aria-label="More posts">{older} {newer}</nav> }
    })
}

#[component]
fn AdjacentPostLink(
    article: Arc<Article>,
    rel: &'static str,
    label: &'static str,
) -> impl IntoView {
    view! {
        <a rel=rel href=use_site().base_url.resolve_path(&article.post.route)>
            <small lang="en">{label}</small>
            <span dir="auto">{article.get_display_title().to_owned()}</span>
        </a>
    }
}
