//! Lists of posts.

use std::sync::Arc;

use leptos::either::Either;
use leptos::prelude::*;

use super::base::{HeadingLevel, ItemHeading, use_site};
use crate::content::PostDate;
use crate::site::Article;

#[component]
pub fn PostList(articles: Vec<Arc<Article>>, heading_level: HeadingLevel) -> impl IntoView {
    if articles.is_empty() {
        return Either::Left(view! { <p class="page-summary">"There are no posts yet."</p> });
    }
    let items = articles
        .into_iter()
        .map(|article| view! { <PostListItem article heading_level /> })
        .collect_view();
    Either::Right(view! { <ul class="post-list">{items}</ul> })
}

#[component]
fn PostListItem(article: Arc<Article>, heading_level: HeadingLevel) -> impl IntoView {
    let post = &article.post;
    let href = use_site().base_url.resolve_path(&post.route);
    let title = article.get_display_title().to_owned();
    let is_untitled = post.title.is_none();
    // The display title of an untitled post already is its excerpt.
    let summary = article.get_description().filter(|_| !is_untitled);
    view! {
        <li>
            {post.date.map(|date| view! { <PostTime date /> })}
            <div dir="auto" lang=post.language.clone()>
                <ItemHeading level=heading_level class=is_untitled.then_some("is-untitled")>
                    <a href=href>{title}</a>
                </ItemHeading>
                {summary.map(|summary| view! { <p dir="auto">{summary.to_owned()}</p> })}
            </div>
        </li>
    }
}

#[component]
pub fn PostTime(date: PostDate) -> impl IntoView {
    let day = date.get_day().to_string();
    view! { <time datetime=day lang="en" dir="ltr">{date.format_long_date()}</time> }
}
