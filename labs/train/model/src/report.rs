//! The lab's part of a report. The guide explains each field.

use kit_model::MICROSECOND;
use serde::Serialize;

use crate::dcc::{
    ACCESSORY_BROADCAST_ADDRESS, AccessoryAddress, Command, Instruction, Packet, SpeedStepMode,
    iter_function_numbers,
};
use crate::format::describe_packet;
use crate::recording::{RecordedFrame, Recording};

#[derive(Serialize)]
#[serde(untagged)]
pub enum Report {
    Railway(RailwayReport),
    Recording(RecordingReport),
}

#[derive(Serialize)]
pub struct RailwayReport {
    /// The workbench's packet.
    pub decoded: DecodedPacketReport,
    #[serde(rename = "meaning")]
    pub description: String,
    pub packets_sent: u64,
    pub packets_dropped: u64,
    #[serde(rename = "network_cut")]
    pub is_disconnected: bool,
    #[serde(rename = "collided")]
    pub has_collided: bool,
    #[serde(rename = "collided_at_ms", skip_serializing_if = "Option::is_none")]
    pub collision_time_ms: Option<u64>,
    /// West, then east.
    pub turnouts_thrown: [bool; 2],
    pub trains: Vec<TrainReport>,
}

#[derive(Serialize)]
pub struct TrainReport {
    pub address: u16,
    pub state: &'static str,
    #[serde(rename = "asked")]
    pub requested_step: u8,
    #[serde(rename = "acknowledged")]
    pub acknowledged_step: u8,
    #[serde(rename = "actual")]
    pub actual_step: u8,
    #[serde(rename = "forward")]
    pub is_forward: bool,
    pub functions: Vec<u8>,
    #[serde(rename = "place")]
    pub head_position: i32,
    #[serde(rename = "packets_missed")]
    pub missed_packet_count: u64,
}

#[derive(Serialize)]
pub struct RecordingReport {
    wire: String,
    #[serde(rename = "valid_packets")]
    valid_packet_count: u64,
    #[serde(rename = "damaged_packets")]
    damaged_packet_count: u64,
    warnings: Vec<String>,
    #[serde(rename = "skipped")]
    skipped_token_count: u64,
    #[serde(rename = "skipped_because")]
    token_errors: Vec<String>,
    packets: Vec<RecordedPacketReport>,
}

impl RecordingReport {
    pub fn new(recording: &Recording, mode: SpeedStepMode) -> Self {
        Self {
            wire: recording.wire_name.clone(),
            valid_packet_count: recording.valid_packet_count,
            damaged_packet_count: recording.count_damaged_packets(),
            warnings: recording.list_warnings(),
            skipped_token_count: recording.skipped_token_count,
            token_errors: recording
                .token_errors
                .iter()
                .map(ToString::to_string)
                .collect(),
            packets: recording
                .frames
                .iter()
                .map(|recorded| RecordedPacketReport::new(recorded, mode))
                .collect(),
        }
    }
}

#[derive(Serialize)]
struct RecordedPacketReport {
    start_us: u64,
    bytes: String,
    #[serde(rename = "valid")]
    is_valid: bool,
    #[serde(rename = "fault", skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(rename = "meaning", skip_serializing_if = "Option::is_none")]
    description: Option<String>,
}

impl RecordedPacketReport {
    fn new(recorded: &RecordedFrame, mode: SpeedStepMode) -> Self {
        let frame = recorded.frame;
        let is_valid = frame.error.is_none();
        Self {
            start_us: recorded.start_time / MICROSECOND,
            bytes: frame.packet.to_string(),
            is_valid,
            error: frame.error.map(|error| error.to_string()),
            description: is_valid.then(|| describe_packet(frame.packet, mode)),
        }
    }
}

#[derive(Serialize)]
pub struct DecodedPacketReport {
    #[serde(flatten)]
    address: Option<AddressFields>,
    #[serde(flatten)]
    command: Option<CommandFields>,
    kind: &'static str,
    bytes: String,
}

