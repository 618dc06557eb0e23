//! Fallbacks for tokens that exporters write and `serde_json` rejects: `NaN`, `Infinity`, malformed
//! numbers, control characters in strings, invalid escapes and unpaired surrogates.

use serde::de::IgnoredAny;

use super::token_bytes::is_literal_byte;

/// A copy of `json` with the same structure and offsets, in which every string consists of spaces
/// and every other scalar of digits.
pub fn mask_scalars(json: &str) -> String {
    let mut masked = String::with_capacity(json.len());
    let mut is_in_string = false;
    let mut is_escaped = false;
    for byte in json.bytes() {
        let is_delimiter = byte == b'"' && !is_escaped;
        is_in_string ^= is_delimiter;
        is_escaped = byte == b'\\' && !is_escaped;
        masked.push(match byte {
            _ if is_in_string && !is_delimiter => ' ',
            _ if is_literal_byte(byte) => '1',
            _ => char::from(byte),
        });
    }
    masked
}

/// Decodes the contents of a JSON string. An invalid escape or unpaired surrogate becomes U+FFFD.
pub fn decode_string_lossy(mut remainder: &str) -> String {
    let mut text = String::with_capacity(remainder.len());
    while let Some(offset) = remainder.find('\\') {
        text.push_str(&remainder[..offset]);
        let (character, byte_count) = decode_escape(&remainder[offset..]);
        text.push(character);
        remainder = &remainder[offset + byte_count..];
    }
    text + remainder
}

/// Returns the character for the escape at the start of `text`, and the escape's length in bytes.
fn decode_escape(text: &str) -> (char, usize) {
    const SHORT_ESCAPE_BYTES: usize = r"\n".len();
    const UNICODE_ESCAPE_BYTES: usize = r"\u0000".len();
    let quote_prefix = |byte_count| format!("\"{}\"", text.get(..byte_count).unwrap_or("\\"));
    for byte_count in [
        SHORT_ESCAPE_BYTES,
        UNICODE_ESCAPE_BYTES,
        2 * UNICODE_ESCAPE_BYTES,
    ] {
        if let Ok(character) = serde_json::from_str(&quote_prefix(byte_count)) {
            return (character, byte_count);
        }
    }
    // `serde_json` does not check the pairing of surrogates in a string that it ignores.
    let is_surrogate =
        serde_json::from_str::<IgnoredAny>(&quote_prefix(UNICODE_ESCAPE_BYTES)).is_ok();
    let byte_count = if is_surrogate {
        UNICODE_ESCAPE_BYTES
    } else {
        1
    };
    (char::REPLACEMENT_CHARACTER, byte_count)
}
