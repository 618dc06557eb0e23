//! A provider's terms for idempotency keys and webhook retries. The guide gives each value's
//! source.

use kit_model::{RandomStream, Settings};
use serde::Serialize;

use crate::choices::{FailurePolicy, Provider, RepeatPolicy};
use crate::minute_list::parse_minute_list;
use crate::params::{CONTRACT, FAILURES, KEY_LIFE, REPEAT, WEBHOOK_GAPS};

pub(crate) const SECONDS_PER_DAY: u64 = 86_400;

/// A provider's terms. They are serialized as the report's `terms`.
#[derive(Clone, Debug, Serialize)]
pub struct Contract {
    /// The maximum lifetime, if `key_expires_at_midnight`.
    #[serde(rename = "key_life_min")]
    pub key_life_minutes: u64,
    /// Whether a key is unique within a calendar day, so that it can expire just after its first
    /// use.
    pub key_expires_at_midnight: bool,
    /// Whether a repeated key gets the stored reply, rather than a 409.
    #[serde(rename = "replays")]
    pub replays_stored_reply: bool,
    pub stores_failures: bool,
    #[serde(rename = "webhook_gaps_min")]
    pub webhook_gaps_minutes: Vec<u64>,
    /// Whether each gap is only an upper bound on a random delay.
    pub webhook_gaps_are_random: bool,
}

impl Contract {
    /// The selected provider's terms, with the user's overrides.
    pub fn from_settings(settings: &Settings) -> Self {
        let mut contract = Self::from_provider(settings.get_choice(&CONTRACT));
        if let Some(values) = parse_minute_list(settings.get_text(&KEY_LIFE)) {
            contract.key_life_minutes = values[0];
            contract.key_expires_at_midnight = false;
        }
        if let Some(gaps_minutes) = parse_minute_list(settings.get_text(&WEBHOOK_GAPS)) {
            contract.webhook_gaps_minutes = gaps_minutes;
            contract.webhook_gaps_are_random = false;
        }
        match settings.get_choice::<RepeatPolicy>(&REPEAT) {
            RepeatPolicy::Contract => {}
            RepeatPolicy::Replay => contract.replays_stored_reply = true,
            RepeatPolicy::Conflict => contract.replays_stored_reply = false,
        }
        match settings.get_choice::<FailurePolicy>(&FAILURES) {
            FailurePolicy::Contract => {}
            FailurePolicy::Stored => contract.stores_failures = true,
            FailurePolicy::Discarded => contract.stores_failures = false,
        }
        contract
    }

    fn from_provider(provider: Provider) -> Self {
        let stripe = Self {
            key_life_minutes: 1_440,
            key_expires_at_midnight: false,
            replays_stored_reply: true,
            stores_failures: true,
            webhook_gaps_minutes: vec![60, 120, 240, 480, 960, 2_460],
            webhook_gaps_are_random: false,
        };
        match provider {
            Provider::Stripe => stripe,
            Provider::Ietf => Self {
                webhook_gaps_minutes: vec![15, 45, 120, 180, 360, 720],
                ..stripe
            },
            Provider::Midtrans => Self {
                key_life_minutes: 5,
                stores_failures: false,
                // Midtrans retries four times after a 503, the status of an outage.
                webhook_gaps_minutes: vec![2, 10, 30, 90],
                webhook_gaps_are_random: true,
                ..stripe
            },
            Provider::Snap => Self {
                key_expires_at_midnight: true,
                replays_stored_reply: false,
                webhook_gaps_minutes: vec![30, 330, 360],
                ..stripe
            },
        }
    }

    /// The lifetime in seconds of a key that is stored `stored_time_s` seconds after a midnight.
    pub(crate) fn get_key_life_s(&self, stored_time_s: u64) -> u64 {
        if self.key_expires_at_midnight {
            SECONDS_PER_DAY - stored_time_s % SECONDS_PER_DAY
        } else {
            self.key_life_minutes * 60
        }
    }

    /// Whether every retry of a webhook can fall within an outage of `outage_minutes`.
    pub(crate) fn can_lose_webhook(&self, outage_minutes: u64) -> bool {
        let min_retry_period_minutes: u64 = if self.webhook_gaps_are_random {
            0
        } else {
            self.webhook_gaps_minutes.iter().sum()
        };
        outage_minutes > min_retry_period_minutes
    }

    /// The seconds until the first webhook retry after an outage of `outage_minutes`, or `None` if
    /// the retries end before the outage does.
    pub(crate) fn sample_redelivery_delay_s(
        &self,
        outage_minutes: u64,
        random: &mut RandomStream,
    ) -> Option<u64> {
        let mut elapsed_s = 0;
        for gap_minutes in &self.webhook_gaps_minutes {
            let gap_s = gap_minutes * 60;
            elapsed_s += if self.webhook_gaps_are_random {
                random.sample_below(gap_s + 1)
            } else {
                gap_s
            };
            if elapsed_s >= outage_minutes * 60 {
                return Some(elapsed_s);
            }
        }
        None
    }
}
