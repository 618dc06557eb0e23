use kit_model::{Decimal, Nanos, SECOND, Settings};

use crate::choices::Algorithm;
use crate::params::{BURST, DELAY, LIMIT, LIMITER, RATE, WINDOW};

/// A limiter's settings. Buckets use `rate`, `burst` and `delay_threshold`; windows use `limit`
/// and `window`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    pub algorithm: Algorithm,
    /// The refill rate in tokens per second.
    pub rate: Decimal,
    /// The bucket's capacity in tokens.
    pub burst: u64,
    /// The deficit in tokens above which a delaying bucket delays a request.
    pub delay_threshold: u64,
    /// The tokens admitted per window.
    pub limit: u64,
    pub window: Nanos,
    pub clock: Clock,
}

impl Rule {
    pub fn from_settings(settings: &Settings) -> Self {
        Self {
            algorithm: settings.get_choice(&LIMITER),
            rate: settings.get_decimal(&RATE),
            burst: settings.get_integer(&BURST),
            delay_threshold: settings.get_integer(&DELAY),
            limit: settings.get_integer(&LIMIT),
            window: settings.get_secs(&WINDOW),
            clock: Clock::default(),
        }
    }

    /// The most tokens that an idle limiter admits at once.
    pub fn get_capacity(&self) -> u64 {
        if self.algorithm.is_bucket() {
            self.burst
        } else {
            self.limit
        }
    }

    /// The window of a sliding log. With a rounded clock, it covers every second that the true
    /// window can overlap.
    pub(super) fn get_log_window(&self) -> Nanos {
        if self.clock.is_rounded {
            self.window.round_up_to(SECOND) + SECOND
        } else {
            self.window
        }
    }
}

/// How a limiter interprets the times that it is given.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clock {
    /// Added to each time, so that fixed windows follow a file's clock while the run counts from 0.
    pub origin: Nanos,
    /// Whether a request may have arrived at any instant of its second.
    pub is_rounded: bool,
}

impl Clock {
    pub(super) fn convert_time(self, now: Nanos) -> Nanos {
        let time = now.saturating_add(self.origin);
        if self.is_rounded {
            time.round_down_to(SECOND)
        } else {
            time
        }
    }
}
