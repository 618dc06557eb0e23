//! The drawing and the table of each chart.

use std::cmp::Reverse;

use agent_model::format::{format_compact_count, format_or_unknown};
use agent_model::{FleetTotals, Replay};
use agent_traces::ContextSize;
use kit_model::format::{
    format_count, format_excerpt, format_long_duration, format_percent_tenths,
};
use kit_model::{Nanos, SECOND};
use kit_view::{Axis, ColorRole, Drawing, TableRows, TextAnchor, create_row, draw_chart};

/// If a log has more model calls than this, each bar shows the maximum of several calls.
const MAX_CONTEXT_BARS: usize = 120;
/// Limits the axis, so that rounding up an imported token count cannot overflow.
const MAX_CONTEXT_TOKENS: u64 = 1 << 50;
const MAX_LABELED_BARS: usize = 6;
const HISTOGRAM_BIN_COUNT: u64 = 40;
pub const P99_PERMILLE: u64 = 990;

/// The largest input among consecutive model calls.
struct ContextBar {
    /// The zero-based index of the first call, among the calls whose input is known.
    call_index: usize,
    input_tokens: u64,
}

/// A horizontal bar with its name and its formatted value.
struct LabeledBar {
    name: String,
    value: u64,
    value_text: String,
}

fn get_calls_per_bar(replay: &Replay) -> usize {
    replay.log.get_context_sizes().len() / MAX_CONTEXT_BARS + 1
}

fn get_max_tokens(sizes: &[ContextSize]) -> u64 {
    sizes
        .iter()
        .map(|size| size.input_tokens)
        .max()
        .unwrap_or(0)
}

fn compute_context_bars(replay: &Replay) -> Vec<ContextBar> {
    let sizes = replay.log.get_context_sizes();
    let played_count = sizes.partition_point(|size| replay.has_played(size.event_index));
    let calls_per_bar = get_calls_per_bar(replay);
    sizes[..played_count]
        .chunks(calls_per_bar)
        .enumerate()
        .map(|(bar_index, chunk)| ContextBar {
            call_index: bar_index * calls_per_bar,
            input_tokens: get_max_tokens(chunk),
        })
        .collect()
}

/// The input tokens of each model call up to the playhead.
pub fn draw_context_chart(replay: &Replay) -> Drawing {
    let sizes = replay.log.get_context_sizes();
    let bar_width = get_calls_per_bar(replay) as f64 * 0.8;
    let max_tokens = get_max_tokens(sizes).min(MAX_CONTEXT_TOKENS);
    let x_axis = Axis::from_rounded_max(sizes.len() as u64, format_compact_count);
    let y_axis = Axis::from_rounded_max(max_tokens, format_compact_count);
    draw_chart(&x_axis, &y_axis, |plot| {
        for bar in compute_context_bars(replay) {
            let left = bar.call_index as f64;
            let top = bar.input_tokens.min(max_tokens) as f64;
            plot.draw_bar([(left, 0.0), (left + bar_width, top)], ColorRole::Active);
        }
        if sizes.is_empty() {
            plot.draw_label((0.0, 1.5), TextAnchor::Start, "No tokens are recorded.");
        }
    })
}

pub fn create_context_rows(replay: &Replay) -> TableRows {
    let mut rows = vec![create_row(["Call", "Input tokens"])];
    for bar in compute_context_bars(replay) {
        rows.push(vec![
            format_count(bar.call_index as u64 + 1),
            format_count(bar.input_tokens),
        ]);
    }
    rows
}

/// The tools with the longest total durations up to the playhead.
pub fn draw_tool_chart(replay: &Replay) -> Drawing {
    let mut tools = replay.state.get_tool_totals(&replay.log);
    tools.sort_by_key(|(_, totals)| Reverse((totals.duration, totals.call_count)));
    let bars: Vec<_> = tools
        .into_iter()
        .take(MAX_LABELED_BARS)
        .map(|(name, totals)| LabeledBar {
            name: format!(
                "{} ×{}",
                format_excerpt(name),
                format_count(totals.call_count)
            ),
            value: totals.duration.unwrap_or_default().0,
            value_text: format_or_unknown(totals.duration, format_long_duration),
        })
        .collect();
    draw_labeled_bars(&bars, ColorRole::Medium)
}

