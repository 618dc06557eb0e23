//! The values of the lab's choice parameters.

use enum_map::Enum;

kit_model::choices! {
    /// Three implementations of the same handler.
    #[derive(Enum)]
    pub enum Variant {
        Chatty = "chatty": "3 big trips",
        Batched = "batched": "1 big trip",
        Lean = "lean": "1 small trip",
    }
}

kit_model::choices! {
    /// How generated requests are distributed over time.
    pub enum ArrivalPattern {
        Poisson = "poisson": "Random (Poisson)",
        Steady = "steady": "Steady",
        Bursty = "bursty": "Bursty",
        Ramp = "ramp": "Ramping up",
        Manual = "manual": "Only when I tap",
    }
}

kit_model::choices! {
    /// A rate-limiting algorithm.
    pub enum Algorithm {
        Bucket = "bucket": "Token bucket that refuses",
        DelayingBucket = "delay": "Token bucket that delays",
        FixedWindow = "fixed-window": "Fixed window",
        SlidingLog = "sliding-log": "Sliding log",
        SlidingCounter = "sliding-counter": "Sliding counter",
        None = "none": "No limiter",
    }
}

impl Algorithm {
    pub fn is_bucket(self) -> bool {
        matches!(self, Self::Bucket | Self::DelayingBucket)
    }

    pub fn is_window(self) -> bool {
        matches!(
            self,
            Self::FixedWindow | Self::SlidingLog | Self::SlidingCounter
        )
    }
}

kit_model::choices! {
    /// Which requests share a limiter.
    pub enum LimitScope {
        All = "all": "All traffic together",
        Client = "client": "Each client",
    }
}

kit_model::choices! {
    /// How to interpret a file whose timestamps are all integer seconds.
    pub enum TimestampMode {
        Auto = "auto": "Auto",
        Rounded = "spread": "Rounded: assume the worst",
        Exact = "exact": "Exact: keep them",
    }
}

kit_model::choices! {
    /// When a client retries after a failed attempt.
    pub enum RetryPolicy {
        Never = "never": "Never",
        Immediate = "immediate": "At once",
        Backoff = "backoff": "With backoff and jitter",
        AfterHeader = "retry-after": "On Retry-After",
    }
}

kit_model::choices! {
    /// The distribution of the factor that scales each request's service time.
    pub enum SizeDistribution {
        Constant = "none": "All the same",
        Moderate = "moderate": "Somewhat varied",
        Exponential = "exponential": "Exponential",
    }
}
