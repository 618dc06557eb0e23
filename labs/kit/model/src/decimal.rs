use std::fmt;

const FRACTION_DIGITS: i32 = 9;

/// An exact non-negative number with nine decimal places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Decimal {
    pub billionths: u64,
}

impl Decimal {
    /// The number of billionths in 1.
    pub const SCALE: u64 = 1_000_000_000;

    pub const fn from_integer(value: u64) -> Self {
        Self::from_billionths(value * Self::SCALE)
    }

    pub const fn from_billionths(billionths: u64) -> Self {
        Self { billionths }
    }

    pub const fn floor(self) -> u64 {
        self.billionths / Self::SCALE
    }

    pub const fn is_integer(self) -> bool {
        self.billionths.is_multiple_of(Self::SCALE)
    }

    /// Parses `12`, `0.3`, `.5` or `1e-3`. Returns `None` if a digit would be lost.
    pub fn parse(text: &str) -> Option<Self> {
        Self::parse_digits(text).and_then(|(value, is_exact)| is_exact.then_some(value))
    }

    /// Like [`Self::parse`], but rounds to the nearest billionth, so that a value printed from a
    /// float (`0.30000000000000004`) parses as 0.3.
    pub fn parse_rounded(text: &str) -> Option<Self> {
        Self::parse_digits(text).map(|(value, _)| value)
    }

    /// Returns the rounded value, and whether it is exact.
    fn parse_digits(text: &str) -> Option<(Self, bool)> {
        let text = text.strip_prefix('+').unwrap_or(text);
        let (mantissa, exponent) = match text.split_once(['e', 'E']) {
            Some((mantissa, exponent)) => (mantissa, exponent.parse::<i8>().ok()?),
            None => (text, 0),
        };
        let (integer, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        if integer.is_empty() && fraction.is_empty() {
            return None;
        }
        let mut power = i32::try_from(integer.len()).ok()? + i32::from(exponent) + FRACTION_DIGITS;
        let mut billionths = 0_u64;
        let mut is_exact = true;
        for byte in integer.bytes().chain(fraction.bytes()) {
            let digit = u64::from(char::from(byte).to_digit(10)?);
            power -= 1;
            if power < 0 {
                is_exact &= digit == 0;
                billionths = billionths.checked_add(u64::from(power == -1 && digit >= 5))?;
            } else if digit > 0 {
                let digit_value = 10_u64
                    .checked_pow(power.unsigned_abs())?
                    .checked_mul(digit)?;
                billionths = billionths.checked_add(digit_value)?;
            }
        }
        Some((Self { billionths }, is_exact))
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.floor())?;
        if self.is_integer() {
            return Ok(());
        }
        let fraction = format!("{:09}", self.billionths % Self::SCALE);
        write!(formatter, ".{}", fraction.trim_end_matches('0'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::RandomStream;

    #[test]
    fn parse_accepts_common_notations_exactly() {
        for (text, billionths) in [
            ("0", 0),
            ("0.3", 300_000_000),
            (".5", 500_000_000),
            ("5.", 5_000_000_000),
            ("+007.1250000000000", 7_125_000_000),
            ("1e-06", 1_000),
            ("1.5E+2", 150_000_000_000),
            ("1767225600.000000001", 1_767_225_600_000_000_001),
        ] {
            assert_eq!(Decimal::parse(text), Some(Decimal { billionths }), "{text}");
        }
    }

    #[test]
    fn parse_rejects_malformed_and_unrepresentable_numbers() {
        for text in [
            "", ".", "-1", "1,5", "1.2.3", "NaN", "inf", "e5", "1e", "1e11", "1e-10", "٣",
        ] {
            assert_eq!(Decimal::parse(text), None, "{text}");
        }
    }

    #[test]
    fn parse_rounded_discards_float_error() {
        for text in ["0.30000000000000004", "0.29999999999999993"] {
            assert_eq!(Decimal::parse(text), None);
            assert_eq!(Decimal::parse_rounded(text), Decimal::parse("0.3"));
        }
    }

    #[test]
    fn display_round_trips_through_parse() {
        let mut random = RandomStream::new(1, 0);
        for _ in 0..2_000 {
            let value =
                Decimal::from_billionths(random.sample_below(u64::MAX) >> random.sample_below(64));
            assert_eq!(Decimal::parse(&value.to_string()), Some(value));
        }
    }
}
