use agent_model::status::{get_caveat, get_status};
use agent_model::{Replay, get_suggestion};
use kit_view::{Button, StatusPanel, TransportBar};
use leptos::prelude::*;

use super::comparison::BaselineButton;
use super::stage::SystemScene;
use crate::state::use_lab_state;

/// The scene of one run, with its status and playback controls.
#[component]
pub fn RunPanel() -> impl IntoView {
    let state = use_lab_state();
    let caveat = move || {
        let caveat = get_caveat(&state.run.read())?;
        Some(view! { <span class="label caveat">{caveat}</span> })
    };
    view! {
        <div class="mode-panel">
            <SystemScene />
            <RunStatus />
            <TransportBar player=state.player />
            {caveat}
        </div>
    }
}

#[component]
fn RunStatus() -> impl IntoView {
    let state = use_lab_state();
    let status = Memo::new(move |_| get_status(&state.replay.read()));
    // During playback only a violation is announced. While paused, the user causes every change.
    Effect::new(move || {
        let status = status.get();
        if status.is_failure || !state.player.is_playing() {
            state.host.announce_message(status.message);
        }
    });

    let suggestion = move || get_suggestion(&state.run.read(), &state.host.get_settings().read());
    let suggestion_label = move || suggestion().map(|suggestion| suggestion.label.into_owned());
    let suggestion_class = move || {
        let is_fix = suggestion().is_some_and(|suggestion| suggestion.is_fix);
        if is_fix { "primary is-fix" } else { "primary" }
    };
    let apply_suggestion = move || {
        if let Some(suggestion) = untrack(suggestion) {
            state.host.set_params(&suggestion.changes);
            state.seek_to_outcome(suggestion.details);
        }
    };
    let trace_buttons = || {
        view! {
            <NextFailureButton class="primary is-fix" />
            <BaselineButton />
        }
    };
    view! {
        <StatusPanel
            message=move || status.read().message.clone()
            is_failure=move || status.read().is_failure
        >
            <Show when=move || suggestion().is_some() fallback=trace_buttons>
                <Button class=suggestion_class on_click=apply_suggestion>
                    {suggestion_label}
                </Button>
                <NextFailureButton />
            </Show>
        </StatusPanel>
    }
}

#[component]
fn NextFailureButton(
    /// The CSS classes.
    #[prop(optional)]
    class: &'static str,
) -> impl IntoView {
    let state = use_lab_state();
    let has_failures = move || !state.get_log().get_failure_indexes().is_empty();
    let seek_to_failure = move || {
        if let Some(index) = state.replay.with_untracked(Replay::find_next_failure) {
            state.pause_at_event(index);
        }
    };
    view! {
        <Button class is_enabled=has_failures on_click=seek_to_failure>
            "Next failure"
        </Button>
    }
}
