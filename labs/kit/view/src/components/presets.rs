use kit_model::Preset;
use leptos::prelude::*;

use super::button::Button;
use crate::runtime::use_host;

const DEFAULT_DESCRIPTION: &str = "Each preset shows one way that things go wrong.";

/// A button for each preset, and the description of the active one.
#[component]
pub fn PresetPicker(
    /// The presets to offer, if not all of the lab's.
    #[prop(into, optional)]
    presets: Option<Vec<&'static Preset>>,
) -> impl IntoView {
    let host = use_host();
    let presets = presets.unwrap_or_else(|| host.lab.presets.iter().collect());
    let description = move || {
        host.get_active_preset()
            .map_or(DEFAULT_DESCRIPTION, |preset| preset.description)
    };
    view! {
        <div class="presets" role="group" aria-label="Presets">
            {presets.into_iter().map(|preset| view! { <PresetButton preset /> }).collect_view()}
            <p>{description}</p>
        </div>
    }
}

#[component]
pub fn PresetButton(
    /// The preset that a click loads.
    preset: &'static Preset,
) -> impl IntoView {
    let host = use_host();
    let is_active = move || {
        host.get_active_preset()
            .is_some_and(|active| active.name == preset.name)
    };
    let load_preset = move || {
        host.load_preset(preset);
        if host.get_active_preset().is_some() {
            host.announce_message(preset.description.to_owned());
        }
    };
    view! {
        <Button is_pressed=is_active on_click=load_preset>
            {preset.label}
        </Button>
    }
}
