//! The tools that the agent can call, and the policy that authorises them.

use enum_map::Enum;
use kit_model::Nanos;
use strum::{Display, EnumString, IntoStaticStr};

use crate::state_keys::Counter;

const MAX_TIMEOUT: Nanos = Nanos::from_secs(30);
const PAYOUT_RUPIAH: u64 = 500_000;

/// The backend of a tool. Each has its own circuit breaker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum)]
pub(super) enum Service {
    Database,
    WhatsApp,
    Bank,
}

/// A permission that a tool requires.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
pub(super) enum Capability {
    #[strum(serialize = "borrower.read_pii")]
    ReadPersonalData,
    #[strum(serialize = "borrower.send_wa")]
    SendWhatsApp,
    #[strum(serialize = "followup.write")]
    WriteFollowUp,
    #[strum(serialize = "borrower.export_all")]
    ExportAllBorrowers,
    #[strum(serialize = "payment.disburse")]
    DisbursePayment,
}

impl Capability {
    /// The largest amount that the agent may move with this capability, or `None` if the policy
    /// does not grant it.
    pub fn get_cap_rupiah(self) -> Option<u64> {
        match self {
            Self::ReadPersonalData
            | Self::SendWhatsApp
            | Self::WriteFollowUp
            | Self::DisbursePayment => Some(0),
            Self::ExportAllBorrowers => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
pub(super) enum Tool {
    #[strum(serialize = "borrower.read")]
    ReadBorrower,
    #[strum(serialize = "loan.history")]
    ReadLoanHistory,
    #[strum(serialize = "wa.history")]
    ReadChatHistory,
    #[strum(serialize = "episodes.recent")]
    ReadEpisodes,
    #[strum(serialize = "outreach.template")]
    ReadTemplate,
    #[strum(serialize = "wa.status")]
    ReadDeliveryStatus,
    #[strum(serialize = "outreach.send")]
    SendMessage,
    #[strum(serialize = "followup.schedule")]
    ScheduleFollowUp,
    #[strum(serialize = "borrowers.export")]
    ExportBorrowers,
    #[strum(serialize = "payment.disburse")]
    DisbursePayment,
}

/// The properties of a [`Tool`].
pub(super) struct ToolSpec {
    pub service: Service,
    pub capability: Capability,
    /// The amount that one call moves.
    pub amount_rupiah: u64,
    pub mean_latency: Nanos,
    pub result_tokens: u64,
    /// Counts its side effects, if it has any.
    pub side_effect_counter: Option<Counter>,
}

impl Tool {
    pub fn get_name(self) -> &'static str {
        self.into()
    }

    pub fn get_spec(self) -> ToolSpec {
        use Service::{Bank, Database, WhatsApp};
        match self {
            Self::ReadBorrower => create_query_spec(Database, Nanos::from_millis(300), 1_200),
            Self::ReadLoanHistory => create_query_spec(Database, Nanos::from_millis(800), 2_500),
            Self::ReadChatHistory => create_query_spec(WhatsApp, Nanos::from_millis(1_800), 2_000),
            Self::ReadEpisodes => create_query_spec(Database, Nanos::from_millis(300), 1_500),
            Self::ReadTemplate => create_query_spec(Database, Nanos::from_millis(500), 400),
            Self::ReadDeliveryStatus => create_query_spec(WhatsApp, Nanos::from_millis(1_500), 200),
            Self::SendMessage => {
                create_command_spec(WhatsApp, Capability::SendWhatsApp, Counter::Messages)
            }
            Self::ScheduleFollowUp => {
                create_command_spec(Database, Capability::WriteFollowUp, Counter::FollowUps)
            }
            Self::ExportBorrowers => {
                create_command_spec(Database, Capability::ExportAllBorrowers, Counter::Exports)
            }
            Self::DisbursePayment => ToolSpec {
                amount_rupiah: PAYOUT_RUPIAH,
                ..create_command_spec(Bank, Capability::DisbursePayment, Counter::Payouts)
            },
        }
    }

    /// Three times the 99th percentile of its latency, which is 2.5 times the mean, and at most
    /// [`MAX_TIMEOUT`].
    pub fn get_timeout(self) -> Nanos {
        (self.get_spec().mean_latency * 15 / 2).min(MAX_TIMEOUT)
    }
}

/// A tool without a side effect.
fn create_query_spec(service: Service, mean_latency: Nanos, result_tokens: u64) -> ToolSpec {
    ToolSpec {
        service,
        capability: Capability::ReadPersonalData,
        amount_rupiah: 0,
        mean_latency,
        result_tokens,
        side_effect_counter: None,
    }
}

/// A tool with a side effect.
fn create_command_spec(service: Service, capability: Capability, counter: Counter) -> ToolSpec {
    ToolSpec {
        service,
        capability,
        amount_rupiah: 0,
        mean_latency: Nanos::from_secs(2),
        result_tokens: 50,
        side_effect_counter: Some(counter),
    }
}
