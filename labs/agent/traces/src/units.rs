use std::ops::{Div, Mul};

use derive_more::{Add, AddAssign, Display, Sub, SubAssign, Sum};
use kit_model::Decimal;
use serde::{Deserialize, Serialize};

/// An amount in billionths of a US dollar. It is serialized as an integer.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Add,
    AddAssign,
    Sub,
    SubAssign,
    Sum,
    Serialize,
    Deserialize,
)]
#[serde(transparent)]
pub struct NanoUsd(pub u64);

impl NanoUsd {
    pub const ZERO: Self = Self(0);

    pub const fn from_dollars(dollars: u64) -> Self {
        Self(dollars * Decimal::SCALE)
    }

    /// The amount in dollars.
    pub const fn to_decimal(self) -> Decimal {
        Decimal::from_billionths(self.0)
    }

    pub const fn saturating_add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Mul<u64> for NanoUsd {
    type Output = Self;

    fn mul(self, factor: u64) -> Self {
        Self(self.0 * factor)
    }
}

impl Div<u64> for NanoUsd {
    type Output = Self;

    fn div(self, divisor: u64) -> Self {
        Self(self.0 / divisor)
    }
}

/// The zero-based index of an event in a log. It is serialized as an integer.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    Display,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
)]
#[serde(transparent)]
pub struct EventIndex(pub u32);

impl EventIndex {
    /// `index` must fit in 32 bits, as any index below [`MAX_EVENTS`](crate::MAX_EVENTS) does.
    #[inline]
    pub const fn from_usize(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline]
    pub const fn to_usize(self) -> usize {
        self.0 as usize
    }
}
