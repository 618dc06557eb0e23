//! The agent lab's view.

mod charts;
mod components;
mod interval;
mod lanes;
mod state;
mod tabs;

use agent_model::LAB;
use kit_view::LabView;
use leptos::prelude::*;

use components::AgentLab;

pub static VIEW: LabView = LabView {
    lab: &LAB,
    render: || view! { <AgentLab /> }.into_any(),
    poster_preset: Some("resume"),
};
