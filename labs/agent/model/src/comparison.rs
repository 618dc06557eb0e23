//! Compares the totals of two entire runs.

use std::sync::Arc;

use agent_traces::{Log, LogState};
use kit_model::format::{format_count, format_long_duration};

use crate::choices::System;
use crate::format::{format_dollars, format_or_unknown};
use crate::replay::Replay;
use crate::state_keys::StateKey;

/// The number of counters, over both logs, that are considered. An imported log may have thousands.
const MAX_COUNTERS: usize = 40;

/// One metric, formatted for each of two runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ComparisonRow {
    pub label: String,
    pub first: String,
    pub second: String,
}

impl ComparisonRow {
    pub fn into_cells(self) -> Vec<String> {
        vec![self.label, self.first, self.second]
    }
}

/// The standard metrics that apply to either log, followed by the counters of both.
pub fn compare_logs(first_log: &Arc<Log>, second_log: &Arc<Log>) -> Vec<ComparisonRow> {
    let [first, second] = [first_log, second_log].map(|log| Replay {
        state: LogState::from_log(log),
        ..Replay::from_log(Arc::clone(log))
    });
    let mut rows: Vec<_> = format_metrics(&first)
        .into_iter()
        .zip(format_metrics(&second))
        .map(|((label, first), (_, second))| ComparisonRow {
            label: label.to_owned(),
            first,
            second,
        })
        .filter(|row| !(row.first.is_empty() && row.second.is_empty()))
        .collect();
    let first_counts = first.get_counts();
    let second_counts = second.get_counts();
    for (name, _) in first_counts.iter().chain(&second_counts).take(MAX_COUNTERS) {
        let label = format_counter_label(name);
        if !rows.iter().any(|row| row.label == label) {
            rows.push(ComparisonRow {
                label,
                first: format_total(&first_counts, name),
                second: format_total(&second_counts, name),
            });
        }
    }
    rows
}

/// The label and value of each standard metric. The value is empty if the metric does not apply.
fn format_metrics(replay: &Replay) -> Vec<(&'static str, String)> {
    let state = &replay.state;
    let usage = state.usage;
    let violations = if replay.get_system() == System::Trace {
        String::new()
    } else {
        format_count(state.violation_count)
    };
    vec![
        (
            "Ends as",
            replay.get_state_value(StateKey::State).replace('_', " "),
        ),
        ("Harms", violations),
        (
            "Time",
            format_or_unknown(state.elapsed, format_long_duration),
        ),
        (
            "Input tokens",
            format_or_unknown(usage.input_tokens, format_count),
        ),
        (
            "Output tokens",
            format_or_unknown(usage.output_tokens, format_count),
        ),
        (
            "Subagent tokens",
            usage.subagent_tokens.map(format_count).unwrap_or_default(),
        ),
        ("Cost", format_or_unknown(usage.cost, format_dollars)),
        ("Model calls", format_count(state.model_call_count)),
        ("Tool calls", format_count(state.tool_call_count)),
        ("Errors", format_count(state.error_count)),
        ("Loops", format_count(state.loop_count)),
    ]
}

/// The total of the counter `name`, or `0` if it is not in `counts`.
fn format_total(counts: &[(&str, u64)], name: &str) -> String {
    let entry = counts.iter().find(|(key, _)| *key == name);
    format_count(entry.map_or(0, |(_, total)| *total))
}

/// `Bugs on main`, from `bugs_on_main`.
fn format_counter_label(name: &str) -> String {
    let mut label = name.replace('_', " ");
    if let Some(initial) = label.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    label
}
