use kit_model::{Decimal, Nanos, SECOND};

use super::rule::Rule;
use crate::choices::Algorithm;

/// A rate in billionths of a token per second adds an integer number of units each nanosecond, so
/// a refill is never rounded.
pub const UNITS_PER_TOKEN: u128 = Decimal::SCALE as u128 * SECOND.0 as u128;

/// A wait longer than a year counts as infinite.
const MAX_WAIT: Nanos = Nanos::from_secs(365 * 86_400);

/// A token bucket, stored as its deficit: nginx's "excess". It starts full.
#[derive(Clone, Debug, Default)]
pub struct TokenBucket {
    deficit_units: u128,
    update_time: Nanos,
    /// The tokens taken at `update_time`. With a rounded clock, all of them may have been taken at
    /// the end of that second.
    latest_tokens: u64,
}

impl TokenBucket {
    /// Returns the delay of an admitted request, or `None` for a refusal.
    pub fn try_admit(&mut self, rule: &Rule, now: Nanos, cost: u64) -> Option<Nanos> {
        let deficit_units = self.get_deficit_units(rule, now);
        if deficit_units + to_units(cost) > to_units(rule.burst) {
            return None;
        }
        let delay = if rule.algorithm == Algorithm::DelayingBucket {
            compute_refill_time(
                rule,
                deficit_units.saturating_sub(to_units(rule.delay_threshold)),
            )?
        } else {
            Nanos::ZERO
        };
        self.take_tokens(deficit_units, now, cost);
        Some(delay)
    }

    /// Takes `cost` tokens regardless of the capacity. Returns the resulting deficit in units.
    pub fn overdraw_tokens(&mut self, rule: &Rule, now: Nanos, cost: u64) -> u128 {
        let now = rule.clock.convert_time(now);
        self.take_tokens(self.get_deficit_units(rule, now), now, cost);
        self.deficit_units
    }

    /// The time to refill from empty, or `None` if the bucket never fills.
    pub fn get_fill_time(rule: &Rule) -> Option<Nanos> {
        compute_refill_time(rule, to_units(rule.burst))
    }

    pub fn get_retry_after(&self, rule: &Rule, now: Nanos, cost: u64) -> Option<Nanos> {
        // A rounded clock refills nothing before the next second.
        let delay = if rule.clock.is_rounded {
            SECOND
        } else {
            Nanos::ZERO
        };
        let required_units = self.get_deficit_units(rule, now + delay) + to_units(cost);
        let shortfall_units = required_units.saturating_sub(to_units(rule.burst));
        Some(delay + compute_refill_time(rule, shortfall_units)?)
    }

    pub fn get_available_tokens(&self, rule: &Rule, now: Nanos) -> Decimal {
        let available_units = to_units(rule.burst) - self.get_deficit_units(rule, now);
        Decimal::from_billionths((available_units / u128::from(SECOND.0)) as u64)
    }

    fn take_tokens(&mut self, deficit_units: u128, now: Nanos, cost: u64) {
        let previous_tokens = if now == self.update_time {
            self.latest_tokens
        } else {
            0
        };
        *self = Self {
            deficit_units: deficit_units + to_units(cost),
            update_time: now,
            latest_tokens: cost + previous_tokens,
        };
    }

    fn get_deficit_units(&self, rule: &Rule, now: Nanos) -> u128 {
        let apply_refill = |deficit_units: u128, duration: Nanos| {
            deficit_units.saturating_sub(u128::from(rule.rate.billionths) * u128::from(duration.0))
        };
        let elapsed = now.saturating_sub(self.update_time);
        if !rule.clock.is_rounded || elapsed.is_zero() {
            return apply_refill(self.deficit_units, elapsed);
        }
        // The latest second's requests arrived at its start or at its end, whichever leaves the
        // larger deficit.
        let deficit_at_second_end =
            apply_refill(self.deficit_units, SECOND).max(to_units(self.latest_tokens));
        apply_refill(deficit_at_second_end, elapsed - SECOND)
    }
}

fn to_units(tokens: u64) -> u128 {
    u128::from(tokens) * UNITS_PER_TOKEN
}

/// The time to refill `units`, or `None` if that exceeds [`MAX_WAIT`].
fn compute_refill_time(rule: &Rule, units: u128) -> Option<Nanos> {
    match (units, rule.rate.billionths) {
        (0, _) => Some(Nanos::ZERO),
        (_, 0) => None,
        (_, rate) => {
            let wait = Nanos(u64::try_from(units.div_ceil(u128::from(rate))).ok()?);
            (wait <= MAX_WAIT).then_some(wait)
        }
    }
}
