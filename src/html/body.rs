//! The processed body of a post.

use std::collections::HashSet;

use html_escape::decode_html_entities;

use crate::markup::{StartTag, Token, Tokenizer, is_inline_element};

/// Sanitized HTML interleaved with labs, and the metadata extracted from it.
#[derive(Default)]
pub struct Body {
    pub segments: Vec<Segment>,
    /// The start of the text, for a post with no title or summary.
    pub excerpt: String,
    pub headings: Vec<Heading>,
    pub element_ids: HashSet<String>,
    /// The URLs of the embedded images, audio and video.
    pub media_urls: Vec<String>,
    pub reading_minutes: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Segment {
    Html(String),
    Lab(LabTag),
}

/// A lab element in a post.
#[derive(Clone, Debug, PartialEq)]
pub struct LabTag {
    pub name: String,
    pub attributes: Vec<(String, String)>,
}

pub struct Heading {
    pub level: u8,
    pub id: String,
    pub text: String,
}

impl Body {
    pub fn iter_lab_tags(&self) -> impl Iterator<Item = &LabTag> {
        self.segments.iter().filter_map(|segment| match segment {
            Segment::Lab(tag) => Some(tag),
            Segment::Html(_) => None,
        })
    }

    /// The plain text, with a space at each block boundary.
    pub fn extract_text(&self) -> String {
        let mut text = String::new();
        for segment in &self.segments {
            let Segment::Html(html) = segment else {
                continue;
            };
            for token in Tokenizer::new(html) {
                match token {
                    Token::Text(escaped) => text += &decode_html_entities(escaped),
                    Token::Start(StartTag { name, .. }) | Token::End(name)
                        if !is_inline_element(name) =>
                    {
                        text.push(' ')
                    }
                    _ => {}
                }
            }
        }
        text
    }
}
