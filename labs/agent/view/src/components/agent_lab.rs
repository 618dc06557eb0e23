use kit_view::{LabShell, Poster};
use leptos::either::Either;
use leptos::prelude::*;

use super::file_section::FileSection;
use super::fleet::{FleetPanel, FleetResults};
use super::run_panel::RunPanel;
use super::run_results::RunResults;
use super::settings::{AdvancedSettings, FeaturedPresets, SafeguardSettings};
use super::stage::SystemScene;
use super::tab_bar::TabBar;
use crate::state::{provide_lab_state, use_lab_state};
use crate::tabs::Tab;

/// The root component.
#[component]
pub fn AgentLab() -> impl IntoView {
    let state = provide_lab_state();
    if state.host.is_poster() {
        return Either::Left(view! {
            <Poster>
                <SystemScene />
            </Poster>
        });
    }
    let details = || view! { <LabDetails /> };
    Either::Right(view! {
        <LabShell details>
            <Show when=move || state.host.is_expanded()>
                <TabBar />
            </Show>
            <Show when=move || state.tab.get().is_fleet() fallback=|| view! { <RunPanel /> }>
                <FleetPanel />
            </Show>
        </LabShell>
    })
}

/// Everything that a compact lab omits.
#[component]
fn LabDetails() -> impl IntoView {
    let state = use_lab_state();
    let render_results = |tab: Tab| {
        if tab.is_fleet() {
            Either::Left(view! { <FleetResults /> })
        } else {
            Either::Right(view! { <RunResults /> })
        }
    };
    view! {
        <SafeguardSettings />
        <FileSection />
        // The key resets the event list's query and toggles when the tab changes.
        <For each=move || [state.tab.get()] key=|tab| *tab children=render_results />
        <FeaturedPresets />
        <AdvancedSettings />
    }
}
