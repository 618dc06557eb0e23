//! The oscilloscope's contents: the edges of a few packets, and the fields decoded from them.

use std::ops::Range;
use std::sync::Arc;

use kit_model::format::format_duration;
use kit_model::{Nanos, Simulation};

use crate::action::UserAction;
use crate::dcc::{
    Frame, HalfBitDuration, ONE_HALF_BIT, PREAMBLE_BITS, Receiver, SpeedStepMode, ZERO_HALF_BIT,
    classify_half_bit, sum_durations,
};
use crate::format::describe_packet;
use crate::recording::Recording;
use crate::simulation::{RailwaySimulation, Transmission};

/// The number of simulated packets displayed before the selected one.
const PRECEDING_PACKET_COUNT: usize = 3;
/// For a recording, the most half-bits displayed before the selected packet, and of that packet.
const MAX_RECORDED_HALF_BITS: usize = 300;
/// A start bit and eight data bits.
const HALF_BITS_PER_BYTE: usize = 18;

/// Selects the latest packet of one kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Trigger {
    #[default]
    Speed,
    Any,
    Rejected,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldKind {
    Preamble,
    Address,
    Instruction,
    ErrorDetection,
    /// The error detection byte of an invalid packet, or an invalid half-bit.
    Invalid,
}

/// An annotated part of a packet.
#[derive(Clone, Debug)]
pub struct PacketField {
    pub kind: FieldKind,
    /// Indexes into [`SignalWindow::half_bits`].
    pub range: Range<usize>,
    pub byte: Option<u8>,
}

/// How to corrupt a bit: apply `action` at `start_time`. The packet has ended by `end_time`.
#[derive(Clone, Copy, Debug)]
pub struct BitCorruption {
    pub start_time: Nanos,
    pub action: UserAction,
    pub end_time: Nanos,
}

/// A section of the signal that ends with the selected packet.
#[derive(Clone, Debug, Default)]
pub struct SignalWindow {
    pub half_bits: Vec<HalfBitDuration>,
    /// The start of each half-bit, followed by the end of the last.
    pub edge_times: Vec<Nanos>,
    pub fields: Vec<PacketField>,
    /// The index in `half_bits` at which the selected packet's preamble starts.
    pub packet_start_index: usize,
    /// The selected packet's index in [`Recording::frames`].
    pub recorded_index: Option<usize>,
    /// The last frame decoded from the selected packet.
    frame: Option<Frame>,
    /// The selected packet, if it is still in the simulation's history.
    transmission: Option<Arc<Transmission>>,
    /// The time since the selected packet ended, if it is older than the history.
    age: Option<Nanos>,
    /// Why no packet is selected, if none is.
    empty_message: Option<&'static str>,
}

impl SignalWindow {
    /// Selects the latest packet that matches `trigger`, as one train received it. With a recording
    /// open, a `recorded_index` overrides `trigger`.
    pub fn new(
        simulation: &RailwaySimulation,
        train_index: usize,
        trigger: Trigger,
        recorded_index: Option<usize>,
    ) -> Self {
        match &simulation.recording {
            Some(recording) => {
                Self::from_recording(recording, train_index, trigger, recorded_index)
            }
            None => Self::from_history(simulation, train_index, trigger),
        }
    }

    fn from_half_bits(half_bits: Vec<HalfBitDuration>, packet_start_index: usize) -> Self {
        let mut window = Self {
            half_bits,
            packet_start_index,
            edge_times: vec![Nanos::ZERO],
            ..Self::default()
        };
        let mut receiver = Receiver::default();
        for index in 0..window.half_bits.len() {
            let duration = window.half_bits[index];
            let end_time = window.edge_times[index] + Nanos(duration.into());
            window.edge_times.push(end_time);
            if let Some(frame) = receiver.push_half_bit(duration) {
                window.add_frame_fields(frame, index + 1);
                window.frame = (index >= packet_start_index).then_some(frame);
            }
        }
        window
    }

    fn from_message(message: &'static str, half_bits: &[HalfBitDuration]) -> Self {
        Self {
            empty_message: Some(message),
            ..Self::from_half_bits(half_bits.to_vec(), 0)
        }
    }

    fn from_recording(
        recording: &Recording,
        train_index: usize,
        trigger: Trigger,
        recorded_index: Option<usize>,
    ) -> Self {
        let Some(last_index) = recording.frames.len().checked_sub(1) else {
            let end_index = recording.half_bits.len().min(MAX_RECORDED_HALF_BITS);
            let message = "The recording has no packet. This is its start.";
            return Self::from_message(message, &recording.half_bits[..end_index]);
        };
        let frame_index = match (recorded_index, trigger) {
            (Some(index), _) => Some(index.min(last_index)),
            (None, Trigger::Any) => Some(last_index),
            (None, Trigger::Speed) => recording.last_speed_indexes[train_index],
            (None, Trigger::Rejected) => recording.last_damaged_index,
        };
        match frame_index {
            Some(index) => Self::from_recorded_frame(recording, index),
            None if trigger == Trigger::Rejected => {
                Self::from_message("The recording has no damaged packet.", &[])
            }
            None => Self::from_message(
                "The recording has no valid speed packet for this locomotive.",
                &[],
            ),
        }
    }

