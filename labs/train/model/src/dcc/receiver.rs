//! Converts half-bit durations to packets, by the rules of NMRA S-9.1 and S-9.2. Signal levels are
//! not an input, so polarity has no effect.

use super::packet::{Packet, PacketError};
use super::timing::{HalfBitDuration, classify_half_bit};

/// The largest permitted difference between the two halves of a 1 bit.
const MAX_ASYMMETRY: HalfBitDuration = 6_000;
/// Ten complete bits, the shortest preamble that a decoder may accept.
pub const MIN_PREAMBLE_HALF_BITS: u32 = 20;

/// What followed a preamble, up to the packet end bit or the first error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    pub packet: Packet,
    pub error: Option<PacketError>,
    /// Includes the end bit of the previous packet.
    pub preamble_half_bit_count: u32,
    /// From the first half of the packet start bit to the half-bit that ended the frame.
    pub half_bit_count: u32,
}

/// A decoder's bit-level state machine.
#[derive(Clone, Debug, Default)]
pub struct Receiver {
    /// Consecutive halves of 1 bits. Of a valid packet, only the end bit counts toward the next
    /// preamble (S-9.2, note 3). A damaged packet may have run into that preamble, so all of its
    /// trailing ones count.
    one_half_bit_count: u32,
    /// Its `half_bit_count` is 0 between packets.
    frame: Frame,
    previous_duration: HalfBitDuration,
    shift_register: u8,
}

impl Receiver {
    /// Returns the frame that this half-bit ends, if any.
    #[inline(always)]
    pub fn push_half_bit(&mut self, duration: HalfBitDuration) -> Option<Frame> {
        self.push_half_bit_with_preamble(duration, MIN_PREAMBLE_HALF_BITS)
    }

    /// The number of half-bits received in the current frame.
    pub fn count_frame_half_bits(&self) -> u32 {
        self.frame.half_bit_count
    }

    /// Like [`Self::push_half_bit`], but a frame starts after `min_preamble_half_bits`.
    #[inline(always)]
    pub fn push_half_bit_with_preamble(
        &mut self,
        duration: HalfBitDuration,
        min_preamble_half_bits: u32,
    ) -> Option<Frame> {
        let bit_value = classify_half_bit(duration);
        let preamble_half_bit_count = self.one_half_bit_count;
        let previous_duration = std::mem::replace(&mut self.previous_duration, duration);
        self.one_half_bit_count = if bit_value == Some(true) {
            preamble_half_bit_count.saturating_add(1)
        } else {
            0
        };
        if self.frame.half_bit_count == 0 {
            if bit_value == Some(false) && preamble_half_bit_count >= min_preamble_half_bits {
                self.frame = Frame {
                    preamble_half_bit_count,
                    half_bit_count: 1,
                    ..Frame::default()
                };
            }
            return None;
        }
        self.frame.half_bit_count += 1;
        let Some(is_one) = bit_value else {
            return Some(self.finish_frame(Some(PacketError::InvalidTiming)));
        };
        if self.frame.half_bit_count % 2 == 1 {
            return None;
        }
        if classify_half_bit(previous_duration) != bit_value
            || (is_one && previous_duration.abs_diff(duration) > MAX_ASYMMETRY)
        {
            return Some(self.finish_frame(Some(PacketError::HalfBitMismatch)));
        }
        // Every ninth bit is a data byte start bit (0) or the packet end bit (1).
        match self.frame.half_bit_count / 2 % 9 {
            1 if is_one => return Some(self.finish_frame(self.frame.packet.find_error())),
            1 if self.frame.packet.is_full() => {
                return Some(self.finish_frame(Some(PacketError::TooLong)));
            }
            0 => self
                .frame
                .packet
                .push_byte(self.shift_register << 1 | u8::from(is_one)),
            _ => self.shift_register = self.shift_register << 1 | u8::from(is_one),
        }
        None
    }

    fn finish_frame(&mut self, error: Option<PacketError>) -> Frame {
        if error.is_none() {
            self.one_half_bit_count = 2;
        }
        Frame {
            error,
            ..std::mem::take(&mut self.frame)
        }
    }

    /// Pushes the `half_bits` of one transmission, and returns the last valid packet among them.
    pub fn receive_packet(&mut self, half_bits: &[HalfBitDuration]) -> Option<Packet> {
        let mut valid_packet = None;
        for duration in half_bits {
            if let Some(Frame {
                packet,
                error: None,
                ..
            }) = self.push_half_bit(*duration)
            {
                valid_packet = Some(packet);
            }
        }
        valid_packet
    }
}
