//! Counts the attributes of each tag before parsing. html5ever compares each attribute with all
//! previous ones, in quadratic time, and reports only finished tags.

pub const MAX_ATTRIBUTES: u16 = 256;

/// The states of an HTML tokenizer inside a tag.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum TagState {
    Name,
    BeforeAttribute,
    Attribute,
    AfterAttribute,
    BeforeValue,
    Unquoted,
    DoubleQuoted,
    SingleQuoted,
}

/// One interpretation of the input, which assumes that a particular `<` opens a tag.
struct TagCandidate {
    state: TagState,
    attribute_count: u16,
}

impl TagCandidate {
    /// Returns false if `byte` closes the tag.
    fn consume_byte(&mut self, byte: u8) -> bool {
        use TagState::{
            AfterAttribute, Attribute, BeforeAttribute, BeforeValue, DoubleQuoted, Name,
            SingleQuoted, Unquoted,
        };

        let is_whitespace = byte.is_ascii_whitespace();
        self.state = match (self.state, byte) {
            (DoubleQuoted, b'"') | (SingleQuoted, b'\'') => BeforeAttribute,
            (DoubleQuoted | SingleQuoted, _) => self.state,
            (_, b'>') => return false,
            (Attribute | AfterAttribute, b'=') => BeforeValue,
            (Attribute | AfterAttribute, _) if is_whitespace => AfterAttribute,
            (BeforeValue, _) if is_whitespace => BeforeValue,
            (BeforeValue, b'"') => DoubleQuoted,
            (BeforeValue, b'\'') => SingleQuoted,
            _ if is_whitespace => BeforeAttribute,
            (BeforeValue | Unquoted, _) => Unquoted,
            (_, b'/') => BeforeAttribute,
            (Name | Attribute, _) => self.state,
            (BeforeAttribute | AfterAttribute, _) => {
                self.attribute_count += 1;
                Attribute
            }
        };
        true
    }
}

/// Whether a tag may have more than [`MAX_ATTRIBUTES`]. Only a full parse can tell which `<` opens
/// a tag, so each one starts a candidate, and candidates in the same state are merged.
pub fn has_too_many_attributes(html: &[u8]) -> bool {
    let mut candidates: Vec<TagCandidate> = Vec::new();
    let mut name_offsets = memchr::memchr_iter(b'<', html)
        .map(|bracket_offset| {
            bracket_offset
                + if html.get(bracket_offset + 1) == Some(&b'/') {
                    2
                } else {
                    1
                }
        })
        .filter(|start| html.get(*start).is_some_and(u8::is_ascii_alphabetic))
        .peekable();
    let mut offset = 0;
    loop {
        if candidates.is_empty() {
            offset = name_offsets.peek().copied().unwrap_or(html.len());
        }
        let Some(&byte) = html.get(offset) else {
            return false;
        };
        candidates.retain_mut(|candidate| candidate.consume_byte(byte));
        if name_offsets.next_if_eq(&offset).is_some() {
            candidates.push(TagCandidate {
                state: TagState::Name,
                attribute_count: 0,
            });
            candidates.sort_unstable_by_key(|candidate| {
                (
                    candidate.state,
                    std::cmp::Reverse(candidate.attribute_count),
                )
            });
            candidates.dedup_by_key(|candidate| candidate.state);
        }
        if candidates
            .iter()
            .any(|candidate| candidate.attribute_count > MAX_ATTRIBUTES)
        {
            return true;
        }
        offset += 1;
    }
}
