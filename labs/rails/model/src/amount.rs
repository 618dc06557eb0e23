//! Amounts of rupiah, and a parser for their Indonesian and English notations.

use std::fmt;

use kit_model::format::format_rupiah;
use serde::Serialize;
use thiserror::Error;

/// Rp 1,000 trillion. Any fee on it fits in 64 bits.
pub const MAX_AMOUNT: Rupiah = Rupiah(1_000_000_000_000_000);
const MAX_INPUT_BYTES: usize = 40;

/// Each unit's power of ten, and its names.
const UNITS: [(usize, &[&str]); 5] = [
    (0, &["", "rupiah", "idr"]),
    (3, &["k", "rb", "ribu", "thousand"]),
    (6, &["jt", "juta", "mio", "mn", "million"]),
    (9, &["miliar", "milyar", "b", "bn", "billion"]),
    (12, &["t", "triliun", "trillion"]),
];

/// An integer amount of rupiah. It is displayed as `Rp 47,500`, and serialized as an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(transparent)]
pub struct Rupiah(pub u64);

impl Rupiah {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);
    /// A maximum that no amount reaches.
    pub const UNLIMITED: Self = Self(u64::MAX);

    pub const fn saturating_add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl fmt::Display for Rupiah {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&format_rupiah(self.0))
    }
}

/// Why a text is not an amount. The message completes "The amount must be".
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("{}", self.get_expectation())]
pub enum AmountError {
    /// M is million in English, but miliar (billion) in Indonesian.
    AmbiguousM,
    /// In `1.500 juta` the point may separate thousands or decimals.
    AmbiguousSeparator,
    OutOfRange,
    Malformed,
}

impl AmountError {
    /// A description of the valid values.
    pub const fn get_expectation(&self) -> &'static str {
        match self {
            Self::AmbiguousM => "clearer (does M mean million or miliar? Write juta or miliar)",
            Self::AmbiguousSeparator => {
                "clearer (is that mark for thousands or for decimals? Write it in full)"
            }
            Self::OutOfRange => "whole rupiah, from 1 to 1,000 trillion",
            Self::Malformed => "like 250000000, Rp 250.000.000, 250jt or 1,5 juta",
        }
    }
}

/// A decimal number whose value is `significand / 10^decimal_places`.
pub(crate) struct ParsedNumber {
    /// `None` if it overflows.
    pub significand: Option<u64>,
    pub decimal_places: usize,
    /// Whether its only separator was parsed as grouping thousands, but could be a decimal point.
    is_ambiguous: bool,
}

/// A run of digits, and the separator that precedes it.
#[derive(Clone, Copy)]
struct DigitGroup {
    separator: Option<char>,
    length: usize,
}

/// Parses `250000000`, `Rp 250.000.000`, `250jt` or `1,5 juta`, from Rp 1 to [`MAX_AMOUNT`].
pub fn parse_amount(text: &str) -> Result<Rupiah, AmountError> {
    if text.len() > MAX_INPUT_BYTES {
        return Err(AmountError::Malformed);
    }
    let lowercase = text.trim().to_ascii_lowercase();
    let text = ["rp.", "rp", "idr"]
        .iter()
        .find_map(|prefix| lowercase.strip_prefix(prefix))
        .unwrap_or(&lowercase);
    // Indonesian prices often end with ",-".
    let text = [",-", ".-"]
        .iter()
        .find_map(|suffix| text.strip_suffix(suffix))
        .unwrap_or(text);
    let unit_start = text.bytes().position(|byte| byte.is_ascii_alphabetic());
    let (number, unit) = text.split_at(unit_start.unwrap_or(text.len()));
    let number = parse_number(number.trim()).ok_or(AmountError::Malformed)?;
    if unit == "m" {
        return Err(AmountError::AmbiguousM);
    }
    let &(exponent, _) = UNITS
        .iter()
        .find(|(_, names)| names.contains(&unit))
        .ok_or(AmountError::Malformed)?;
    if exponent > 0 && number.is_ambiguous {
        return Err(AmountError::AmbiguousSeparator);
    }
    number
        .to_scaled_integer(exponent)
        .map(Rupiah)
        .filter(|amount| (Rupiah::ONE..=MAX_AMOUNT).contains(amount))
        .ok_or(AmountError::OutOfRange)
}

impl ParsedNumber {
    /// The value times `10^exponent`, if that is an integer that fits.
    fn to_scaled_integer(&self, exponent: usize) -> Option<u64> {
        let significand = self.significand?;
        let factor = 10_u64.checked_pow(exponent.abs_diff(self.decimal_places) as u32)?;
        if exponent >= self.decimal_places {
            significand.checked_mul(factor)
        } else {
            significand
                .is_multiple_of(factor)
                .then_some(significand / factor)
        }
    }
}

/// Parses a number in which either `.` or `,` is the decimal separator.
pub(crate) fn parse_number(text: &str) -> Option<ParsedNumber> {
    let mut groups = vec![DigitGroup {
        separator: None,
        length: 0,
    }];
    let mut significand = Some(0_u64);
    for character in text.chars() {
        if let Some(digit) = character.to_digit(10) {
            significand =
                significand.and_then(|value| value.checked_mul(10)?.checked_add(digit.into()));
            groups.last_mut()?.length += 1;
        } else if matches!(character, '.' | ',' | '_' | ' ' | '\u{a0}' | '\u{202f}') {
            groups.push(DigitGroup {
                separator: Some(character),
                length: 0,
            });
        } else {
            return None;
        }
    }
    let has_leading_zero = text.starts_with('0');
    let (last_group, leading_groups) = groups.split_last()?;
    let may_be_fraction = matches!(last_group.separator, Some('.' | ','));
    if is_integer_grouping(&groups, has_leading_zero) {
        return Some(ParsedNumber {
            significand,
            decimal_places: 0,
            is_ambiguous: may_be_fraction && leading_groups.len() == 1,
        });
    }
    let is_decimal = may_be_fraction
        && last_group.length > 0
        && is_integer_grouping(leading_groups, has_leading_zero)
        && leading_groups
            .iter()
            .all(|group| group.separator != last_group.separator);
    is_decimal.then_some(ParsedNumber {
        significand,
        decimal_places: last_group.length,
        is_ambiguous: false,
    })
}

/// Whether `groups` is a single run of digits, or thousands with a consistent separator.
fn is_integer_grouping(groups: &[DigitGroup], has_leading_zero: bool) -> bool {
    match groups {
        [] => false,
        [only] => only.length > 0,
        [first, thousands @ ..] => {
            !has_leading_zero
                && (1..=3).contains(&first.length)
                && thousands
                    .iter()
                    .all(|group| group.length == 3 && group.separator == thousands[0].separator)
        }
    }
}

/// If `text` fails with [`AmountError::AmbiguousM`], an unambiguous text for each of its meanings.
pub fn list_m_interpretations(text: &str) -> Option<[String; 2]> {
    let text = text.trim();
    if parse_amount(text) != Err(AmountError::AmbiguousM) {
        return None;
    }
    let number = text[..text.rfind(['m', 'M'])?].trim();
    Some(["million", "miliar"].map(|unit| format!("{number} {unit}")))
}
