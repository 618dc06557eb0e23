use std::collections::VecDeque;

use kit_model::{Decimal, Nanos};

use super::rule::Rule;

/// The admissions in the latest window, `(now - window, now]`.
#[derive(Clone, Debug, Default)]
pub struct SlidingLog {
    admissions: VecDeque<Admission>,
    total_tokens: u64,
}

/// The tokens admitted at one instant.
#[derive(Clone, Copy, Debug)]
struct Admission {
    time: Nanos,
    tokens: u64,
}

impl SlidingLog {
    /// Returns whether the request is admitted.
    pub fn try_admit(&mut self, rule: &Rule, now: Nanos, cost: u64) -> bool {
        let is_admitted = self.evict_expired(rule.get_log_window(), now) + cost <= rule.limit;
        if is_admitted {
            self.record_admission(now, cost);
        }
        is_admitted
    }

    pub fn record_admission(&mut self, now: Nanos, cost: u64) {
        let admission = Admission {
            time: now,
            tokens: cost,
        };
        match self.admissions.back_mut() {
            Some(latest) if latest.time == now => latest.tokens += cost,
            Some(_) => self.admissions.push_back(admission),
            None => {
                // Most clients have one admission, and the default capacity is four.
                self.admissions.reserve_exact(1);
                self.admissions.push_back(admission);
            }
        }
        self.total_tokens += cost;
    }

    /// Removes the admissions that have left `window`, and returns the tokens that remain in it.
    pub fn evict_expired(&mut self, window: Nanos, now: Nanos) -> u64 {
        while let Some(expired) = self
            .admissions
            .pop_front_if(|admission| admission.time + window <= now)
        {
            self.total_tokens -= expired.tokens;
        }
        self.total_tokens
    }

    pub fn get_available_tokens(&self, rule: &Rule, now: Nanos) -> Decimal {
        let window = rule.get_log_window();
        let expired_tokens: u64 = self
            .admissions
            .iter()
            .take_while(|admission| admission.time + window <= now)
            .map(|admission| admission.tokens)
            .sum();
        Decimal::from_integer(rule.limit - (self.total_tokens - expired_tokens))
    }

    pub fn get_retry_after(&self, rule: &Rule, now: Nanos, cost: u64) -> Nanos {
        let mut remaining_tokens = self.total_tokens;
        for admission in &self.admissions {
            remaining_tokens -= admission.tokens;
            if remaining_tokens + cost <= rule.limit {
                return admission.time + rule.get_log_window() - now;
            }
        }
        Nanos::ZERO
    }
}
