//! Controls generated from parameter declarations.

use kit_model::{Choice, Param, ParamKind, Settings, SliderRange};
use leptos::either::EitherOf3;
use leptos::prelude::*;

use super::inputs::{Select, SelectOption};
use crate::runtime::use_host;

/// The control for a parameter's kind: checkboxes, a menu, or a text box with an optional slider.
#[component]
pub fn ParamControl(
    /// One of the lab's parameters.
    param: &'static Param,
) -> impl IntoView {
    match param.kind {
        ParamKind::Flags(choices) => EitherOf3::A(view! {
            <fieldset class="flags">
                <legend>{param.label}</legend>
                {(0..choices.len()).map(|index| view! { <FlagCheckbox param index /> }).collect_view()}
            </fieldset>
        }),
        ParamKind::Choice(choices) => EitherOf3::B(view! { <ChoiceControl param choices /> }),
        ParamKind::Number { .. } | ParamKind::Text { .. } => {
            EitherOf3::C(view! { <TextControl param /> })
        }
    }
}

#[component]
fn ChoiceControl(param: &'static Param, choices: &'static [Choice]) -> impl IntoView {
    let host = use_host();
    let options: Vec<_> = choices
        .iter()
        .map(|choice| SelectOption::new(choice.value, choice.label))
        .collect();
    view! {
        <div class="control">
            <label>
                <span class="name">{param.label}</span>
                <Select
                    name=param.name
                    options
                    value=move || host.get_param_text(param)
                    on_change=move |value: String| host.set_param(param, &value)
                />
            </label>
            <p class="help">{param.help}</p>
        </div>
    }
}

#[component]
fn TextControl(param: &'static Param) -> impl IntoView {
    let host = use_host();
    let value = Memo::new(move |_| host.get_param_text(param));
    let error_message = RwSignal::new(None);
    let set_value = move |text: String| {
        error_message.set(
            host.try_set_param(param, &text)
                .err()
                .map(|error| error.to_string()),
        );
    };
    let (input_mode, unit, slider) = match param.kind {
        ParamKind::Number { unit, slider, .. } => (Some("decimal"), unit, slider),
        _ => (None, "", None),
    };
    let render_slider = move |range: SliderRange| {
        view! {
            <input
                type="range"
                aria-label=param.label
                aria-valuetext=move || format!("{} {unit}", value.read())
                min=range.min
                max=range.max
                step=range.step
                value=value.get_untracked()
                prop:value=value
                on:input:target=move |event| set_value(event.target().value())
            />
        }
    };
    view! {
        <div class="control">
            <label>
                <span class="name">{param.label}</span>
                <input
                    type="text"
                    name=param.name
                    autocomplete="off"
                    inputmode=input_mode
                    value=value.get_untracked()
                    prop:value=value
                    on:change:target=move |event| set_value(event.target().value())
                />
                <span class="unit">{unit}</span>
            </label>
            {slider.map(render_slider)}
            <p class="help">{param.help}</p>
            <p class="error" role="alert" hidden=move || error_message.read().is_none()>
                {move || error_message.get()}
            </p>
        </div>
    }
}

/// The checkbox for one flag.
#[component]
pub fn FlagCheckbox(
    /// A [`ParamKind::Flags`] parameter.
    param: &'static Param,
    /// The index of the flag among the parameter's choices.
    index: usize,
) -> impl IntoView {
    let host = use_host();
    let ParamKind::Flags(choices) = param.kind else {
        panic!("parameter {} is not a flag set", param.name)
    };
    let is_checked =
        Memo::new(move |_| host.get_settings().read().get_flags(param).contains(index));
    view! {
        <label>
            <input
                type="checkbox"
                checked=is_checked.get_untracked()
                prop:checked=is_checked
                on:change=move |_| host.toggle_flag(param, index)
            />
            {choices[index].label}
        </label>
    }
}

/// Controls under a heading.
#[component]
pub fn ParamGroup(
    /// The heading.
    title: &'static str,
    /// The parameters, in order.
    #[prop(into)]
    params: Vec<&'static Param>,
    /// Whether a parameter has any effect under the given settings. If not, its control is hidden.
    #[prop(default = |_, _| true)]
    is_applicable: fn(&Param, &Settings) -> bool,
) -> impl IntoView {
    let settings = use_host().get_settings();
    let render_control = move |param: &'static Param| {
        view! {
            <div hidden=move || !is_applicable(param, &settings.read())>
                <ParamControl param />
            </div>
        }
    };
    view! {
        <fieldset class="group">
            <legend>{title}</legend>
            {params.into_iter().map(render_control).collect_view()}
        </fieldset>
    }
}
