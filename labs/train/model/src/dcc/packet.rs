//! The bytes of a packet, after NMRA S-9.2.

use std::fmt;

use super::address::Address;

const MIN_PACKET_BYTES: usize = 3;
const MAX_PACKET_BYTES: usize = 6;

/// Why a decoder must ignore a packet. The message completes "refused, because …".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PacketError {
    #[error("it has fewer than three bytes")]
    TooShort,
    #[error("it has more than six bytes")]
    TooLong,
    #[error("the check byte is not the XOR of the others")]
    ChecksumMismatch,
    #[error("a half-bit is outside both timing windows")]
    InvalidTiming,
    #[error("the two halves of a bit do not match")]
    HalfBitMismatch,
    #[error("fewer than ten clean preamble bits come before it")]
    ShortPreamble,
}

/// Data bytes in transmission order, ending with the error detection byte. They may be invalid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Packet {
    /// Zero from `byte_count` onward.
    bytes: [u8; MAX_PACKET_BYTES],
    byte_count: u8,
}

impl Packet {
    /// Parses `03 3F 8B B7`, `0x03,0x3f,0x8b,0xb7` or `033F8BB7`.
    pub fn from_hex(text: &str) -> Option<Self> {
        let mut packet = Self::default();
        for token in text.as_bytes().split(|byte| b" ,\t".contains(byte)) {
            for digits in token.strip_prefix(b"0x").unwrap_or(token).chunks(2) {
                if packet.is_full() {
                    return None;
                }
                let parse_digit = |index: usize| char::from(*digits.get(index)?).to_digit(16);
                packet.push_byte((parse_digit(0)? * 16 + parse_digit(1)?) as u8);
            }
        }
        (packet.byte_count > 0).then_some(packet)
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..usize::from(self.byte_count)]
    }

    pub fn is_full(&self) -> bool {
        usize::from(self.byte_count) == MAX_PACKET_BYTES
    }

    /// Does nothing if the packet is full.
    pub fn push_byte(&mut self, byte: u8) {
        if let Some(slot) = self.bytes.get_mut(usize::from(self.byte_count)) {
            *slot = byte;
            self.byte_count += 1;
        }
    }

    pub(super) fn push_bytes(&mut self, bytes: &[u8]) {
        for byte in bytes {
            self.push_byte(*byte);
        }
    }

    /// The XOR of all bytes, which is 0 if the last is a correct error detection byte.
    pub(super) fn compute_checksum(&self) -> u8 {
        self.bytes.iter().fold(0, |checksum, byte| checksum ^ byte)
    }

    /// Checks the length and the error detection byte.
    pub fn find_error(&self) -> Option<PacketError> {
        if self.as_bytes().len() < MIN_PACKET_BYTES {
            return Some(PacketError::TooShort);
        }
        (self.compute_checksum() != 0).then_some(PacketError::ChecksumMismatch)
    }

    pub fn count_address_bytes(&self) -> usize {
        if (192..=231).contains(&self.bytes[0]) {
            2
        } else {
            1
        }
    }

    /// The multi-function decoder that is addressed. The other bytes are not validated.
    pub fn get_address(&self) -> Option<Address> {
        match self.bytes {
            [number @ 0..=127, ..] => Address::new(number.into(), false),
            [high @ 192..=231, low, ..] => {
                Address::new(u16::from_be_bytes([high - 192, low]), true)
            }
            _ => None,
        }
    }
}

impl fmt::Display for Packet {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (index, byte) in self.as_bytes().iter().enumerate() {
            let separator = if index == 0 { "" } else { " " };
            write!(formatter, "{separator}{byte:02X}")?;
        }
        Ok(())
    }
}

pub(super) fn is_bit_set(byte: u8, bit_index: u8) -> bool {
    byte >> bit_index & 1 == 1
}
