//! Parses the workbench's input: hex bytes, or a command as text.

use crate::dcc::{
    Address, Command, FunctionGroup, Instruction, Packet, SpeedInstruction, SpeedStepMode,
};
use crate::format::format_command;

const FLAG_KEYWORDS: &[&str] = &[
    "idle",
    "reset",
    "all",
    "turnouts",
    "long",
    "reverse",
    "forward",
    "emergency",
    "light",
    "any-direction",
    "thrown",
    "closed",
    "on",
    "off",
    "stop",
];
/// Each of these is followed by a number.
const NUMBER_KEYWORDS: &[&str] = &["loco", "turnout", "pair", "step", "of", "cv", "value"];

/// Parses hex bytes or a command. Returns `None` if `text` has a token that the resulting packet
/// would not carry out.
pub fn parse_packet(text: &str) -> Option<Packet> {
    if let Some(packet) = Packet::from_hex(text) {
        return Some(packet);
    }
    let text = text.to_ascii_lowercase();
    let tokens = CommandTokens::parse(&text)?;
    let packet = tokens.to_command()?.to_packet();
    let decoded = Command::from_packet(packet, tokens.get_speed_step_mode()?)?;
    tokens.is_satisfied_by(decoded).then_some(packet)
}

/// The tokens of a command. Order is significant only among `function_tokens`.
#[derive(Default)]
struct CommandTokens<'a> {
    flags: Vec<&'a str>,
    numbers: Vec<(&'a str, u16)>,
    group: Option<FunctionGroup>,
    function_tokens: Vec<FunctionToken>,
}

#[derive(Clone, Copy)]
enum FunctionToken {
    Function { mask: u32 },
    State { is_on: bool },
}

impl<'a> CommandTokens<'a> {
    /// `text` is in lower case.
    fn parse(text: &'a str) -> Option<Self> {
        let mut parsed = Self::default();
        let mut tokens = text.split_ascii_whitespace();
        while let Some(token) = tokens.next() {
            if FLAG_KEYWORDS.contains(&token) {
                parsed.flags.push(token);
                if matches!(token, "on" | "off") {
                    parsed.function_tokens.push(FunctionToken::State {
                        is_on: token == "on",
                    });
                }
            } else if NUMBER_KEYWORDS.contains(&token) {
                let number: u16 = tokens.next()?.parse().ok()?;
                // Two of the 128 values mean stop.
                let number = if token == "of" && number == 128 {
                    126
                } else {
                    number
                };
                parsed.numbers.push((token, number));
            } else if let Some(group) = parse_function_group(token) {
                if parsed
                    .group
                    .replace(group)
                    .is_some_and(|previous| previous != group)
                {
                    return None;
                }
            } else {
                let number: u32 = token.strip_prefix('f')?.parse().ok()?;
                let mask = 1_u32.checked_shl(number)?;
                parsed
                    .function_tokens
                    .push(FunctionToken::Function { mask });
            }
        }
        Some(parsed)
    }

    fn has_flag(&self, flag: &str) -> bool {
        self.flags.contains(&flag)
    }

    fn get_number(&self, keyword: &str) -> Option<u16> {
        self.numbers
            .iter()
            .find(|(name, _)| *name == keyword)
            .map(|(_, number)| *number)
    }

    fn get_speed_step_mode(&self) -> Option<SpeedStepMode> {
        let max_step = self.get_number("of").unwrap_or(126);
        SpeedStepMode::ALL
            .iter()
            .copied()
            .find(|mode| u16::from(mode.get_max_step()) == max_step)
    }

    fn has_functions(&self) -> bool {
        self.group.is_some()
            || self
                .function_tokens
                .iter()
                .any(|token| matches!(token, FunctionToken::Function { .. }))
    }