pub fn create_tool_rows(replay: &Replay) -> TableRows {
    let mut rows = vec![create_row(["Tool", "Calls", "Time"])];
    for (name, totals) in replay.state.get_tool_totals(&replay.log) {
        rows.push(vec![
            name.to_owned(),
            format_count(totals.call_count),
            format_or_unknown(totals.duration, format_long_duration),
        ]);
    }
    rows
}

/// The distribution of the completed runs' working times, up to about the 99th percentile.
pub fn draw_duration_histogram(totals: &FleetTotals) -> Drawing {
    let p99 = totals.get_percentile(P99_PERMILLE).unwrap_or_default();
    let x_axis = Axis::from_rounded_max(p99 / SECOND, |secs| format!("{secs} s"));
    let bin_width = Nanos::from_secs(x_axis.range.end as u64) / HISTOGRAM_BIN_COUNT;
    let run_counts: Vec<u64> = (0..HISTOGRAM_BIN_COUNT)
        .map(|bin| totals.count_completed_between(bin_width * bin, bin_width * (bin + 1)))
        .collect();
    let max_run_count = run_counts.iter().copied().max().unwrap_or(0);
    let y_axis = Axis::from_rounded_max(max_run_count, format_compact_count);
    let bar_width = x_axis.range.end / HISTOGRAM_BIN_COUNT as f64 * 0.85;
    draw_chart(&x_axis, &y_axis, |plot| {
        for (bin, run_count) in (0..HISTOGRAM_BIN_COUNT).zip(run_counts) {
            let left = (bin_width * bin).as_f64() / SECOND.as_f64();
            plot.draw_bar(
                [(left, 0.0), (left + bar_width, run_count as f64)],
                ColorRole::Active,
            );
        }
    })
}

pub fn create_percentile_rows(totals: &FleetTotals) -> TableRows {
    let mut rows = vec![create_row(["Completed runs", "Within"])];
    for permille in [500, 900, P99_PERMILLE, 1_000] {
        rows.push(vec![
            format_percent_tenths(permille, 1_000),
            format_or_unknown(totals.get_percentile(permille), format_long_duration),
        ]);
    }
    rows
}

/// For each workflow step, the share of the runs that reached it and were escalated in it.
pub fn draw_escalation_chart(totals: &FleetTotals) -> Drawing {
    let bars: Vec<_> = totals
        .steps
        .iter()
        .map(|(step, counts)| LabeledBar {
            name: step.get_name().to_owned(),
            value: counts.escalated_count * 1_000_000 / counts.reached_count.max(1),
            value_text: format_percent_tenths(counts.escalated_count, counts.reached_count),
        })
        .collect();
    draw_labeled_bars(&bars, ColorRole::Waiting)
}

pub fn create_escalation_rows(totals: &FleetTotals) -> TableRows {
    let mut rows = vec![create_row(["Step", "Reached", "Escalated"])];
    for (step, counts) in &totals.steps {
        rows.push(vec![
            step.get_name().to_owned(),
            format_count(counts.reached_count),
            format_count(counts.escalated_count),
        ]);
    }
    rows
}

/// `bars` has at most [`MAX_LABELED_BARS`] elements, which are drawn from the top.
fn draw_labeled_bars(bars: &[LabeledBar], color: ColorRole) -> Drawing {
    let max_value = bars.iter().map(|bar| bar.value).max().unwrap_or(0).max(1);
    let x_axis = Axis::from_range(0.0..max_value as f64);
    let y_axis = Axis::from_range(0.0..MAX_LABELED_BARS as f64);
    draw_chart(&x_axis, &y_axis, |plot| {
        if bars.is_empty() {
            plot.draw_label((0.0, 4.5), TextAnchor::Start, "None so far.");
        }
        for (index, bar) in bars.iter().enumerate() {
            let top = (MAX_LABELED_BARS - index) as f64;
            plot.draw_bar([(0.0, top - 0.85), (bar.value as f64, top - 0.6)], color);
            plot.draw_label((0.0, top - 0.25), TextAnchor::Start, &bar.name);
            plot.draw_label((0.0, top - 0.5), TextAnchor::End, &bar.value_text);
        }
    })
}
