//! The rails lab's view. It has no clock: every component is derived from the settings.

mod charts;
mod components;
mod state;

use kit_view::LabView;
use leptos::prelude::*;
use rails_model::LAB;

use components::RailsLab;

pub static VIEW: LabView = LabView {
    lab: &LAB,
    render: || view! { <RailsLab /> }.into_any(),
    poster_preset: Some("friday-evening"),
};
