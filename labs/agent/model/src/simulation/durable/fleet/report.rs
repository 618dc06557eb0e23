//! The JSON report of a fleet.

use kit_model::{Nanos, SECOND};
use serde::Serialize;

use super::totals::FleetTotals;
use crate::format::convert_to_rupiah;
use crate::serialization::{OrderedMap, compute_ratio, convert_to_dollars};
use crate::simulation::durable::run::RunState;

/// The states in which a run can end.
const FINAL_STATES: [RunState; 6] = [
    RunState::AwaitingTool,
    RunState::Completed,
    RunState::Failed,
    RunState::Escalated,
    RunState::Stuck,
    RunState::Quarantined,
];

#[derive(Serialize)]
pub(super) struct FleetReport {
    #[serde(rename = "runs")]
    run_count: u64,
    failed_share: f64,
    #[serde(rename = "harmed_runs")]
    violating_run_count: u64,
    #[serde(rename = "endings")]
    run_counts_by_state: OrderedMap<'static, u64>,
    escalated_share_by_step: OrderedMap<'static, f64>,
    #[serde(rename = "harmed_runs_by_missing_safeguard")]
    run_counts_by_violation: OrderedMap<'static, u64>,
    completed_p50_seconds: Option<f64>,
    completed_p99_seconds: Option<f64>,
    cost_usd_by_part: OrderedMap<'static, f64>,
    cost_usd: f64,
    cost_idr: u64,
}

impl FleetReport {
    pub fn new(totals: &FleetTotals) -> Self {
        let convert_to_seconds = |duration: Nanos| compute_ratio(duration.0, SECOND.0);
        let states = FINAL_STATES
            .into_iter()
            .map(|state| (state.get_value(), totals.get_run_count(state)));
        let steps = totals.steps.iter().map(|(step, counts)| {
            (
                step.get_name(),
                compute_ratio(counts.escalated_count, counts.reached_count),
            )
        });
        let violations = totals
            .iter_violations()
            .map(|(safeguard, run_count)| (safeguard.get_value(), run_count));
        let costs = totals
            .get_cost_breakdown()
            .into_iter()
            .map(|(name, cost)| (name, convert_to_dollars(cost)));
        Self {
            run_count: totals.run_count,
            failed_share: compute_ratio(totals.get_run_count(RunState::Failed), totals.run_count),
            violating_run_count: totals.violating_run_count,
            run_counts_by_state: OrderedMap(states.collect()),
            escalated_share_by_step: OrderedMap(steps.collect()),
            run_counts_by_violation: OrderedMap(violations.collect()),
            completed_p50_seconds: totals.get_percentile(500).map(convert_to_seconds),
            completed_p99_seconds: totals.get_percentile(990).map(convert_to_seconds),
            cost_usd_by_part: OrderedMap(costs.collect()),
            cost_usd: convert_to_dollars(totals.get_total_cost()),
            cost_idr: convert_to_rupiah(totals.get_total_cost()),
        }
    }
}
