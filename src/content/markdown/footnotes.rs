//! Footnotes, numbered by first reference and rendered at the end with a backlink to each
//! reference.

use std::collections::{HashMap, VecDeque};

use pulldown_cmark::{Event, TagEnd};

#[derive(Default)]
pub struct Footnotes<'a> {
    /// Footnote number `n` is at index `n - 1`.
    referenced: Vec<ReferencedFootnote>,
    numbers_by_label: HashMap<String, usize>,
    definitions_by_label: HashMap<String, Vec<Event<'a>>>,
}

struct ReferencedFootnote {
    label: String,
    reference_count: usize,
}

impl<'a> Footnotes<'a> {
    /// Records a reference to `label`, and returns its HTML.
    pub fn add_reference(&mut self, label: &str) -> String {
        let number = *self
            .numbers_by_label
            .entry(label.to_owned())
            .or_insert_with(|| {
                self.referenced.push(ReferencedFootnote {
                    label: label.to_owned(),
                    reference_count: 0,
                });
                self.referenced.len()
            });
        let footnote = &mut self.referenced[number - 1];
        footnote.reference_count += 1;
        let id = format_reference_id(number, footnote.reference_count);
        format!(
            "<sup id=\"{id}\"><a href=\"#fn:{number}\" class=\"footnote-ref\" role=\"doc-noteref\">{number}</a></sup>"
        )
    }

    pub fn add_definition_event(&mut self, label: &str, event: Event<'a>) {
        self.definitions_by_label
            .entry(label.to_owned())
            .or_default()
            .push(event);
    }

    /// Appends the list of referenced footnotes to `events`.
    pub fn append_events(mut self, events: &mut VecDeque<Event<'a>>) {
        if self.referenced.is_empty() {
            return;
        }
        events.push_back(Event::Html(
            "<div class=\"footnotes\" role=\"doc-endnotes\"><hr><ol>".into(),
        ));
        for (
            number,
            ReferencedFootnote {
                label,
                reference_count,
            },
        ) in (1..).zip(self.referenced)
        {
            let render_backlink = |reference_number| {
                let id = format_reference_id(number, reference_number);
                format!(
                    "&#160;<a href=\"#{id}\" class=\"footnote-backref\" role=\"doc-backlink\" aria-label=\"Back to the text\">&#x21a9;&#xfe0e;</a>"
                )
            };
            let mut definition = self.definitions_by_label.remove(&label).unwrap_or_default();
            let end = definition.len()
                - usize::from(definition.last() == Some(&Event::End(TagEnd::Paragraph)));
            definition.insert(
                end,
                Event::InlineHtml(
                    (1..=reference_count)
                        .map(render_backlink)
                        .collect::<String>()
                        .into(),
                ),
            );
            events.push_back(Event::Html(format!("<li id=\"fn:{number}\">").into()));
            events.extend(definition);
            events.push_back(Event::Html("</li>".into()));
        }
        events.push_back(Event::Html("</ol></div>".into()));
    }
}

fn format_reference_id(number: usize, reference_number: usize) -> String {
    if reference_number == 1 {
        format!("fnref:{number}")
    } else {
        format!("fnref:{number}:{reference_number}")
    }
}
