//! Instructions for multi-function decoders, after NMRA S-9.2.1.

use std::fmt;
use std::ops::RangeInclusive;

use super::packet::{Packet, is_bit_set};

kit_model::choices! {
    pub enum SpeedStepMode {
        Steps14 = "14": "14 steps",
        Steps28 = "28": "28 steps",
        Steps128 = "128": "128 steps",
    }
}

impl SpeedStepMode {
    pub fn get_max_step(self) -> u8 {
        match self {
            Self::Steps14 => 14,
            Self::Steps28 => 28,
            // Two of the 128 values mean stop.
            Self::Steps128 => 126,
        }
    }
}

/// The functions that one instruction sets together. It is displayed as `F0-F4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionGroup {
    F0ToF4,
    F5ToF8,
    F9ToF12,
    F13ToF20,
    F21ToF28,
}

impl FunctionGroup {
    pub const ALL: [Self; 5] = [
        Self::F0ToF4,
        Self::F5ToF8,
        Self::F9ToF12,
        Self::F13ToF20,
        Self::F21ToF28,
    ];

    fn get_numbers(self) -> RangeInclusive<u8> {
        match self {
            Self::F0ToF4 => 0..=4,
            Self::F5ToF8 => 5..=8,
            Self::F9ToF12 => 9..=12,
            Self::F13ToF20 => 13..=20,
            Self::F21ToF28 => 21..=28,
        }
    }

    /// Bit `n` is set for each function `n` in the group.
    pub fn get_mask(self) -> u32 {
        let (first, last) = self.get_numbers().into_inner();
        (2_u32 << last) - (1_u32 << first)
    }
}

impl fmt::Display for FunctionGroup {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (first, last) = self.get_numbers().into_inner();
        write!(formatter, "F{first}-F{last}")
    }
}

/// Each function `n` for which bit `n` of `function_bits` is set.
pub fn iter_function_numbers(function_bits: u32) -> impl Iterator<Item = u8> {
    (0..=28_u8).filter(move |number| function_bits >> *number & 1 == 1)
}

/// A speed and direction instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpeedInstruction {
    pub mode: SpeedStepMode,
    /// 0 is stop, and 1 is the lowest speed.
    pub step: u8,
    pub is_emergency_stop: bool,
    pub is_forward: bool,
    /// Bit 4 (C in S-9.2) where it is not part of the speed: the headlight with 14 steps, and
    /// "ignore direction" in a 28-step stop.
    pub has_control_bit: bool,
}

impl SpeedInstruction {
    /// Decodes `01DCSSSS`, which has 14 steps if `decoder_mode` does and 28 steps otherwise.
    fn from_baseline_byte(byte: u8, decoder_mode: SpeedStepMode) -> Self {
        let value = byte & 0x0f;
        let baseline = Self {
            mode: SpeedStepMode::Steps14,
            step: value.saturating_sub(1),
            is_emergency_stop: value == 1,
            is_forward: is_bit_set(byte, 5),
            has_control_bit: is_bit_set(byte, 4),
        };
        match (decoder_mode, value) {
            (SpeedStepMode::Steps14, _) => baseline,
            (_, 0 | 1) => Self {
                mode: SpeedStepMode::Steps28,
                ..baseline
            },
            // Bit 4 is the least significant bit of the speed.
            _ => Self {
                mode: SpeedStepMode::Steps28,
                step: value * 2 + u8::from(baseline.has_control_bit) - 3,
                has_control_bit: false,
                ..baseline
            },
        }
    }

    fn append_to(self, packet: &mut Packet) {
        let (value, bit_4) = if self.is_emergency_stop || self.step == 0 {
            (u8::from(self.is_emergency_stop), self.has_control_bit)
        } else if self.mode == SpeedStepMode::Steps28 {
            ((self.step + 3) / 2, self.step.is_multiple_of(2))
        } else {
            (self.step + 1, self.has_control_bit)
        };
        let direction_bit = u8::from(self.is_forward);
        if self.mode == SpeedStepMode::Steps128 {
            packet.push_bytes(&[0x3f, direction_bit << 7 | value]);
        } else {
            packet.push_byte(0x40 | direction_bit << 5 | u8::from(bit_4) << 4 | value);
        }
    }
}

/// The part of a packet that follows a multi-function decoder's address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instruction {
    Speed(SpeedInstruction),
    /// Bit `n` of `function_bits` is set if function `n` of `group` is on.
    Functions {
        group: FunctionGroup,
        function_bits: u32,
    },
    /// Writes a configuration variable in operations mode.
    WriteCv {
        cv: u16,
        value: u8,
    },
}

impl Instruction {
    pub(super) fn from_bytes(bytes: &[u8], decoder_mode: SpeedStepMode) -> Option<Self> {
        let decode_functions = |group: FunctionGroup, bits: u8| Self::Functions {
            group,
            function_bits: u32::from(bits) << *group.get_numbers().start(),
        };
        Some(match *bytes {
            [0x3f, byte] => Self::Speed(SpeedInstruction {
                mode: SpeedStepMode::Steps128,
                step: (byte & 0x7f).saturating_sub(1),
                is_emergency_stop: byte & 0x7f == 1,
                is_forward: is_bit_set(byte, 7),
                has_control_bit: false,
            }),
            [byte @ 0x40..=0x7f] => {
                Self::Speed(SpeedInstruction::from_baseline_byte(byte, decoder_mode))
            }
            [byte @ 0x80..=0x9f] => {
                decode_functions(FunctionGroup::F0ToF4, (byte & 0x0f) << 1 | byte >> 4 & 1)
            }
            [byte @ 0xb0..=0xbf] => decode_functions(FunctionGroup::F5ToF8, byte & 0x0f),
            [byte @ 0xa0..=0xaf] => decode_functions(FunctionGroup::F9ToF12, byte & 0x0f),
            [0xde, bits] => decode_functions(FunctionGroup::F13ToF20, bits),
            [0xdf, bits] => decode_functions(FunctionGroup::F21ToF28, bits),
            [high @ 0xec..=0xef, low, value] => Self::WriteCv {
                cv: u16::from_be_bytes([high & 3, low]) + 1,
                value,
            },
            _ => return None,
        })
    }

    pub(super) fn append_to(self, packet: &mut Packet) {
        match self {
            Self::Speed(speed) => speed.append_to(packet),
            Self::Functions {
                group,
                function_bits,
            } => {
                let bits =
                    ((function_bits & group.get_mask()) >> *group.get_numbers().start()) as u8;
                match group {
                    FunctionGroup::F0ToF4 => packet.push_byte(0x80 | (bits & 1) << 4 | bits >> 1),
                    FunctionGroup::F5ToF8 => packet.push_byte(0xb0 | bits),
                    FunctionGroup::F9ToF12 => packet.push_byte(0xa0 | bits),
                    FunctionGroup::F13ToF20 => packet.push_bytes(&[0xde, bits]),
                    FunctionGroup::F21ToF28 => packet.push_bytes(&[0xdf, bits]),
                }
            }
            Self::WriteCv { cv, value } => {
                let [high, low] = (cv - 1).to_be_bytes();
                packet.push_bytes(&[0xec | high, low, value]);
            }
        }
    }
}
