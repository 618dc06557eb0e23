//! The labels of transitions, and their classification as faults.

use enum_map::Enum;

use crate::message::{Message, MessageKind};

kit_model::choices! {
    /// A kind of transition. Its value is the first token of a plan step.
    pub enum MoveKind {
        Deliver = "deliver": "Deliver",
        Lose = "lose": "Drop",
        Delay = "delay": "Delay",
        Duplicate = "duplicate": "Duplicate",
        Decline = "decline": "Decline",
        ProviderDown = "down": "Provider down",
        DeferRefund = "stall": "Fail later",
        Crash = "crash": "Crash our server",
        Timeout = "timeout": "Time out",
        ExpireKey = "forget": "Expire the key",
        ExpireOrder = "expire": "Expire the order",
        Reverse = "reverse": "Reverse the debit",
        RequestRefund = "refund": "Ask for a refund",
        Send = "send": "Send",
        Approve = "approve": "Approve",
        FailRefund = "bounce": "Bounce",
        RetryPayment = "return": "Pay again",
        Poll = "poll": "Poll",
        CloseDay = "close": "Close the day",
    }
}

kit_model::choices! {
    /// The last three are only delivery orders, so they do not count toward a search's fault limit.
    #[derive(Enum)]
    pub enum Fault {
        RequestLost = "request-lost": "request lost",
        ReplyLost = "reply-lost": "reply lost",
        Timeout = "timeout": "early time-out",
        ProviderDown = "provider-down": "provider down",
        DoubleTap = "double-tap": "double tap",
        SilentRetry = "silent-retry": "silent retry",
        Crash = "crash": "crash",
        Decline = "decline": "decline",
        KeyExpiry = "key-expiry": "key expiry",
        OrderExpiry = "order-expiry": "order expiry",
        Reversal = "reversal": "late reversal",
        RefundFailure = "refund-failure": "refund failing later",
        WebhookLost = "webhook-lost": "webhook lost",
        WebhookDuplicated = "webhook-duplicated": "webhook duplicated",
        WebhookEarly = "webhook-early": "webhook early",
        WebhookLate = "webhook-late": "webhook late",
        WebhookReordered = "webhook-reordered": "webhook reordered",
    }
}

/// One transition of a [`PaymentState`](crate::PaymentState).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub kind: MoveKind,
    /// A message in flight or, if its kind is [`MessageKind::Empty`], a call or a record.
    pub target: Message,
}

impl Move {
    pub(crate) fn new(kind: MoveKind, target: Message) -> Self {
        Self { kind, target }
    }

    pub(crate) fn from_call(kind: MoveKind, call: u8) -> Self {
        Self::new(kind, Message::from_call(MessageKind::Empty, call))
    }

    /// A move that applies to the entire order.
    pub(crate) fn from_kind(kind: MoveKind) -> Self {
        Self::from_call(kind, 0)
    }
}
