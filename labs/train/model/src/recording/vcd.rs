//! Value change dumps (IEEE 1364), the format that logic analysers and waveform viewers share.

use kit_model::{Importer, Nanos};

use super::analyzer::SignalAnalyzer;
use super::decoded::Recording;
use super::error::{VcdError, VcdErrorKind};
use crate::dcc::{HalfBitDuration, TIMING_RESOLUTION};

const MAX_WIRES: usize = 64;
/// Longer tokens are truncated. Only comments and wide vectors have them.
const MAX_TOKEN_BYTES: usize = 256;
const MAX_SECTION_TOKENS: usize = 6;
const MAX_TOKEN_ERRORS: usize = 5;
const FEMTOSECONDS_PER_NANOSECOND: u64 = 1_000_000;
/// Each is 1,000 times the previous one.
const TIME_UNITS: [&str; 6] = ["fs", "ps", "ns", "us", "ms", "s"];
const EXPORT_HEADER: &str = "\
$timescale 100 ns $end
$scope module fieldlab $end
$var wire 1 ! data $end
$upscope $end
$enddefinitions $end
#0
1!
";

/// A VCD file with `half_bits` on one wire named `data`.
pub fn format_vcd(half_bits: &[HalfBitDuration]) -> String {
    let mut text = EXPORT_HEADER.to_owned();
    let mut tick_count = 0_u64;
    for (index, duration) in half_bits.iter().enumerate() {
        tick_count += u64::from(duration / TIMING_RESOLUTION);
        let level = index % 2;
        text += &format!("#{tick_count}\n{level}!\n");
    }
    text
}

#[derive(Default)]
struct Wire {
    identifier: String,
    /// `b'0'` or `b'1'`.
    level: Option<u8>,
    last_edge_time: Nanos,
    analyzer: SignalAnalyzer,
}

/// Decodes every one-bit wire, and returns the one with the most valid packets.
#[derive(Default)]
pub struct VcdImporter {
    token: String,
    /// The keyword of the open `$... $end` section, followed by its first few tokens.
    section_tokens: Vec<String>,
    /// The last digit of a vector value. The next token is its wire's identifier.
    pending_vector_level: Option<u8>,
    line_index: u64,
    is_in_body: bool,
    femtoseconds_per_tick: u64,
    now: Nanos,
    wires: Vec<Wire>,
    skipped_token_count: u64,
    token_errors: Vec<VcdError>,
}

impl VcdImporter {
    fn create_error(&self, kind: VcdErrorKind) -> VcdError {
        VcdError {
            line_number: self.line_index + 1,
            kind,
        }
    }

    fn finish_token(&mut self) -> Result<(), VcdError> {
        let mut token = std::mem::take(&mut self.token);
        self.handle_token(&token)?;
        // Reuse the allocation.
        token.clear();
        self.token = token;
        Ok(())
    }

    fn handle_token(&mut self, token: &str) -> Result<(), VcdError> {
        match token.as_bytes() {
            [] => {}
            b"$end" if self.pending_vector_level.is_none() => self.finish_section()?,
            _ if self.section_tokens.len() == MAX_SECTION_TOKENS => {}
            _ if !self.section_tokens.is_empty() => self.section_tokens.push(token.to_owned()),
            identifier if self.pending_vector_level.is_some() => {
                let level = self.pending_vector_level.take().unwrap_or_default();
                self.set_level(identifier, level);
            }
            b"$dumpvars" | b"$dumpall" | b"$dumpon" | b"$dumpoff" => {}
            [b'$', ..] => self.section_tokens.push(token.to_owned()),
            _ if !self.is_in_body => {}
            [b'#', digits @ ..] => match self.parse_time(digits) {
                Some(time) if time >= self.now => self.now = time,
                _ => self.skip_token(VcdErrorKind::InvalidTime {
                    token: token.to_owned(),
                }),
            },
            [
                level @ (b'0' | b'1' | b'x' | b'X' | b'z' | b'Z'),
                identifier @ ..,
            ] if !identifier.is_empty() => self.set_level(identifier, *level),
            [b'b' | b'B' | b'r' | b'R', .., last] => self.pending_vector_level = Some(*last),
            _ => self.skip_token(VcdErrorKind::UnknownToken {
                token: token.to_owned(),
            }),
        }
        Ok(())
    }

    fn skip_token(&mut self, kind: VcdErrorKind) {
        self.skipped_token_count += 1;
        if self.token_errors.len() < MAX_TOKEN_ERRORS {
            self.token_errors.push(self.create_error(kind));
        }
    }

