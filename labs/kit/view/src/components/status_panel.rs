use kit_model::Suggestion;
use leptos::prelude::*;

use super::button::Button;

/// The message that describes the run, followed by the lab's two main buttons.
#[component]
pub fn StatusPanel(
    /// One or two sentences, from the model.
    #[prop(into)]
    message: Signal<String>,
    /// Whether `message` describes a failure.
    #[prop(into)]
    is_failure: Signal<bool>,
    children: Children,
) -> impl IntoView {
    view! {
        <div class="status">
            <p class="status-message" class:is-failure=is_failure>
                {message}
            </p>
            {children()}
        </div>
    }
}

/// The lab's primary button, which causes a failure or fixes it.
#[component]
pub fn SuggestionButton<Details: Clone + Send + Sync + 'static>(
    /// Supplies the label and the color.
    #[prop(into)]
    suggestion: Signal<Suggestion<Details>>,
    /// Called with `suggestion` on a click. It must apply the changes, typically with
    /// [`Host::set_params`](crate::Host::set_params).
    on_apply: impl Fn(Suggestion<Details>) + Send + Sync + 'static,
    /// See [`Button`].
    #[prop(into, default = true.into())]
    is_enabled: Signal<bool>,
) -> impl IntoView {
    view! {
        <Button
            class=move || if suggestion.read().is_fix { "primary is-fix" } else { "primary" }
            is_enabled
            on_click=move || on_apply(suggestion.get())
        >
            {move || suggestion.read().label.to_string()}
        </Button>
    }
}
