//! The train lab's view.

mod components;
mod state;
mod track_geometry;
mod waveform;

use kit_view::{LabShell, LabView, Poster, PresetPicker, TransportBar};
use leptos::either::Either;
use leptos::prelude::*;
use train_model::LAB;

use components::{
    AdvancedSettings, Charts, ControlButtons, Oscilloscope, OscilloscopeScreen, PacketWorkbench,
    RailwayStatus, ThrottlePanel, TrackLayout,
};
use state::provide_lab_state;

pub static VIEW: LabView = LabView {
    lab: &LAB,
    render: || view! { <TrainLab /> }.into_any(),
    poster_preset: None,
};

#[component]
fn TrainLab() -> impl IntoView {
    let state = provide_lab_state();
    if state.host.is_poster() {
        return Either::Left(view! {
            <Poster>
                <TrackLayout />
                <OscilloscopeScreen />
            </Poster>
        });
    }
    let details = || {
        view! {
            <PresetPicker />
            <Oscilloscope />
            <Charts />
            <PacketWorkbench />
            <AdvancedSettings />
        }
    };
    Either::Right(view! {
        <LabShell details>
            <div class="stage">
                <TrackLayout />
                <ThrottlePanel />
            </div>
            <RailwayStatus />
            <ControlButtons />
            <TransportBar player=state.player />
        </LabShell>
    })
}
