use std::ops::{Div, Mul, Rem};

use derive_more::{Add, AddAssign, Sub, SubAssign, Sum};
use serde::{Deserialize, Serialize};

use crate::Decimal;

pub const MICROSECOND: Nanos = Nanos(1_000);
pub const MILLISECOND: Nanos = Nanos(1_000_000);
pub const SECOND: Nanos = Nanos(1_000_000_000);
pub const MINUTE: Nanos = Nanos::from_secs(60);
pub const HOUR: Nanos = Nanos::from_secs(3_600);
pub const DAY: Nanos = Nanos::from_secs(86_400);

/// A simulated timestamp or duration in nanoseconds. It is serialized as an integer.
///
/// ```
/// use kit_model::{MILLISECOND, Nanos, SECOND};
///
/// const TIMEOUT: Nanos = Nanos::from_millis(2_500);
/// assert_eq!(TIMEOUT / SECOND, 2);
/// assert_eq!(TIMEOUT % SECOND, 500 * MILLISECOND);
/// assert_eq!(TIMEOUT * 2 / 5, SECOND);
/// ```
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
pub struct Nanos(pub u64);

impl Nanos {
    pub const ZERO: Self = Self(0);
    pub const MAX: Self = Self(u64::MAX);

    #[inline]
    pub const fn from_micros(micros: u64) -> Self {
        Self(micros * MICROSECOND.0)
    }

    #[inline]
    pub const fn from_millis(millis: u64) -> Self {
        Self(millis * MILLISECOND.0)
    }

    #[inline]
    pub const fn from_secs(secs: u64) -> Self {
        Self(secs * SECOND.0)
    }

    #[inline]
    pub const fn from_decimal_secs(secs: Decimal) -> Self {
        Self(secs.billionths)
    }

    /// Truncates fractions of a nanosecond.
    #[inline]
    pub const fn from_decimal_millis(millis: Decimal) -> Self {
        Self(millis.billionths / (Decimal::SCALE / MILLISECOND.0))
    }

    #[inline]
    pub const fn to_decimal_secs(self) -> Decimal {
        Decimal::from_billionths(self.0)
    }

    #[inline]
    pub const fn to_decimal_millis(self) -> Decimal {
        Decimal::from_billionths(self.0 * (Decimal::SCALE / MILLISECOND.0))
    }

    /// The number of nanoseconds.
    #[inline]
    pub const fn as_f64(self) -> f64 {
        self.0 as f64
    }

    #[inline]
    pub const fn is_zero(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub const fn saturating_add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }

    #[inline]
    pub const fn saturating_sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }

    #[inline]
    pub const fn saturating_mul(self, factor: u64) -> Self {
        Self(self.0.saturating_mul(factor))
    }

    #[inline]
    pub fn checked_sub(self, other: Self) -> Option<Self> {
        self.0.checked_sub(other.0).map(Self)
    }

    #[inline]
    pub const fn abs_diff(self, other: Self) -> Self {
        Self(self.0.abs_diff(other.0))
    }

    /// The number of `interval`s in `self`, rounded up.
    #[inline]
    pub const fn div_ceil(self, interval: Self) -> u64 {
        self.0.div_ceil(interval.0)
    }

    #[inline]
    pub const fn round_down_to(self, interval: Self) -> Self {
        Self(self.0 / interval.0 * interval.0)
    }

    #[inline]
    pub const fn round_up_to(self, interval: Self) -> Self {
        Self(self.0.next_multiple_of(interval.0))
    }
}

impl Mul<u64> for Nanos {
    type Output = Self;

    #[inline]
    fn mul(self, factor: u64) -> Self {
        Self(self.0 * factor)
    }
}

impl Mul<Nanos> for u64 {
    type Output = Nanos;

    #[inline]
    fn mul(self, duration: Nanos) -> Nanos {
        duration * self
    }
}

impl Div<u64> for Nanos {
    type Output = Self;

    #[inline]
    fn div(self, divisor: u64) -> Self {
        Self(self.0 / divisor)
    }
}

impl Div for Nanos {
    type Output = u64;

    #[inline]
    fn div(self, interval: Self) -> u64 {
        self.0 / interval.0
    }
}

impl Rem for Nanos {
    type Output = Self;

    #[inline]
    fn rem(self, interval: Self) -> Self {
        Self(self.0 % interval.0)
    }
}
