use kit_model::{FlagSet, Settings};

use crate::choices::{Flow, Mode};
use crate::contract::{Contract, SECONDS_PER_DAY};
use crate::defence::{ALL_DEFENCES, Defence};
use crate::dialect::Dialect;
use crate::message::{ATTEMPT_COUNT, CALL_COUNT, Message};
use crate::params::{DEFENCES, DIALECT, FAULTS, FLOW, MODE, OUTAGE, REFUNDS, RETRIES, TIMEOUT};
use crate::pricing::Pricing;

/// Every input to a transition other than the state and the move.
#[derive(Clone, Debug)]
pub struct Config {
    pub contract: Contract,
    pub defences: FlagSet,
    pub dialect: Dialect,
    pub flow: Flow,
    pub pricing: Pricing,
    pub max_retries: u8,
    /// The most refunds that may be requested.
    pub max_refunds: u8,
    pub max_faults: u8,
    pub timeout_s: u64,
    pub max_outage_minutes: u64,
    /// The state has no clock, so all durations reduce to this flag and `can_lose_webhook`.
    pub can_expire_key: bool,
    pub can_lose_webhook: bool,
}

impl Config {
    pub fn from_settings(settings: &Settings) -> Self {
        let contract = Contract::from_settings(settings);
        let max_outage_minutes = settings.get_integer(&OUTAGE);
        let max_retries = settings.get_integer(&RETRIES);
        let timeout_s = settings.get_integer(&TIMEOUT);
        let max_wait_s = (max_retries + 1) * timeout_s + max_outage_minutes * 60;
        let config = Self {
            defences: settings.get_flags(&DEFENCES),
            dialect: settings.get_choice(&DIALECT),
            flow: settings.get_choice(&FLOW),
            pricing: Pricing::from_settings(settings),
            max_retries: max_retries as u8,
            max_refunds: settings.get_integer(&REFUNDS) as u8,
            max_faults: settings.get_integer(&FAULTS) as u8,
            timeout_s,
            max_outage_minutes,
            // A key has its shortest lifetime when it is stored in the last second of a day.
            can_expire_key: max_wait_s >= contract.get_key_life_s(SECONDS_PER_DAY - 1),
            can_lose_webhook: contract.can_lose_webhook(max_outage_minutes),
            contract,
        };
        match settings.get_choice::<Mode>(&MODE) {
            Mode::Search => config,
            Mode::Step | Mode::Day => config.remove_search_limits(),
        }
    }

    /// Lifts `max_faults` and `max_refunds`, which apply only to a search.
    pub(crate) fn remove_search_limits(self) -> Self {
        Self {
            max_faults: u8::MAX,
            max_refunds: CALL_COUNT - ATTEMPT_COUNT,
            ..self
        }
    }

    #[inline]
    pub fn has_defence(&self, defence: Defence) -> bool {
        self.defences.contains(defence)
    }

    /// Whether the requests of `message`'s call carry an idempotency key.
    #[inline]
    pub(crate) fn has_idempotency_key(&self, message: Message) -> bool {
        self.has_defence(if message.is_refund() {
            Defence::RefundKey
        } else {
            Defence::Key
        })
    }

    pub fn with_defences(&self, defences: FlagSet) -> Self {
        Self {
            defences,
            ..self.clone()
        }
    }

    pub fn with_all_defences(&self) -> Self {
        self.with_defences(ALL_DEFENCES)
    }
}
