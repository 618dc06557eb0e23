//! Slugs, which are safe both in a URL and as a file name on any system.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use xxhash_rust::xxh3::xxh3_64;

const MAX_SLUG_BYTES: usize = 120;

/// Keeps the alphanumeric characters of any script, in lowercase, joined by hyphens. May be empty.
pub fn create_slug(text: &str) -> String {
    let mut slug = String::new();
    for character in text
        .to_lowercase()
        .nfc()
        .filter(|character| !matches!(character, '\'' | '’'))
    {
        // The 16-byte margin keeps a suffixed slug intact when the site's own feed is read back.
        if slug.len() >= MAX_SLUG_BYTES && text.len() > MAX_SLUG_BYTES + 16 {
            break;
        } else if character.is_alphanumeric()
            || character == '_'
            || is_combining_mark(character) && slug.ends_with(char::is_alphabetic)
        {
            slug.push(character);
        } else if !slug.is_empty() && !slug.ends_with('-') {
            slug.push('-');
        }
    }
    slug.trim_end_matches('-').to_owned()
}

/// Allocates unique slugs.
#[derive(Default)]
pub struct SlugAllocator {
    allocated: HashSet<String>,
}

impl SlugAllocator {
    /// Creates an allocator that never returns any of `slugs`.
    pub fn with_reserved<'a>(slugs: impl IntoIterator<Item = &'a str>) -> Self {
        Self {
            allocated: slugs.into_iter().map(str::to_owned).collect(),
        }
    }

    /// Returns `requested` if it is unallocated and valid. Otherwise appends a hash of `identity`,
    /// which does not depend on the other slugs.
    pub fn allocate_slug(&mut self, requested: &str, identity: &str) -> String {
        let mut slug = requested.to_owned();
        let mut suffix = xxh3_64(identity.as_bytes());
        while slug.is_empty() || is_windows_device(&slug) || !self.allocated.insert(slug.clone()) {
            slug = format!("{requested}-{:08x}", suffix as u32)
                .trim_start_matches('-')
                .to_owned();
            suffix = xxh3_64(&suffix.to_le_bytes());
        }
        slug
    }
}

fn is_windows_device(slug: &str) -> bool {
    let unnumbered_name = slug.strip_suffix(|last: char| last.is_numeric());
    matches!(slug, "con" | "prn" | "aux" | "nul") || matches!(unnumbered_name, Some("com" | "lpt"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn create_slug_retains_any_script_and_removes_path_characters() {
        let slugs = [
            "What I'd do",
            "../../etc/passwd",
            "Über 東京!",
            "???",
            "a\\b:c",
        ]
        .map(create_slug);
        assert_eq!(
            slugs,
            ["what-id-do", "etc-passwd", "über-東京", "", "a-b-c"]
        );
        assert_eq!(
            [create_slug("Cafe\u{301}"), create_slug("हिन्दी")],
            ["café", "हिन्दी"]
        );
        assert!(create_slug(&"東".repeat(500)).len() < 128);
    }

    #[test]
    fn allocate_slug_suffixes_duplicate_empty_or_reserved_slug() {
        let mut slugs = SlugAllocator::default();
        assert_eq!(slugs.allocate_slug("note", "a"), "note");
        let suffix = slugs.allocate_slug("", "b");
        assert_eq!(
            [
                slugs.allocate_slug("note", "b"),
                slugs.allocate_slug("com1", "b")
            ],
            [format!("note-{suffix}"), format!("com1-{suffix}")]
        );
    }
}
