use std::sync::Arc;

use kit_model::{Nanos, ParamChange};
use latency_logs::Recording;
use serde::Serialize;

use super::grid::RefusalGrid;
use crate::choices::Algorithm;
use crate::limiter::Rule;
use crate::params::{BURST, LIMITER, RATE};

/// The effect of a limiter on a recording. With rounded timestamps, every field is the worst case
/// unless it says otherwise.
#[derive(Clone, Debug, PartialEq)]
pub struct SizingResult {
    pub recording: Arc<Recording>,
    /// The refusals of other buckets.
    pub grid: RefusalGrid,
    pub rule: Rule,
    pub totals: RefusalStats,
    /// The requests that were admitted with a delay.
    pub delayed_count: u64,
    /// The smallest capacity that refuses nothing at `rule.rate`.
    pub smallest_burst: u64,
    /// With rounded timestamps, the outcome if each second's requests are spread evenly over it.
    pub even_spread: Option<PassOutcome>,
    /// If present, refusals are for the timestamps as written, and `smallest_burst` and `grid` are
    /// for the worst case.
    pub ambiguity: Option<Ambiguity>,
    /// The number of random spreads, which is 0 unless the timestamps are rounded.
    pub random_spread_count: usize,
    /// Over the random spreads.
    pub refused_range: CountRange,
    /// Over the random spreads.
    pub smallest_burst_range: CountRange,
    /// The number of clients with at least one refusal.
    pub refused_client_count: u64,
    /// In descending order of refusals.
    pub most_refused_clients: Vec<ClientRefusals>,
    /// Consecutive intervals of `bin_duration`, from `start_time`.
    pub bins: Vec<RefusalStats>,
    /// On the file's clock.
    pub start_time: Nanos,
    pub bin_duration: Nanos,
}

impl SizingResult {
    /// Whether `smallest_burst` and `grid` hold for any arrival times within the written seconds.
    pub fn is_sized_for_worst_case(&self) -> bool {
        self.even_spread.is_some() || self.ambiguity.is_some()
    }

    /// The smallest capacity that refuses nothing and that a real limiter accepts.
    pub fn get_recommended_burst(&self) -> u64 {
        self.smallest_burst.max(1)
    }

    /// The settings that select the recommended bucket, whatever the current algorithm.
    pub fn list_recommended_changes(&self) -> [ParamChange; 3] {
        let algorithm = if self.rule.algorithm.is_bucket() {
            self.rule.algorithm
        } else {
            Algorithm::Bucket
        };
        [
            (&LIMITER, algorithm.get_value().to_owned()),
            (&RATE, self.rule.rate.to_string()),
            (&BURST, self.get_recommended_burst().to_string()),
        ]
    }
}

/// The limiter's decisions on a set of requests.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RefusalStats {
    pub request_count: u32,
    pub refused_count: u32,
    /// On the file's clock. 0 if there is no refusal.
    pub first_refusal_time: Nanos,
}

impl RefusalStats {
    pub(super) fn record_decision(&mut self, time: Nanos, is_refused: bool) {
        if is_refused && self.refused_count == 0 {
            self.first_refusal_time = time;
        }
        self.request_count += 1;
        self.refused_count += u32::from(is_refused);
    }
}

/// The limiter's decisions on one client's requests.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClientRefusals {
    pub client_id: u32,
    pub stats: RefusalStats,
}

/// The outcome of one pass over the recording.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct PassOutcome {
    #[serde(rename = "refused")]
    pub refused_count: u64,
    pub smallest_burst: u64,
}

/// The values under the alternative interpretation, for integer seconds that may be exact or
/// rounded.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ambiguity {
    pub refused_count_if_rounded: u64,
    pub smallest_burst_if_exact: u64,
}

/// The minimum and maximum of a set of counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CountRange {
    pub min: u64,
    pub max: u64,
}

impl CountRange {
    pub(super) const EMPTY: Self = Self {
        min: u64::MAX,
        max: 0,
    };

    pub(super) fn include_count(&mut self, count: u64) {
        self.min = self.min.min(count);
        self.max = self.max.max(count);
    }
}
