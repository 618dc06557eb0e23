use kit_model::{Nanos, Simulation};
use leptos::prelude::*;

use super::button::Icon;
use super::inputs::{RangeInput, Select, SelectOption};
use crate::runtime::{PlaybackSpeed, Player};

/// Each speed's [`PlaybackSpeed::permille`] and label.
const SPEED_OPTIONS: [(u64, &str); 6] = [
    (100, "0.1×"),
    (250, "0.25×"),
    (500, "0.5×"),
    (1_000, "1×"),
    (4_000, "4×"),
    (16_000, "16×"),
];
const SCRUBBER_STEP_COUNT: u64 = 400;

const PLAY_ICON: &str = "M4 2l10 6-10 6z";
const PAUSE_ICON: &str = "M3 2h4v12H3zM9 2h4v12H9z";
const STEP_BACKWARD_ICON: &str = "M2 2h2v12H2zM14 2v12L5 8z";
const STEP_FORWARD_ICON: &str = "M12 2h2v12h-2zM2 2v12l9-6z";

/// Play, step, scrub, speed and Reset.
#[component]
pub fn TransportBar<S: Simulation + Send + Sync + 'static>(
    /// The player to control.
    player: Player<S>,
) -> impl IntoView {
    let set_speed = move |value: String| {
        if let Ok(permille) = value.parse() {
            player.speed.set(PlaybackSpeed { permille });
        }
    };
    let speed_options =
        SPEED_OPTIONS.map(|(permille, label)| SelectOption::new(permille.to_string(), label));
    view! {
        <div class="transport" role="group" aria-label="Time">
            <PlayButton player />
            <button type="button" class="icon" aria-label="Step back" on:click=move |_| player.step_backward()>
                <Icon path=STEP_BACKWARD_ICON />
            </button>
            <button type="button" class="icon" aria-label="Step forward" on:click=move |_| player.step_forward()>
                <Icon path=STEP_FORWARD_ICON />
            </button>
            <Scrubber player />
            <Select
                label="Speed"
                options=speed_options.to_vec()
                value=move || player.speed.get().permille.to_string()
                on_change=set_speed
            />
            <button type="button" on:click=move |_| player.host.reset_settings()>
                "Reset"
            </button>
        </div>
    }
}

#[component]
fn PlayButton<S: Simulation + Send + Sync + 'static>(player: Player<S>) -> impl IntoView {
    let is_playing = player.host.is_playing;
    let has_ended = Memo::new(move |_| {
        let frame = player.throttled_frame.read();
        frame.get_time() >= frame.get_end_time()
    });
    let can_pause = move || is_playing.get() && !has_ended.get();
    let label = move || {
        if has_ended.get() {
            "Replay"
        } else if is_playing.get() {
            "Pause"
        } else {
            "Play"
        }
    };
    let toggle_playback = move |_| {
        player.set_playing(!can_pause());
        if has_ended.get() {
            player.seek_to(Nanos::ZERO);
        }
    };
    view! {
        <button type="button" class="play" on:click=toggle_playback>
            <Icon path=move || if can_pause() { PAUSE_ICON } else { PLAY_ICON } />
            {label}
        </button>
    }
}

#[component]
fn Scrubber<S: Simulation + Send + Sync + 'static>(player: Player<S>) -> impl IntoView {
    let get_step_duration = move || {
        let end_time = player.throttled_frame.read_untracked().get_end_time();
        Nanos(end_time.0.div_ceil(SCRUBBER_STEP_COUNT).max(1))
    };
    let clock_text = Memo::new(move |_| player.frame.read().format_clock());
    let seek_to_step = move |step: u64| {
        player.set_playing(false);
        player.seek_to(get_step_duration() * step);
    };
    view! {
        <div class="scrubber">
            <RangeInput
                label="Playhead"
                max=SCRUBBER_STEP_COUNT
                value=move || player.frame.read().get_time().div_ceil(get_step_duration())
                value_text=clock_text
                on_input=seek_to_step
            />
            <span class="clock">{clock_text}</span>
        </div>
    }
}
