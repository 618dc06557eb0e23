//! Finds record boundaries in JSON or JSON Lines as chunks arrive, which `serde_json` cannot do: it
//! needs a complete document, and cannot resume after an error.
//!
//! A record that is within one chunk goes directly to `serde_json`, which finds its end. For
//! envelopes and rejected records, the splitter tracks nesting, strings and the order of
//! punctuation, so that it can resume at the line after an error. It decodes no values.

use std::mem;

use super::position::{LineTracker, SyntaxCause, SyntaxError};
use super::record::{EnvelopeKey, List, Record, can_contain_list};
use super::scan_state::{Container, Expected, Interrupt, ScanResult};
use super::token_bytes::{MAX_LITERAL_BYTES, find_string_delimiter, is_literal_byte};
use super::tree::{Node, RECURSION_LIMIT, parse_lenient, parse_prefix};
use super::value::Json;

const MAX_NESTING_DEPTH: usize = 256;
const MAX_RECORD_VALUES: usize = 2_000_000;
const MAX_STRING_BYTES: usize = 32_000_000;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Default)]
pub struct RecordSplitter {
    /// The latest chunk, preceded by any token that the previous chunk left incomplete.
    input: String,
    /// The offset in `input` of the next token.
    offset: usize,
    /// The number of scanned bytes of an incomplete string at `offset`.
    partial_string_bytes: usize,
    /// The text of the open containers, excluding completed records, up to `retained_offset`.
    retained_text: String,
    retained_offset: usize,
    /// The offset in `retained_text` of the record that was last returned.
    record_start: Option<usize>,
    /// The tree of the current record, or empty if it has not been parsed.
    nodes: Vec<Node>,
    /// The number of keys and values in the open containers, excluding completed records.
    value_count: usize,
    expected: Expected,
    containers: Vec<Container>,
    envelope_key: EnvelopeKey,
    group_count: u32,
    lines: LineTracker,
    is_multiline_document: bool,
    has_single_line_document: bool,
    has_control_bytes: bool,
    /// Whether any envelope has contained a list. Later envelopes probably do too.
    has_nested_lists: bool,
}

impl RecordSplitter {
    /// Must be called first, or after [`Self::find_next_record`] has returned `None`.
    pub fn push_chunk(&mut self, chunk: &str) {
        if self.get_current_list().is_none() {
            self.retained_text
                .push_str(&self.input[self.retained_offset..self.offset]);
        }
        self.input.drain(..self.offset);
        self.input.push_str(chunk);
        self.lines.record_drain(self.offset);
        self.offset = 0;
        self.retained_offset = 0;
    }

    /// Returns `None` if more input is needed. Scanning can continue after an error.
    pub fn find_next_record(&mut self) -> Option<Result<Record, SyntaxError>> {
        if let Some(record_start) = self.record_start.take() {
            self.retained_text.truncate(record_start);
            self.nodes.clear();
        }
        let input = mem::take(&mut self.input);
        let interrupt = loop {
            if let Err(interrupt) = self.scan_token(&input) {
                break interrupt;
            }
        };
        self.input = input;
        match interrupt {
            Interrupt::EndOfInput => None,
            Interrupt::Record(record) => {
                if let Some(start) = self.record_start
                    && self.nodes.is_empty()
                {
                    parse_lenient(&self.retained_text[start..], &mut self.nodes);
                }
                Some(Ok(record))
            }
            Interrupt::Error(error) => Some(Err(error)),
        }
    }

