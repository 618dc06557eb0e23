use sha2::{Digest, Sha256};

/// A digest is truncated to this length, which is enough for display.
const DIGEST_BYTES: usize = 4;

/// The start of the SHA-256 of `text`, in hexadecimal.
pub(super) fn compute_digest(text: &str) -> String {
    Sha256::digest(text)[..DIGEST_BYTES]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compute_digest_matches_fips_180_example() {
        assert_eq!(compute_digest("abc"), "ba7816bf");
    }
}
