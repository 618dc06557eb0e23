//! Records the location of every key and value of a JSON text, in one pass of `serde_json`.
//! `serde_json::Value` is unsuitable for traces, because it copies strings, sorts keys and rounds
//! numbers such as `1.767225600000000001e+18` to `f64`.

use std::{fmt, mem};

use bytemuck::{Pod, Zeroable};
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::lenient::mask_scalars;
use super::token_bytes::MAX_LITERAL_BYTES;

/// The nesting depth at which `serde_json` fails by default.
pub const RECURSION_LIMIT: usize = 128;

/// A key or a value. A tree is a slice of nodes in file order, so that each container is followed
/// by its descendants.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Node {
    /// In bytes, from the start of the parent.
    pub offset: usize,
    pub byte_count: usize,
    pub descendant_count: usize,
}

/// Replaces `nodes` with the tree of the value at the start of `text`, and returns the number of
/// newlines in that value. Fails if it is not standard JSON, has an escape in a key, or contains a
/// newline without `can_span_lines`.
pub fn parse_prefix(
    text: &str,
    nodes: &mut Vec<Node>,
    can_span_lines: bool,
) -> serde_json::Result<u32> {
    let mut builder = TreeBuilder::new(text, nodes, can_span_lines);
    builder.deserialize(&mut serde_json::Deserializer::from_str(text))?;
    Ok(builder.newline_count)
}

/// Replaces `nodes` with the tree of a record that the splitter has accepted. The splitter limits
/// its depth, but allows scalars that are not standard JSON.
pub fn parse_lenient(text: &str, nodes: &mut Vec<Node>) {
    let mut parse_text = |text: &str| {
        let mut deserializer = serde_json::Deserializer::from_str(text);
        deserializer.disable_recursion_limit();
        TreeBuilder::new(text, nodes, true).deserialize(&mut deserializer)
    };
    parse_text(text)
        .or_else(|_| parse_text(&mask_scalars(text)))
        .expect("the splitter has validated the punctuation");
}

struct TreeBuilder<'a> {
    text: &'a [u8],
    nodes: &'a mut Vec<Node>,
    /// Follows the deserializer's offset in `text`, which `serde_json` does not expose.
    offset: usize,
    parent_start: usize,
    can_span_lines: bool,
    newline_count: u32,
}

impl<'a> TreeBuilder<'a> {
    fn new(text: &'a str, nodes: &'a mut Vec<Node>, can_span_lines: bool) -> Self {
        nodes.clear();
        Self {
            text: text.as_bytes(),
            nodes,
            offset: 0,
            parent_start: 0,
            can_span_lines,
            newline_count: 0,
        }
    }

    /// Advances to the next key, value or closing bracket, and returns its first byte.
    fn skip_separators<E: Error>(&mut self) -> Result<u8, E> {
        loop {
            match self.text.get(self.offset) {
                Some(b',' | b':' | b' ' | b'\t' | b'\r') => {}
                Some(b'\n') if self.can_span_lines => self.newline_count += 1,
                Some(b'\n') | None => return Err(E::custom("the line ends inside a value")),
                Some(&byte) => return Ok(byte),
            }
            self.offset += 1;
        }
    }

    fn add_scalar(&mut self, byte_count: usize) {
        self.nodes.push(Node {
            offset: self.offset - self.parent_start,
            byte_count,
            descendant_count: 0,
        });
        self.offset += byte_count;
    }

    fn add_container<'de, D: Deserializer<'de>>(
        &mut self,
        deserializer: D,
    ) -> Result<(), D::Error> {
        let start = self.offset;
        let parent_start = mem::replace(&mut self.parent_start, start);
        let index = self.nodes.len();
        self.nodes.push(Node::default());
        self.offset += "[".len();
        deserializer.deserialize_any(&mut *self)?;
        self.skip_separators()?;
        self.offset += "]".len();
        self.parent_start = parent_start;
        self.nodes[index] = Node {
            offset: start - parent_start,
            byte_count: self.offset - start,
            descendant_count: self.nodes.len() - index - 1,
        };
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for &mut TreeBuilder<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let first_byte = self.skip_separators()?;
        if matches!(first_byte, b'[' | b'{') {
            return self.add_container(deserializer);
        }
        let byte_count = <&RawValue>::deserialize(deserializer)?.get().len();
        if byte_count > MAX_LITERAL_BYTES && first_byte != b'"' {
            return Err(D::Error::custom("a number exceeds MAX_LITERAL_BYTES"));
        }
        self.add_scalar(byte_count);
        Ok(())
    }
}

impl<'de> Visitor<'de> for &mut TreeBuilder<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array or an object")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<(), A::Error> {
        while array.next_element_seed(&mut *self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        // `&str` is faster than `&RawValue`. It rejects escapes, so its length is that in `text`.
        while let Some(key) = object.next_key::<&str>()? {
            self.skip_separators()?;
            self.add_scalar(key.len() + r#""""#.len());
            object.next_value_seed(&mut *self)?;
        }
        Ok(())
    }
}
