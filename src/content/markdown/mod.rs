//! Reads Markdown and renders it to HTML.

mod autolink;
mod footnotes;
mod lab_tags;
mod parser;

use std::collections::VecDeque;
use std::ops::Range;
use std::path::Path;

use anyhow::{Result, bail};
use pulldown_cmark::html::push_html;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, TextMergeWithOffset};

use crate::filesystem::text::{self, SizeLimit};
use crate::markup::{check_element_count, lock_if_large};
use autolink::Autolinker;
use footnotes::Footnotes;
pub use lab_tags::validate_lab_tags;
use parser::create_parser;

/// Reads a Markdown file, with its line endings normalized to `\n`.
pub fn read_markdown(path: &Path) -> Result<String> {
    let text = text::read_file(path, SizeLimit::POST)?;
    // UTF-16 with no byte-order mark is also valid UTF-8, in which its front matter would be
    // missed.
    if let Some(offset) = text.find('\0') {
        bail!(
            "{}: line {}: a NUL byte at offset {offset}. Save it as UTF-8",
            path.display(),
            text::get_line_number(&text, offset)
        );
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Events are rendered as they are parsed. Only footnotes are buffered, since they go at the end.
pub fn render_markdown(markdown: &str) -> Result<String> {
    let _large_post_guard = lock_if_large(markdown);
    let mut parsed_events = TextMergeWithOffset::new(create_parser(markdown).into_offset_iter());
    let mut footnotes = Some(Footnotes::default());
    let mut autolinker = Autolinker::default();
    let mut defined_label = None;
    let mut pending_events = VecDeque::new();
    let mut element_count = 0;
    let events = std::iter::from_fn(|| {
        while pending_events.is_empty() && check_element_count(element_count).is_ok() {
            let Some((event, span)) = parsed_events.next() else {
                footnotes.take()?.append_events(&mut pending_events);
                break;
            };
            let footnotes = footnotes.as_mut()?;
            element_count += usize::from(matches!(
                event,
                Event::Start(_) | Event::FootnoteReference(_)
            ));
            let event = match event {
                Event::Start(Tag::FootnoteDefinition(label)) => {
                    defined_label = Some(label.to_lowercase());
                    continue;
                }
                Event::End(TagEnd::FootnoteDefinition) => {
                    defined_label = None;
                    continue;
                }
                Event::FootnoteReference(label) => {
                    Event::InlineHtml(footnotes.add_reference(&label.to_lowercase()).into())
                }
                event => event,
            };
            autolinker.process_event(event, markdown, span, &mut |event| match &defined_label {
                Some(label) => footnotes.add_definition_event(label, event),
                None => pending_events.push_back(event),
            });
        }
        pending_events.pop_front()
    });
    let mut html = String::with_capacity(markdown.len() * 3 / 2);
    push_html(&mut html, events);
    check_element_count(element_count).map(|()| html)
}

/// The byte ranges of the code blocks in `markdown`, in ascending order.
pub fn find_code_blocks(markdown: &str) -> Vec<Range<usize>> {
    let events = create_parser(markdown).into_offset_iter();
    let is_code = |(event, span): &(Event, Range<usize>)| match event {
        Event::Start(Tag::HtmlBlock) => markdown[span.start..].trim_start().starts_with("<pre"),
        _ => matches!(event, Event::Start(Tag::CodeBlock(_))),
    };
    events.filter(is_code).map(|(_, span)| span).collect()
}

/// Splits off a leading `# Heading` as the title, unless `front_matter_title` differs from it.
pub fn split_title<'a>(
    markdown: &'a str,
    front_matter_title: Option<&str>,
) -> (Option<String>, &'a str) {
    if !markdown.trim_start().starts_with("# ") {
        return (None, markdown);
    }
    let _large_post_guard = lock_if_large(markdown);
    let mut title = String::new();
    let mut has_footnote = false;
    for (event, span) in Parser::new_ext(markdown, Options::ENABLE_FOOTNOTES).into_offset_iter() {
        match event {
            Event::Text(text) | Event::Code(text) => title += &text,
            Event::FootnoteReference(_) => has_footnote = true,
            Event::End(TagEnd::Heading(HeadingLevel::H1))
                if front_matter_title
                    .is_none_or(|front_matter_title| front_matter_title == title) =>
            {
                // A heading with a footnote also stays in the text, or the note would be lost.
                return (
                    Some(title),
                    if has_footnote {
                        markdown
                    } else {
                        &markdown[span.end..]
                    },
                );
            }
            Event::End(TagEnd::Heading(_)) => break,
            _ => {}
        }
    }
    (None, markdown)
}
