//! The controls for the lab's parameters and presets.

use agent_model::params::{
    BAILS, BUDGET, BUGS, EXPOSURE, FAULTS, GIT, INCIDENT, INCIDENT_SHARE, KILL, PERSISTENCE, RUN,
    RUNS, SAFEGUARDS, SLOWNESS, STALE_SPECS,
};
use agent_model::{Config, Safeguard, System, get_featured_presets};
use kit_model::{Param, Preset, SEED, Settings};
use kit_view::{Disclosure, FlagCheckbox, ParamGroup, PresetButton, PresetPicker};
use leptos::prelude::*;

use crate::state::use_lab_state;

const DEFAULT_DESCRIPTION: &str =
    "Each button shows what goes wrong without the safeguard beside it.";

static ADVANCED_PARAMS: &[&Param] = &[
    &INCIDENT,
    &KILL,
    &RUNS,
    &INCIDENT_SHARE,
    &RUN,
    &FAULTS,
    &PERSISTENCE,
    &EXPOSURE,
    &BUDGET,
    &GIT,
    &BUGS,
    &STALE_SPECS,
    &BAILS,
    &SLOWNESS,
    &SEED,
];

/// The safeguards of the displayed system, each with the preset that demonstrates its absence.
#[component]
pub fn SafeguardSettings() -> impl IntoView {
    let state = use_lab_state();
    let safeguards = move || Safeguard::iter_for_system(state.tab_system.get()).collect::<Vec<_>>();
    let title = move || format!("Break something else: {} safeguards", safeguards().len());
    let description = move || {
        state
            .host
            .get_active_preset()
            .map_or(DEFAULT_DESCRIPTION, |preset| preset.description)
    };
    view! {
        <details class="disclosure" hidden=move || state.tab_system.get() == System::Trace>
            <summary>{title}</summary>
            <span class="label">{description}</span>
            <div class="safeguards">
                <For each=safeguards key=|safeguard| *safeguard let(safeguard)>
                    <SafeguardRow safeguard />
                </For>
            </div>
        </details>
    }
}

#[component]
fn SafeguardRow(safeguard: Safeguard) -> impl IntoView {
    let scripted_label = safeguard
        .is_scripted()
        .then(|| view! { <span class="label scripted-label">"Scripted scenario"</span> });
    view! {
        <div class="safeguard">
            <FlagCheckbox param=&SAFEGUARDS index=usize::from(safeguard) />
            <PresetButton preset=safeguard.get_spec().preset />
            {scripted_label}
        </div>
    }
}

/// The presets of the displayed system that are not associated with one safeguard.
#[component]
pub fn FeaturedPresets() -> impl IntoView {
    let state = use_lab_state();
    move || {
        let presets: Vec<&'static Preset> = get_featured_presets(state.tab_system.get())
            .iter()
            .collect();
        (!presets.is_empty()).then(|| view! { <PresetPicker presets /> })
    }
}

#[component]
pub fn AdvancedSettings() -> impl IntoView {
    view! {
        <Disclosure summary="More settings: incidents, failure rates, git">
            <ParamGroup title="This system" params=ADVANCED_PARAMS.to_vec() is_applicable />
        </Disclosure>
    }
}

/// Whether `param` affects the run that `settings` selects.
fn is_applicable(param: &Param, settings: &Settings) -> bool {
    let config = Config::new(settings);
    let system_params: &[&Param] = match config.system {
        System::Durable if config.is_fleet() => &[
            &INCIDENT,
            &KILL,
            &RUNS,
            &INCIDENT_SHARE,
            &FAULTS,
            &PERSISTENCE,
            &EXPOSURE,
            &BUDGET,
        ],
        System::Durable => &[
            &INCIDENT,
            &KILL,
            &RUN,
            &FAULTS,
            &PERSISTENCE,
            &EXPOSURE,
            &BUDGET,
        ],
        System::Queue => &[&GIT, &BUGS, &STALE_SPECS, &BAILS],
        System::Pipeline => &[&INCIDENT, &SLOWNESS],
        System::Trace => &[],
    };
    *param == SEED || system_params.contains(&param)
}
