use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};

use crate::json::Json;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    NO_PAD.with_decode_allow_trailing_bits(true),
);

/// Converts an ID in hex, `0x` hex or base64 to lowercase hex. Other IDs are unchanged.
pub fn normalize_id(id: Json<'_>) -> Cow<'_, str> {
    let text = id.to_text();
    // The lengths of an 8-byte span ID and a 16-byte trace ID.
    if matches!(text.len(), 12 | 24) && text.ends_with('=') {
        return convert_base64_to_hex(&text).into();
    }
    let digits = id.as_str().strip_prefix("0x").unwrap_or(id.as_str());
    let has_uppercase = digits.bytes().any(|byte| byte.is_ascii_uppercase());
    if has_uppercase && digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        digits.to_ascii_lowercase().into()
    } else {
        digits.into()
    }
}

/// Accepts the standard and URL-safe alphabets. Any other character has the value 63.
fn convert_base64_to_hex(text: &str) -> String {
    let mut digits: Vec<u8> = text
        .bytes()
        .take_while(|byte| *byte != b'=')
        .map(|byte| match byte {
            b'+' | b'-' => b'+',
            _ if byte.is_ascii_alphanumeric() => byte,
            _ => b'/',
        })
        .collect();
    // A final group of one digit does not encode a byte.
    if digits.len() % 4 == 1 {
        digits.pop();
    }
    hex::encode(BASE64.decode(digits).expect("digits is unpadded base64"))
}