    fn from_recorded_frame(recording: &Recording, frame_index: usize) -> Self {
        let recorded = &recording.frames[frame_index];
        let preamble_length = count_displayed_preamble_half_bits(recorded.frame) / 2 * 2;
        let start_index = recorded.start_index.saturating_sub(MAX_RECORDED_HALF_BITS);
        let end_index = recorded.start_index
            + MAX_RECORDED_HALF_BITS.min(recorded.frame.half_bit_count as usize);
        let mut window = Self::from_half_bits(
            recording.half_bits[start_index..end_index].to_vec(),
            recorded.start_index - preamble_length - start_index,
        );
        window.recorded_index = Some(frame_index);
        window.frame = Some(recorded.frame);
        for index in window.packet_start_index..window.half_bits.len() {
            if classify_half_bit(window.half_bits[index]).is_none() {
                window.add_field(FieldKind::Invalid, index..index + 1, None);
            }
        }
        window
    }

    fn from_history(simulation: &RailwaySimulation, train_index: usize, trigger: Trigger) -> Self {
        let history = &simulation.history;
        let (selected, empty_message) = match trigger {
            Trigger::Speed => (
                simulation.latest_speed[train_index].as_ref(),
                "No speed has been sent to this locomotive yet.",
            ),
            Trigger::Any => (history.last(), "Nothing has been sent yet."),
            Trigger::Rejected => (
                simulation.latest_rejected[train_index].as_ref(),
                "This locomotive has refused no packet.",
            ),
        };
        let Some(selected) = selected else {
            return Self::from_message(empty_message, &[]);
        };
        let history_index = history
            .iter()
            .position(|entry| Arc::ptr_eq(entry, selected));
        let mut half_bits = Vec::new();
        if let Some(index) = history_index {
            for previous in &history[index.saturating_sub(PRECEDING_PACKET_COUNT)..index] {
                half_bits.extend_from_slice(previous.get_received_half_bits(train_index));
            }
        }
        let packet_start_index = half_bits.len();
        half_bits.extend_from_slice(selected.get_received_half_bits(train_index));
        let mut window = Self::from_half_bits(half_bits, packet_start_index);
        if history_index.is_some() {
            window.transmission = Some(Arc::clone(selected));
        } else {
            window.age = Some(simulation.get_time() - selected.end_time);
        }
        window
    }

    fn add_field(&mut self, kind: FieldKind, range: Range<usize>, byte: Option<u8>) {
        self.fields.push(PacketField { kind, range, byte });
    }

    fn add_frame_fields(&mut self, frame: Frame, end_index: usize) {
        let start_index = end_index - frame.half_bit_count as usize;
        let preamble_start = start_index - count_displayed_preamble_half_bits(frame);
        self.add_field(FieldKind::Preamble, preamble_start..start_index, None);
        let bytes = frame.packet.as_bytes();
        let has_end_bit = frame.half_bit_count as usize == bytes.len() * HALF_BITS_PER_BYTE + 2
            && frame.error == frame.packet.find_error();
        for (index, byte) in bytes.iter().enumerate() {
            let is_last_byte = has_end_bit && index + 1 == bytes.len();
            let kind = if is_last_byte && frame.error.is_some() {
                FieldKind::Invalid
            } else if is_last_byte {
                FieldKind::ErrorDetection
            } else if index < frame.packet.count_address_bytes() {
                FieldKind::Address
            } else {
                FieldKind::Instruction
            };
            let byte_start = start_index + index * HALF_BITS_PER_BYTE;
            self.add_field(
                kind,
                byte_start + 2..byte_start + HALF_BITS_PER_BYTE,
                Some(*byte),
            );
        }
        if !has_end_bit {
            self.add_field(FieldKind::Invalid, end_index - 1..end_index, None);
        }
    }

    /// The number of bits in the selected packet, including its preamble.
    pub fn count_packet_bits(&self) -> usize {
        (self.half_bits.len() - self.packet_start_index) / 2
    }

    pub fn is_packet_rejected(&self) -> bool {
        self.empty_message.is_none() && self.frame.is_none_or(|frame| frame.error.is_some())
    }

    /// Whether a decoder in `mode` accepts the selected packet, and its meaning or its error.
    pub fn format_decode_result(&self, mode: SpeedStepMode) -> String {
        let result = match (self.empty_message, self.frame) {
            (Some(message), _) => message.to_owned(),
            (_, None) => "Missed: no whole packet follows ten clean preamble bits.".to_owned(),
            (
                _,
                Some(Frame {
                    error: Some(error), ..
                }),
            ) => format!("Refused, because {error}."),
            (_, Some(Frame { packet, .. })) => {
                format!("{packet} accepted: {}.", describe_packet(packet, mode))
            }
        };
        match self.age {
            Some(age) => format!("{result} That was {} ago.", format_duration(age)),
            None => result,
        }
    }

    /// Corrupting a packet rewinds the simulation to it, so only a recent packet can be corrupted.
    pub fn can_corrupt(&self) -> bool {
        self.transmission.is_some()
    }

    /// `bit_index` counts from the start of the selected packet's preamble.
    pub fn plan_corruption(&self, bit_index: usize) -> Option<BitCorruption> {
        let transmission = self.transmission.as_ref()?;
        let bit_time = *self
            .edge_times
            .get(self.packet_start_index + bit_index * 2)?;
        let offset = bit_time - self.edge_times[self.packet_start_index];
        // A dropout may have merged half-bits, so the transmitted bit is located by its time.
        let transmitted_index = (0..transmission.half_bits.len() / 2)
            .rfind(|index| sum_durations(&transmission.half_bits[..index * 2]) <= offset)?;
        let margin = Nanos(u64::from(2 * (ZERO_HALF_BIT + ONE_HALF_BIT)));
        Some(BitCorruption {
            start_time: transmission.start_time,
            action: UserAction::FlipBit(transmitted_index as u8),
            end_time: transmission.end_time + margin,
        })
    }
}

fn count_displayed_preamble_half_bits(frame: Frame) -> usize {
    (frame.preamble_half_bit_count as usize).min(PREAMBLE_BITS * 2)
}
