use enum_map::EnumMap;
use kit_model::Nanos;

use super::histogram::Histogram;
use super::request::Outcome;

/// A run is divided into this many equal bins for the time-series charts.
pub const BIN_COUNT: usize = 80;

/// One lane's cumulative counters and latencies.
#[derive(Clone, Debug)]
pub struct LaneMetrics {
    /// The attempts that the limiter admitted, retries included.
    pub admitted_count: u64,
    /// The attempts that the limiter refused, retries included.
    pub refused_count: u64,
    pub retry_count: u64,
    /// Finished requests, by the outcome of their last attempt.
    pub outcome_counts: EnumMap<Outcome, u64>,
    /// The latencies of answered requests, measured from their first attempt.
    pub latency: Histogram,
    /// The most tokens that a window limiter admitted in any interval of the window's length.
    pub peak_window_tokens: u64,
    pub last_answer_time: Nanos,
    /// The attempts that timed out after `last_answer_time`, whether or not they were retried.
    pub timeouts_since_answer: u64,
    pub bins: Vec<TimeBin>,
    pub bin_duration: Nanos,
}

/// The counters for one of the [`BIN_COUNT`] intervals of a run.
#[derive(Clone, Copy, Debug, Default)]
pub struct TimeBin {
    pub admitted_first_attempt_count: u64,
    pub admitted_retry_count: u64,
    pub refused_count: u64,
    answered_count: u64,
    latency_sum_ns: u128,
}

impl TimeBin {
    /// The mean latency of the requests answered during this bin.
    pub fn get_mean_latency(&self) -> Option<Nanos> {
        let mean_ns = self
            .latency_sum_ns
            .checked_div(u128::from(self.answered_count))?;
        Some(Nanos(mean_ns as u64))
    }
}

impl LaneMetrics {
    pub(super) fn new(run_duration: Nanos) -> Self {
        Self {
            admitted_count: 0,
            refused_count: 0,
            retry_count: 0,
            outcome_counts: EnumMap::default(),
            latency: Histogram::default(),
            peak_window_tokens: 0,
            last_answer_time: Nanos::ZERO,
            timeouts_since_answer: 0,
            bins: vec![TimeBin::default(); BIN_COUNT],
            bin_duration: Nanos(run_duration.0.div_ceil(BIN_COUNT as u64)),
        }
    }

    /// Records the limiter's decision on one attempt.
    pub(super) fn record_decision(&mut self, now: Nanos, is_admitted: bool, is_retry: bool) {
        if is_admitted {
            self.admitted_count += 1;
        } else {
            self.refused_count += 1;
        }
        self.retry_count += u64::from(is_retry);
        if let Some(bin) = self.get_bin_mut(now) {
            if !is_admitted {
                bin.refused_count += 1;
            } else if is_retry {
                bin.admitted_retry_count += 1;
            } else {
                bin.admitted_first_attempt_count += 1;
            }
        }
    }

    /// Records the outcome of a request's last attempt.
    pub(super) fn record_outcome(&mut self, now: Nanos, outcome: Outcome, latency: Nanos) {
        self.outcome_counts[outcome] += 1;
        if outcome != Outcome::Answered {
            return;
        }
        self.latency.record_latency(latency);
        self.last_answer_time = now;
        self.timeouts_since_answer = 0;
        if let Some(bin) = self.get_bin_mut(now) {
            bin.answered_count += 1;
            bin.latency_sum_ns += u128::from(latency.0);
        }
    }

    /// The requests that were answered or that failed.
    pub fn count_finished(&self) -> u64 {
        self.outcome_counts.values().sum()
    }

    pub fn count_answered(&self) -> u64 {
        self.outcome_counts[Outcome::Answered]
    }

    /// The requests whose last attempt was refused or timed out.
    pub fn count_failed(&self) -> u64 {
        self.count_finished() - self.count_answered()
    }

    fn get_bin_mut(&mut self, now: Nanos) -> Option<&mut TimeBin> {
        let index = usize::try_from(now / self.bin_duration).ok()?;
        self.bins.get_mut(index)
    }
}
