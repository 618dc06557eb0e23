use kit_model::Param;
use kit_view::Button;
use leptos::html::Input;
use leptos::prelude::*;
use rails_model::list_m_interpretations;
use rails_model::params::AMOUNT;

use crate::state::use_rails_state;

const AMBIGUOUS_M_MESSAGE: &str =
    "M is million in English, but miliar (billion) in Indonesian. Which is it?";

/// A labelled input that sets its parameter on every keystroke, and its error message.
#[component]
pub fn ParamField(
    /// The parameter to edit.
    param: &'static Param,
    /// The text to display while `param` has no draft.
    #[prop(into)]
    value: Signal<String>,
    /// The input's `type` attribute.
    #[prop(default = "text")]
    input_type: &'static str,
) -> impl IntoView {
    let state = use_rails_state();
    let text = Memo::new(move |_| match state.get_draft(param) {
        Some(draft) => draft.text,
        None => value.get(),
    });
    let input_ref = NodeRef::<Input>::new();
    // `prop:value` would also write an unchanged value, which clears a partly typed date.
    Effect::new(move || {
        let text = text.get();
        if let Some(input) = input_ref.get()
            && input.value() != text
        {
            input.set_value(&text);
        }
    });
    view! {
        <label class="field">
            <span class="muted">{param.label}</span>
            <input
                type=input_type
                node_ref=input_ref
                aria-label=param.label
                autocomplete="off"
                value=text.get_untracked()
                on:input:target=move |event| state.edit_param(param, event.target().value())
            />
        </label>
        <FieldError param />
    }
}

/// The error in a draft. An amount with an ambiguous M gets a button for each meaning.
#[component]
fn FieldError(
    /// The parameter whose draft is checked.
    param: &'static Param,
) -> impl IntoView {
    let state = use_rails_state();
    let interpretations = Memo::new(move |_| {
        state
            .get_draft(param)
            .filter(|draft| draft.error.is_some())
            .and_then(|draft| list_m_interpretations(&draft.text))
            .map(Vec::from)
            .unwrap_or_default()
    });
    let message = Memo::new(move |_| {
        if interpretations.read().is_empty() {
            let error = state.get_draft(param).and_then(|draft| draft.error);
            error.map(|error| error.to_string())
        } else {
            Some(AMBIGUOUS_M_MESSAGE.to_owned())
        }
    });
    let render_button = move |text: String| {
        let label = text.clone();
        let set_amount = move || state.edit_param(&AMOUNT, text.clone());
        view! { <Button on_click=set_amount>{label}</Button> }
    };
    view! {
        <div class="error" role="alert">
            {move || message.get().map(|message| view! { <span>{message}</span> })}
            <For each=move || interpretations.get() key=String::clone children=render_button />
        </div>
    }
}
