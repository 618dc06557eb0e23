//! User actions, and their codes in a share link.

use kit_model::{Action, Nanos};

use crate::dcc::Packet;

pub const MAX_THROTTLE_STEP: u8 = 126;
/// Speed changes for one train that are closer than this are recorded as one action.
const COALESCING_INTERVAL: Nanos = Nanos::from_millis(80);

/// The speed and direction that a throttle requests for one train.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThrottleSetting {
    /// 0 to [`MAX_THROTTLE_STEP`], in every speed step mode.
    pub step: u8,
    pub is_reverse: bool,
}

/// A request from the throttle to the command station.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ThrottleCommand {
    SetSpeed {
        train_index: usize,
        setting: ThrottleSetting,
    },
    SetHeadlight {
        train_index: usize,
        is_on: bool,
    },
    EmergencyStop,
    /// Sets both turnouts: thrown for the passing loop, or closed for the main line.
    SetTurnouts {
        is_thrown: bool,
    },
    /// Arbitrary bytes from the workbench.
    SendPacket(Packet),
}

/// A user input that the timeline records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UserAction {
    SendCommand(ThrottleCommand),
    DisconnectNetwork,
    ReconnectNetwork,
    /// Returns the trains to their initial positions.
    ResetTrains,
    /// Inverts a bit of the packet being transmitted, indexed from the start of its preamble.
    FlipBit(u8),
}

impl Action for UserAction {
    fn to_code(&self) -> String {
        match *self {
            Self::SendCommand(command) => command.to_code(),
            Self::DisconnectNetwork => "c1".to_owned(),
            Self::ReconnectNetwork => "c0".to_owned(),
            Self::ResetTrains => "r0".to_owned(),
            Self::FlipBit(bit_index) => format!("f{bit_index}"),
        }
    }

    fn from_code(code: &str) -> Option<Self> {
        let prefix = *code.as_bytes().first()?;
        let argument = code.get(1..)?;
        if prefix == b'x' {
            let packet = Packet::from_hex(argument)?;
            return Some(Self::SendCommand(ThrottleCommand::SendPacket(packet)));
        }
        match (prefix, argument.parse::<u8>().ok()?) {
            (b'c', 0) => Some(Self::ReconnectNetwork),
            (b'c', 1) => Some(Self::DisconnectNetwork),
            (b'r', 0) => Some(Self::ResetTrains),
            (b'f', bit_index) => Some(Self::FlipBit(bit_index)),
            (_, value) => ThrottleCommand::from_code_parts(prefix, value).map(Self::SendCommand),
        }
    }

    fn should_replace(&self, previous: &Self, gap: Nanos) -> bool {
        match (self, previous) {
            (
                Self::SendCommand(ThrottleCommand::SetSpeed { train_index, .. }),
                Self::SendCommand(ThrottleCommand::SetSpeed {
                    train_index: previous_index,
                    ..
                }),
            ) => train_index == previous_index && gap < COALESCING_INTERVAL,
            _ => false,
        }
    }
}

impl ThrottleCommand {
    /// The prefix of a command for one train is offset by its train index.
    fn to_code(self) -> String {
        let (prefix, value) = match self {
            Self::SetSpeed {
                train_index,
                setting,
            } => {
                let base = if setting.is_reverse { b'A' } else { b'a' };
                (base + train_index as u8, setting.step)
            }
            Self::SetHeadlight { train_index, is_on } => {
                (b'l' + train_index as u8, u8::from(is_on))
            }
            Self::EmergencyStop => (b's', 0),
            Self::SetTurnouts { is_thrown } => (b'p', u8::from(is_thrown)),
            Self::SendPacket(packet) => return format!("x{}", packet.to_string().replace(' ', "")),
        };
        format!("{}{value}", char::from(prefix))
    }

    fn from_code_parts(prefix: u8, value: u8) -> Option<Self> {
        match (prefix, value) {
            (b'a' | b'b' | b'A' | b'B', 0..=MAX_THROTTLE_STEP) => Some(Self::SetSpeed {
                train_index: usize::from(prefix.to_ascii_lowercase() - b'a'),
                setting: ThrottleSetting {
                    step: value,
                    is_reverse: prefix.is_ascii_uppercase(),
                },
            }),
            (b'l' | b'm', 0 | 1) => Some(Self::SetHeadlight {
                train_index: usize::from(prefix - b'l'),
                is_on: value == 1,
            }),
            (b's', 0) => Some(Self::EmergencyStop),
            (b'p', 0 | 1) => Some(Self::SetTurnouts {
                is_thrown: value == 1,
            }),
            _ => None,
        }
    }
}
