//! Byte tests that find the end of a token.

/// The maximum length of a number or a keyword.
pub const MAX_LITERAL_BYTES: usize = 400;

/// Whether `byte` can be part of a number or a keyword.
pub fn is_literal_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.')
}

/// The offset of the first quote, backslash or newline from `offset`, or `bytes.len()`. It tests
/// eight bytes at a time, whereas `memchr3` tests four in wasm without SIMD.
#[inline]
pub fn find_string_delimiter(bytes: &[u8], mut offset: usize) -> usize {
    const LOW_BITS: u64 = u64::MAX / 255;
    while let Some(chunk) = bytes[offset..].first_chunk() {
        let word = u64::from_le_bytes(*chunk);
        let match_byte = |byte: u8| (word ^ (LOW_BITS * u64::from(byte))).wrapping_sub(LOW_BITS);
        let matches =
            (match_byte(b'"') | match_byte(b'\\') | match_byte(b'\n')) & !word & (LOW_BITS << 7);
        if matches != 0 {
            return offset + matches.trailing_zeros() as usize / 8;
        }
        offset += 8;
    }
    offset
        + bytes[offset..]
            .iter()
            .take_while(|byte| !matches!(byte, b'"' | b'\\' | b'\n'))
            .count()
}
