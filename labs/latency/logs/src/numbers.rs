use std::borrow::Cow;

use kit_model::{Decimal, Nanos};

use crate::date::ParsedTime;
use crate::error::LogError;

/// Parses numbers with a decimal point or a decimal comma, and detects when a comma may instead
/// separate thousands.
#[derive(Default)]
pub struct NumberParser {
    /// The first number such as `1,500`.
    ambiguous_number: Option<String>,
    has_decimal_comma: bool,
    has_decimal_point: bool,
}

impl NumberParser {
    /// Parses a time in seconds. An epoch time with 12 or more integer digits is in milli-, micro-
    /// or nanoseconds.
    pub fn parse_time(&mut self, text: &str) -> Option<ParsedTime> {
        let number = self.normalize_number(text);
        let digit_count = number.bytes().take_while(u8::is_ascii_digit).count();
        let seconds = match digit_count {
            12..=19 => Decimal::parse_rounded(&format!("{number}e-{}", (digit_count - 9) / 3 * 3)),
            _ => Decimal::parse_rounded(&number),
        };
        Some(ParsedTime {
            time: Nanos::from_decimal_secs(seconds?),
            has_fraction: digit_count >= 12 || digit_count < number.len(),
        })
    }

    /// Parses an integer number of tokens. Empty `text` means 1.
    pub fn parse_cost(&mut self, text: &str) -> Option<u32> {
        if text.is_empty() {
            return Some(1);
        }
        let cost = Decimal::parse_rounded(&self.normalize_number(text))?;
        cost.floor().try_into().ok().filter(|_| cost.is_integer())
    }

    /// Fails if a comma was ambiguous, unless the other numbers all use a decimal comma.
    pub fn validate_separators(&self) -> Result<(), LogError> {
        match &self.ambiguous_number {
            Some(number) if self.has_decimal_point || !self.has_decimal_comma => {
                Err(LogError::AmbiguousSeparator {
                    number: number.clone(),
                })
            }
            _ => Ok(()),
        }
    }

    /// `text` with a decimal point and no thousands separators. Non-numeric text is unchanged.
    fn normalize_number<'a>(&mut self, text: &'a str) -> Cow<'a, str> {
        let mut comma_count = 0;
        let mut is_point_last = false;
        let mut has_spaces = false;
        for character in text.chars() {
            match character {
                '0'..='9' | 'e' | 'E' | '+' | '-' => {}
                ',' => {
                    comma_count += 1;
                    is_point_last = false;
                }
                '.' => is_point_last = true,
                ' ' | '\u{a0}' | '\u{202f}' => has_spaces = true,
                _ => return Cow::Borrowed(text),
            }
        }
        // Spaces can only separate thousands, as can the first of two different separators.
        let is_decimal_comma = comma_count == 1 && !is_point_last;
        self.has_decimal_point |= is_point_last || comma_count > 1;
        if comma_count == 0 && !has_spaces {
            return Cow::Borrowed(text);
        }
        if is_decimal_comma {
            self.record_decimal_comma(text);
        }
        let characters = text.chars().filter_map(|character| match character {
            ',' => is_decimal_comma.then_some('.'),
            '.' if is_decimal_comma => None,
            _ if character.is_whitespace() => None,
            _ => Some(character),
        });
        Cow::Owned(characters.collect())
    }

    fn record_decimal_comma(&mut self, text: &str) {
        let is_ambiguous =
            text.len() <= 7 && matches!(text.as_bytes(), [b'1'..=b'9', .., b',', _, _, _]);
        if is_ambiguous {
            self.ambiguous_number.get_or_insert_with(|| text.to_owned());
        } else {
            self.has_decimal_comma = true;
        }
    }
}
