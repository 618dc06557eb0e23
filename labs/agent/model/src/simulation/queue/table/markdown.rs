//! Extracts the table rows, headings and text lines of a Markdown document.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::simulation::ansi::strip_ansi_escapes;

/// Later columns are ignored.
const MAX_COLUMN_COUNT: usize = 64;
/// Bounds the parse time, and keeps the padding of short rows below the number of empty cells that
/// pulldown-cmark will add to a table.
pub(super) const MAX_ROW_COUNT: usize = 4_000;

pub(super) enum Block {
    Heading(String),
    /// One line of a paragraph or list item.
    Text(String),
    /// A body, header or delimiter row. `line_number` starts at 1.
    Row {
        line_number: usize,
        cells: Vec<String>,
    },
}

/// A document in which every run of rows is the body of a GFM table.
///
/// GFM requires a delimiter row that matches the header. Task lists often have none, or are pasted
/// from a spreadsheet with tabs, so each run of rows gets an empty header and a delimiter row.
#[derive(Default)]
pub(super) struct Document {
    markdown: String,
    /// The offset in `markdown` of each line of the original text.
    line_offsets: Vec<usize>,
    /// Whether the text was truncated after [`MAX_ROW_COUNT`] rows.
    pub is_truncated: bool,
}

impl Document {
    pub fn new(text: &str) -> Self {
        let text = strip_ansi_escapes(text)
            .replace("\r\n", "\n")
            .replace('\u{a0}', " ");
        let mut row_count = 0;
        let is_within_limit = |line: &&str| {
            row_count += usize::from(is_row(line));
            row_count <= MAX_ROW_COUNT
        };
        let lines: Vec<_> = text
            .split(['\n', '\r'])
            .take_while(is_within_limit)
            .collect();
        let mut document = Self {
            is_truncated: row_count > MAX_ROW_COUNT,
            ..Self::default()
        };
        for run in lines.chunk_by(|line, next_line| is_row(line) && is_row(next_line)) {
            if is_table(run) {
                document.push_table(run);
            } else {
                document.push_line(run[0]);
            }
        }
        document
    }

    fn push_table(&mut self, rows: &[&str]) {
        let separator_count = rows
            .iter()
            .map(|row| row.matches(['|', '\t']).count())
            .max()
            .unwrap_or(0);
        let column_count = MAX_COLUMN_COUNT.min(separator_count + 1);
        self.markdown += &format!(
            "\n|{}\n|{}\n",
            " |".repeat(column_count),
            "-|".repeat(column_count)
        );
        for row in rows {
            if row.contains('|') {
                let row = row.trim_start_matches(['>', ' ', '\t']);
                self.push_line(&format!("|{}", row.strip_prefix('|').unwrap_or(row)));
            } else {
                self.push_line(&format!("|{}", row.replace('\t', " |")));
            }
        }
        self.markdown.push('\n');
    }

    fn push_line(&mut self, line: &str) {
        self.line_offsets.push(self.markdown.len());
        self.markdown.extend([line, "\n"]);
    }

    /// The blocks in order, as plain text. Code blocks and HTML comments are omitted.
    pub fn parse_blocks(&self) -> impl Iterator<Item = Block> {
        let parser = Parser::new_ext(
            &self.markdown,
            Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH,
        );
        let mut inline_text = InlineText::default();
        let mut cells = Vec::new();
        parser.into_offset_iter().filter_map(move |(event, range)| {
            match event {
                Event::Text(text) | Event::Code(text) => inline_text.push_text(&text),
                Event::InlineHtml(html) if html.to_ascii_lowercase().starts_with("<br") => {
                    inline_text.push_text(", ")
                }
                Event::Start(Tag::Strikethrough) => inline_text.is_struck = true,
                Event::End(TagEnd::Strikethrough) => inline_text.is_struck = false,
                Event::End(TagEnd::TableCell) => cells.push(inline_text.take_text()),
                Event::End(TagEnd::TableHead) => cells.clear(),
                Event::End(TagEnd::CodeBlock) | Event::Start(Tag::Table(_)) => {
                    inline_text = InlineText::default()
                }
                Event::End(TagEnd::TableRow) => {
                    let line_number = self
                        .line_offsets
                        .partition_point(|offset| *offset <= range.start);
                    return Some(Block::Row {
                        line_number,
                        cells: std::mem::take(&mut cells),
                    });
                }
                Event::End(TagEnd::Heading(_)) => {
                    return Some(Block::Heading(inline_text.take_text()));
                }
                Event::SoftBreak
                | Event::HardBreak
                | Event::Start(Tag::List(_))
                | Event::End(TagEnd::Paragraph | TagEnd::Item) => {
                    return Some(Block::Text(inline_text.take_text()));
                }
                _ => {}
            }
            None
        })
    }
}

/// Whether `lines`, a run of rows or a single other line, is a table.
fn is_table(lines: &[&str]) -> bool {
    let first_line = lines[0];
    // A single line with a pipe in the middle is prose.
    let is_prose =
        lines.len() == 1 && first_line.contains('|') && !first_line.trim_start().starts_with('|');
    is_row(first_line) && !is_prose
}

fn is_row(line: &str) -> bool {
    let line = line.trim_start();
    let is_other_block = ["##", "- ", "* ", "-\t", "*\t", "<!--", "```"]
        .iter()
        .any(|marker| line.starts_with(marker));
    let is_comment_end = line.trim_end().ends_with("-->") && !line.contains("<!--");
    line.contains(['|', '\t']) && !is_comment_end && (!is_other_block || line.starts_with("- |"))
}

/// Accumulates the text of one cell, heading or line.
#[derive(Default)]
struct InlineText {
    text: String,
    struck_text: String,
    is_struck: bool,
}

impl InlineText {
    fn push_text(&mut self, text: &str) {
        if self.is_struck {
            self.struck_text.push_str(text);
        } else {
            self.text.push_str(text);
        }
    }

    /// Struck text is superseded, as in `~~blocked~~ done`, unless there is no other text.
    fn take_text(&mut self) -> String {
        let Self {
            text, struck_text, ..
        } = std::mem::take(self);
        let current_text = if text.trim().is_empty() {
            struck_text
        } else {
            text
        };
        current_text.trim().to_owned()
    }
}