    fn to_command(&self) -> Option<Command> {
        if let Some(number) = self.get_number("loco") {
            let is_long = self.has_flag("long") || number > Address::MAX_SHORT;
            let address = Address::new(number, is_long)?;
            return Some(Command::MultiFunction(address, self.to_instruction()?));
        }
        let is_broadcast = self.has_flag("all");
        let is_closed = !self.has_flag("thrown");
        let is_active = !self.has_flag("off");
        match (self.get_number("turnout"), self.get_number("pair")) {
            (Some(output @ 1..=2048), _) => Some(Command::Accessory {
                output,
                is_closed,
                is_active,
            }),
            (None, Some(pair @ 0..=3)) if is_broadcast => Some(Command::AccessoryBroadcast {
                pair: pair as u8,
                is_closed,
                is_active,
            }),
            _ if is_broadcast && self.has_flag("stop") => Some(Command::BroadcastStop {
                is_emergency_stop: self.has_flag("emergency"),
                is_forward: !self.has_flag("reverse"),
                should_ignore_direction: self.has_flag("any-direction"),
            }),
            _ if self.has_flag("reset") => Some(Command::Reset),
            _ => self.has_flag("idle").then_some(Command::Idle),
        }
    }

    fn to_instruction(&self) -> Option<Instruction> {
        if let Some(cv) = self.get_number("cv") {
            let value = u8::try_from(self.get_number("value")?).ok()?;
            (1..=1024)
                .contains(&cv)
                .then_some(Instruction::WriteCv { cv, value })
        } else if self.has_functions() {
            self.to_function_instruction()
        } else {
            self.to_speed_instruction().map(Instruction::Speed)
        }
    }

    fn to_speed_instruction(&self) -> Option<SpeedInstruction> {
        let mode = self.get_speed_step_mode()?;
        let is_emergency_stop = self.has_flag("emergency");
        let step = if is_emergency_stop || self.has_flag("stop") {
            0
        } else {
            u8::try_from(self.get_number("step")?).ok()?
        };
        (step <= mode.get_max_step()).then_some(SpeedInstruction {
            mode,
            step,
            is_emergency_stop,
            is_forward: !self.has_flag("reverse"),
            has_control_bit: self.has_flag("light") || self.has_flag("any-direction"),
        })
    }

    /// Accepts `F1 on F2 off` or `on F1 off F2`. A function with no state is on, and one that is
    /// not named is off.
    fn to_function_instruction(&self) -> Option<Instruction> {
        let mut tokens = self.function_tokens.clone();
        if let (Some(group), [FunctionToken::State { is_on }]) = (self.group, &tokens[..]) {
            let function_bits = if *is_on { group.get_mask() } else { 0 };
            return Some(Instruction::Functions {
                group,
                function_bits,
            });
        }
        // Make each state precede its functions.
        if !matches!(tokens.first(), Some(FunctionToken::State { .. })) {
            tokens.reverse();
        }
        let mut on_bits = 0_u32;
        let mut off_bits = 0_u32;
        let mut is_state_on = true;
        let mut has_unused_state = false;
        for token in tokens {
            match token {
                FunctionToken::State { .. } if has_unused_state => return None,
                FunctionToken::State { is_on } => is_state_on = is_on,
                FunctionToken::Function { mask } if is_state_on => on_bits |= mask,
                FunctionToken::Function { mask } => off_bits |= mask,
            }
            has_unused_state = matches!(token, FunctionToken::State { .. });
        }
        if has_unused_state || on_bits & off_bits != 0 {
            return None;
        }
        let group = FunctionGroup::ALL.into_iter().find(|group| {
            (on_bits | off_bits) & !group.get_mask() == 0
                && self.group.is_none_or(|requested| requested == *group)
        })?;
        Some(Instruction::Functions {
            group,
            function_bits: on_bits,
        })
    }

    /// Whether the canonical text of `command` has, or implies, every one of these tokens.
    fn is_satisfied_by(&self, command: Command) -> bool {
        let canonical_text = format_command(command).to_ascii_lowercase();
        let Some(actual) = CommandTokens::parse(&canonical_text) else {
            return false;
        };
        let is_flag_satisfied = |flag: &&str| match *flag {
            "on" | "off" if self.has_functions() => true,
            "all" if command == Command::Reset => true,
            "on" => !actual.has_flag("off"),
            "stop" => actual.has_flag("stop") || actual.get_number("step") == Some(0),
            _ => actual.has_flag(flag),
        };
        self.has_functions() == actual.has_functions()
            && self.flags.iter().all(is_flag_satisfied)
            && self
                .numbers
                .iter()
                .all(|number| actual.numbers.contains(number))
    }
}

fn parse_function_group(token: &str) -> Option<FunctionGroup> {
    FunctionGroup::ALL
        .into_iter()
        .find(|group| group.to_string().eq_ignore_ascii_case(token))
}
