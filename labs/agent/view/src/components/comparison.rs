use std::sync::Arc;

use agent_model::format::format_or_unknown;
use agent_model::{ComparisonRow, Replay, System, compare_logs};
use agent_traces::Log;
use kit_model::format::format_long_duration;
use kit_view::{Button, Figure, Table, create_row};
use leptos::prelude::*;

use crate::lanes::draw_lanes;
use crate::state::use_lab_state;

const BASELINE_MESSAGE: &str =
    "Change a setting or open another file, and the kept run stays here.";

/// Retains the current log as the baseline, or discards the baseline.
#[component]
pub fn BaselineButton() -> impl IntoView {
    let state = use_lab_state();
    let has_baseline = move || state.baseline_log.read().is_some();
    let toggle_baseline = move || {
        let log = untrack(|| (!has_baseline()).then(|| state.get_log()));
        state.baseline_log.set(log);
    };
    view! {
        <Button is_pressed=has_baseline on_click=toggle_baseline>
            "Keep to compare"
        </Button>
    }
}

/// Compares a fork with its original, or else the current run with the baseline, if there is one.
#[component]
pub fn RunComparison() -> impl IntoView {
    let state = use_lab_state();
    move || {
        let run = state.run.get();
        let other_log = run.original_log.clone().or(state.baseline_log.get())?;
        let is_fork = run.original_log.is_some();
        let other_name = if is_fork { "Original" } else { "Kept" };
        let current_name = if is_fork { "Fork" } else { "This run" };
        let message = if is_fork {
            format_divergence(&run)
        } else {
            BASELINE_MESSAGE.to_owned()
        };
        let mut rows = vec![create_row(["", other_name, current_name])];
        rows.extend(
            compare_logs(&other_log, &run.log)
                .into_iter()
                .map(ComparisonRow::into_cells),
        );
        let current_log = run.log;
        Some(view! {
            <div class="comparison">
                <span>{message}</span>
                <div class="run-timelines">
                    <RunTimeline name=other_name log=other_log />
                    <RunTimeline name=current_name log=current_log />
                </div>
                <Table label="The two runs" rows />
            </div>
        })
    }
}

fn format_divergence(run: &Replay) -> String {
    let Some(index) = run.find_divergence() else {
        return "Flipping that safeguard from there on changes nothing.".to_owned();
    };
    let fork = run.config.and_then(|config| config.fork);
    let label = fork.map_or("", |fork| fork.safeguard.get_label());
    let event_number = index.to_usize() + 1;
    format!("With \"{label}\" flipped, the fork first differs at event {event_number}.")
}

/// The lanes of an entire run. A queue has none.
#[component]
fn RunTimeline(
    /// The start of the caption.
    name: &'static str,
    /// The run to draw.
    log: Arc<Log>,
) -> impl IntoView {
    let replay = Replay::from_completed_log(&log);
    (replay.get_system() != System::Queue).then(|| {
        let duration = format_or_unknown(log.get_end_time(), format_long_duration);
        let caption = format!("{name}: {duration}");
        let drawing = draw_lanes(&replay);
        view! {
            <div class="run-timeline">
                <span class="heading">{caption}</span>
                <div class="lanes">
                    <Figure drawing />
                </div>
            </div>
        }
    })
}
