//! The 404 page.

use leptos::prelude::*;

use super::components::{PageHeader, use_site};
use super::layout::PageMetadata;
use super::post::{AdjacentPosts, render_article_page};
use super::renderer::{PageRenderer, RenderedPage};
use crate::content::NOT_FOUND_ROUTE;

/// Renders `pages/404.md`, or a default page if there is none.
pub fn render_not_found_page(renderer: &PageRenderer) -> RenderedPage {
    if let Some(custom_page) = renderer.site.find_page(NOT_FOUND_ROUTE) {
        return render_article_page(renderer, custom_page, AdjacentPosts::default());
    }
    let metadata = PageMetadata {
        route: NOT_FOUND_ROUTE.to_owned(),
        title: Some("Page not found".to_owned()),
        ..PageMetadata::default()
    };
    renderer.render_page(metadata, || view! { <NotFoundPage /> })
}

#[component]
fn NotFoundPage() -> impl IntoView {
    let site = use_site();
    let posts_url = site.base_url.resolve_path("blog/");
    let labs_url = site.base_url.resolve_path("labs/");
    view! {
        <PageHeader title="There is no page here">
            "The address may be mistyped, or the page may have moved. Try the "
            <a href=posts_url>"posts"</a> " or the " <a href=labs_url>"labs"</a> "."
        </PageHeader>
    }
}
