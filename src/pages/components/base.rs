//! The site context and the smallest building blocks.

use std::sync::Arc;

use leptos::either::Either;
use leptos::prelude::*;
use leptos::tachys::html::InertElement;

use crate::site::Site;

/// The site that is being rendered.
pub fn use_site() -> Arc<Site> {
    expect_context()
}

/// Renders `view` without Leptos's hydration markers, since pages are never hydrated.
pub fn render_to_html(view: impl IntoView) -> String {
    view.to_html().replace("<!>", "")
}

/// Inserts markup without a wrapper element.
#[component]
pub fn RawHtml(
    /// Not escaped, so it must be sanitized or generated.
    html: String,
) -> impl IntoView {
    InertElement::new(html)
}

/// The header of a generated page.
#[component]
pub fn PageHeader(
    #[prop(into)] title: String,
    /// A summary below the title.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    view! {
        <header class="page-header">
            <h1>{title}</h1>
            {children.map(|children| view! { <p class="page-summary">{children()}</p> })}
        </header>
    }
}

/// The heading level of the items of a list.
#[derive(Clone, Copy)]
pub enum HeadingLevel {
    H2,
    H3,
}

#[component]
pub fn ItemHeading(
    level: HeadingLevel,
    #[prop(optional_no_strip)] class: Option<&'static str>,
    children: Children,
) -> impl IntoView {
    match level {
        HeadingLevel::H2 => Either::Left(view! { <h2 class=class>{children()}</h2> }),
        HeadingLevel::H3 => Either::Right(view! { <h3 class=class>{children()}</h3> }),
    }
}
