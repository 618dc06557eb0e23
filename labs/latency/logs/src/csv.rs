//! CSV rows from lines, and the search for the header row.

use std::borrow::Cow;

use csv_core::{ReadRecordResult, ReaderBuilder};

use crate::lines::MAX_LINE_BYTES;
use crate::names::is_time_name;
use crate::values::classify_value;

/// A quoted cell must end within this many lines.
const MAX_ROW_LINES: usize = 50;
/// A row with cells in further columns is skipped.
const MAX_COLUMNS: usize = 1_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RowStatus {
    Complete,
    /// A quoted cell continues on the next line.
    Open,
    /// The first line has a stray quote, which must not consume the rows after it.
    StrayQuote,
}

/// Parses one row at a time, with csv-core.
pub struct RowParser {
    reader: csv_core::Reader,
    pub separator: u8,
    /// The separator, a space and a quote.
    padded_quote: String,
    /// The row's lines so far.
    text: String,
    line_count: usize,
    output: Vec<u8>,
    output_length: usize,
    cell_ends: Vec<usize>,
    cell_count: usize,
}

impl RowParser {
    pub fn new(separator: u8) -> Self {
        Self {
            reader: ReaderBuilder::new().delimiter(separator).build(),
            separator,
            padded_quote: format!("{} \"", char::from(separator)),
            text: String::new(),
            line_count: 0,
            output: Vec::new(),
            output_length: 0,
            cell_ends: Vec::new(),
            cell_count: 0,
        }
    }

    pub fn start_row(&mut self) {
        self.reader.reset();
        self.text.clear();
        self.line_count = 0;
        self.output_length = 0;
        self.cell_count = 0;
    }

    pub fn push_line(&mut self, line: &str) -> RowStatus {
        // RFC 4180 has no space before an opening quote, but hand-written files do.
        let line: Cow<str> = if line.contains('"') && line.contains(&self.padded_quote) {
            line.replace(&self.padded_quote, &self.padded_quote.replace(' ', ""))
                .into()
        } else {
            line.into()
        };
        let start = self.text.len();
        self.text += if self.line_count == 0 {
            line.trim_start_matches(' ')
        } else {
            &line
        };
        self.text.push('\n');
        self.line_count += 1;
        if self.output.len() <= self.text.len() {
            self.output.resize(self.text.len() + 1, 0);
            self.cell_ends.resize(self.text.len() + 1, 0);
        }
        let (result, _, output_length, cell_count) = self.reader.read_record(
            &self.text.as_bytes()[start..],
            &mut self.output[self.output_length..],
            &mut self.cell_ends[self.cell_count..],
        );
        self.output_length += output_length;
        self.cell_count += cell_count;
        match result {
            ReadRecordResult::Record if self.line_count > 1 && !self.is_well_quoted() => {
                RowStatus::StrayQuote
            }
            ReadRecordResult::Record => RowStatus::Complete,
            _ if self.line_count == 1 && !self.text.contains('"') => RowStatus::Complete,
            _ if self.line_count >= MAX_ROW_LINES || self.text.len() > MAX_LINE_BYTES => {
                RowStatus::StrayQuote
            }
            _ => RowStatus::Open,
        }
    }

    /// csv-core accepts text after a closing quote, so two stray quotes would merge the rows
    /// between them.
    fn is_well_quoted(&self) -> bool {
        let is_quoted = |cell: &str| {
            self.text
                .contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
        };
        let mut multiline_cells = self.get_cells().filter(|cell| cell.contains('\n'));
        multiline_cells.all(|cell| is_quoted(cell) || is_quoted(cell.trim_end_matches(' ')))
    }

    pub fn get_cells(&self) -> impl Iterator<Item = &str> {
        // Only ASCII bytes were removed from valid UTF-8.
        let output = str::from_utf8(&self.output[..self.output_length]).unwrap_or_default();
        let mut start = 0;
        let ends = self.cell_ends[..self.cell_count].iter();
        ends.map(move |end| {
            output
                .get(std::mem::replace(&mut start, *end)..*end)
                .unwrap_or_default()
        })
    }

    /// Parses the row at the start of `lines`, and returns its line count if it is complete.
    fn parse_row(&mut self, lines: &[String]) -> Option<usize> {
        self.start_row();
        let status = lines
            .iter()
            .map(|line| self.push_line(line))
            .find(|status| *status != RowStatus::Open);
        (status == Some(RowStatus::Complete)).then_some(self.line_count)
    }
}

/// A CSV file's header row.
#[derive(Clone)]
pub struct Header {
    pub separator: u8,
    /// Distinct, since a repeated name gets its column number: `time (3)`.
    pub columns: Vec<String>,
    /// The number of lines up to the header's end, titles included.
    pub line_count: u64,
}

/// How likely a row is to be the header. A greater value is more likely.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct HeaderScore {
    /// Whether the next row has a time in a time column. A title such as `Date,31 January` fails
    /// this test.
    is_confirmed: bool,
    column_count: usize,
}

/// The first confirmed row that names a time column, or else the widest row that names one.
/// `time_field` is the parameter of that name.
pub fn find_header(lines: &[String], time_field: &str) -> Option<Header> {
    let mut parsers = b",;\t|".map(RowParser::new);
    let mut best_header = None;
    let mut best_score: Option<HeaderScore> = None;
    for start in 0..lines.len() {
        for parser in &mut parsers {
            let Some(line_count) = parser.parse_row(&lines[start..]) else {
                continue;
            };
            if !parser
                .get_cells()
                .take(MAX_COLUMNS)
                .any(|cell| is_time_name(cell.trim(), time_field))
            {
                continue;
            }
            let end = start + line_count;
            let columns = list_column_names(parser);
            let score = Some(HeaderScore {
                is_confirmed: has_time_in_first_row(parser, &lines[end..], &columns, time_field),
                column_count: columns.len(),
            });
            if score > best_score {
                best_score = score;
                best_header = Some(Header {
                    separator: parser.separator,
                    columns,
                    line_count: end as u64,
                });
            }
        }
        if best_score.is_some_and(|score| score.is_confirmed) {
            break;
        }
    }
    best_header
}

/// The cells of `parser`'s current row, made distinct.
fn list_column_names(parser: &RowParser) -> Vec<String> {
    let mut columns: Vec<String> = Vec::new();
    for name in parser.get_cells().take(MAX_COLUMNS).map(str::trim) {
        if columns.iter().any(|column| column == name) {
            columns.push(format!("{name} ({})", columns.len() + 1));
        } else {
            columns.push(name.to_owned());
        }
    }
    columns
}

/// Whether the first row of `lines` with a letter or a digit has a time in a time column.
fn has_time_in_first_row(
    parser: &mut RowParser,
    lines: &[String],
    columns: &[String],
    time_field: &str,
) -> bool {
    let start = lines
        .iter()
        .position(|line| line.bytes().any(|byte| byte.is_ascii_alphanumeric()));
    if start
        .and_then(|start| parser.parse_row(&lines[start..]))
        .is_none()
    {
        return false;
    }
    parser.get_cells().zip(columns).any(|(cell, name)| {
        let (_, time) = classify_value(cell.trim());
        time.is_some() && is_time_name(name, time_field)
    })
}
