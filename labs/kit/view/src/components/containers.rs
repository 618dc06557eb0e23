use leptos::prelude::*;

/// A section that is collapsed at first.
#[component]
pub fn Disclosure(
    /// The text of the toggle.
    summary: &'static str,
    children: Children,
) -> impl IntoView {
    view! {
        <details class="disclosure">
            <summary>{summary}</summary>
            {children()}
        </details>
    }
}

/// A container with scrollbars, which can be focused so that the keyboard can scroll it.
#[component]
pub fn ScrollRegion(
    /// The CSS classes, which must set `overflow`.
    class: &'static str,
    /// The accessible name.
    label: &'static str,
    children: Children,
) -> impl IntoView {
    view! {
        <div class=class role="group" aria-label=label tabindex="0">
            {children()}
        </div>
    }
}
