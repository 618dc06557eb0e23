use std::fmt;

use derive_more::{Add, AddAssign, Mul, Neg, Sub, Sum};
use kit_model::format::format_rupiah;
use serde::Serialize;

/// A signed integer amount of money. It is displayed as `Rp 47,500`, and serialized as an integer.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Add,
    AddAssign,
    Sub,
    Mul,
    Neg,
    Sum,
    Serialize,
)]
#[serde(transparent)]
pub struct Rupiah(pub i64);

impl Rupiah {
    pub const ZERO: Self = Self(0);

    pub const fn abs(self) -> Self {
        Self(self.0.abs())
    }

    pub const fn unsigned_abs(self) -> u64 {
        self.0.unsigned_abs()
    }
}

impl fmt::Display for Rupiah {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&format_rupiah(self.0))
    }
}