    /// The record that [`Self::find_next_record`] has just returned.
    pub fn get_record_json(&self) -> Json<'_> {
        self.record_start.map_or(Json::NULL, |start| Json {
            source: &self.retained_text[start..],
            descendants: &self.nodes[1..],
        })
    }

    pub fn is_input_consumed(&self) -> bool {
        self.offset == self.input.len()
    }

    /// Whether the text skipped after errors contained bytes that suggest a binary file.
    pub fn has_control_bytes(&self) -> bool {
        self.has_control_bytes
    }

    /// Fails if a container is open. The input must have ended with a newline.
    pub fn check_end(&self) -> Result<(), SyntaxError> {
        if self.containers.is_empty() {
            Ok(())
        } else {
            Err(self.lines.create_truncation_error())
        }
    }

    fn scan_token(&mut self, input: &str) -> ScanResult {
        use Expected::{
            Colon, Comma, Document, FirstElement, FirstKey, Key, LineEnd, UnindentedBrace, Value,
        };
        let bytes = input.as_bytes();
        let byte = *bytes.get(self.offset).ok_or(Interrupt::EndOfInput)?;
        match (byte, self.expected) {
            (b'"', FirstKey | Key) => self.scan_key(bytes)?,
            (b'"', FirstElement | Value) => {
                let end = self.find_string_end(bytes)?;
                self.finish_scalar(input, end)?;
            }
            (b',', Comma) => {
                let is_in_object = self
                    .containers
                    .last()
                    .is_some_and(|parent| parent.is_object);
                self.expected = if is_in_object { Key } else { Value };
                self.offset += 1;
            }
            (b':', Colon) => {
                self.expected = Value;
                self.offset += 1;
            }
            (b' ' | b'\t' | b'\r', _) | (b',', Document) => {
                let spaces = bytes[self.offset + 1..]
                    .iter()
                    .take_while(|&&byte| byte == b' ');
                let byte_count = 1 + spaces.count();
                self.lines.record_whitespace(byte_count);
                self.offset += byte_count;
            }
            (b'\n', _) => self.scan_newline(),
            (b'{', _) if self.lines.is_line_start(self.offset) && self.is_document_truncated() => {
                self.discard_document(Document);
                return Err(Interrupt::Error(self.lines.create_truncation_error()));
            }
            (b'{', UnindentedBrace) if self.lines.is_line_start(self.offset) => {
                self.open_container(input, true)?
            }
            (b'{' | b'[', Document | FirstElement | Value) => {
                self.open_container(input, byte == b'{')?
            }
            (b'}', FirstKey | Comma) | (b']', FirstElement | Comma) => {
                self.close_container(input, byte == b'}')?
            }
            (_, LineEnd | UnindentedBrace) => {
                for &byte in bytes[self.offset..]
                    .iter()
                    .take_while(|&&byte| byte != b'\n')
                {
                    self.has_control_bytes |= byte < b'\t';
                    self.offset += 1;
                }
            }
            (_, FirstElement | Value) => {
                let end = self.find_literal_end(bytes)?;
                self.finish_scalar(input, end)?;
            }
            (_, Document) if bytes[self.offset..].starts_with(BYTE_ORDER_MARK) => {
                self.lines.exclude_bytes(BYTE_ORDER_MARK.len());
                self.offset += BYTE_ORDER_MARK.len();
            }
            _ => return Err(self.start_recovery(self.offset, SyntaxCause::UnexpectedToken)),
        }
        Ok(())
    }

    #[inline]
    fn scan_key(&mut self, bytes: &[u8]) -> ScanResult {
        let end = self.find_string_end(bytes)?;
        if self
            .containers
            .last()
            .is_some_and(|parent| parent.is_envelope)
        {
            self.envelope_key = EnvelopeKey::from_bytes(&bytes[self.offset + 1..end - 1]);
        }
        self.value_count += 1;
        self.expected = Expected::Colon;
        self.offset = end;
        Ok(())
    }

    fn scan_newline(&mut self) {
        self.lines.record_newline(self.offset);
        self.is_multiline_document |= self.value_count == 1;
        if self.expected == Expected::LineEnd {
            self.expected = Expected::Document;
        }
        self.offset += 1;
    }

    /// Returns the offset after the closing quote of the string at `self.offset`.
    #[inline]
    fn find_string_end(&mut self, bytes: &[u8]) -> Result<usize, Interrupt> {
        let start = self.offset + 1;
        let mut end =
            find_string_delimiter(bytes, start + mem::take(&mut self.partial_string_bytes));
        while let Some(&[b'\\', escaped]) = bytes[end..].first_chunk() {
            end = find_string_delimiter(bytes, end + 1 + usize::from(escaped != b'\n'));
        }
        if end - start > MAX_STRING_BYTES {
            return Err(self.start_recovery(self.offset, SyntaxCause::StringTooLong));
        }
        match bytes.get(end) {
            Some(b'"') => Ok(end + 1),
            Some(b'\n') => {
                self.offset = end;
                Err(self.start_recovery(end, SyntaxCause::Truncated))
            }
            _ => {
                self.partial_string_bytes = end - start;
                Err(Interrupt::EndOfInput)
            }
        }
    }

    /// Returns the offset after the number or keyword at `self.offset`.
    fn find_literal_end(&mut self, bytes: &[u8]) -> Result<usize, Interrupt> {
        let start = self.offset;
        let literal_bytes = bytes[start..]
            .iter()
            .take(MAX_LITERAL_BYTES)
            .take_while(|&&byte| is_literal_byte(byte));
        let end = start + literal_bytes.count();
        let next_byte = *bytes.get(end).ok_or(Interrupt::EndOfInput)?;
        match &bytes[start..end] {
            [b'0'..=b'9' | b'-', ..] | b"null" | b"true" | b"false" => Ok(end),
            // Python writes these.
            b"NaN" | b"Infinity" => Ok(end),
            [_, ..] if matches!(next_byte, b'\r' | b'\n') => {
                Err(self.start_recovery(end, SyntaxCause::Truncated))
            }
            _ => Err(self.start_recovery(start, SyntaxCause::UnexpectedToken)),
        }
    }

    #[inline]
    fn finish_scalar(&mut self, input: &str, end: usize) -> ScanResult {
        let start = mem::replace(&mut self.offset, end);
        self.value_count += 1;
        let Some(list) = self.finish_value()? else {
            return Ok(());
        };
        self.value_count -= 1;
        self.record_start = Some(self.retained_text.len());
        self.retained_text.push_str(&input[start..end]);
        Err(Interrupt::Record(Record {
            list,
            group_id: 0,
            line: self.lines.get_line(),
            is_top_level: false,
        }))
    }

    #[inline]
    fn open_container(&mut self, input: &str, is_object: bool) -> ScanResult {
        if self.containers.len() == MAX_NESTING_DEPTH {
            return Err(self.start_recovery(self.offset, SyntaxCause::TooDeep));
        }
        let parent = self.containers.last();
        let mut container = Container {
            is_object,
            group_id: parent.map_or(0, |parent| parent.group_id),
            line: self.lines.get_line(),
            text_offset: self.retained_text.len(),
            previous_value_count: self.value_count,
            ..Container::default()
        };
        let is_record = self.get_current_list().is_some();
        if parent.is_some_and(|parent| parent.is_envelope) {
            match self.envelope_key {
                EnvelopeKey::Envelope => container.is_envelope = is_object,
                EnvelopeKey::List(list) if !is_object => container.list = Some(list),
                _ => {}
            }
            self.has_nested_lists |= container.list.is_some();
        } else if let Some(list) = self.get_current_list() {
            // The separators between records are not retained.
            self.retained_offset = self.offset;
            container.is_envelope = is_object && list.has_envelopes();
            if container.is_envelope && list != List::Scopes {
                self.group_count += 1;
                container.group_id = self.group_count;
            }
            if self.containers.is_empty() {
                container.list = (!is_object).then_some(List::Documents);
                self.is_multiline_document = false;
            }
        }
        let start = self.offset;
        self.offset += 1;
        if container.list.is_some() {
            self.retain_scanned_text(input);
        }
        self.containers.push(container);
        self.value_count += 1;
        self.expected = if is_object {
            Expected::FirstKey
        } else {
            Expected::FirstElement
        };
        let is_list_likely = container.is_envelope && self.has_nested_lists;
        if is_record && is_object && !is_list_likely {
            if let Some(end) = self.parse_record(input, start, container.is_envelope) {
                self.offset = end - 1;
                return self.close_container(input, true);
            }
            self.nodes.clear();
        }
        Ok(())
    }

    /// Parses the object at `start` into `self.nodes`, and returns its end offset. Returns `None`
    /// if [`parse_prefix`] fails, or the object can contain a list or exceed a limit. Its
    /// tokens must then be scanned.
    fn parse_record(&mut self, input: &str, start: usize, is_envelope: bool) -> Option<usize> {
        let newline_count =
            parse_prefix(&input[start..], &mut self.nodes, self.is_multiline_document).ok()?;
        let (root, descendants) = self.nodes.split_first()?;
        let record = Json {
            source: &input[start..start + root.byte_count],
            descendants,
        };
        let is_within_limits = self.containers.len() + RECURSION_LIMIT <= MAX_NESTING_DEPTH
            && self.value_count + descendants.len() <= MAX_RECORD_VALUES
            && root.byte_count <= MAX_STRING_BYTES;
        if !is_within_limits || (is_envelope && can_contain_list(record)) {
            return None;
        }
        self.lines.record_value(record.source, start, newline_count);
        Some(start + root.byte_count)
    }

    #[inline]
    fn close_container(&mut self, input: &str, is_object: bool) -> ScanResult {
        let Some(container) = self.containers.pop_if(|open| open.is_object == is_object) else {
            return Err(self.start_recovery(self.offset, SyntaxCause::UnexpectedToken));
        };
        if container.list.is_some() {
            self.retained_offset = self.offset;
        }
        self.offset += 1;
        let Some(list) = self.finish_value()? else {
            return Ok(());
        };
        let is_top_level = self.containers.is_empty();
        if is_top_level {
            self.expected = Expected::Document;
            self.has_single_line_document |= container.line == self.lines.get_line();
        }
        self.value_count = container.previous_value_count;
        self.record_start = Some(container.text_offset);
        self.retain_scanned_text(input);
        Err(Interrupt::Record(Record {
            list,
            group_id: container.group_id,
            line: container.line,
            is_top_level,
        }))
    }

    /// Returns the list that contains the value that ends at `self.offset`, if it is a record.
    #[inline]
    fn finish_value(&mut self) -> Result<Option<List>, Interrupt> {
        if self.value_count > MAX_RECORD_VALUES {
            return Err(self.start_recovery(self.offset, SyntaxCause::TooManyValues));
        }
        self.expected = Expected::Comma;
        Ok(self.get_current_list())
    }

    fn get_current_list(&self) -> Option<List> {
        self.containers
            .last()
            .map_or(Some(List::Documents), |parent| parent.list)
    }

    fn retain_scanned_text(&mut self, input: &str) {
        self.retained_text
            .push_str(&input[self.retained_offset..self.offset]);
        self.retained_offset = self.offset;
    }

    /// Whether a brace in the first column starts a new document while another is incomplete.
    fn is_document_truncated(&self) -> bool {
        self.containers.last().is_some_and(|parent| {
            let can_span_lines = self.is_multiline_document
                || (parent.list.is_some() && !self.has_single_line_document);
            !(can_span_lines && matches!(self.expected, Expected::FirstElement | Expected::Value))
        })
    }

    /// Discards the current document, and returns an error at `offset`.
    #[cold]
    fn start_recovery(&mut self, offset: usize, cause: SyntaxCause) -> Interrupt {
        if self.is_multiline_document && self.value_count > 0 {
            self.discard_document(Expected::UnindentedBrace);
        } else {
            self.discard_document(Expected::LineEnd);
        }
        Interrupt::Error(self.lines.create_error(offset, cause))
    }

    fn discard_document(&mut self, expected: Expected) {
        self.containers.clear();
        self.retained_text.clear();
        self.value_count = 0;
        self.expected = expected;
    }
}
