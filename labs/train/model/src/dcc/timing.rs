//! Bit timing, after NMRA S-9.1.

use kit_model::Nanos;

/// The time between two edges, in nanoseconds.
pub type HalfBitDuration = u32;

/// The nominal duration of each half of a 1 bit.
pub const ONE_HALF_BIT: HalfBitDuration = 58_000;
/// The nominal duration of each half of a 0 bit.
pub const ZERO_HALF_BIT: HalfBitDuration = 100_000;

/// The value of the bit, if `duration` is in one of the two windows that decoders must accept.
#[inline(always)]
pub fn classify_half_bit(duration: HalfBitDuration) -> Option<bool> {
    match duration {
        52_000..=64_000 => Some(true),
        90_000..=10_000_000 => Some(false),
        _ => None,
    }
}

pub fn sum_durations(half_bits: &[HalfBitDuration]) -> Nanos {
    Nanos(half_bits.iter().copied().map(u64::from).sum())
}
