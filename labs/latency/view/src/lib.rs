//! The latency lab's view.

mod charts;
mod components;
mod scene;
mod state;

use kit_view::{
    LabShell, LabView, PlaybackSpeed, Poster, PresetPicker, TransportBar, provide_player, use_host,
};
use latency_model::{LAB, Run};
use leptos::either::Either;
use leptos::prelude::*;

use crate::components::{
    AdvancedSettings, ExportPanel, LaneList, MainControls, ResultsPanel, RunStatus, SceneLegend,
    SizingPanel,
};
use crate::state::send_request;

pub static VIEW: LabView = LabView {
    lab: &LAB,
    render: || view! { <LatencyLab /> }.into_any(),
    poster_preset: Some("flash-crowd"),
};

#[component]
fn LatencyLab() -> impl IntoView {
    let host = use_host();
    // Half speed is slow enough to follow one request across its worker.
    let player = provide_player::<Run>(PlaybackSpeed::HALF);
    if host.is_poster() {
        return Either::Left(view! {
            <Poster>
                <LaneList />
            </Poster>
        });
    }
    let details = || {
        view! {
            <PresetPicker />
            <AdvancedSettings />
            <ResultsPanel />
            <SizingPanel />
            <ExportPanel />
        }
    };
    Either::Right(view! {
        <LabShell details>
            <div class="stage" on:click=move |_| send_request(host, player)>
                <LaneList />
            </div>
            <RunStatus />
            <SceneLegend />
            <MainControls />
            <TransportBar player />
        </LabShell>
    })
}
