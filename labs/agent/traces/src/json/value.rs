//! JSON values that keep the key order and the spelling of the file.

use std::borrow::Cow;
use std::iter;

use kit_model::Decimal;

use super::lenient::decode_string_lossy;
use super::tree::Node;
use crate::units::NanoUsd;

/// One value of a parsed record. An absent field is null. A conversion to a type that the value
/// does not have gives an empty result, so a malformed field never invalidates its record.
#[derive(Clone, Copy)]
pub struct Json<'a> {
    pub(super) source: &'a str,
    pub(super) descendants: &'a [Node],
}

impl<'a> Json<'a> {
    pub const NULL: Self = Self {
        source: "null",
        descendants: &[],
    };

    pub fn is_present(self) -> bool {
        !self.source.starts_with('n')
    }

    pub fn is_string(self) -> bool {
        self.source.starts_with('"')
    }

    pub fn is_array(self) -> bool {
        self.source.starts_with('[')
    }

    pub fn is_object(self) -> bool {
        self.source.starts_with('{')
    }

    pub fn is_container(self) -> bool {
        self.is_array() || self.is_object()
    }

    pub fn is_true(self) -> bool {
        self.as_str() == "true"
    }

    /// This value or, if it is null, `fallback`.
    pub fn or(self, fallback: Self) -> Self {
        if self.is_present() { self } else { fallback }
    }

    pub fn as_source(self) -> &'a str {
        self.source
    }

    /// A scalar's source text without quotes, for names and IDs. Escapes are not decoded. Null and
    /// containers give an empty string.
    #[inline]
    pub fn as_str(self) -> &'a str {
        match self.source.as_bytes().first() {
            Some(b'"') => &self.source[1..self.source.len() - 1],
            Some(b'n' | b'[' | b'{') => "",
            _ => self.source,
        }
    }

    /// Like [`Self::as_str`], with escapes decoded.
    pub fn to_text(self) -> Cow<'a, str> {
        let contents = self.as_str();
        if !contents.contains('\\') {
            return contents.into();
        }
        serde_json::from_str(self.source)
            .unwrap_or_else(|_| decode_string_lossy(contents))
            .into()
    }

    /// A non-negative number, quoted or not, truncated to an integer. Exporters that store numbers
    /// as floats write `12.0` or `1.7e+18`.
    pub fn to_u64(self) -> Option<u64> {
        const ZEROS: [u8; 20] = [b'0'; 20];
        let (integer, remainder) = split_digits(self.as_str().as_bytes());
        if integer.is_empty() {
            return None;
        }
        let (fraction, remainder) = split_digits(remainder.strip_prefix(b".").unwrap_or(remainder));
        let exponent = match remainder {
            [] => 0,
            [b'e' | b'E', b'+', digits @ ..] | [b'e' | b'E', digits @ ..] => {
                parse_digits(digits)?.min(ZEROS.len() as u64) as usize
            }
            _ => return None,
        };
        let fraction = &fraction[..exponent.min(fraction.len())];
        parse_digits(
            integer
                .iter()
                .chain(fraction)
                .chain(&ZEROS[fraction.len()..exponent]),
        )
    }

    /// An amount in dollars, quoted or not.
    pub fn to_cost(self) -> Option<NanoUsd> {
        Decimal::parse_rounded(self.as_str()).map(|dollars| NanoUsd(dollars.billionths))
    }

    /// The elements of an array.
    pub fn iter_elements(self) -> impl Iterator<Item = Self> {
        self.iter_children(self.is_array())
    }

    /// The keys and values of an object, in file order and including duplicates.
    pub fn iter_entries(self) -> impl Iterator<Item = (Self, Self)> {
        let mut children = self.iter_children(self.is_object());
        iter::from_fn(move || Some((children.next()?, children.next()?)))
    }

    /// The first value for `name` in an object, or null.
    pub fn get_field(self, name: &str) -> Self {
        if !self.is_object() {
            return Self::NULL;
        }
        let mut remainder = self.descendants;
        while let [key, value, tail @ ..] = remainder {
            if key.byte_count == name.len() + 2
                && self.source.as_bytes()[key.offset + 1..].starts_with(name.as_bytes())
            {
                return self.get_child(value, tail);
            }
            remainder = &tail[value.descendant_count..];
        }
        Self::NULL
    }

    pub fn has_field(self, name: &str) -> bool {
        self.get_field(name).is_present()
    }

    /// Whether this value has no elements or entries.
    pub fn is_empty(self) -> bool {
        self.descendants.is_empty()
    }

    /// Gives no children unless `has_expected_type`.
    fn iter_children(self, has_expected_type: bool) -> impl Iterator<Item = Self> {
        let mut remainder = if has_expected_type {
            self.descendants
        } else {
            &[]
        };
        iter::from_fn(move || {
            let (node, tail) = remainder.split_first()?;
            remainder = &tail[node.descendant_count..];
            Some(self.get_child(node, tail))
        })
    }

    /// `tail` is the nodes that follow `node`.
    #[inline]
    fn get_child(self, node: &Node, tail: &'a [Node]) -> Self {
        Self {
            source: &self.source[node.offset..node.offset + node.byte_count],
            descendants: &tail[..node.descendant_count],
        }
    }
}

/// Parses ASCII digits. No digits give 0, and an overflow gives `None`.
pub fn parse_digits<'a>(digits: impl IntoIterator<Item = &'a u8>) -> Option<u64> {
    // In wasm, `checked_mul` is a slow function call.
    digits.into_iter().try_fold(0_u64, |value, &digit| {
        let digit = char::from(digit)
            .to_digit(10)
            .filter(|_| value <= u64::MAX / 10)?;
        (value * 10).checked_add(digit.into())
    })
}

fn split_digits(bytes: &[u8]) -> (&[u8], &[u8]) {
    bytes.split_at(
        bytes
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count(),
    )
}
