//! The result of decoding one wire of a recording.

use kit_model::format::{format_count, format_percent, format_plural};
use kit_model::{Decimal, Nanos};

use super::error::VcdError;
use crate::dcc::{Frame, HalfBitDuration, ONE_HALF_BIT, sum_durations};
use crate::histogram::Histogram;
use crate::roster::TRAIN_COUNT;

/// A longer sample period can make the halves of a valid 1 bit differ by more than a decoder
/// allows.
const MAX_SAMPLE_PERIOD: HalfBitDuration = 3_000;

#[derive(Clone, Copy, Debug)]
pub struct RecordedFrame {
    pub frame: Frame,
    /// The index in [`Recording::half_bits`] of the first half of the packet start bit.
    pub start_index: usize,
    pub start_time: Nanos,
}

/// The packets on one wire, including the damaged ones.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    pub wire_name: String,
    pub half_bits: Vec<HalfBitDuration>,
    pub frames: Vec<RecordedFrame>,
    pub valid_packet_count: u64,
    /// For each train's address, the index in `frames` of the last valid speed packet.
    pub last_speed_indexes: [Option<usize>; TRAIN_COUNT],
    pub last_damaged_index: Option<usize>,
    pub histogram: Histogram,
    pub skipped_token_count: u64,
    /// The errors of the first few skipped tokens.
    pub token_errors: Vec<VcdError>,
    /// Packets with a correct error detection byte in the filtered signal.
    pub(super) recovered_packet_count: u64,
    /// The total duration of the halves of 1 bits in the filtered signal.
    pub(super) one_half_bit_total: Nanos,
    pub(super) one_half_bit_count: u64,
    /// The greatest common divisor of the half-bit durations.
    pub(super) sample_period: HalfBitDuration,
}

impl Recording {
    pub fn count_damaged_packets(&self) -> u64 {
        self.frames.len() as u64 - self.valid_packet_count
    }

    pub fn format_summary(&self) -> String {
        let summary = format!(
            "{} on {}: {} valid, {} damaged. {} skipped.",
            format_plural(self.frames.len() as u64, "packet"),
            self.wire_name,
            format_count(self.valid_packet_count),
            format_count(self.count_damaged_packets()),
            format_plural(self.skipped_token_count, "word")
        );
        match self.diagnose_timing() {
            Some(diagnosis) => format!("{summary} {diagnosis}"),
            None => summary,
        }
    }

    pub fn list_warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.count_damaged_packets() > 0 {
            warnings.push(format!(
                "A decoder would refuse {} of {}.",
                format_count(self.count_damaged_packets()),
                format_plural(self.frames.len() as u64, "packet")
            ));
        }
        warnings.extend(self.diagnose_timing());
        warnings
    }

    /// A cause that affects the entire recording, if packets are damaged or there are none.
    fn diagnose_timing(&self) -> Option<String> {
        let has_valid_packets = self.valid_packet_count > 0;
        if has_valid_packets && self.count_damaged_packets() == 0 {
            return None;
        }
        if self.recovered_packet_count == 0 || self.one_half_bit_count == 0 {
            return (!has_valid_packets).then(|| {
                let mean_duration =
                    sum_durations(&self.half_bits) / self.half_bits.len().max(1) as u64;
                format!(
                    "No DCC packet can be read. Edges are {} apart on average, where DCC has 58 or \
                     100 µs. Check the wire, the timescale and the length of the recording.",
                    format_microseconds(mean_duration)
                )
            });
        }
        let actual = self.one_half_bit_total / self.one_half_bit_count;
        let nominal = Nanos(ONE_HALF_BIT.into());
        // S-9.1 allows a command station 55 to 61 µs.
        if !(Nanos::from_micros(55)..=Nanos::from_micros(61)).contains(&actual) {
            Some(format!(
                "The signal is {} {}: half of a 1 averages {}, and decoders accept 52 to 64 µs. \
                 Check the station's clock and the recording's timescale.",
                format_percent(actual.abs_diff(nominal).0, nominal.0),
                if actual > nominal { "slow" } else { "fast" },
                format_microseconds(actual)
            ))
        } else if self.sample_period > MAX_SAMPLE_PERIOD {
            Some(format!(
                "The sample rate is too low: edges fall only every {}, and decoders allow the \
                 halves of a 1 to differ by 6 µs. Record at 1 MHz or more.",
                format_microseconds(Nanos(self.sample_period.into()))
            ))
        } else if has_valid_packets {
            None
        } else {
            Some(
                "The clock rate is right, but no packet is within the timing limits. Check the \
                 sample rate, and that the probe does not delay one kind of edge, as an \
                 optocoupler can."
                    .to_owned(),
            )
        }
    }
}

/// Truncates to one decimal place.
fn format_microseconds(duration: Nanos) -> String {
    let tenths = duration.0 / 100;
    format!(
        "{} µs",
        Decimal::from_billionths(tenths * (Decimal::SCALE / 10))
    )
}
