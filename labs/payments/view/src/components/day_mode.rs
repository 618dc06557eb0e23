//! Day mode: many orders with random faults.

use kit_model::format::{format_count, format_plural};
use kit_view::{Button, ParamControl, StatusPanel, Table, TableRows, create_row, download_text};
use leptos::prelude::*;
use payments_model::params::{DEFENCES, DOUBLE_TAPS, LOSSES, REDELIVERIES};
use payments_model::status::format_day_summary;
use payments_model::{
    ALL_DEFENCES, DaySimulation, DayTotals, DefenceComparison, Discrepancy, Invariant, LossKind,
    ProblemCount, Rupiah,
};

use super::drift_chart::DriftChart;
use super::job_button::{JobAction, JobButton};
use crate::state::use_lab_state;

const COMPARISON_HEADERS: [&str; 3] = ["Defences", "Yours", "All"];

/// The readouts, the status, the chart and the main controls.
#[component]
pub fn DayPanel() -> impl IntoView {
    let state = use_lab_state();
    let totals = Memo::new(move |_| state.with_day(|day| day.totals.selected.clone()));
    view! {
        <div class="mode-panel job">
            <div class="mode-panel">
                <Readouts totals />
                <DayStatus totals />
                <LimitNotice totals />
            </div>
            <DriftChart />
            <div class="controls">
                <ParamControl param=&LOSSES />
                <ParamControl param=&DOUBLE_TAPS />
                <ParamControl param=&REDELIVERIES />
            </div>
        </div>
    }
}

#[component]
fn Readouts(
    /// The totals under the selected defences.
    totals: Memo<DayTotals>,
) -> impl IntoView {
    let violating_count = move || format_count(totals.read().violating_order_count);
    let top_problem = Memo::new(move |_| {
        let problems = totals.read().rank_problems();
        problems.first().copied().unwrap_or(ProblemCount {
            order_count: 0,
            label: Invariant::SingleDebit.get_violation_label(),
        })
    });
    let midnight_drift = move || {
        let drift: Rupiah = totals.read().drift_by_hour.iter().copied().sum();
        drift.to_string()
    };
    view! {
        <div class="readouts">
            <div class="counter">
                <span class="total">{violating_count}</span>
                <span>"broke a rule"</span>
            </div>
            <div class="counter">
                <span class="total">{move || format_count(top_problem.get().order_count)}</span>
                <span>{move || top_problem.get().label}</span>
            </div>
            <div class="counter">
                <span class="total">{midnight_drift}</span>
                <span>"adrift at midnight"</span>
            </div>
        </div>
    }
}

#[component]
fn DayStatus(
    /// The totals under the selected defences.
    totals: Memo<DayTotals>,
) -> impl IntoView {
    let state = use_lab_state();
    let message = Memo::new(move |_| {
        let order_count = state.with_day(|day| day.completed_order_count);
        format_day_summary(order_count, &totals.read())
    });
    let is_failure = move || totals.read().violating_order_count > 0;
    let primary_action = move || {
        if state.host.get_settings().read().get_flags(&DEFENCES) == ALL_DEFENCES {
            JobAction::DisableAllDefences
        } else {
            JobAction::EnableAllDefences
        }
    };
    let secondary_action = move || JobAction::from_running_state(state.job_runner.is_running());
    Effect::new(move || {
        if !state.job_runner.is_running() {
            state.host.announce_message(message.get());
        }
    });
    view! {
        <StatusPanel message is_failure>
            <JobButton action=primary_action />
            <JobButton action=secondary_action />
        </StatusPanel>
    }
}

/// A warning that is displayed if any order reached a limit of the model.
#[component]
fn LimitNotice(
    /// The totals under the selected defences.
    totals: Memo<DayTotals>,
) -> impl IntoView {
    let has_reached_limit = move || {
        let totals = totals.read();
        totals.capped_order_count + totals.overflowed_order_count > 0
    };
    let notice = move || {
        let totals = totals.read();
        format!(
            "These rates exceed the model's limits, so the counts may be low: {} reached the cap \
             on faults, and {} outgrew its state.",
            format_plural(totals.capped_order_count, "order"),
            format_count(totals.overflowed_order_count)
        )
    };
    view! {
        <Show when=has_reached_limit>
            <span class="terms">{notice}</span>
        </Show>
    }
}

/// The tables of violations and discrepancies, and the CSV export.
#[component]
pub fn DayDetails() -> impl IntoView {
    let state = use_lab_state();
    let totals = move || state.with_day(|day| day.totals.clone());
    let export_csv = move || {
        download_text(
            "reconciliation-breaks.csv",
            &state.with_day(DaySimulation::export_csv),
        );
        let omitted_count = state.with_day(DaySimulation::count_omitted_rows);
        if omitted_count > 0 {
            let omitted_count_text = format_plural(omitted_count, "break");
            state.host.show_notice(format!(
                "The file is full, so it leaves out the last {omitted_count_text}."
            ));
        }
    };
    view! {
        <div class="results mode-panel">
            <span class="heading">"Orders harmed"</span>
            <div class="violation-counts">
                <Table
                    label="Orders harmed, by rule"
                    rows=move || create_violation_rows(&totals())
                />
            </div>
            <span class="heading">"Next morning's reconciliation breaks"</span>
            <Table label="Breaks by kind" rows=move || create_discrepancy_rows(&totals()) />
            <div class="actions">
                <Button on_click=export_csv>"Export breaks as CSV"</Button>
            </div>
        </div>
    }
}

fn create_violation_rows(comparison: &DefenceComparison<DayTotals>) -> TableRows {
    let mut rows = vec![create_row(COMPARISON_HEADERS)];
    for &invariant in Invariant::ALL {
        let label = format!(
            "{}: {}",
            invariant.get_value(),
            invariant.get_violation_label()
        );
        rows.push(create_count_row(&label, comparison, |totals| {
            totals.get_affected_order_count(invariant)
        }));
    }
    for &kind in LossKind::ALL {
        rows.push(create_count_row(kind.get_label(), comparison, |totals| {
            totals.loss_counts[kind]
        }));
    }
    rows.push(create_count_row(
        "Never went through",
        comparison,
        |totals| totals.incomplete_order_count,
    ));
    rows.push(create_count_row(
        "Rp adrift next morning",
        comparison,
        |totals| totals.morning_drift.unsigned_abs(),
    ));
    rows
}

fn create_discrepancy_rows(comparison: &DefenceComparison<DayTotals>) -> TableRows {
    let mut rows = vec![create_row(COMPARISON_HEADERS)];
    for &discrepancy in Discrepancy::ALL {
        rows.push(create_count_row(
            discrepancy.get_label(),
            comparison,
            |totals| totals.discrepancy_counts[discrepancy],
        ));
    }
    rows
}

/// A row of `label` and the result of `get_count` under each set of defences.
fn create_count_row(
    label: &str,
    comparison: &DefenceComparison<DayTotals>,
    get_count: impl Fn(&DayTotals) -> u64,
) -> Vec<String> {
    vec![
        label.to_owned(),
        format_count(get_count(&comparison.selected)),
        format_count(get_count(&comparison.defended)),
    ]
}
