//! The report on one run: a simulation up to its playhead, or an entire trace.

use agent_traces::{Log, LogState, Outcome};
use kit_model::Nanos;
use serde::Serialize;

use crate::comparison::{ComparisonRow, compare_logs};
use crate::replay::{Replay, parse_counts};
use crate::safeguard::Safeguard;
use crate::serialization::{OrderedMap, convert_to_dollars};
use crate::simulation::queue::PlanAnalysis;
use crate::state_keys::StateKey;

#[derive(Serialize)]
pub(crate) struct RunReport<'a> {
    format: &'a str,
    #[serde(rename = "events")]
    event_count: usize,
    #[serde(rename = "events_played")]
    played_event_count: usize,
    #[serde(rename = "skipped")]
    skipped_count: u64,
    #[serde(flatten)]
    totals: RunTotals<'a>,
    naive_input_tokens: Option<u64>,
    naive_output_tokens: Option<u64>,
    declared_input_tokens: Option<u64>,
    declared_output_tokens: Option<u64>,
    notes: &'a [String],
    /// A trace's totals up to the playhead, if that is before the end.
    #[serde(rename = "so_far", skip_serializing_if = "Option::is_none")]
    partial_totals: Option<RunTotals<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plan: Option<&'a PlanAnalysis>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fork: Option<ForkReport>,
}

#[derive(Serialize)]
struct RunTotals<'a> {
    state: Option<&'a str>,
    elapsed_ns: Option<Nanos>,
    input_tokens: Option<u64>,
    cached_tokens: Option<u64>,
    output_tokens: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    subagent_tokens: Option<u64>,
    cost_usd: Option<f64>,
    #[serde(rename = "model_calls")]
    model_call_count: u64,
    #[serde(rename = "tool_calls")]
    tool_call_count: u64,
    #[serde(rename = "tool_errors")]
    tool_error_count: u64,
    #[serde(rename = "errors")]
    error_count: u64,
    #[serde(rename = "loops")]
    loop_count: u64,
    /// The message of the first violation of each safeguard.
    #[serde(rename = "harms")]
    violations: OrderedMap<'a, &'a str>,
    counts: OrderedMap<'a, u64>,
    time_by_tool_ns: OrderedMap<'a, Option<Nanos>>,
}

/// Covers both runs in full, regardless of the playhead.
#[derive(Serialize)]
struct ForkReport {
    /// One-based.
    first_different_event: Option<usize>,
    /// Each row has a label, the original's value and the fork's value.
    comparison: Vec<Vec<String>>,
}

impl<'a> RunReport<'a> {
    pub fn new(replay: &'a Replay) -> Self {
        let log: &Log = &replay.log;
        let played_totals = RunTotals::new(log, &replay.state);
        let (totals, partial_totals) = if replay.is_trace() && replay.is_partial() {
            (
                RunTotals::new(log, &LogState::from_log(log)),
                Some(played_totals),
            )
        } else {
            (played_totals, None)
        };
        let fork = replay.original_log.as_ref().map(|original_log| ForkReport {
            first_different_event: replay.find_divergence().map(|index| index.to_usize() + 1),
            comparison: compare_logs(original_log, &replay.log)
                .into_iter()
                .map(ComparisonRow::into_cells)
                .collect(),
        });
        Self {
            format: &log.source.format,
            event_count: log.len(),
            played_event_count: replay.state.event_count,
            skipped_count: log.source.skipped_count,
            totals,
            naive_input_tokens: log.source.naive_usage.input_tokens,
            naive_output_tokens: log.source.naive_usage.output_tokens,
            declared_input_tokens: log.source.declared_usage.input_tokens,
            declared_output_tokens: log.source.declared_usage.output_tokens,
            notes: &log.source.notes,
            partial_totals,
            plan: replay
                .imported_plan
                .as_ref()
                .map(|imported| &imported.analysis),
            fork,
        }
    }
}

impl<'a> RunTotals<'a> {
    fn new(log: &'a Log, state: &LogState) -> Self {
        let mut counts = Vec::new();
        // The importer's counts describe the entire file.
        if state.event_count == log.len() {
            counts.extend(
                log.source
                    .counts
                    .iter()
                    .map(|(name, total)| (name.as_str(), *total)),
            );
        }
        counts.extend(parse_counts(log, state));
        let run_state = state.get_value(log, &StateKey::State.to_text());
        let tool_durations = state
            .get_tool_totals(log)
            .into_iter()
            .map(|(name, totals)| (name, totals.duration))
            .collect();
        Self {
            state: (!run_state.is_empty()).then_some(run_state),
            elapsed_ns: state.elapsed,
            input_tokens: state.usage.input_tokens,
            cached_tokens: state.usage.cached_tokens,
            output_tokens: state.usage.output_tokens,
            subagent_tokens: state.usage.subagent_tokens,
            cost_usd: state.usage.cost.map(convert_to_dollars),
            model_call_count: state.model_call_count,
            tool_call_count: state.tool_call_count,
            tool_error_count: state.tool_error_count,
            error_count: state.error_count,
            loop_count: state.loop_count,
            violations: OrderedMap(collect_violations(log, state)),
            counts: OrderedMap(counts),
            time_by_tool_ns: OrderedMap(tool_durations),
        }
    }
}

/// The rule and message of each rule's first violation. An imported log may name any rules, so the
/// result is limited to the number of safeguards.
fn collect_violations<'a>(log: &'a Log, state: &LogState) -> Vec<(&'a str, &'a str)> {
    let mut violations: Vec<(&str, &str)> = Vec::new();
    for event in &log.get_events()[..state.event_count] {
        if event.outcome == Outcome::Violation
            && violations.len() < Safeguard::ALL.len()
            && !violations.iter().any(|(rule, _)| *rule == event.rule)
        {
            violations.push((&event.rule, &event.detail));
        }
    }
    violations
}
