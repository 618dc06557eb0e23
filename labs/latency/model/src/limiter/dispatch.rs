use kit_model::{Decimal, Nanos};

use super::bucket::TokenBucket;
use super::rule::Rule;
use super::sliding_log::SlidingLog;
use super::window_counter::WindowCounter;
use crate::choices::Algorithm;

/// One limiter, of the algorithm that its rule selects.
#[derive(Clone, Debug)]
pub struct Limiter {
    pub(super) rule: Rule,
    pub(super) state: LimiterState,
}

#[derive(Clone, Debug)]
pub(super) enum LimiterState {
    Bucket(TokenBucket),
    Counter(WindowCounter),
    Log(SlidingLog),
    Unlimited,
}

impl LimiterState {
    pub fn new(algorithm: Algorithm) -> Self {
        match algorithm {
            Algorithm::Bucket | Algorithm::DelayingBucket => Self::Bucket(TokenBucket::default()),
            Algorithm::FixedWindow | Algorithm::SlidingCounter => {
                Self::Counter(WindowCounter::default())
            }
            Algorithm::SlidingLog => Self::Log(SlidingLog::default()),
            Algorithm::None => Self::Unlimited,
        }
    }
}

impl Limiter {
    pub fn new(rule: Rule) -> Self {
        Self {
            rule,
            state: LimiterState::new(rule.algorithm),
        }
    }

    /// Returns the delay of an admitted request, or `None` for a refusal, which consumes no tokens.
    pub fn try_admit(&mut self, now: Nanos, cost: u64) -> Option<Nanos> {
        if cost == 0 {
            return Some(Nanos::ZERO);
        }
        let rule = &self.rule;
        let now = rule.clock.convert_time(now);
        match &mut self.state {
            LimiterState::Bucket(bucket) => bucket.try_admit(rule, now, cost),
            LimiterState::Counter(counter) => {
                counter.try_admit(rule, now, cost).then_some(Nanos::ZERO)
            }
            LimiterState::Log(log) => log.try_admit(rule, now, cost).then_some(Nanos::ZERO),
            LimiterState::Unlimited => Some(Nanos::ZERO),
        }
    }

    /// The shortest wait after which the request just refused would be admitted if no other
    /// arrived, or `None` if it never would. Valid only immediately after a refusal.
    pub fn get_retry_after(&self, now: Nanos, cost: u64) -> Option<Nanos> {
        let rule = &self.rule;
        let now = rule.clock.convert_time(now);
        match &self.state {
            LimiterState::Unlimited => Some(Nanos::ZERO),
            _ if cost > rule.get_capacity() => None,
            LimiterState::Bucket(bucket) => bucket.get_retry_after(rule, now, cost),
            LimiterState::Counter(counter) => Some(counter.get_retry_after(rule, now, cost)),
            LimiterState::Log(log) => Some(log.get_retry_after(rule, now, cost)),
        }
    }

    /// The tokens that could be admitted at `now`, or `None` if there is no limit.
    pub fn get_available_tokens(&self, now: Nanos) -> Option<Decimal> {
        let rule = &self.rule;
        let now = rule.clock.convert_time(now);
        match &self.state {
            LimiterState::Bucket(bucket) => Some(bucket.get_available_tokens(rule, now)),
            LimiterState::Counter(counter) => Some(counter.get_available_tokens(rule, now)),
            LimiterState::Log(log) => Some(log.get_available_tokens(rule, now)),
            LimiterState::Unlimited => None,
        }
    }
}
