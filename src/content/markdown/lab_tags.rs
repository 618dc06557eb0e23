//! Validates the `<fieldlab-LAB>` tags in Markdown.

use kit_model::Settings;
use kit_model::format::format_excerpt;
use pulldown_cmark::{Event, Tag};

use super::parser::create_parser;
use crate::markup::{MAX_LABS_PER_POST, lock_if_large, parse_tag_attributes};
use crate::registry::{LAB_TAG_PREFIX, require_lab};

/// Attributes of the element that are not lab settings.
const ELEMENT_ATTRIBUTES: [&str; 4] = ["chrome", "theme", "id", "class"];

pub struct LabTagWarning {
    /// The byte offset of the tag.
    pub offset: usize,
    pub message: String,
}

/// Returns a warning for each unknown lab and each invalid attribute.
pub fn validate_lab_tags(markdown: &str) -> Vec<LabTagWarning> {
    let tag_start = format!("<{LAB_TAG_PREFIX}");
    if !markdown.contains(&tag_start) {
        return Vec::new();
    }
    let _large_post_guard = lock_if_large(markdown);
    let tag_offsets = create_parser(markdown)
        .into_offset_iter()
        .filter(|(event, _)| matches!(event, Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_)))
        .flat_map(|(_, span)| {
            markdown[span.clone()]
                .match_indices(&tag_start)
                .map(move |(offset, _)| span.start + offset)
        });
    let mut warnings = Vec::new();
    // Validating one tag may scan the entire text, so the number of tags is bounded.
    for offset in tag_offsets.take(MAX_LABS_PER_POST) {
        let tag = markdown[offset..]
            .split_inclusive('>')
            .next()
            .unwrap_or_default();
        let name = tag[tag_start.len()..]
            .split(|character: char| !character.is_alphanumeric())
            .next()
            .unwrap_or_default();
        warnings.extend(
            validate_lab_tag(tag, name)
                .into_iter()
                .map(|message| LabTagWarning { offset, message }),
        );
    }
    warnings
}

fn validate_lab_tag(tag: &str, lab_name: &str) -> Vec<String> {
    let lab = match require_lab(&format_excerpt(lab_name)) {
        Ok(lab) => lab,
        Err(error) => return vec![error.to_string()],
    };
    let attributes = parse_tag_attributes(tag, &lab.get_tag_name());
    let pairs: Vec<_> = attributes
        .iter()
        .map(|(name, value)| (name.as_str(), value.as_str()))
        .filter(|(name, _)| !ELEMENT_ATTRIBUTES.contains(name))
        .collect();
    let (_, errors) = Settings::parse_lenient(lab.get_definition(), &pairs);
    errors.iter().map(ToString::to_string).collect()
}
