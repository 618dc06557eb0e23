use agent_model::format::{convert_to_rupiah, format_dollars};
use agent_model::{FleetTotals, RunState};
use kit_model::format::format_count;
use kit_view::{Button, Chart, Table, TableRows, create_row};
use leptos::prelude::*;

use crate::charts::{
    create_escalation_rows, create_percentile_rows, draw_duration_histogram, draw_escalation_chart,
};
use crate::components::stage::TERMINAL_STATES;
use crate::state::use_lab_state;

/// The fleet's charts and tables.
#[component]
pub fn FleetResults() -> impl IntoView {
    let state = use_lab_state();
    let replay_slowest_run = move || {
        let run_number = untrack(|| state.with_fleet_totals(|totals| totals.slowest_run));
        state.replay_fleet_run(run_number);
    };
    let cost_rows = move || state.with_fleet_totals(create_cost_rows);
    let outcome_rows = move || state.with_fleet_totals(create_outcome_rows);
    let violation_rows = move || state.with_fleet_totals(create_violation_rows);
    view! {
        <div class="mode-panel results">
            <div class="charts">
                <Chart
                    title="Completed runs, by working time"
                    drawing=move || state.with_fleet_totals(draw_duration_histogram)
                    rows=move || state.with_fleet_totals(create_percentile_rows)
                />
                <Chart
                    title="Escalations, by step"
                    drawing=move || state.with_fleet_totals(draw_escalation_chart)
                    rows=move || state.with_fleet_totals(create_escalation_rows)
                />
                <Table label="Cost of the day" rows=cost_rows />
                <Table label="How runs end" rows=outcome_rows />
                <Table label="Harm done" rows=violation_rows />
            </div>
            <div class="actions">
                <Button on_click=replay_slowest_run>"Replay the slowest run"</Button>
            </div>
        </div>
    }
}

fn create_cost_rows(totals: &FleetTotals) -> TableRows {
    let total_cost = totals.get_total_cost();
    let mut costs = totals.get_cost_breakdown();
    costs.push(("The day", total_cost));
    let completed_count = totals.get_run_count(RunState::Completed);
    if completed_count > 0 {
        costs.push(("Each run done", total_cost / completed_count));
    }
    let mut rows = vec![create_row(["Cost", "Dollars", "Rupiah"])];
    for (name, cost) in costs {
        rows.push(vec![
            name.to_owned(),
            format_dollars(cost),
            format_count(convert_to_rupiah(cost)),
        ]);
    }
    rows
}

fn create_outcome_rows(totals: &FleetTotals) -> TableRows {
    let mut rows = vec![create_row(["Outcome", "Runs"])];
    for run_state in TERMINAL_STATES {
        rows.push(vec![
            run_state.get_label().to_owned(),
            format_count(totals.get_run_count(run_state)),
        ]);
    }
    rows
}

fn create_violation_rows(totals: &FleetTotals) -> TableRows {
    let mut rows = vec![create_row(["Missing safeguard", "Runs harmed"])];
    for (safeguard, run_count) in totals.iter_violations() {
        let suffix = if safeguard.is_scripted() {
            " (scripted)"
        } else {
            ""
        };
        rows.push(vec![
            format!("{}{suffix}", safeguard.get_label()),
            format_count(run_count),
        ]);
    }
    if rows.len() == 1 {
        rows.push(create_row(["None", "0"]));
    }
    rows
}
