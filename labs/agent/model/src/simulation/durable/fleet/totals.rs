//! Statistics accumulated over the runs of a fleet.

use agent_traces::{Log, NanoUsd, Outcome};
use enum_map::EnumMap;
use kit_model::{ChoiceEnum, Nanos, find_percentile};

use crate::safeguard::Safeguard;
use crate::simulation::durable::language_model::LanguageModel;
use crate::simulation::durable::run::{DurableRun, RunState};
use crate::simulation::durable::workflow::WorkflowStep;

/// The daily costs that do not depend on the runs.
const FIXED_COSTS: [(&str, NanoUsd); 2] = [
    ("Postgres and RabbitMQ", NanoUsd::from_dollars(42)),
    ("Observability", NanoUsd::from_dollars(18)),
];
/// The resolution of the histogram of working times.
const BUCKET_WIDTH: Nanos = Nanos::from_millis(100);
/// Working times of two hours or more share this bucket.
const MAX_BUCKET_INDEX: u64 = 72_000;

/// How many runs reached a [`WorkflowStep`], and how many were escalated in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StepTotals {
    pub reached_count: u64,
    pub escalated_count: u64,
}

/// The statistics of the runs that a fleet has simulated. Runs are numbered from 1. A run's
/// working time excludes the time spent sleeping or waiting for a person.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FleetTotals {
    pub run_count: u64,
    pub steps: EnumMap<WorkflowStep, StepTotals>,
    /// The runs that had a violation and did not fail. The latency of a distant region is not
    /// counted as a violation here.
    pub violating_run_count: u64,
    pub first_failed_run: Option<u64>,
    /// The last run with the longest working time, or 0 before the first run.
    pub slowest_run: u64,
    max_working_time: Nanos,
    run_counts_by_state: EnumMap<RunState, u64>,
    run_counts_by_violation: EnumMap<Safeguard, u64>,
    model_costs: EnumMap<LanguageModel, NanoUsd>,
    /// Has only completed runs, since early failures would lower the percentiles.
    working_time_histogram: Vec<u32>,
}

impl FleetTotals {
    /// The number of runs that ended in `state`.
    pub fn get_run_count(&self, state: RunState) -> u64 {
        self.run_counts_by_state[state]
    }

    /// Each safeguard whose absence caused a violation, with the number of affected runs.
    pub fn iter_violations(&self) -> impl Iterator<Item = (Safeguard, u64)> {
        self.run_counts_by_violation
            .iter()
            .map(|(safeguard, &run_count)| (safeguard, run_count))
            .filter(|&(_, run_count)| run_count > 0)
    }

    /// The working time that `permille` thousandths of the completed runs do not exceed, rounded up
    /// to a multiple of 100 ms.
    pub fn get_percentile(&self, permille: u64) -> Option<Nanos> {
        let buckets = self
            .working_time_histogram
            .iter()
            .enumerate()
            .map(|(index, &run_count)| (BUCKET_WIDTH * (index as u64 + 1), u64::from(run_count)));
        find_percentile(buckets, self.get_run_count(RunState::Completed), permille)
    }

    /// The number of completed runs whose working time is in `start..end`. Both bounds are rounded
    /// down to a multiple of 100 ms.
    pub fn count_completed_between(&self, start: Nanos, end: Nanos) -> u64 {
        self.working_time_histogram
            .iter()
            .take((end / BUCKET_WIDTH) as usize)
            .skip((start / BUCKET_WIDTH) as usize)
            .map(|&run_count| u64::from(run_count))
            .sum()
    }

    /// The name and amount of each part of the day's cost.
    pub fn get_cost_breakdown(&self) -> Vec<(&'static str, NanoUsd)> {
        self.model_costs
            .iter()
            .map(|(model, &cost)| (model.get_name(), cost))
            .chain(FIXED_COSTS)
            .collect()
    }

    pub fn get_total_cost(&self) -> NanoUsd {
        self.get_cost_breakdown()
            .into_iter()
            .map(|(_, cost)| cost)
            .sum()
    }

    pub(super) fn add_run(&mut self, run: DurableRun) {
        self.run_count += 1;
        let state = run.final_state.unwrap_or(RunState::Failed);
        self.run_counts_by_state[state] += 1;
        for (step, totals) in &mut self.steps {
            totals.reached_count += u64::from(Some(step) <= run.current_step);
            totals.escalated_count += u64::from(Some(step) == run.escalated_step);
        }
        for (model, &cost) in &run.model_costs {
            self.model_costs[model] += cost;
        }
        let working_time = run.recorder.now - run.paused_duration;
        if working_time >= self.max_working_time {
            self.max_working_time = working_time;
            self.slowest_run = self.run_count;
        }
        if state == RunState::Failed {
            self.first_failed_run.get_or_insert(self.run_count);
        } else if state == RunState::Completed {
            self.add_working_time(working_time);
        }
        self.add_violations(&run.recorder.into_log(), state);
    }

    fn add_working_time(&mut self, working_time: Nanos) {
        let index = (working_time / BUCKET_WIDTH).min(MAX_BUCKET_INDEX) as usize;
        if index >= self.working_time_histogram.len() {
            self.working_time_histogram.resize(index + 1, 0);
        }
        self.working_time_histogram[index] += 1;
    }

    fn add_violations(&mut self, log: &Log, state: RunState) {
        let mut is_violated = EnumMap::<Safeguard, bool>::default();
        let mut is_violating_run = false;
        for event in log.get_events() {
            if event.outcome == Outcome::Violation
                && let Some(safeguard) = Safeguard::from_value(&event.rule)
                && !is_violated[safeguard]
            {
                is_violated[safeguard] = true;
                is_violating_run |= safeguard != Safeguard::Region;
                self.run_counts_by_violation[safeguard] += 1;
            }
        }
        self.violating_run_count += u64::from(is_violating_run && state != RunState::Failed);
    }
}
