//! Turns bare HTTP URLs in Markdown into links, as GitHub does.

use std::collections::HashSet;
use std::ops::Range;

use linkify::{LinkFinder, LinkKind};
use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

/// Each character that smart punctuation produces, with its source text.
const SMART_PUNCTUATION: [(char, &str); 5] = [
    ('—', "---"),
    ('–', "--"),
    ('…', "..."),
    ('’', "'"),
    ('‘', "'"),
];
const UNLINKED_ELEMENTS: [&str; 3] = ["a", "code", "pre"];

#[derive(Default)]
pub struct Autolinker {
    /// The number of open links, images and code blocks, whose text is not linked.
    unlinked_depth: usize,
}

impl Autolinker {
    /// Passes `event` to `emit_event`, split around any URLs. `span` is its byte range in
    /// `markdown`.
    pub fn process_event<'a>(
        &mut self,
        event: Event<'a>,
        markdown: &str,
        span: Range<usize>,
        emit_event: &mut impl FnMut(Event<'a>),
    ) {
        match &event {
            Event::Text(text) if self.unlinked_depth == 0 && text.contains("://") => {
                return link_text(
                    text,
                    &markdown[span.clone()],
                    &markdown[span.end..],
                    emit_event,
                );
            }
            Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::CodeBlock(_)) => {
                self.unlinked_depth += 1
            }
            Event::End(TagEnd::Link | TagEnd::Image | TagEnd::CodeBlock) => self.leave_element(),
            Event::InlineHtml(tag) if is_unlinked_tag(tag, "<") => self.unlinked_depth += 1,
            Event::InlineHtml(tag) if is_unlinked_tag(tag, "</") => self.leave_element(),
            _ => {}
        }
        emit_event(event);
    }

    fn leave_element(&mut self) {
        self.unlinked_depth = self.unlinked_depth.saturating_sub(1);
    }
}

fn is_unlinked_tag(tag: &str, prefix: &str) -> bool {
    let name = tag
        .strip_prefix(prefix)
        .and_then(|rest| rest.split([' ', '\n', '>']).next())
        .unwrap_or_default();
    UNLINKED_ELEMENTS
        .iter()
        .any(|element| name.eq_ignore_ascii_case(element))
}

/// Each HTTP URL in `text` with its offset, excluding trailing punctuation.
fn find_urls(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let links = LinkFinder::new().kinds(&[LinkKind::Url]).links(text);
    let urls = links.map(|link| {
        (
            link.start(),
            link.as_str()
                .trim_end_matches(['”', '’', '…', '—', '–', '.', ',']),
        )
    });
    urls.filter(|(_, url)| url.starts_with("http://") || url.starts_with("https://"))
}

fn link_text<'a>(
    text: &str,
    source: &str,
    following_source: &str,
    emit_event: &mut impl FnMut(Event<'a>),
) {
    let source_urls: HashSet<&str> = find_urls(source).map(|(_, url)| url).collect();
    let mut offset = 0;
    for (start, url) in find_urls(text) {
        // In `/__init__.py`, emphasis truncates the URL, and a link to the prefix would be wrong.
        let after_emphasis = following_source.trim_start_matches(['_', '*', '~']);
        if start + url.len() == text.len() && after_emphasis.starts_with(char::is_alphanumeric) {
            break;
        }
        let mut href = url.to_owned();
        if !source_urls.contains(url) {
            href = SMART_PUNCTUATION
                .iter()
                .fold(href, |href, (smart, original)| {
                    href.replace(*smart, original)
                });
        }
        emit_event(Event::Text(text[offset..start].to_owned().into()));
        emit_event(Event::Start(Tag::Link {
            link_type: LinkType::Autolink,
            dest_url: href.clone().into(),
            title: "".into(),
            id: "".into(),
        }));
        emit_event(Event::Text(href.into()));
        emit_event(Event::End(TagEnd::Link));
        offset = start + url.len();
    }
    emit_event(Event::Text(text[offset..].to_owned().into()));
}
