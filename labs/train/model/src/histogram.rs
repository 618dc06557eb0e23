//! The distribution of half-bit durations.

use crate::dcc::{HalfBitDuration, classify_half_bit};

const FIRST_BIN_US: u32 = 40;
const BIN_COUNT: usize = 81;

/// The half-bits of one duration, inside and outside the timing windows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HistogramBin {
    pub valid_count: u32,
    pub invalid_count: u32,
}

impl HistogramBin {
    pub fn get_total(self) -> u32 {
        self.valid_count + self.invalid_count
    }
}

/// Half-bit counts by duration, rounded to a microsecond. The first and last bins also count all
/// durations beyond them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Histogram {
    bins: [HistogramBin; BIN_COUNT],
}

impl Default for Histogram {
    fn default() -> Self {
        Self {
            bins: [HistogramBin::default(); BIN_COUNT],
        }
    }
}

impl Histogram {
    pub fn record_half_bit(&mut self, duration: HalfBitDuration) {
        let duration_us = duration.saturating_add(500) / 1_000;
        let index = (duration_us.saturating_sub(FIRST_BIN_US) as usize).min(BIN_COUNT - 1);
        if classify_half_bit(duration).is_some() {
            self.bins[index].valid_count += 1;
        } else {
            self.bins[index].invalid_count += 1;
        }
    }

    /// Each non-empty bin, with its duration in microseconds.
    pub fn iter(&self) -> impl Iterator<Item = (u32, HistogramBin)> {
        (FIRST_BIN_US..)
            .zip(self.bins)
            .filter(|(_, bin)| bin.get_total() > 0)
    }
}
