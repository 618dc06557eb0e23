//! Strategies that corrupt valid input, for parser tests.

use std::ops::Range;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

/// Tokens that commonly break parsers, separated by `|`.
const EDGE_CASE_TOKENS: &str = "|0|1|9|00|255|256|65536|4294967296|18446744073709551615|99999999999999999999999|1e99|-|+|.|,|:|_|/|\\|\"|'|<|>|&|#|%|=|{|}|[|]| |\t|\n|\r\n|\0|é|İ|٣|東|🚂|\u{a0}|\u{feff}|\u{202e}|\u{ffff}";

/// A substring, described independently of the text that it is applied to.
#[derive(Clone, Debug)]
struct Selection {
    start: Index,
    byte_count: usize,
    /// Extending to word boundaries keeps many mutants valid.
    is_word_aligned: bool,
}

impl Selection {
    fn to_range(&self, text: &str) -> Range<usize> {
        let start = text.floor_char_boundary(self.start.index(text.len() + 1));
        let end = text.floor_char_boundary(start + self.byte_count);
        if !self.is_word_aligned {
            return start..end;
        }
        let prefix = text[..start].trim_end_matches(char::is_alphanumeric);
        let suffix = text[end..].trim_start_matches(char::is_alphanumeric);
        prefix.len()..text.len() - suffix.len()
    }
}

#[derive(Clone, Debug)]
enum Edit {
    Repeat(usize),
    Uppercase,
    Replace(String),
    /// Replaces the selection with part of a sample.
    Splice(Index, Selection),
}

fn generate_selection() -> impl Strategy<Value = Selection> {
    (
        any::<Index>(),
        select(&[0_usize, 0, 1, 1, 2, 8, 60][..]),
        any::<bool>(),
    )
        .prop_map(|(start, byte_count, is_word_aligned)| Selection {
            start,
            byte_count,
            is_word_aligned,
        })
}

fn generate_edit() -> impl Strategy<Value = Edit> {
    let tokens: Vec<_> = EDGE_CASE_TOKENS.split('|').map(str::to_owned).collect();
    prop_oneof![
        1 => select(&[2_usize, 3, 300][..]).prop_map(Edit::Repeat),
        1 => Just(Edit::Uppercase),
        1 => (0..10_u8).prop_map(|digit| Edit::Replace(digit.to_string())),
        3 => (any::<Index>(), generate_selection())
            .prop_map(|(sample, selection)| Edit::Splice(sample, selection)),
        2 => select(tokens).prop_map(Edit::Replace),
    ]
}

/// Generates one of `samples` with one to three edits.
pub fn mutate_samples<S: AsRef<str>>(samples: &[S]) -> impl Strategy<Value = String> + use<S> {
    let samples: Vec<String> = samples
        .iter()
        .map(|sample| sample.as_ref().to_owned())
        .collect();
    let edits = vec((generate_selection(), generate_edit()), 1..=3);
    (any::<Index>(), edits).prop_map(move |(sample, edits)| {
        let mut text = sample.get(&samples).clone();
        for (selection, edit) in edits {
            let range = selection.to_range(&text);
            let replacement = match edit {
                Edit::Repeat(count) => text[range.clone()].repeat(count),
                Edit::Uppercase => text[range.clone()].to_uppercase(),
                Edit::Replace(token) => token,
                Edit::Splice(sample, selection) => {
                    let source = sample.get(&samples);
                    source[selection.to_range(source)].to_owned()
                }
            };
            text.replace_range(range, &replacement);
        }
        text
    })
}

/// Splits `text` into chunks of about `chunk_bytes` bytes, at character boundaries.
pub fn split_into_chunks(mut text: &str, chunk_bytes: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (chunk, remainder) = text.split_at(text.ceil_char_boundary(chunk_bytes.max(1)));
        text = remainder;
        (!chunk.is_empty()).then_some(chunk)
    })
}
