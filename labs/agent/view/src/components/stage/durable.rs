use agent_model::{KeyGroup, RunState, StateKey};
use kit_model::ChoiceEnum;
use leptos::prelude::*;

use crate::state::use_lab_state;

const ACTIVE_STATES: [RunState; 3] = [RunState::Pending, RunState::Running, RunState::AwaitingTool];
/// The states in which a durable run ends.
pub const TERMINAL_STATES: [RunState; 5] = [
    RunState::Completed,
    RunState::Failed,
    RunState::Escalated,
    RunState::Stuck,
    RunState::Quarantined,
];
const MAX_VISIBLE_MESSAGES: usize = 3;

/// Every state of a durable run, with the current one filled.
#[component]
pub fn StateMachine() -> impl IntoView {
    let replay = use_lab_state().replay;
    let current_state =
        Memo::new(move |_| RunState::from_value(replay.read().get_state_value(StateKey::State)));
    let render_chip = move |run_state: RunState| {
        let class = move || {
            if current_state.get() == Some(run_state) {
                get_current_chip_class(run_state)
            } else {
                "chip todo"
            }
        };
        view! { <span class=class>{run_state.get_label()}</span> }
    };
    view! {
        <div class="state-machine">
            <div class="active-states">{ACTIVE_STATES.map(render_chip).collect_view()}</div>
            <div class="terminal-states">{TERMINAL_STATES.map(render_chip).collect_view()}</div>
        </div>
    }
}

fn get_current_chip_class(run_state: RunState) -> &'static str {
    match run_state {
        RunState::Pending | RunState::Running => "chip in-progress",
        RunState::Completed => "chip done",
        RunState::Failed | RunState::Quarantined => "chip errored",
        RunState::AwaitingTool | RunState::Escalated | RunState::Stuck => "chip blocked",
    }
}

/// The latest messages that the borrower received. Each one after the first is a duplicate.
#[component]
pub fn BorrowerPhone() -> impl IntoView {
    let replay = use_lab_state().replay;
    let messages = move || {
        let replay = replay.read();
        let entries = replay.get_state_entries(KeyGroup::Messages);
        let hidden_count = entries.len().saturating_sub(MAX_VISIBLE_MESSAGES);
        entries
            .into_iter()
            .enumerate()
            .skip(hidden_count)
            .map(|(index, (_, text))| {
                let class = if index == 0 {
                    "message"
                } else {
                    "message is-duplicate"
                };
                let text = text.to_owned();
                view! { <span class=class>{text}</span> }
            })
            .collect_view()
    };
    view! {
        <div class="sidebar phone">
            <span class="label">"Borrower"</span>
            <div class="sidebar-items">{messages}</div>
        </div>
    }
}
