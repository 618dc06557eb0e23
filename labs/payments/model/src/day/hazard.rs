//! The points at which a day injects faults.

use kit_model::Param;

use crate::message::MessageKind;
use crate::moves::MoveKind;
use crate::params::{
    CRASHES, DECLINES, DOUBLE_TAPS, DOWNTIME, EXPIRIES, LOSSES, OUTAGES, REDELIVERIES,
    REFUND_FAILURES, REFUND_SHARE, REVERSALS, SILENT_RETRIES, SLOW_CALLS,
};

pub(super) const HAZARD_COUNT: usize = 19;

/// When the default move is `trigger_move` on a `trigger_message`, `injected_move` replaces it with
/// the probability in `rate_param`.
#[derive(Clone, Copy)]
pub(super) struct Hazard {
    pub rate_param: &'static Param,
    pub trigger_move: MoveKind,
    pub trigger_message: MessageKind,
    pub injected_move: MoveKind,
}

impl Hazard {
    /// A hazard that replaces the delivery of a `trigger_message`.
    const fn from_delivery(
        rate_param: &'static Param,
        trigger_message: MessageKind,
        injected_move: MoveKind,
    ) -> Self {
        Self {
            rate_param,
            trigger_move: MoveKind::Deliver,
            trigger_message,
            injected_move,
        }
    }

    /// A hazard that replaces a `trigger_move` that has no message.
    const fn from_move(
        rate_param: &'static Param,
        trigger_move: MoveKind,
        injected_move: MoveKind,
    ) -> Self {
        Self {
            rate_param,
            trigger_move,
            trigger_message: MessageKind::Empty,
            injected_move,
        }
    }
}

/// A hazard's index is also the index of its random stream, so reordering changes every result.
pub(super) static HAZARDS: [Hazard; HAZARD_COUNT] = [
    Hazard::from_delivery(&DOUBLE_TAPS, MessageKind::Tap, MoveKind::Duplicate),
    Hazard::from_delivery(&LOSSES, MessageKind::Request, MoveKind::Lose),
    Hazard::from_delivery(&DOWNTIME, MessageKind::Request, MoveKind::ProviderDown),
    Hazard::from_delivery(&SILENT_RETRIES, MessageKind::Request, MoveKind::Duplicate),
    Hazard::from_delivery(&DECLINES, MessageKind::Request, MoveKind::Decline),
    Hazard::from_delivery(
        &REFUND_FAILURES,
        MessageKind::Request,
        MoveKind::DeferRefund,
    ),
    Hazard::from_delivery(&LOSSES, MessageKind::Reply, MoveKind::Lose),
    Hazard::from_delivery(&SLOW_CALLS, MessageKind::Reply, MoveKind::Timeout),
    Hazard::from_delivery(&CRASHES, MessageKind::Reply, MoveKind::Crash),
    Hazard::from_delivery(&CRASHES, MessageKind::CheckoutPosting, MoveKind::Crash),
    Hazard::from_delivery(&CRASHES, MessageKind::WebhookPosting, MoveKind::Crash),
    Hazard::from_delivery(&CRASHES, MessageKind::OrderUpdate, MoveKind::Crash),
    Hazard::from_delivery(&SLOW_CALLS, MessageKind::CheckoutPosting, MoveKind::Delay),
    Hazard::from_delivery(&REDELIVERIES, MessageKind::Webhook, MoveKind::Duplicate),
    Hazard::from_delivery(&OUTAGES, MessageKind::Webhook, MoveKind::Lose),
    Hazard::from_move(&OUTAGES, MoveKind::Timeout, MoveKind::ExpireKey),
    Hazard::from_move(&EXPIRIES, MoveKind::Approve, MoveKind::ExpireOrder),
    Hazard::from_move(&REVERSALS, MoveKind::CloseDay, MoveKind::Reverse),
    Hazard::from_move(&REFUND_SHARE, MoveKind::CloseDay, MoveKind::RequestRefund),
];
