use kit_model::{Nanos, Suggestion};
use kit_view::{StatusPanel, SuggestionButton};
use leptos::prelude::*;
use train_model::status::{Status, SuggestionDetails};

use crate::state::use_lab_state;

/// How far a suggestion advances a paused playhead, so that its effect is visible.
const PAUSED_ADVANCE: Nanos = Nanos::from_secs(2);

/// The status message and the suggestion button. Each change of status is also announced.
#[component]
pub fn RailwayStatus() -> impl IntoView {
    let state = use_lab_state();
    let player = state.player;
    let status = Memo::new(move |_| Status::from_simulation(&state.get_simulation()));
    let message = move || status.get().format_message(&state.get_simulation());
    let suggestion = move || status.get().get_suggestion(&state.get_simulation());

    Effect::new(move || {
        let message = status
            .get()
            .format_message(&player.throttled_frame.get_untracked());
        state.host.announce_message(message);
    });

    let apply_suggestion = move |suggestion: Suggestion<SuggestionDetails>| {
        let has_ended = status.get_untracked() == Status::Ended;
        state.extend_run();
        state.host.set_params(&suggestion.changes);
        for action in suggestion.details.actions {
            state.record_action(*action);
        }
        match suggestion.details.replay_time {
            Some(time) if has_ended || player.is_playing() => player.seek_to(time),
            _ if !player.is_playing() => player.seek_to(player.get_playhead() + PAUSED_ADVANCE),
            _ => {}
        }
    };
    view! {
        <StatusPanel message is_failure=move || status.get().is_failure()>
            <SuggestionButton suggestion on_apply=apply_suggestion />
        </StatusPanel>
    }
}
