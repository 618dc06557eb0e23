//! A zero-copy tokenizer for ammonia's output only. In it every element is closed, every attribute
//! is `name="value"`, and `<` and `"` are escaped wherever they would be ambiguous.
//!
//! It is a pull tokenizer because the rewriter needs lookahead, which a streaming one lacks.

use std::borrow::Cow;

use html_escape::{decode_html_entities, encode_double_quoted_attribute_to_string};

pub enum Token<'a> {
    Start(StartTag<'a>),
    End(&'a str),
    /// Entities are not decoded.
    Text(&'a str),
}

pub struct StartTag<'a> {
    pub name: &'a str,
    /// Entities in the values are decoded.
    pub attributes: Vec<(&'a str, Cow<'a, str>)>,
}

impl<'a> StartTag<'a> {
    pub fn get_attribute(&self, name: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|(key, _)| *key == name)
            .map(|(_, value)| value.as_ref())
    }

    pub fn remove_attribute(&mut self, name: &str) -> Option<Cow<'a, str>> {
        let index = self.attributes.iter().position(|(key, _)| *key == name)?;
        let (_, value) = self.attributes.remove(index);
        Some(value)
    }

    pub fn set_attribute(&mut self, name: &'a str, value: impl Into<Cow<'a, str>>) {
        match self.attributes.iter_mut().find(|(key, _)| *key == name) {
            Some((_, current_value)) => *current_value = value.into(),
            None => self.attributes.push((name, value.into())),
        }
    }

    pub fn to_owned_attributes(&self) -> Vec<(String, String)> {
        self.attributes
            .iter()
            .map(|(name, value)| ((*name).to_owned(), value.to_string()))
            .collect()
    }

    pub fn has_class(&self, class: &str) -> bool {
        self.get_attribute("class")
            .is_some_and(|classes| classes.split(' ').any(|candidate| candidate == class))
    }

    /// Whether this is a footnote reference or a footnote list, as common generators mark them.
    pub fn is_footnote(&self) -> bool {
        let has_prefix = |name, prefix| {
            self.get_attribute(name)
                .is_some_and(|value| value.starts_with(prefix))
        };
        has_prefix("class", "footnote")
            || matches!(
                self.get_attribute("role"),
                Some("doc-noteref" | "doc-endnotes")
            )
            || has_prefix("id", "fnref")
    }

    pub fn is_void(&self) -> bool {
        matches!(
            self.name,
            "br" | "col" | "hr" | "img" | "input" | "source" | "wbr"
        )
    }

    pub fn write_html(&self, output: &mut String) {
        output.extend(["<", self.name]);
        for (name, value) in &self.attributes {
            output.extend([" ", name, "=\""]);
            encode_double_quoted_attribute_to_string(value, output);
            output.push('"');
        }
        output.push('>');
    }
}

/// Whether a word may continue across the tags of the element `name`.
pub fn is_inline_element(name: &str) -> bool {
    matches!(
        name,
        "a" | "abbr"
            | "b"
            | "code"
            | "del"
            | "em"
            | "i"
            | "ins"
            | "kbd"
            | "mark"
            | "s"
            | "small"
            | "span"
            | "strong"
            | "u"
            | "wbr"
    )
}

#[derive(Clone)]
pub struct Tokenizer<'a> {
    remainder: &'a str,
}

impl<'a> Tokenizer<'a> {
    pub fn new(html: &'a str) -> Self {
        Self { remainder: html }
    }

    /// The input that has not been consumed.
    pub fn get_remainder(&self) -> &'a str {
        self.remainder
    }

    /// Consumes the current element through its end tag, and returns its plain text.
    pub fn take_text(&mut self) -> String {
        self.take_text_except(|_| false)
    }

    pub fn take_text_without_footnotes(&mut self) -> String {
        self.take_text_except(StartTag::is_footnote)
    }

    /// Consumes the current element through its end tag.
    pub fn skip_element(&mut self) {
        self.take_text();
    }

    fn take_text_except(&mut self, is_excluded: fn(&StartTag<'a>) -> bool) -> String {
        let mut text = String::new();
        let mut depth = 1;
        while let Some(token) = self.next() {
            match token {
                Token::Start(tag) if !tag.is_void() && is_excluded(&tag) => self.skip_element(),
                Token::Start(tag) if tag.name == "br" => text.push('\n'),
                Token::Start(tag) => depth += usize::from(!tag.is_void()),
                Token::End(_) if depth == 1 => break,
                Token::End(_) => depth -= 1,
                Token::Text(escaped) => text += &decode_html_entities(escaped),
            }
        }
        text
    }

    /// Consumes the input through the first `end`, and returns the text before it.
    fn take_until(&mut self, end: char) -> Option<&'a str> {
        let (prefix, rest) = self.remainder.split_once(end)?;
        self.remainder = rest;
        Some(prefix)
    }
}

impl<'a> Iterator for Tokenizer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let Some(tag) = self.remainder.strip_prefix('<') else {
            let (text, rest) = self
                .remainder
                .split_at(self.remainder.find('<').unwrap_or(self.remainder.len()));
            self.remainder = rest;
            return (!text.is_empty()).then_some(Token::Text(text));
        };
        if let Some(end_tag) = tag.strip_prefix('/') {
            self.remainder = end_tag;
            return self.take_until('>').map(Token::End);
        }
        let (name, rest) = tag.split_at(tag.find([' ', '>'])?);
        self.remainder = rest;
        let mut attributes = Vec::new();
        while self.remainder.starts_with(' ') {
            let name = self.take_until('"')?.trim_matches([' ', '=']);
            attributes.push((name, decode_html_entities(self.take_until('"')?)));
        }
        self.take_until('>')?;
        Some(Token::Start(StartTag { name, attributes }))
    }
}
