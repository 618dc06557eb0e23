use std::hash::{Hash, Hasher};

use zerocopy::{Immutable, IntoBytes};

use super::multiset::MessageMultiset;
use crate::invariant::InvariantSet;
use crate::message::{
    ATTEMPT_COUNT, CALL_COUNT, CHARGE_RECORD_COUNT, Message, MessageKind, RECORD_COUNT, Status,
    get_record_range,
};

/// The state of one order. The search hashes its bytes, so it is small and has no padding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Immutable, IntoBytes)]
#[repr(C)]
pub struct PaymentState {
    pub(super) in_flight: MessageMultiset,

    /// The provider's status for each record. It is the ground truth.
    pub statement: [Status; RECORD_COUNT],
    /// The reply that the provider has stored under each call's idempotency key.
    pub(super) stored_replies: [Message; CALL_COUNT as usize],

    pub(super) calls: [Call; CALL_COUNT as usize],
    /// The status of each record in our database.
    pub(super) known_statuses: [Status; RECORD_COUNT],
    /// How many times each record is posted to our ledger, net of reversing entries.
    pub posting_counts: [u8; RECORD_COUNT],
    pub(super) order_status: OrderStatus,
    pub is_delivered: bool,

    /// How many times the customer has retried the payment.
    pub(super) customer_retry_count: u8,
    pub(super) is_error_displayed: bool,

    pub fault_count: u8,
    /// The invariants violated so far.
    pub violations: InvariantSet,
    /// Whether a message or record exceeded the state's capacity, making later states unreliable.
    pub has_overflowed: bool,
    /// Whether the day has ended. A closed state has no enabled moves.
    pub is_closed: bool,
}

impl Hash for PaymentState {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write(self.as_bytes());
    }
}

/// Our server's state for one payment attempt or refund.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Immutable, IntoBytes)]
#[repr(C)]
pub(super) struct Call {
    pub phase: CallPhase,
    /// Whether it has a row in our database.
    pub is_saved: bool,
    pub retry_count: u8,
    pub is_key_expired: bool,
    /// The only evidence of a previous posting that a webhook handler has without deduplication.
    pub is_booked_by_checkout: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Immutable, IntoBytes)]
#[repr(u8)]
pub(super) enum CallPhase {
    #[default]
    Unused,
    /// Saved, but not yet sent.
    Ready,
    AwaitingReply,
    /// Abandoned with no known outcome.
    Unknown,
    Finished,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Immutable, IntoBytes)]
#[repr(u8)]
pub(super) enum OrderStatus {
    #[default]
    Open,
    Paid,
    Cancelled,
}

kit_model::choices! {
    /// The status that the customer's phone displays.
    pub enum Screen {
        Paying = "paying": "Paying…",
        Checking = "checking": "Checking…",
        Pending = "pending": "Pending",
        Paid = "paid": "Paid",
        Failed = "failed": "Failed",
        Error = "error": "Error",
        Expired = "expired": "Expired",
        Refunding = "refunding": "Refunding…",
        Refunded = "refunded": "Refunded",
        RefundFailed = "refund-failed": "Refund owed",
    }
}

impl Call {
    /// Whether a handler is running for this call.
    pub fn is_active(self) -> bool {
        matches!(self.phase, CallPhase::Ready | CallPhase::AwaitingReply)
    }
}

impl PaymentState {
    /// The state in which the customer has just tapped Pay.
    pub fn new_initial() -> Self {
        let mut state = Self::default();
        state
            .in_flight
            .insert(Message::from_call(MessageKind::Tap, 0));
        state
    }

    /// The messages in flight, sorted.
    pub fn get_messages(&self) -> &[Message] {
        self.in_flight.as_slice()
    }

    pub fn compute_fingerprint(&self) -> u64 {
        xxhash_rust::xxh64::xxh64(self.as_bytes(), 0)
    }

    /// The number of charges that are paid on the provider's statement.
    pub fn count_debits(&self) -> usize {
        self.statement[..CHARGE_RECORD_COUNT]
            .iter()
            .filter(|status| **status == Status::Paid)
            .count()
    }

    /// The number of refunds that the provider has paid or accepted.
    pub fn count_refunds(&self) -> u64 {
        (ATTEMPT_COUNT..CALL_COUNT)
            .map(|call| self.count_payouts(call))
            .sum()
    }

    /// The number of `call`'s records that the provider has paid or accepted.
    pub(super) fn count_payouts(&self, call: u8) -> u64 {
        let statuses = self.statement[get_record_range(call)].iter();
        statuses
            .filter(|status| matches!(status, Status::Pending | Status::Paid))
            .count() as u64
    }

    pub fn get_screen(&self) -> Screen {
        let (attempts, refunds) = self.calls.split_at(ATTEMPT_COUNT.into());
        let (charge_statuses, refund_statuses) = self.known_statuses.split_at(CHARGE_RECORD_COUNT);
        match self.order_status {
            OrderStatus::Cancelled => Screen::Expired,
            OrderStatus::Paid if refund_statuses.contains(&Status::Paid) => Screen::Refunded,
            OrderStatus::Paid
                if (ATTEMPT_COUNT..CALL_COUNT).any(|call| self.is_call_open(call)) =>
            {
                Screen::Refunding
            }
            OrderStatus::Paid if refunds.iter().any(|call| call.is_saved) => Screen::RefundFailed,
            OrderStatus::Paid => Screen::Paid,
            OrderStatus::Open if self.is_error_displayed => Screen::Error,
            OrderStatus::Open
                if self.in_flight.has_message(MessageKind::Tap, 0)
                    || self.has_pending_write()
                    || attempts.iter().any(|call| call.is_active()) =>
            {
                Screen::Paying
            }
            OrderStatus::Open if attempts.iter().any(|call| call.phase == CallPhase::Unknown) => {
                Screen::Checking
            }
            OrderStatus::Open if charge_statuses.contains(&Status::Pending) => Screen::Pending,
            OrderStatus::Open => Screen::Failed,
        }
    }

    pub(super) fn has_pending_write(&self) -> bool {
        self.get_messages()
            .last()
            .is_some_and(|message| message.kind.is_write())
    }

    pub(super) fn get_call(&self, call: u8) -> &Call {
        &self.calls[usize::from(call)]
    }

    pub(super) fn get_call_mut(&mut self, call: u8) -> &mut Call {
        &mut self.calls[usize::from(call)]
    }

    pub(super) fn get_phase(&self, call: u8) -> CallPhase {
        self.get_call(call).phase
    }

    /// Whether our database has `call` with no final outcome.
    pub(super) fn is_call_open(&self, call: u8) -> bool {
        let is_unanswered = matches!(
            self.get_phase(call),
            CallPhase::Ready | CallPhase::AwaitingReply | CallPhase::Unknown
        );
        (self.get_call(call).is_saved && is_unanswered)
            || self.has_known_status(call, Status::Pending)
    }

    /// Whether any record of `call` has `status` in our database.
    pub(super) fn has_known_status(&self, call: u8, status: Status) -> bool {
        self.known_statuses[get_record_range(call)].contains(&status)
    }

    pub(super) fn has_stored_reply(&self, call: u8) -> bool {
        self.stored_replies[usize::from(call)].kind != MessageKind::Empty
    }

    /// The provider's current status for `record`, as a status update.
    pub(super) fn get_statement_entry(&self, record: usize) -> Message {
        Message {
            kind: MessageKind::Empty,
            record: record as u8,
            status: self.statement[record],
        }
    }
}
