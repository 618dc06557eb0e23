//! The chart of the difference between ledger and statement through the day.

use kit_model::format::format_count;
use kit_view::{Axis, Chart, ColorRole, Drawing, Swatch, TableRows, create_row, draw_chart};
use leptos::prelude::*;
use payments_model::{DayTotals, DefenceComparison};

use crate::state::use_lab_state;

const HOURS_PER_DAY: usize = 24;
const SELECTED_COLOR: ColorRole = ColorRole::Failed;
const DEFENDED_COLOR: ColorRole = ColorRole::Succeeded;

/// The cumulative drift by hour, under the selected defences and under all of them.
#[component]
pub fn DriftChart() -> impl IntoView {
    let state = use_lab_state();
    let totals = move || state.with_day(|day| day.totals.clone());
    let legend = vec![
        (Swatch::Line(SELECTED_COLOR), "Your defences"),
        (Swatch::Line(DEFENDED_COLOR), "All defences"),
    ];
    view! {
        <Chart
            title="Rupiah adrift, through the day"
            legend
            drawing=move || draw_drift_chart(&totals())
            rows=move || create_drift_rows(&totals())
        />
    }
}

fn draw_drift_chart(totals: &DefenceComparison<DayTotals>) -> Drawing {
    let hour_axis = Axis {
        range: 0.0..HOURS_PER_DAY as f64,
        ticks: (0..=HOURS_PER_DAY)
            .step_by(6)
            .map(|hour| (hour as f64, format_hour(hour)))
            .collect(),
    };
    let max_drift = compute_drift(&totals.selected, HOURS_PER_DAY)
        .max(compute_drift(&totals.defended, HOURS_PER_DAY));
    let drift_axis = Axis::from_rounded_max(max_drift, format_abbreviated_amount);
    draw_chart(&hour_axis, &drift_axis, |plot| {
        plot.draw_line(create_drift_points(&totals.selected), SELECTED_COLOR);
        plot.draw_line(create_drift_points(&totals.defended), DEFENDED_COLOR);
    })
}

fn create_drift_points(totals: &DayTotals) -> Vec<(f64, f64)> {
    (0..=HOURS_PER_DAY)
        .map(|hour| (hour as f64, compute_drift(totals, hour) as f64))
        .collect()
}

fn create_drift_rows(totals: &DefenceComparison<DayTotals>) -> TableRows {
    let mut rows = vec![create_row(["By", "Yours", "All"])];
    for hour in 1..=HOURS_PER_DAY {
        rows.push(vec![
            format_hour(hour),
            format_count(compute_drift(&totals.selected, hour)),
            format_count(compute_drift(&totals.defended, hour)),
        ]);
    }
    rows
}

/// The drift in rupiah of the orders that started before `hour`.
fn compute_drift(totals: &DayTotals, hour: usize) -> u64 {
    totals.compute_cumulative_drift(hour).unsigned_abs()
}

fn format_hour(hour: usize) -> String {
    format!("{hour}:00")
}

/// `1,500`, `40 k`, `6 m`, `2 bn`.
fn format_abbreviated_amount(amount: u64) -> String {
    match amount {
        2_000_000_000.. => format!("{} bn", format_count(amount / 1_000_000_000)),
        2_000_000.. => format!("{} m", format_count(amount / 1_000_000)),
        2_000.. => format!("{} k", format_count(amount / 1_000)),
        _ => format_count(amount),
    }
}
