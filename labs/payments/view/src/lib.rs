//! The payments lab's view.

mod components;
mod state;

use kit_view::LabView;
use leptos::prelude::*;
use payments_model::LAB;

use crate::components::PaymentsLab;

pub static VIEW: LabView = LabView {
    lab: &LAB,
    render: || view! { <PaymentsLab /> }.into_any(),
    poster_preset: Some("lost-reply"),
};
