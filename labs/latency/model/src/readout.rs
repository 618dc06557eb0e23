//! The statistics in a lane's caption.

use kit_model::format::{format_count, format_duration, format_percent};
use kit_model::{MILLISECOND, Simulation};

use crate::choices::Variant;
use crate::format::format_optional_duration;
use crate::run::Run;
use crate::simulation::Outcome;

/// A lane is stalled after this many consecutive timeouts.
const MIN_STALL_TIMEOUTS: u64 = 3;

/// A lane's headline statistic. The mean latency covers only answered requests, so a failure
/// statistic replaces it when it would hide the timeouts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Readout {
    pub label: String,
    /// Displayed in bold.
    pub value: String,
    pub detail: String,
    pub is_failure: bool,
}

impl Readout {
    pub fn new(run: &Run, variant: Variant) -> Self {
        let lane = &run.lanes[variant];
        let metrics = &lane.metrics;
        let now = run.get_time();
        if metrics.timeouts_since_answer >= MIN_STALL_TIMEOUTS && now < run.get_end_time() {
            let stall_duration = now
                .saturating_sub(metrics.last_answer_time)
                .round_up_to(MILLISECOND * 100);
            return Self {
                label: format!("last {}", format_duration(stall_duration)),
                value: "0 answered".to_owned(),
                detail: format!("{} waiting", format_count(run.count_in_flight(lane))),
                is_failure: true,
            };
        }
        let failed_percent = format_percent(metrics.count_failed(), metrics.count_finished());
        let has_timeouts = metrics.outcome_counts[Outcome::TimedOut] > 0;
        if has_timeouts && metrics.count_failed() > metrics.count_answered() {
            return Self {
                label: "in all".to_owned(),
                value: format!("{failed_percent} failed"),
                detail: format!("{} answered", format_count(metrics.count_answered())),
                is_failure: true,
            };
        }
        let failure_label = if run.config.timeout.is_some() {
            "failed"
        } else {
            "refused"
        };
        Self {
            label: "average".to_owned(),
            value: format_optional_duration(metrics.latency.get_mean()),
            detail: format!("{failed_percent} {failure_label}"),
            is_failure: false,
        }
    }
}
