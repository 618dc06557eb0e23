//! Formats commands as text. [`parse_packet`](crate::parse_packet) accepts every output of
//! [`format_command`].

use crate::dcc::{Command, Instruction, Packet, SpeedStepMode, iter_function_numbers};

pub fn format_command(command: Command) -> String {
    match command {
        Command::Idle => "idle".to_owned(),
        Command::Reset => "reset".to_owned(),
        Command::BroadcastStop {
            is_emergency_stop,
            is_forward,
            should_ignore_direction,
        } => {
            let emergency = if is_emergency_stop { " emergency" } else { "" };
            let suffix = if should_ignore_direction {
                " any-direction"
            } else {
                ""
            };
            format!(
                "all{emergency} stop {}{suffix}",
                format_direction(is_forward)
            )
        }
        Command::Accessory {
            output,
            is_closed,
            is_active,
        } => {
            format!("turnout {output} {}", format_coil(is_closed, is_active))
        }
        Command::AccessoryBroadcast {
            pair,
            is_closed,
            is_active,
        } => {
            format!(
                "all turnouts pair {pair} {}",
                format_coil(is_closed, is_active)
            )
        }
        Command::MultiFunction(address, instruction) => {
            let suffix = if address.is_long { " long" } else { "" };
            format!(
                "loco {}{suffix} {}",
                address.number,
                format_instruction(instruction)
            )
        }
    }
}

/// How a decoder in `decoder_mode` interprets `packet`.
pub fn describe_packet(packet: Packet, decoder_mode: SpeedStepMode) -> String {
    if let Some(error) = packet.find_error() {
        return format!("refused, because {error}");
    }
    match Command::from_packet(packet, decoder_mode) {
        Some(command) => format_command(command),
        None => "a valid packet of a kind that this lab does not read".to_owned(),
    }
}

fn format_instruction(instruction: Instruction) -> String {
    match instruction {
        Instruction::Speed(speed) => {
            let direction = format_direction(speed.is_forward);
            let max_step = speed.mode.get_max_step();
            let emergency = if speed.is_emergency_stop {
                " emergency stop"
            } else {
                ""
            };
            let suffix = match speed.mode {
                _ if !speed.has_control_bit => "",
                SpeedStepMode::Steps14 => " light",
                _ => " any-direction",
            };
            format!(
                "{direction} step {} of {max_step}{emergency}{suffix}",
                speed.step
            )
        }
        Instruction::Functions {
            group,
            function_bits: 0,
        } => format!("{group} off"),
        Instruction::Functions {
            group,
            function_bits,
        } => {
            let names: Vec<_> = iter_function_numbers(function_bits)
                .map(|number| format!("F{number}"))
                .collect();
            format!("{group} on {}", names.join(" "))
        }
        Instruction::WriteCv { cv, value } => format!("CV {cv} value {value}"),
    }
}

fn format_direction(is_forward: bool) -> &'static str {
    if is_forward { "forward" } else { "reverse" }
}

fn format_coil(is_closed: bool, is_active: bool) -> String {
    let position = if is_closed { "closed" } else { "thrown" };
    let state = if is_active { "on" } else { "off" };
    format!("{position} {state}")
}
