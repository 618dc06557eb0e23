use leptos::prelude::*;

/// One total below a scene.
#[component]
pub fn Readout(
    /// The formatted number.
    #[prop(into)]
    value: Signal<String>,
    /// The text that follows `value`.
    #[prop(into)]
    label: Signal<String>,
) -> impl IntoView {
    view! {
        <div class="readout">
            <span class="readout-value">{value}</span>
            <span class="label">{label}</span>
        </div>
    }
}
