use kit_model::Suggestion;
use kit_view::{StatusPanel, SuggestionButton, use_host, use_player};
use latency_model::{Run, SeekTarget, Status, create_suggestion};
use leptos::prelude::*;

use crate::state::send_request;

/// The status message, the suggestion button and the "Send one" button.
#[component]
pub fn RunStatus() -> impl IntoView {
    let host = use_host();
    let player = use_player::<Run>();
    let frame = player.throttled_frame;
    let status = Memo::new(move |_| Status::from_run(&frame.get()));
    let message = move || status.get().format_message(&frame.get());
    let is_failure = move || status.get().is_failure();
    let suggestion = move || create_suggestion(&frame.get());

    // During playback, only a change of status is announced. While paused, the user caused every
    // change, so each is announced.
    Effect::new(move |previous_status: Option<Status>| {
        let current_status = status.get();
        let current_message = message();
        if previous_status != Some(current_status) || !player.is_playing() {
            host.announce_message(current_message);
        }
        current_status
    });

    // The displayed suggestion is throttled, and its seek target depends on the exact playhead.
    let apply_suggestion = move |_displayed: Suggestion<SeekTarget>| {
        let suggestion = create_suggestion(&player.frame.get_untracked());
        host.set_params(&suggestion.changes);
        let target = suggestion.details;
        player.seek_to(if player.is_playing() {
            target.playing_time
        } else {
            target.paused_time
        });
    };

    view! {
        <StatusPanel message is_failure>
            <SuggestionButton suggestion on_apply=apply_suggestion />
            <button
                type="button"
                aria-disabled=move || player.has_file().then_some("true")
                on:click=move |_| send_request(host, player)
            >
                "Send one"
            </button>
        </StatusPanel>
    }
}
