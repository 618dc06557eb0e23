//! The meaning of a packet, after NMRA S-9.2 and S-9.2.1.

use super::address::{AccessoryAddress, Address};
use super::instruction::{Instruction, SpeedStepMode};
use super::packet::{Packet, is_bit_set};

/// A decoded packet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Idle,
    Reset,
    BroadcastStop {
        is_emergency_stop: bool,
        is_forward: bool,
        should_ignore_direction: bool,
    },
    MultiFunction(Address, Instruction),
    /// `output` is the linear number, 1 to 2040 or 2045 to 2048. `is_closed` is the coil bit.
    Accessory {
        output: u16,
        is_closed: bool,
        is_active: bool,
    },
    /// For output pair `pair`, 0 to 3, of every accessory decoder.
    AccessoryBroadcast {
        pair: u8,
        is_closed: bool,
        is_active: bool,
    },
}

impl Command {
    /// Returns `None` for an invalid packet or an instruction that is not modelled. Packets of 14
    /// and 28 steps are indistinguishable, so `decoder_mode` selects between them.
    pub fn from_packet(packet: Packet, decoder_mode: SpeedStepMode) -> Option<Self> {
        if packet.find_error().is_some() {
            return None;
        }
        let (_, payload) = packet.as_bytes().split_last()?;
        Some(match *payload {
            [0xff, 0] => Self::Idle,
            [0, 0] => Self::Reset,
            [0, byte] if byte & 0xce == 0x40 => Self::BroadcastStop {
                is_emergency_stop: is_bit_set(byte, 0),
                is_forward: is_bit_set(byte, 5),
                should_ignore_direction: is_bit_set(byte, 4),
            },
            [0xbf, byte @ 0x80..=0x8f] => Self::AccessoryBroadcast {
                pair: byte >> 1 & 3,
                is_closed: is_bit_set(byte, 0),
                is_active: is_bit_set(byte, 3),
            },
            [first @ 0x80..=0xbf, second @ 0x80..=0xff] => {
                let address = AccessoryAddress {
                    decoder: u16::from(first & 0x3f) | u16::from(!second & 0x70) << 2,
                    pair: second >> 1 & 3,
                };
                Self::Accessory {
                    output: address.to_output(),
                    is_closed: is_bit_set(second, 0),
                    is_active: is_bit_set(second, 3),
                }
            }
            _ => {
                let address = packet.get_address()?;
                let instruction_bytes = &payload[packet.count_address_bytes()..];
                Self::MultiFunction(
                    address,
                    Instruction::from_bytes(instruction_bytes, decoder_mode)?,
                )
            }
        })
    }

    pub fn to_packet(self) -> Packet {
        let mut packet = Packet::default();
        match self {
            Self::Idle => packet.push_bytes(&[0xff, 0]),
            Self::Reset => packet.push_bytes(&[0, 0]),
            Self::BroadcastStop {
                is_emergency_stop,
                is_forward,
                should_ignore_direction,
            } => {
                let flags = u8::from(is_forward) << 5
                    | u8::from(should_ignore_direction) << 4
                    | u8::from(is_emergency_stop);
                packet.push_bytes(&[0, 0x40 | flags]);
            }
            Self::Accessory {
                output,
                is_closed,
                is_active,
            } => {
                let AccessoryAddress { decoder, pair } = AccessoryAddress::from_output(output);
                // The three high bits of the address are sent in ones' complement.
                let high_bits = !(decoder >> 2) as u8 & 0x70;
                packet.push_byte(0x80 | decoder as u8 & 0x3f);
                packet.push_byte(high_bits | encode_accessory_output(pair, is_closed, is_active));
            }
            Self::AccessoryBroadcast {
                pair,
                is_closed,
                is_active,
            } => {
                packet.push_bytes(&[0xbf, encode_accessory_output(pair, is_closed, is_active)]);
            }
            Self::MultiFunction(address, instruction) => {
                let [high, low] = address.number.to_be_bytes();
                if address.is_long {
                    packet.push_byte(0xc0 + high);
                }
                packet.push_byte(low);
                instruction.append_to(&mut packet);
            }
        }
        packet.push_byte(packet.compute_checksum());
        packet
    }
}

/// The second byte of a basic accessory packet, without its address bits.
fn encode_accessory_output(pair: u8, is_closed: bool, is_active: bool) -> u8 {
    0x80 | u8::from(is_active) << 3 | pair << 1 | u8::from(is_closed)
}

/// The address of `packet`, if it is a valid speed packet.
pub fn get_speed_address(packet: Packet) -> Option<Address> {
    match Command::from_packet(packet, SpeedStepMode::Steps128)? {
        Command::MultiFunction(address, Instruction::Speed(_)) => Some(address),
        _ => None,
    }
}
