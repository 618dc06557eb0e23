use leptos::html::Input;
use leptos::prelude::*;

/// One option of a [`Select`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SelectOption {
    pub value: String,
    pub label: String,
}

impl SelectOption {
    pub fn new(value: impl Into<String>, label: impl Into<String>) -> Self {
        Self {
            value: value.into(),
            label: label.into(),
        }
    }
}

/// A controlled `<select>`.
#[component]
pub fn Select(
    /// The options, in order.
    #[prop(into)]
    options: Signal<Vec<SelectOption>>,
    /// The value of the selected option.
    #[prop(into)]
    value: Signal<String>,
    /// Called with the value of the option that the user selects.
    #[prop(into)]
    on_change: Callback<String>,
    /// The accessible name, if no `<label>` encloses this.
    #[prop(optional)]
    label: Option<&'static str>,
    /// The `name` attribute.
    #[prop(optional)]
    name: Option<&'static str>,
) -> impl IntoView {
    let value = Memo::new(move |_| value.get());
    let render_option = move |option: SelectOption| {
        let option_value = option.value.clone();
        let is_selected = move || *value.read() == option_value;
        view! {
            <option value=option.value selected=untrack(&is_selected) prop:selected=is_selected>
                {option.label}
            </option>
        }
    };
    view! {
        <select
            name=name
            aria-label=label
            on:change:target=move |event| on_change.run(event.target().value())
        >
            <For each=move || options.get() key=SelectOption::clone children=render_option />
        </select>
    }
}

/// A controlled slider over the integers from 0 to `max`.
#[component]
pub fn RangeInput(
    /// The largest value.
    #[prop(into)]
    max: Signal<u64>,
    /// The position of the thumb.
    #[prop(into)]
    value: Signal<u64>,
    /// `value` as screen readers announce it, with its unit.
    #[prop(into)]
    value_text: Signal<String>,
    /// Called with each new value during a drag.
    #[prop(into)]
    on_input: Callback<u64>,
    /// The accessible name, if no `<label>` encloses this.
    #[prop(optional)]
    label: Option<&'static str>,
) -> impl IntoView {
    let input_ref = NodeRef::<Input>::new();
    let max_and_value = Memo::new(move |_| (max.get(), value.get()));
    // One effect sets both, because the browser clamps the value to the current maximum.
    Effect::new(move || {
        let (max, value) = max_and_value.get();
        if let Some(input) = input_ref.get() {
            input.set_max(&max.to_string());
            input.set_value(&value.to_string());
        }
    });
    view! {
        <input
            type="range"
            node_ref=input_ref
            max=max.get_untracked()
            value=value.get_untracked()
            aria-label=label
            aria-valuetext=value_text
            on:input:target=move |event| on_input.run(event.target().value_as_number() as u64)
        />
    }
}