impl DecodedPacketReport {
    pub fn new(packet: Packet, mode: SpeedStepMode) -> Self {
        let command = Command::from_packet(packet, mode);
        let address = match command {
            Some(Command::MultiFunction(address, _)) => Some(AddressFields {
                address: address.number,
                long: address.is_long,
            }),
            _ => None,
        };
        let kind = match command {
            Some(command) => get_kind_name(command),
            None if packet.find_error().is_some() => "invalid",
            None => "unknown",
        };
        Self {
            address,
            command: command.and_then(CommandFields::from_command),
            kind,
            bytes: packet.to_string(),
        }
    }
}

#[derive(Serialize)]
struct AddressFields {
    address: u16,
    long: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
enum CommandFields {
    BroadcastStop {
        estop: bool,
        forward: bool,
        ignore_direction: bool,
    },
    Accessory {
        /// `None` for a broadcast.
        #[serde(skip_serializing_if = "Option::is_none")]
        output: Option<u16>,
        decoder: u16,
        pair: u8,
        coil: u8,
        activate: bool,
    },
    Speed {
        step: u8,
        estop: bool,
        forward: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        light: Option<bool>,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        ignore_direction: bool,
    },
    Functions {
        group: String,
        on: Vec<u8>,
    },
    WriteCv {
        cv: u16,
        value: u8,
    },
}

impl CommandFields {
    fn from_command(command: Command) -> Option<Self> {
        Some(match command {
            Command::Idle | Command::Reset => return None,
            Command::BroadcastStop {
                is_emergency_stop,
                is_forward,
                should_ignore_direction,
            } => Self::BroadcastStop {
                estop: is_emergency_stop,
                forward: is_forward,
                ignore_direction: should_ignore_direction,
            },
            Command::Accessory {
                output,
                is_closed,
                is_active,
            } => {
                let AccessoryAddress { decoder, pair } = AccessoryAddress::from_output(output);
                Self::Accessory {
                    output: Some(output),
                    decoder,
                    pair,
                    coil: is_closed.into(),
                    activate: is_active,
                }
            }
            Command::AccessoryBroadcast {
                pair,
                is_closed,
                is_active,
            } => Self::Accessory {
                output: None,
                decoder: ACCESSORY_BROADCAST_ADDRESS,
                pair,
                coil: is_closed.into(),
                activate: is_active,
            },
            Command::MultiFunction(_, instruction) => Self::from_instruction(instruction),
        })
    }

    fn from_instruction(instruction: Instruction) -> Self {
        match instruction {
            Instruction::Speed(speed) => {
                let has_14_steps = speed.mode == SpeedStepMode::Steps14;
                Self::Speed {
                    step: speed.step,
                    estop: speed.is_emergency_stop,
                    forward: speed.is_forward,
                    light: has_14_steps.then_some(speed.has_control_bit),
                    ignore_direction: !has_14_steps && speed.has_control_bit,
                }
            }
            Instruction::Functions {
                group,
                function_bits,
            } => Self::Functions {
                group: group.to_string(),
                on: iter_function_numbers(function_bits).collect(),
            },
            Instruction::WriteCv { cv, value } => Self::WriteCv { cv, value },
        }
    }
}

fn get_kind_name(command: Command) -> &'static str {
    match command {
        Command::Idle => "idle",
        Command::Reset => "reset",
        Command::BroadcastStop { .. } => "broadcast_stop",
        Command::Accessory { .. } => "accessory",
        Command::AccessoryBroadcast { .. } => "accessory_broadcast",
        Command::MultiFunction(_, Instruction::Speed(speed)) => match speed.mode {
            SpeedStepMode::Steps14 => "speed14",
            SpeedStepMode::Steps28 => "speed28",
            SpeedStepMode::Steps128 => "speed128",
        },
        Command::MultiFunction(_, Instruction::Functions { .. }) => "functions",
        Command::MultiFunction(_, Instruction::WriteCv { .. }) => "cv_write",
    }
}
