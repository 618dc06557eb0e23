//! Decoder addresses, after NMRA S-9.2.1.

/// The accessory decoder address that is reserved for broadcasts.
pub const ACCESSORY_BROADCAST_ADDRESS: u16 = 511;

/// A multi-function decoder's address. Short 3 and long 3 are different locomotives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub number: u16,
    pub is_long: bool,
}

impl Address {
    pub const BROADCAST: Self = Self {
        number: 0,
        is_long: false,
    };
    pub const MAX_SHORT: u16 = 127;
    pub const MAX_LONG: u16 = 10_239;

    /// Returns `None` if `number` would overflow into another address partition.
    pub fn new(number: u16, is_long: bool) -> Option<Self> {
        let max_number = if is_long {
            Self::MAX_LONG
        } else {
            Self::MAX_SHORT
        };
        (number <= max_number).then_some(Self { number, is_long })
    }
}

/// One output pair of a basic accessory decoder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AccessoryAddress {
    pub decoder: u16,
    /// 0 to 3.
    pub pair: u8,
}

impl AccessoryAddress {
    /// `output` is the linear output number, from 1.
    pub fn from_output(output: u16) -> Self {
        Self {
            decoder: ((output - 1) / 4 + 1) % 512,
            pair: ((output - 1) % 4) as u8,
        }
    }

    pub fn to_output(self) -> u16 {
        (self.decoder + 511) % 512 * 4 + u16::from(self.pair) + 1
    }
}
