use enum_map::Enum;
use kit_model::{Nanos, RandomStream};

use crate::choices::SizeDistribution;

/// The weight of a request of average size.
const AVERAGE_WEIGHT: u64 = 1 << 16;

/// The random stream, seeded by a request's key, that samples its weight.
const WEIGHT_STREAM: u64 = 3;
/// The random stream of a request's first retry delay. Each further retry uses the next stream.
const FIRST_JITTER_STREAM: u64 = 4;

/// One request, across all of its attempts.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// When its first attempt reached the limiter.
    pub arrival_time: Nanos,
    /// Identifies this request and seeds its own samples, so that they are the same in every lane.
    pub key: u64,
    /// Its size, in fixed point relative to [`AVERAGE_WEIGHT`].
    pub(super) weight: u32,
    /// In tokens.
    pub cost: u32,
    /// Selects its limiter.
    pub client_id: u32,
    pub retry_count: u8,
    /// Whether the user sent it.
    pub is_manual: bool,
    /// Whether each lane records a [`Trace`](crate::Trace) of it.
    pub is_traced: bool,
}

impl Request {
    /// Scales `average_duration` by this request's size.
    pub(super) fn scale_duration(&self, average_duration: Nanos) -> Nanos {
        average_duration * u64::from(self.weight) / AVERAGE_WEIGHT
    }

    /// A uniformly distributed delay below `max_delay`, for the next retry.
    pub(super) fn sample_retry_delay(&self, max_delay: Nanos) -> Nanos {
        let stream = FIRST_JITTER_STREAM + u64::from(self.retry_count);
        Nanos(RandomStream::new(self.key, stream).sample_below(max_delay.0))
    }
}

/// The weight of the request with `key`.
pub(super) fn sample_weight(key: u64, distribution: SizeDistribution) -> u32 {
    let sample_erlang =
        |stage_count| RandomStream::new(key, WEIGHT_STREAM).sample_erlang(stage_count);
    let factor = match distribution {
        SizeDistribution::Constant => 1.0,
        SizeDistribution::Moderate => sample_erlang(4),
        SizeDistribution::Exponential => sample_erlang(1),
    };
    (factor * AVERAGE_WEIGHT as f64 + 0.5) as u32
}

/// How an attempt ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum)]
pub enum Outcome {
    Answered,
    /// Refused by the limiter.
    Limited,
    /// Refused because the queue was full.
    Overflowed,
    TimedOut,
}
