//! The scene of each system at the playhead. It is drawn only from the log's state entries, so an
//! imported log has the same scene as the simulation that saved it.

mod durable;
mod pipeline;
mod queue;

use agent_model::format::{format_dollars, format_or_unknown};
use agent_model::{Replay, System};
use kit_model::format::{format_count, format_long_duration};
use kit_view::Figure;
use leptos::either::EitherOf3;
use leptos::prelude::*;

use super::readout::Readout;
use crate::lanes::draw_lanes;
use crate::state::use_lab_state;
use durable::{BorrowerPhone, StateMachine};
use pipeline::{PullRequestSummary, StageList};
use queue::{CommitHistory, TaskBoard};

pub use durable::TERMINAL_STATES;

#[component]
pub fn SystemScene() -> impl IntoView {
    let state = use_lab_state();
    let system = Memo::new(move |_| state.run.read().get_system());
    let overview = move || match system.get() {
        System::Durable => Some(EitherOf3::A(view! { <StateMachine /> })),
        System::Queue => Some(EitherOf3::B(view! { <TaskBoard /> })),
        System::Pipeline => Some(EitherOf3::C(view! { <StageList /> })),
        System::Trace => None,
    };
    let sidebar = move || match system.get() {
        System::Durable => Some(EitherOf3::A(view! { <BorrowerPhone /> })),
        System::Queue => Some(EitherOf3::B(view! { <CommitHistory /> })),
        System::Pipeline => Some(EitherOf3::C(view! { <PullRequestSummary /> })),
        System::Trace => None,
    };
    view! {
        <div class=move || format!("stage {}", system.get().get_value())>
            {overview}
            <div class="lanes">
                <Figure drawing=move || draw_lanes(&state.replay.read()) />
            </div>
            {sidebar}
            <RunReadouts />
        </div>
    }
}

#[component]
fn RunReadouts() -> impl IntoView {
    let replay = use_lab_state().replay;
    let time = move || {
        replay.with(|replay| format_total(replay, replay.state.elapsed, format_long_duration))
    };
    let tokens = move || {
        replay.with(|replay| {
            format_total(replay, replay.state.usage.get_total_tokens(), format_count)
        })
    };
    let cost =
        move || replay.with(|replay| format_total(replay, replay.state.usage.cost, format_dollars));
    let format_label = move |name: &str| {
        if replay.read().is_partial() {
            format!("{name} so far")
        } else {
            name.to_owned()
        }
    };
    view! {
        <div class="readouts">
            <Readout value=time label=move || format_label("time") />
            <Readout value=tokens label=move || format_label("tokens") />
            <Readout value=cost label=move || format_label("cost") />
        </div>
    }
}

/// A missing `total` is zero in a simulation, and unknown in an imported log.
fn format_total<T: Default>(
    replay: &Replay,
    total: Option<T>,
    format_value: impl FnOnce(T) -> String,
) -> String {
    let total = total.or_else(|| replay.config.is_some().then(T::default));
    format_or_unknown(total, format_value)
}
