use kit_model::{Decimal, Nanos, SECOND};

use super::rule::Rule;
use crate::choices::Algorithm;

/// The tokens admitted in the current window and the previous one. A fixed window ignores the
/// previous window; a sliding counter weights it by its remaining overlap. With a rounded clock, a
/// second's requests count in every window that the second overlaps.
#[derive(Clone, Copy, Debug, Default)]
pub struct WindowCounter {
    update_time: Nanos,
    current_tokens: u64,
    previous_tokens: u64,
    /// The tokens admitted at `update_time`.
    latest_tokens: u64,
}

impl WindowCounter {
    /// Returns whether the request is admitted.
    pub fn try_admit(&mut self, rule: &Rule, now: Nanos, cost: u64) -> bool {
        *self = self.with_time(rule, now);
        let scaled_cost = u128::from(cost) * u128::from(rule.window.0);
        let is_admitted = scaled_cost <= self.get_scaled_headroom(rule, now);
        if is_admitted {
            self.current_tokens += cost;
            self.latest_tokens += cost;
        }
        is_admitted
    }

    pub fn get_retry_after(&self, rule: &Rule, now: Nanos, cost: u64) -> Nanos {
        let time_to_boundary = rule.window - now % rule.window;
        if rule.algorithm == Algorithm::FixedWindow {
            return time_to_boundary;
        }
        // The longest overlap at which a window of `window_tokens` weighs at most `spare_tokens`.
        let get_max_overlap = |spare_tokens: u64, window_tokens: u64| {
            (spare_tokens * rule.window.0)
                .checked_div(window_tokens)
                .map_or(Nanos::MAX, Nanos)
        };
        match (rule.limit - cost).checked_sub(self.current_tokens) {
            Some(spare_tokens) => {
                time_to_boundary.saturating_sub(get_max_overlap(spare_tokens, self.previous_tokens))
            }
            None => {
                let max_overlap = get_max_overlap(rule.limit - cost, self.current_tokens);
                time_to_boundary + rule.window.saturating_sub(max_overlap)
            }
        }
    }

    pub fn get_available_tokens(&self, rule: &Rule, now: Nanos) -> Decimal {
        let scaled_headroom = self.with_time(rule, now).get_scaled_headroom(rule, now);
        let billionths = scaled_headroom * u128::from(Decimal::SCALE) / u128::from(rule.window.0);
        Decimal::from_billionths(billionths as u64)
    }

    /// This counter, advanced to the window that contains `now`.
    fn with_time(self, rule: &Rule, now: Nanos) -> Self {
        if now <= self.update_time {
            return self;
        }
        let new_index = now / rule.window;
        let old_index = self.update_time / rule.window;
        let last_overlapped_index = if rule.clock.is_rounded {
            (self.update_time + SECOND - Nanos(1)) / rule.window
        } else {
            old_index
        };
        let get_window_tokens = |index: u64| {
            if index == old_index {
                self.current_tokens
            } else if index <= last_overlapped_index {
                self.latest_tokens
            } else {
                0
            }
        };
        let previous_tokens = if new_index == old_index {
            self.previous_tokens
        } else if rule.algorithm == Algorithm::SlidingCounter {
            get_window_tokens(new_index - 1)
        } else {
            0
        };
        Self {
            update_time: now,
            current_tokens: get_window_tokens(new_index),
            previous_tokens,
            latest_tokens: 0,
        }
    }

    /// The unused part of the limit, multiplied by the window in nanoseconds to keep it an integer.
    fn get_scaled_headroom(&self, rule: &Rule, now: Nanos) -> u128 {
        let overlap = rule.window - now % rule.window;
        let scaled_unused = (rule.limit - self.current_tokens) * rule.window.0;
        u128::from(scaled_unused.saturating_sub(self.previous_tokens * overlap.0))
    }
}
