use agent_model::format::{convert_to_rupiah, format_dollars, format_or_unknown};
use agent_model::params::{RUNS, SAFEGUARDS};
use agent_model::{FleetTotals, RunState};
use kit_model::Suggestion;
use kit_model::format::{format_count, format_long_duration, format_percent_tenths, format_plural};
use kit_view::{
    Button, Drawing, Figure, Legend, Marker, StatusPanel, SuggestionButton, Swatch, VIEWBOX_SIZE,
};
use leptos::prelude::*;

use crate::charts::P99_PERMILLE;
use crate::components::readout::Readout;
use crate::state::{LabState, use_lab_state};

/// The scene is a grid of markers, each of which represents an equal share of the runs.
const GRID_COLUMN_COUNT: u64 = 25;
const GRID_ROW_COUNT: u64 = 8;

/// The scene of the fleet, with its status.
#[component]
pub fn FleetPanel() -> impl IntoView {
    let state = use_lab_state();
    let legend_entries = vec![
        (Swatch::Marker(Marker::Succeeded), "done"),
        (Swatch::Marker(Marker::Waiting), "with a person"),
        (Swatch::Marker(Marker::Failed), "failed"),
    ];
    view! {
        <div class="mode-panel">
            <div class="fleet-scene">
                <div class="fleet-grid">
                    <Figure drawing=move || state.with_fleet_totals(draw_outcome_grid) />
                </div>
                <Legend entries=legend_entries />
                <FleetReadouts />
            </div>
            <FleetStatus />
        </div>
    }
}

fn draw_outcome_grid(totals: &FleetTotals) -> Drawing {
    let mut drawing = Drawing::default();
    if totals.run_count == 0 {
        return drawing;
    }
    let completed_count = totals.get_run_count(RunState::Completed);
    let failed_count = totals.get_run_count(RunState::Failed);
    let cell_count = GRID_COLUMN_COUNT * GRID_ROW_COUNT;
    for cell in 0..cell_count {
        let run_rank = compute_midpoint(cell, cell_count, totals.run_count);
        let marker = if run_rank < completed_count {
            Marker::Succeeded
        } else if run_rank < totals.run_count - failed_count {
            Marker::Waiting
        } else {
            Marker::Failed
        };
        let x = compute_midpoint(
            cell / GRID_ROW_COUNT,
            GRID_COLUMN_COUNT,
            VIEWBOX_SIZE as u64,
        );
        let y = compute_midpoint(cell % GRID_ROW_COUNT, GRID_ROW_COUNT, VIEWBOX_SIZE as u64);
        drawing.add_marker((x as i32, y as i32), marker);
    }
    drawing
}

/// The midpoint of the segment at `index`, when `length` is divided into `segment_count` segments.
fn compute_midpoint(index: u64, segment_count: u64, length: u64) -> u64 {
    (2 * index + 1) * length / (2 * segment_count)
}

/// Whether the fleet is running, or was stopped before its last run. Tracked.
fn is_fleet_partial(state: LabState) -> bool {
    let expected_count = state.host.get_settings().read().get_integer(&RUNS);
    state.with_fleet_totals(|totals| totals.run_count) < expected_count
}

#[component]
fn FleetReadouts() -> impl IntoView {
    let state = use_lab_state();
    let run_count = move || state.with_fleet_totals(|totals| totals.run_count);
    let failed_count =
        move || state.with_fleet_totals(|totals| totals.get_run_count(RunState::Failed));
    let violating_count = move || state.with_fleet_totals(|totals| totals.violating_run_count);
    let failure_share =
        move || format_percent_tenths(failed_count().max(violating_count()), run_count());
    let failure_label = move || {
        if violating_count() > failed_count() {
            "did harm"
        } else {
            "failed"
        }
    };
    let p99 = move || {
        let duration = state.with_fleet_totals(|totals| totals.get_percentile(P99_PERMILLE));
        format_or_unknown(duration, format_long_duration)
    };
    let cost = move || format_dollars(state.with_fleet_totals(FleetTotals::get_total_cost));
    let cost_label = move || {
        if is_fleet_partial(state) {
            "so far"
        } else {
            "a day"
        }
    };
    view! {
        <div class="readouts">
            <Readout value=failure_share label=failure_label />
            <Readout value=p99 label="p99" />
            <Readout value=cost label=cost_label />
        </div>
    }
}

#[component]
fn FleetStatus() -> impl IntoView {
    let state = use_lab_state();
    let message = move || {
        let is_partial = is_fleet_partial(state);
        state.with_fleet_totals(|totals| format_fleet_status(totals, is_partial))
    };
    let has_violations =
        move || state.with_fleet_totals(|totals| totals.iter_violations().next().is_some());
    Effect::new(move || {
        if !state.fleet.is_running() {
            state.host.announce_message(message());
        }
    });

    let suggestion =
        move || create_fleet_suggestion(state.host.get_param_text(&SAFEGUARDS) == "all");
    let apply_suggestion =
        move |suggestion: Suggestion<()>| state.host.set_params(&suggestion.changes);
    view! {
        <StatusPanel message is_failure=has_violations>
            <SuggestionButton suggestion on_apply=apply_suggestion />
            <StopOrReplayButton />
        </StatusPanel>
    }
}

/// Stops a running fleet, or else replays its first failed run. It is one button, so that it keeps
/// the focus when the fleet stops.
#[component]
fn StopOrReplayButton() -> impl IntoView {
    let state = use_lab_state();
    let first_failed_run = move || state.with_fleet_totals(|totals| totals.first_failed_run);
    let is_enabled = move || state.fleet.is_running() || first_failed_run().is_some();
    let label = move || {
        if state.fleet.is_running() {
            "Stop"
        } else {
            "Replay a failure"
        }
    };
    let on_click = move || {
        if untrack(|| state.fleet.is_running()) {
            state.fleet.stop_job();
        } else if let Some(run_number) = untrack(first_failed_run) {
            state.replay_fleet_run(run_number);
        }
    };
    view! {
        <Button is_enabled on_click>
            {label}
        </Button>
    }
}

fn format_fleet_status(totals: &FleetTotals, is_partial: bool) -> String {
    let run_count_text = format_plural(totals.run_count, "simulated run");
    let failed_count_text = format_count(totals.get_run_count(RunState::Failed));
    let violations = match totals.violating_run_count {
        0 => String::new(),
        run_count => format!(" and {} more did harm", format_count(run_count)),
    };
    let cost_prefix = if is_partial {
        "So far the day costs"
    } else {
        "The day costs"
    };
    let cost_text = format_count(convert_to_rupiah(totals.get_total_cost()));
    format!(
        "Of {run_count_text}, each of 30 calls, {failed_count_text} failed{violations}. {cost_prefix} Rp {cost_text}."
    )
}

fn create_fleet_suggestion(has_all_safeguards: bool) -> Suggestion<()> {
    let (label, safeguards) = if has_all_safeguards {
        ("Remove safeguards", "none")
    } else {
        ("Use every safeguard", "all")
    };
    Suggestion {
        label: label.into(),
        is_fix: !has_all_safeguards,
        changes: vec![(&SAFEGUARDS, safeguards.to_owned())],
        details: (),
    }
}
