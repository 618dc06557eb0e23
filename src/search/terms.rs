//! Splits text into index terms. `src/pages/search.js` splits queries by the same rules, and
//! `tests/fixtures/search-terms.json` has test vectors for both.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const MAX_TERM_BYTES: usize = 60;

/// Calls `on_term` with each word of `text`, in lowercase and without diacritics. Scripts written
/// without spaces give overlapping character bigrams.
pub fn for_each_term(text: &str, mut on_term: impl FnMut(&str)) {
    let folded = fold_text(text);
    for word in folded.split(|character: char| !character.is_alphanumeric()) {
        let start = word.as_ptr().addr() - folded.as_ptr().addr();
        let mut remainder = &folded[start..]
            [..word.len() + get_symbol_suffix_length(word, &folded[start + word.len()..])];
        while let Some(first) = remainder.chars().next() {
            let (term_length, step) = if is_unspaced_script(first) {
                let bigram = remainder
                    .chars()
                    .take(2)
                    .take_while(|character| is_unspaced_script(*character));
                (bigram.map(char::len_utf8).sum(), first.len_utf8())
            } else {
                let end = remainder
                    .find(is_unspaced_script)
                    .unwrap_or(remainder.len());
                (end, end)
            };
            on_term(&remainder[..remainder.floor_char_boundary(term_length.min(MAX_TERM_BYTES))]);
            remainder = &remainder[step..];
        }
    }
}

fn fold_text(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let fold_word = |word: &str| {
        if word.is_ascii() {
            return word.to_ascii_lowercase();
        }
        word.nfkd()
            .filter(|character| !is_combining_mark(*character))
            .collect::<String>()
            .to_lowercase()
    };
    text.split_inclusive(' ').map(fold_word).collect()
}

/// The `++` of C++ and the `#` of C# are part of the word, unlike the `#` in `page#anchor`.
fn get_symbol_suffix_length(word: &str, following_text: &str) -> usize {
    let suffix = ["++", "#"].into_iter().find(|suffix| {
        following_text
            .strip_prefix(suffix)
            .is_some_and(|remainder| {
                !remainder.starts_with(|character: char| character.is_ascii_alphabetic())
            })
    });
    suffix
        .filter(|_| word.ends_with(|character: char| character.is_ascii_alphabetic()))
        .map_or(0, str::len)
}

/// Thai, Lao, kana and Han.
fn is_unspaced_script(character: char) -> bool {
    matches!(
        character,
        '\u{e00}'..='\u{eff}'
            | '\u{3040}'..='\u{30ff}'
            | '\u{3400}'..='\u{9fff}'
            | '\u{20000}'..='\u{3ffff}'
    )
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[derive(Deserialize)]
    struct TestVector {
        text: String,
        terms: Vec<String>,
    }

    fn collect_terms(text: &str) -> Vec<String> {
        let mut terms = Vec::new();
        for_each_term(text, |term| terms.push(term.to_owned()));
        terms
    }

    #[test]
    fn for_each_term_matches_shared_test_vectors() {
        let vectors: Vec<TestVector> =
            serde_json::from_str(include_str!("../../tests/fixtures/search-terms.json")).unwrap();
        for TestVector { text, terms } in vectors {
            assert_eq!(collect_terms(&text), terms, "{text}");
        }
    }

    /// A query omits this term. The index needs it so that a one-character query matches.
    #[test]
    fn for_each_term_ends_bigrams_with_last_character() {
        assert_eq!(collect_terms("東京都"), ["東京", "京都", "都"]);
    }

    #[test]
    fn for_each_term_truncates_non_ascii_word_at_60_bytes() {
        assert_eq!(collect_terms(&"я".repeat(40)), ["я".repeat(30)]);
    }
}
