//! Finds the packets in one wire's signal.
//!
//! A strict [`Receiver`] decides which packets are valid. It cannot detect a packet whose preamble
//! is damaged or whose timing is wrong throughout, so a lenient receiver decodes a filtered copy of
//! the signal.

use kit_model::Nanos;

use super::decoded::{RecordedFrame, Recording};
use crate::dcc::{
    Frame, HalfBitDuration, MIN_PREAMBLE_HALF_BITS, ONE_HALF_BIT, PacketError, Receiver,
    ZERO_HALF_BIT, classify_half_bit, get_speed_address, sum_durations,
};
use crate::roster::find_train_index;

/// The filter merges a shorter pulse with the half-bits on both sides of it.
const GLITCH_THRESHOLD: HalfBitDuration = 10_000;
/// The filter classifies a shorter half-bit as 1, and any other as 0.
const BIT_THRESHOLD: HalfBitDuration = 80_000;
const MIN_LENIENT_PREAMBLE_HALF_BITS: u32 = 2;

/// A half-bit of the filtered signal, which may cover several recorded half-bits.
#[derive(Clone, Copy, Default)]
struct MergedHalfBit {
    start_index: usize,
    start_time: Nanos,
    duration: HalfBitDuration,
}

#[derive(Default)]
pub struct SignalAnalyzer {
    pub recording: Recording,
    strict_receiver: Receiver,
    lenient_receiver: Receiver,
    /// The half-bit that a glitch may still extend.
    pending: Option<MergedHalfBit>,
    is_after_glitch: bool,
    /// The first half-bit of the lenient receiver's frame.
    frame_start: MergedHalfBit,
}

impl SignalAnalyzer {
    /// If `end_time` is the end of the recording and not an edge, the half-bit may be truncated, so
    /// a frame that fails on it is not counted as damaged.
    pub fn push_half_bit(&mut self, start_time: Nanos, end_time: Nanos, is_edge: bool) {
        let duration =
            HalfBitDuration::try_from((end_time - start_time).0).unwrap_or(HalfBitDuration::MAX);
        let index = self.recording.half_bits.len();
        let is_glitch = duration < GLITCH_THRESHOLD && !self.is_after_glitch;
        match &mut self.pending {
            Some(pending) if is_glitch || self.is_after_glitch => {
                pending.duration = pending.duration.saturating_add(duration);
            }
            _ => {
                self.flush_pending(true);
                self.pending = Some(MergedHalfBit {
                    start_index: index,
                    start_time,
                    duration,
                });
            }
        }
        self.is_after_glitch = is_glitch;
        let recording = &mut self.recording;
        recording.half_bits.push(duration);
        if is_edge {
            recording.histogram.record_half_bit(duration);
        }
        // The first half-bit starts with the recording, and not at an edge.
        if is_edge && index > 0 {
            recording.sample_period = compute_gcd(duration, recording.sample_period);
        }
        if let Some(frame) = self.strict_receiver.push_half_bit(duration)
            && (is_edge || frame.error.is_none())
        {
            let start_index = index + 1 - frame.half_bit_count as usize;
            let start_time = start_time - sum_durations(&recording.half_bits[start_index..index]);
            self.add_frame(RecordedFrame {
                frame,
                start_index,
                start_time,
            });
        }
    }

    /// `end_time` is the end of the recording.
    pub fn finish_signal(&mut self, last_edge_time: Nanos, end_time: Nanos) {
        if last_edge_time < end_time {
            self.push_half_bit(last_edge_time, end_time, false);
        }
        self.flush_pending(false);
    }

    fn flush_pending(&mut self, is_complete: bool) {
        let Some(half_bit) = self.pending.take() else {
            return;
        };
        let is_one = half_bit.duration < BIT_THRESHOLD;
        if is_one {
            self.recording.one_half_bit_total += Nanos(half_bit.duration.into());
            self.recording.one_half_bit_count += 1;
        }
        let nominal_duration = if is_one { ONE_HALF_BIT } else { ZERO_HALF_BIT };
        let frame = self
            .lenient_receiver
            .push_half_bit_with_preamble(nominal_duration, MIN_LENIENT_PREAMBLE_HALF_BITS);
        if self.lenient_receiver.count_frame_half_bits() == 1 {
            self.frame_start = half_bit;
        }
        if let Some(frame) = frame
            && (is_complete || frame.error.is_none())
        {
            self.add_lenient_frame(frame);
        }
    }

    fn add_lenient_frame(&mut self, frame: Frame) {
        let MergedHalfBit {
            start_index,
            start_time,
            ..
        } = self.frame_start;
        let has_preamble = frame.preamble_half_bit_count >= MIN_PREAMBLE_HALF_BITS;
        let is_preamble_truncated = start_index <= frame.preamble_half_bit_count as usize + 1;
        // Without a preamble, only a correct error detection byte distinguishes a packet from a
        // fragment of a damaged one.
        if !has_preamble && (frame.error.is_some() || is_preamble_truncated) {
            return;
        }
        let recording = &mut self.recording;
        recording.recovered_packet_count += u64::from(frame.error.is_none());
        if let Some(previous) = recording.frames.last_mut()
            && previous.start_index + previous.frame.half_bit_count as usize > start_index
        {
            // The strict receiver reported this frame. If it stopped at an error, extend its frame.
            if previous.frame.error.is_some() && previous.start_index <= start_index {
                previous.frame.packet = frame.packet;
                previous.frame.half_bit_count =
                    (recording.half_bits.len() - previous.start_index) as u32;
            }
            return;
        }
        let half_bits = &recording.half_bits[start_index..];
        let error = if half_bits
            .iter()
            .any(|duration| classify_half_bit(*duration).is_none())
        {
            PacketError::InvalidTiming
        } else {
            PacketError::ShortPreamble
        };
        let frame = Frame {
            error: Some(error),
            half_bit_count: half_bits.len() as u32,
            ..frame
        };
        self.add_frame(RecordedFrame {
            frame,
            start_index,
            start_time,
        });
    }

    fn add_frame(&mut self, recorded: RecordedFrame) {
        let recording = &mut self.recording;
        let frame_index = recording.frames.len();
        if recorded.frame.error.is_some() {
            recording.last_damaged_index = Some(frame_index);
        } else {
            recording.valid_packet_count += 1;
            if let Some(train_index) =
                get_speed_address(recorded.frame.packet).and_then(find_train_index)
            {
                recording.last_speed_indexes[train_index] = Some(frame_index);
            }
        }
        recording.frames.push(recorded);
    }
}

fn compute_gcd(first: HalfBitDuration, second: HalfBitDuration) -> HalfBitDuration {
    if second == 0 {
        first
    } else {
        compute_gcd(second, first % second)
    }
}
