//! Parses a file's lines into records of named fields.

use std::collections::VecDeque;

use crate::csv::{RowParser, RowStatus};
use crate::detection::Format;
use crate::error::LogError;
use crate::skipped::SkipReason;
use crate::visitor::{RecordSink, RecordStatus};
use crate::{access, json};

/// Parses lines in one [`Format`], and passes their records to a [`RecordSink`].
pub struct RecordParser {
    pub format: Format,
    pub line_count: u64,
    json_path: String,
    row_parser: RowParser,
    /// The lines of a CSV row whose quoted cell is still open.
    open_lines: VecDeque<String>,
}

impl RecordParser {
    pub fn new(format: Format) -> Self {
        let separator = match &format {
            Format::Csv(header) => header.separator,
            Format::Access | Format::Json => b',',
        };
        Self {
            format,
            line_count: 0,
            json_path: String::new(),
            row_parser: RowParser::new(separator),
            open_lines: VecDeque::new(),
        }
    }

    pub fn parse_line(&mut self, line: &str, sink: &mut impl RecordSink) -> Result<(), LogError> {
        self.line_count += 1;
        let text = line.trim_ascii();
        let result = match &self.format {
            Format::Csv(header) if self.line_count <= header.line_count => return Ok(()),
            Format::Csv(_) => return self.parse_csv_line(line, sink),
            _ if text.is_empty() => return Ok(()),
            Format::Json => json::visit_fields(text, &mut self.json_path, sink),
            Format::Access => access::parse_fields(text).map(|fields| {
                for (name, value) in fields.into_iter().filter(|(_, value)| !value.is_empty()) {
                    sink.visit_field(name, value);
                }
            }),
        };
        let status = match result {
            Ok(()) => RecordStatus::Valid,
            Err(reason) => RecordStatus::Invalid(reason),
        };
        sink.end_record(self.line_count, text, status)
    }

    pub fn has_open_row(&self) -> bool {
        !self.open_lines.is_empty()
    }

    /// Ends a row whose quoted cell is still open.
    pub fn flush_open_row(&mut self, sink: &mut impl RecordSink) -> Result<(), LogError> {
        while self.has_open_row() {
            self.skip_stray_quotes(sink)?;
        }
        Ok(())
    }

    fn parse_csv_line(&mut self, line: &str, sink: &mut impl RecordSink) -> Result<(), LogError> {
        if !self.has_open_row() {
            self.row_parser.start_row();
        }
        let status = self.row_parser.push_line(line);
        if status == RowStatus::Complete && !self.has_open_row() {
            return self.visit_row(self.line_count, line, sink);
        }
        self.open_lines.push_back(line.to_owned());
        match status {
            RowStatus::Complete => self.end_open_row(self.open_lines.len(), sink),
            RowStatus::Open => Ok(()),
            RowStatus::StrayQuote => self.skip_stray_quotes(sink),
        }
    }

    fn get_open_line_number(&self) -> u64 {
        self.line_count + 1 - self.open_lines.len() as u64
    }

    fn end_open_row(
        &mut self,
        line_count: usize,
        sink: &mut impl RecordSink,
    ) -> Result<(), LogError> {
        self.visit_row(self.get_open_line_number(), &self.open_lines[0], sink)?;
        self.open_lines.drain(..line_count);
        Ok(())
    }

    /// Skips the first open line, and parses the others again until a row is open or none remain.
    fn skip_stray_quotes(&mut self, sink: &mut impl RecordSink) -> Result<(), LogError> {
        let mut row_end = Some((0, RowStatus::StrayQuote));
        while let Some((index, status)) = row_end {
            if status == RowStatus::Complete {
                self.end_open_row(index + 1, sink)?;
            } else {
                let line_number = self.get_open_line_number();
                let line = self.open_lines.pop_front().unwrap_or_default();
                sink.end_record(
                    line_number,
                    line.trim_ascii(),
                    RecordStatus::Invalid(SkipReason::Truncated),
                )?;
            }
            self.row_parser.start_row();
            let mut statuses = self
                .open_lines
                .iter()
                .map(|line| self.row_parser.push_line(line))
                .enumerate();
            row_end = statuses.find(|(_, status)| *status != RowStatus::Open);
        }
        Ok(())
    }

    fn visit_row(
        &self,
        line_number: u64,
        line: &str,
        sink: &mut impl RecordSink,
    ) -> Result<(), LogError> {
        let Format::Csv(header) = &self.format else {
            return Ok(());
        };
        let mut status = None;
        for (index, cell) in self.row_parser.get_cells().map(str::trim).enumerate() {
            if cell.is_empty() {
                continue;
            }
            status = Some(match header.columns.get(index) {
                Some(name) => {
                    sink.visit_field(name, cell);
                    RecordStatus::Valid
                }
                None if header.separator != b',' => RecordStatus::Valid,
                None if cell.bytes().all(|byte| byte.is_ascii_digit()) => {
                    RecordStatus::SurplusDigits
                }
                None => RecordStatus::Invalid(SkipReason::WrongFormat),
            });
        }
        match status {
            Some(status) => sink.end_record(line_number, line.trim_ascii(), status),
            None => Ok(()),
        }
    }
}
