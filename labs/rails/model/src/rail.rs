//! A rail and its properties. The build script generates the values.

use std::ops::RangeInclusive;

use jiff::civil::Time;
use kit_model::{DAY, Nanos};

use crate::amount::Rupiah;
use crate::enums::{Confidence, Family, Idempotency, Merchant, Purpose, Remedy};

/// The number of basis points in 100%, and of scaled fee units in one rupiah.
pub(crate) const FEE_SCALE: u64 = 10_000;

/// A payment network. The fields are named after the keys of the data file.
#[derive(Clone, Copy, Debug)]
pub struct Rail {
    pub id: &'static str,
    pub name: &'static str,
    pub about: &'static str,
    pub family: Family,
    pub purpose: Purpose,
    pub min: SourcedValue<Rupiah>,
    pub max: SourcedValue<Rupiah>,
    /// The first matching tier applies. The last matches every payment.
    pub fee: &'static [Tier],
    pub hours: SourcedValue<Hours>,
    pub ack: SourcedValue<Delay>,
    pub credit: SourcedValue<Delay>,
    pub settlement: SourcedValue<Delay>,
    pub idempotency: SourcedValue<Idempotency>,
    pub refund: SourcedValue<Recourse>,
    pub disputes: SourcedValue<Recourse>,
    /// Notes on where the sources disagree with the cheatsheet.
    pub differences: &'static [Provenance],
}

/// A value from the data file, with its sources.
#[derive(Clone, Copy, Debug)]
pub struct SourcedValue<T> {
    /// `None` if the value is unknown.
    pub value: Option<T>,
    pub provenance: Provenance,
}

/// The sources of a value, and a note on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Provenance {
    pub sources: &'static [&'static Source],
    pub note: &'static str,
}

/// A cited document.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    pub name: &'static str,
    pub confidence: Confidence,
    /// Empty if the source is undated.
    pub date: &'static str,
    /// Empty if only a copy of the source was read.
    pub url: &'static str,
}

/// A charge, and the payments that it applies to.
#[derive(Debug)]
pub struct Tier {
    /// `None` matches every merchant.
    pub merchant: Option<Merchant>,
    pub max_amount: Rupiah,
    pub charge: SourcedValue<Charge>,
}

/// A range of prices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Charge {
    pub low: Price,
    pub high: Price,
}

/// A percentage of the amount, plus a flat fee.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Price {
    pub basis_points: u64,
    pub flat: Rupiah,
}

/// When a rail accepts payments.
#[derive(Clone, Copy, Debug)]
pub enum Hours {
    Always,
    Business(BusinessHours),
}

/// A rail's timetable on business days, in WIB.
#[derive(Clone, Copy, Debug)]
pub struct BusinessHours {
    pub opens_at: Time,
    pub closes_at: Time,
    /// The times at which batches settle. If it is empty, a payment settles when it is accepted.
    pub windows: &'static [Time],
    /// The maximum time that the banks take to credit a settled payment.
    pub posting_delay: Nanos,
}

/// The duration of one stage of a payment.
#[derive(Clone, Copy, Debug)]
pub enum Delay {
    Elapsed {
        min: Nanos,
        max: Nanos,
    },
    BusinessDays {
        min: u64,
        max: u64,
    },
    /// The rail has no such stage.
    NotApplicable,
}

/// How a payment can be refunded or disputed.
#[derive(Clone, Copy, Debug)]
pub enum Recourse {
    /// The range of deadlines that the sources give.
    WithinDays {
        min: u64,
        max: u64,
    },
    Other(Remedy),
}

/// IDs are unique.
impl PartialEq for Rail {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Rail {
    /// The charge of the first tier that matches `amount` and `merchant`.
    pub fn find_charge(&self, amount: Rupiah, merchant: Merchant) -> SourcedValue<Charge> {
        match self.find_tier(amount, merchant) {
            Some(tier) => tier.charge,
            None => SourcedValue {
                value: None,
                provenance: Provenance::default(),
            },
        }
    }

    pub(crate) fn find_tier(&self, amount: Rupiah, merchant: Merchant) -> Option<&'static Tier> {
        self.fee.iter().find(|tier| {
            amount <= tier.max_amount && tier.merchant.is_none_or(|required| required == merchant)
        })
    }

    /// The amounts that the rail accepts. An unknown limit excludes no amount.
    pub fn get_amount_range(&self) -> RangeInclusive<Rupiah> {
        self.min.value.unwrap_or(Rupiah::ONE)..=self.max.value.unwrap_or(Rupiah::UNLIMITED)
    }

    /// The delay until the funds are in the payee's bank account.
    pub(crate) fn get_payout_delay(&self) -> SourcedValue<Delay> {
        match self.purpose {
            Purpose::Transfer => self.credit,
            Purpose::Checkout => self.settlement,
        }
    }

    /// Whether the rail itself can return a payment. A new transfer does not count.
    pub fn is_refundable(&self) -> bool {
        matches!(
            self.refund.value,
            Some(Recourse::WithinDays { .. } | Recourse::Other(Remedy::Acquirer))
        )
    }
}

impl Provenance {
    /// Whether any source has [`Confidence::Unverified`].
    pub fn is_unverified(self) -> bool {
        self.sources
            .iter()
            .any(|source| source.confidence == Confidence::Unverified)
    }

    /// The text that follows the value in plain text. It is empty for a verified value.
    pub fn get_suffix(self) -> &'static str {
        get_verification_suffix(self.is_unverified())
    }
}

pub(crate) fn get_verification_suffix(is_unverified: bool) -> &'static str {
    if is_unverified { " (unverified)" } else { "" }
}

impl Price {
    /// The exact fee on `amount`, times [`FEE_SCALE`]. Comparing rounded fees would make the order
    /// of two rails oscillate around their crossover.
    pub(crate) fn compute_scaled_fee(self, amount: Rupiah) -> u64 {
        self.flat.0 * FEE_SCALE + self.basis_points * amount.0
    }

    /// The fee on `amount`, rounded to the nearest rupiah.
    pub fn compute_fee(self, amount: Rupiah) -> Rupiah {
        round_scaled_fee(self.compute_scaled_fee(amount))
    }
}

pub(crate) fn round_scaled_fee(scaled_fee: u64) -> Rupiah {
    Rupiah((scaled_fee + FEE_SCALE / 2) / FEE_SCALE)
}

impl Delay {
    /// The range of durations, in which T+n counts as n times 24 hours.
    pub fn to_duration_range(self) -> Option<RangeInclusive<Nanos>> {
        match self {
            Self::Elapsed { min, max } => Some(min..=max),
            Self::BusinessDays { min, max } => Some(DAY * min..=DAY * max),
            Self::NotApplicable => None,
        }
    }
}
