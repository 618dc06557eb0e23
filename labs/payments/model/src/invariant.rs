use enum_map::Enum;
use zerocopy::{Immutable, IntoBytes};

kit_model::choices! {
    /// A property that must hold, checked against both the provider's statement and our ledger.
    #[derive(Enum)]
    pub enum Invariant {
        SingleDebit = "I1": "At most one debit for an order",
        SinglePosting = "I2": "Each movement is booked once",
        BackedConfirmation = "I3": "A tick is backed by the provider",
        NoStaleWrite = "I4": "Old news never overwrites new",
        RefundsWithinDebit = "I5": "Refunds pay once, within the debit",
        LedgerMatchesStatement = "I6": "Ledger and statement agree",
        DebitFulfilled = "I7": "A debit ends in delivery or refund",
        NotBlocked = "I8": "A good payment is not blocked",
    }
}

impl Invariant {
    /// What happened to an order that violated this invariant, as a phrase that follows a count.
    pub fn get_violation_label(self) -> &'static str {
        match self {
            Self::SingleDebit => "charged twice",
            Self::SinglePosting => "booked twice",
            Self::BackedConfirmation => "shown a false tick",
            Self::NoStaleWrite => "set to a stale status",
            Self::RefundsWithinDebit => "over-refunded",
            Self::LedgerMatchesStatement => "wrong in the ledger",
            Self::DebitFulfilled => "paid for nothing",
            Self::NotBlocked => "unable to pay",
        }
    }

    #[inline]
    fn to_mask(self) -> u8 {
        1 << self as u8
    }
}

/// A set of [`Invariant`]s in one byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Immutable, IntoBytes)]
#[repr(transparent)]
pub struct InvariantSet(u8);

impl InvariantSet {
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn contains(self, invariant: Invariant) -> bool {
        self.0 & invariant.to_mask() != 0
    }

    #[inline]
    pub fn insert(&mut self, invariant: Invariant) {
        self.0 |= invariant.to_mask();
    }

    /// The members, I1 first.
    pub fn iter(self) -> impl Iterator<Item = Invariant> {
        Invariant::ALL
            .iter()
            .copied()
            .filter(move |invariant| self.contains(*invariant))
    }
}
