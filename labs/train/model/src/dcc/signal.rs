//! Converts packets to half-bit durations, and injects timing faults.

use kit_model::{Nanos, RandomStream, SECOND};

use super::packet::Packet;
use super::receiver::Receiver;
use super::timing::{HalfBitDuration, ONE_HALF_BIT, ZERO_HALF_BIT};

pub const PREAMBLE_BITS: usize = 16;
/// Every edge is at a multiple of this, so a VCD export is lossless.
pub const TIMING_RESOLUTION: HalfBitDuration = 100;
const MAX_DROPOUT: Nanos = Nanos::from_millis(2);
const JITTER_STREAM: u64 = 1;
const STALL_STREAM: u64 = 2;

/// Encodes `packet` with nominal timing, from its preamble to its end bit.
pub fn encode_half_bits(packet: Packet) -> Vec<HalfBitDuration> {
    let bit_count = PREAMBLE_BITS + packet.as_bytes().len() * 9 + 1;
    let mut half_bits = vec![ONE_HALF_BIT; bit_count * 2];
    for (byte_index, byte) in packet.as_bytes().iter().enumerate() {
        // Nine bits: the start bit, which is 0, and then the byte from its most significant bit.
        for bit_index in 0..9_usize {
            if u16::from(*byte) << bit_index & 0x100 == 0 {
                let first_index = (PREAMBLE_BITS + byte_index * 9 + bit_index) * 2;
                half_bits[first_index..first_index + 2].fill(ZERO_HALF_BIT);
            }
        }
    }
    half_bits
}

/// The timing faults of an [`Encoder`].
#[derive(Clone, Copy, Debug, Default)]
pub struct EncoderConfig {
    /// The most that an edge is early or late.
    pub jitter: HalfBitDuration,
    pub stalls_per_second: u64,
    pub stall_duration: HalfBitDuration,
}

/// The command station's output stage.
#[derive(Clone, Debug)]
pub struct Encoder {
    /// Its `jitter` is rounded down to [`TIMING_RESOLUTION`].
    pub config: EncoderConfig,
    /// The previous edge's offset from its earliest possible time.
    previous_edge_offset: HalfBitDuration,
    jitter_random: RandomStream,
    stall_random: RandomStream,
}

impl Encoder {
    pub fn new(seed: u64, config: EncoderConfig) -> Self {
        let jitter = config.jitter / TIMING_RESOLUTION * TIMING_RESOLUTION;
        Self {
            config: EncoderConfig { jitter, ..config },
            previous_edge_offset: jitter,
            jitter_random: RandomStream::new(seed, JITTER_STREAM),
            stall_random: RandomStream::new(seed, STALL_STREAM),
        }
    }

    /// Jitter moves one edge, so it lengthens one half-bit and shortens the next. A stall delays
    /// all later edges.
    pub fn encode_packet(&mut self, packet: Packet) -> Vec<HalfBitDuration> {
        let EncoderConfig {
            jitter,
            stalls_per_second,
            stall_duration,
        } = self.config;
        let offset_count = u64::from(jitter / TIMING_RESOLUTION * 2 + 1);
        let mut half_bits = encode_half_bits(packet);
        for duration in &mut half_bits {
            if stalls_per_second > 0
                && sample_occurrence(&mut self.stall_random, stalls_per_second, *duration)
            {
                *duration += stall_duration;
            }
            if jitter > 0 {
                let edge_offset = self.jitter_random.sample_below(offset_count) as HalfBitDuration
                    * TIMING_RESOLUTION;
                *duration = *duration + edge_offset - self.previous_edge_offset;
                self.previous_edge_offset = edge_offset;
            }
        }
        half_bits
    }
}

/// Whether an event with a mean rate of `events_per_second` occurs within `duration`.
#[inline]
fn sample_occurrence(
    random: &mut RandomStream,
    events_per_second: u64,
    duration: HalfBitDuration,
) -> bool {
    random.sample_below(SECOND.0) < events_per_second * u64::from(duration)
}

/// The signal at wheels that lose contact at a rate of `dropouts_per_second`. The edges during a
/// dropout are missed, so its half-bits merge into one.
pub fn apply_dropouts(
    half_bits: &[HalfBitDuration],
    dropouts_per_second: u64,
    random: &mut RandomStream,
) -> Vec<HalfBitDuration> {
    let mut received = Vec::<HalfBitDuration>::with_capacity(half_bits.len());
    let mut remaining_dropout = Nanos::ZERO;
    for &duration in half_bits {
        match received.last_mut() {
            Some(last) if !remaining_dropout.is_zero() => *last += duration,
            _ => received.push(duration),
        }
        remaining_dropout = if sample_occurrence(random, dropouts_per_second, duration) {
            Nanos(random.sample_below(MAX_DROPOUT.0))
        } else {
            remaining_dropout.saturating_sub(Nanos(duration.into()))
        };
    }
    received
}

/// How many of `trial_count` copies of `packet` a decoder misses at this `jitter`.
pub fn count_lost_packets(packet: Packet, jitter: HalfBitDuration, trial_count: usize) -> usize {
    let mut encoder = Encoder::new(
        1,
        EncoderConfig {
            jitter,
            ..EncoderConfig::default()
        },
    );
    let mut receiver = Receiver::default();
    (0..trial_count)
        .filter(|_| receiver.receive_packet(&encoder.encode_packet(packet)) != Some(packet))
        .count()
}
