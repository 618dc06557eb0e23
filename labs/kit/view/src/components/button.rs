use leptos::prelude::*;

/// ARIA states are the strings `true` and `false`, unlike HTML's boolean attributes.
pub fn format_aria_bool(value: bool) -> &'static str {
    if value { "true" } else { "false" }
}

/// A button that keeps the keyboard focus when it becomes disabled.
#[component]
pub fn Button(
    /// Called on a click, while `is_enabled` is true.
    #[prop(into)]
    on_click: Callback<()>,
    /// Sets `aria-disabled` when false. The `disabled` attribute would drop the focus.
    #[prop(into, default = true.into())]
    is_enabled: Signal<bool>,
    /// Makes this a toggle button, with `aria-pressed`.
    #[prop(into, optional)]
    is_pressed: Option<Signal<bool>>,
    /// The CSS classes.
    #[prop(into, optional)]
    class: Signal<String>,
    children: Children,
) -> impl IntoView {
    let is_enabled = Memo::new(move |_| is_enabled.get());
    view! {
        <button
            type="button"
            class=class
            aria-pressed=move || is_pressed.get().map(format_aria_bool)
            aria-disabled=move || (!is_enabled.get()).then_some("true")
            tabindex=move || (!is_enabled.get()).then_some("-1")
            on:click=move |_| {
                if is_enabled.get() {
                    on_click.run(());
                }
            }
        >
            {children()}
        </button>
    }
}

/// A decorative icon with a single path.
#[component]
pub fn Icon(
    /// SVG path data.
    #[prop(into)]
    path: Signal<&'static str>,
    /// The coordinate system of `path`.
    #[prop(default = "0 0 16 16")]
    view_box: &'static str,
) -> impl IntoView {
    view! {
        <svg viewBox=view_box aria-hidden="true">
            <path d=move || path.get() />
        </svg>
    }
}