    /// Converts a tick count to nanoseconds, in parts so that no intermediate product overflows.
    fn parse_time(&self, digits: &[u8]) -> Option<Nanos> {
        const SCALE: u64 = FEMTOSECONDS_PER_NANOSECOND;
        let ticks = parse_integer(digits)?;
        let fraction = self.femtoseconds_per_tick % SCALE;
        let fraction_ns = ticks / SCALE * fraction + ticks % SCALE * fraction / SCALE;
        let integer_ns = ticks.checked_mul(self.femtoseconds_per_tick / SCALE)?;
        integer_ns.checked_add(fraction_ns).map(Nanos)
    }

    /// An unknown (`x`) or high-impedance (`z`) level is not an edge.
    fn set_level(&mut self, identifier: &[u8], level: u8) {
        let Some(wire) = self
            .wires
            .iter_mut()
            .find(|wire| wire.identifier.as_bytes() == identifier)
        else {
            return;
        };
        if matches!(level, b'0' | b'1') && wire.level != Some(level) {
            if wire.level.is_some() {
                wire.analyzer
                    .push_half_bit(wire.last_edge_time, self.now, true);
            }
            wire.level = Some(level);
            wire.last_edge_time = self.now;
        }
    }

    fn finish_section(&mut self) -> Result<(), VcdError> {
        match std::mem::take(&mut self.section_tokens).as_slice() {
            [keyword, magnitude, unit @ ..] if keyword == "$timescale" => {
                let timescale = format!("{magnitude}{}", unit.first().map_or("", String::as_str));
                let Some(femtoseconds) = parse_timescale_femtoseconds(timescale.as_bytes()) else {
                    return Err(self.create_error(VcdErrorKind::InvalidTimescale { timescale }));
                };
                self.femtoseconds_per_tick = femtoseconds;
            }
            [keyword, _, width, identifier, name, ..] if keyword == "$var" && width == "1" => {
                if self.wires.len() == MAX_WIRES {
                    return Err(self.create_error(VcdErrorKind::TooManyWires {
                        max_count: MAX_WIRES,
                    }));
                }
                let mut wire = Wire {
                    identifier: identifier.clone(),
                    ..Wire::default()
                };
                wire.analyzer.recording.wire_name.clone_from(name);
                self.wires.push(wire);
            }
            [keyword, ..] if keyword == "$enddefinitions" => {
                if self.femtoseconds_per_tick == 0 {
                    return Err(self.create_error(VcdErrorKind::MissingTimescale));
                }
                self.is_in_body = true;
            }
            _ => {}
        }
        Ok(())
    }
}

impl Importer for VcdImporter {
    type Output = Recording;
    type Error = VcdError;

    fn push_chunk(&mut self, chunk: &str) -> Result<(), VcdError> {
        for character in chunk.chars() {
            if character.is_ascii_whitespace() || character == '\u{feff}' {
                self.finish_token()?;
                self.line_index += u64::from(character == '\n');
            } else if self.token.len() < MAX_TOKEN_BYTES {
                self.token.push(character);
            }
        }
        Ok(())
    }

    fn poll_finish(&mut self) -> Result<Option<Recording>, VcdError> {
        self.finish_token()?;
        if !self.is_in_body {
            return Err(self.create_error(VcdErrorKind::MissingEndDefinitions));
        }
        self.wires
            .retain(|wire| !wire.analyzer.recording.half_bits.is_empty());
        for wire in &mut self.wires {
            wire.analyzer.finish_signal(wire.last_edge_time, self.now);
        }
        // `max_by_key` returns the last maximum, so reversing makes the first wire win a tie.
        let best_recording = std::mem::take(&mut self.wires)
            .into_iter()
            .rev()
            .map(|wire| wire.analyzer.recording)
            .max_by_key(|recording| {
                (
                    recording.valid_packet_count,
                    recording.recovered_packet_count,
                    recording.half_bits.len(),
                )
            })
            .ok_or_else(|| self.create_error(VcdErrorKind::NoEdges))?;
        Ok(Some(Recording {
            skipped_token_count: self.skipped_token_count,
            token_errors: std::mem::take(&mut self.token_errors),
            ..best_recording
        }))
    }
}

/// Unlike `str::parse`, this rejects a sign.
fn parse_integer(digits: &[u8]) -> Option<u64> {
    if digits.is_empty() {
        return None;
    }
    digits.iter().try_fold(0_u64, |value, digit| {
        let digit = char::from(*digit).to_digit(10)?;
        value.checked_mul(10)?.checked_add(u64::from(digit))
    })
}

/// Parses a non-zero timescale such as `100ns`.
fn parse_timescale_femtoseconds(timescale: &[u8]) -> Option<u64> {
    let unit_start = timescale.iter().position(|byte| !byte.is_ascii_digit())?;
    let (digits, unit) = timescale.split_at(unit_start);
    let exponent = TIME_UNITS
        .iter()
        .position(|name| name.as_bytes().eq_ignore_ascii_case(unit))?;
    parse_integer(digits)?
        .checked_mul(1_000_u64.pow(exponent as u32))
        .filter(|femtoseconds| *femtoseconds > 0)
}
