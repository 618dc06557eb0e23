//! Messages, and the calls and records that they refer to.
//!
//! A call is one payment attempt or refund by our server. A record is one entry on the provider's
//! statement. Both are identified by index.

use std::ops::Range;

use strum::{EnumString, IntoStaticStr};
use zerocopy::{Immutable, IntoBytes};

/// Two payment attempts, then two refunds.
pub(crate) const CALL_COUNT: u8 = 4;
pub(crate) const ATTEMPT_COUNT: u8 = 2;
/// The most records that one call can create when it has no key, or its key has expired.
const RECORDS_PER_CALL: u8 = 3;
pub(crate) const RECORD_COUNT: usize = (CALL_COUNT * RECORDS_PER_CALL) as usize;
/// Records below this index are charges, and the rest are refunds.
pub(crate) const CHARGE_RECORD_COUNT: usize = (ATTEMPT_COUNT * RECORDS_PER_CALL) as usize;

/// The provider's ID for each record: attempts `a` and `b`, then refunds `r` and `s`.
pub const RECORD_IDS: [&str; RECORD_COUNT] = [
    "a1", "a2", "a3", "b1", "b2", "b3", "r1", "r2", "r3", "s1", "s2", "s3",
];

/// The status of a charge or refund, independent of the provider's dialect.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    EnumString,
    IntoStaticStr,
    Immutable,
    IntoBytes,
)]
#[strum(serialize_all = "lowercase")]
#[repr(u8)]
pub enum Status {
    #[default]
    #[strum(serialize = "")]
    Absent,
    Pending,
    Paid,
    Failed,
    Reversed,
    /// A duplicate debit that reconciliation refunded.
    Returned,
    /// Only in replies: the provider is down.
    #[strum(serialize = "503")]
    Unavailable,
    /// Only in replies: the key has already been used.
    #[strum(serialize = "409")]
    Conflict,
}

impl Status {
    /// The string form in plans and in the diagram.
    pub fn get_name(self) -> &'static str {
        self.into()
    }

    /// Whether this status comes before `other` in a record's lifecycle, which never goes backward.
    #[inline]
    pub(crate) fn is_older_than(self, other: Self) -> bool {
        self.get_lifecycle_rank() < other.get_lifecycle_rank()
    }

    #[inline]
    fn get_lifecycle_rank(self) -> u8 {
        match self {
            Self::Absent | Self::Unavailable | Self::Conflict => 0,
            Self::Pending => 1,
            Self::Paid | Self::Failed => 2,
            Self::Reversed | Self::Returned => 3,
        }
    }
}

/// The declaration order is the sort order of messages in flight, in which writes come last.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    EnumString,
    IntoStaticStr,
    Immutable,
    IntoBytes,
)]
#[strum(serialize_all = "lowercase")]
#[repr(u8)]
pub enum MessageKind {
    /// An unused slot, or a reference to a call or record that is not a message in flight.
    #[default]
    #[strum(serialize = "")]
    Empty,
    Tap,
    Request,
    Reply,
    Webhook,
    /// A webhook that stays in the inbox until its attempt is saved.
    #[strum(serialize = "inbox")]
    InboxEntry,
    /// A pending ledger write by checkout. Like the next two kinds, it exists only in memory.
    #[strum(serialize = "posting")]
    CheckoutPosting,
    #[strum(serialize = "hookposting")]
    WebhookPosting,
    /// A handler has written to the ledger, and has yet to update the order.
    #[strum(serialize = "update")]
    OrderUpdate,
}

impl MessageKind {
    /// The string form in plans.
    pub fn get_name(self) -> &'static str {
        self.into()
    }

    /// Whether this is a pending database write.
    #[inline]
    pub fn is_write(self) -> bool {
        self >= Self::CheckoutPosting
    }
}

/// A network message or a pending write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Immutable, IntoBytes)]
#[repr(C)]
pub struct Message {
    pub kind: MessageKind,
    /// The record's index. A message about an entire call has the call's first record.
    pub record: u8,
    pub status: Status,
}

impl Message {
    pub(crate) fn from_call(kind: MessageKind, call: u8) -> Self {
        Self {
            kind,
            record: call * RECORDS_PER_CALL,
            status: Status::Absent,
        }
    }

    /// The index of the call that `record` belongs to.
    #[inline]
    pub fn get_call_index(self) -> u8 {
        self.record / RECORDS_PER_CALL
    }

    #[inline]
    pub fn is_refund(self) -> bool {
        self.get_call_index() >= ATTEMPT_COUNT
    }

    pub(crate) fn with_kind(self, kind: MessageKind) -> Self {
        Self { kind, ..self }
    }
}

/// The indexes of the records that `call` can create.
#[inline]
pub(crate) fn get_record_range(call: u8) -> Range<usize> {
    usize::from(call * RECORDS_PER_CALL)..usize::from((call + 1) * RECORDS_PER_CALL)
}
