use std::mem;

use kit_model::format::{format_count, format_plural};

use crate::counter::Counter;
use crate::error::{ImportError, RecordError, SchemaError};
use crate::formats::claude::ClaudeReader;
use crate::formats::codex::CodexReader;
use crate::formats::detection::Format;
use crate::formats::{atif, saved, spans};
use crate::json::{Json, List, Record, SyntaxError};
use crate::linker::{EventOrder, LinkedLog};
use crate::log::{Log, MAX_EVENTS};
use crate::notes::create_notes;
use crate::unlinked::UnlinkedLog;

/// Further skipped records are counted, but not described.
const MAX_REPORTED_ERRORS: usize = 3;

/// Passes each record to its format's reader, and tracks the records that are skipped.
#[derive(Default)]
pub struct RecordDispatcher {
    pub unlinked: UnlinkedLog,
    /// The format of the first recognized record.
    format: Option<Format>,
    claude_reader: ClaudeReader,
    codex_reader: CodexReader,
    document_count: u64,
    unknown_document_count: u64,
    has_records: bool,
    /// From a saved log's header.
    declared_event_count: u64,
    skipped_count: u64,
    errors: Vec<RecordError>,
    /// Whether the current top-level value has contained a record of `format`.
    is_in_trace: bool,
    /// Whether any such value has ended without a syntax error.
    has_complete_trace: bool,
    /// The first syntax error in such a value.
    first_trace_error: Option<RecordError>,
}

impl RecordDispatcher {
    pub fn handle_record(&mut self, record: Record, json: Json) -> Result<(), ImportError> {
        let line = record.line;
        let record_format = Format::from_record(record.list, json);
        self.unlinked.current_line = line;
        self.has_records = true;
        if let (None, Some(format)) = (self.format, record_format) {
            self.format = Some(format);
            self.unlinked.source.format = format.get_name().to_owned();
            if format == Format::Saved {
                self.declared_event_count = saved::read_header(&mut self.unlinked, json)?;
                self.has_complete_trace = true;
                self.is_in_trace = !record.is_top_level;
                return Ok(());
            }
        }
        self.is_in_trace |= record_format.is_some() && record_format == self.format;
        if let Err(cause) = self.read_record(record, json, record_format) {
            self.skip_record(RecordError::Schema { line, cause });
        }
        if record.is_top_level {
            self.has_complete_trace |= mem::take(&mut self.is_in_trace);
        }
        if self.unlinked.events.len() > MAX_EVENTS {
            return Err(ImportError::TooManyEvents { line });
        }
        Ok(())
    }

    pub fn handle_syntax_error(&mut self, error: SyntaxError) {
        let error = RecordError::Syntax(error);
        if mem::take(&mut self.is_in_trace) {
            self.first_trace_error.get_or_insert(error);
        }
        self.skip_record(error);
    }

    /// Returns the file's format. Must be called after the last record.
    pub fn finish_reading(&mut self, is_binary: bool) -> Result<Format, ImportError> {
        self.claude_reader.add_absent_subagents(&mut self.unlinked);
        if let Some(format) = self.format
            && self.has_complete_trace
            && (format == Format::Saved || !self.unlinked.events.is_empty())
        {
            return Ok(format);
        }
        Err(match (self.format, self.errors.first()) {
            (None, Some(_)) if is_binary => ImportError::Binary,
            (None, Some(&error)) => ImportError::Unrecognized(error),
            (None, None) if self.has_records => ImportError::UnknownFormat,
            (None, None) => ImportError::Empty,
            (Some(_), Some(&error)) => {
                ImportError::InvalidTrace(self.first_trace_error.unwrap_or(error))
            }
            (Some(_), None) => ImportError::NoEvents,
        })
    }

    /// Sets the source of `linked.log`, with its notes and counts.
    pub fn finish_log(&mut self, linked: LinkedLog) -> Result<Log, ImportError> {
        let LinkedLog {
            mut log,
            total_usage,
        } = linked;
        if let Some(first) = self.unlinked.events.first()
            && log.is_empty()
        {
            return Err(ImportError::NoRootSpan { line: first.line });
        }
        let event_count = log.len() as u64;
        let cyclic_count = self.unlinked.events.len() as u64 - event_count;
        let mut source = mem::take(&mut self.unlinked.source);
        if self.skipped_count > 0 {
            source.notes.push(self.format_skipped_note());
        }
        let missing_count = self.declared_event_count.saturating_sub(event_count);
        if missing_count > 0 {
            source.notes.push(format!(
                "This log was saved with {}, and only {} could be read.",
                format_plural(self.declared_event_count, "event"),
                format_count(event_count)
            ));
        }
        let skipped_count = (self.skipped_count + cyclic_count).max(missing_count);
        source.skipped_count = source.skipped_count.saturating_add(skipped_count);
        if let Some(format) = self.format
            && format != Format::Saved
        {
            let counters = &mut self.unlinked.counters;
            if matches!(format, Format::Claude | Format::Codex) {
                counters.add_count(Counter::Records, self.document_count);
            }
            for (counter, count) in [
                (Counter::CyclicSpans, cyclic_count),
                (Counter::OtherRecords, self.unknown_document_count),
                (
                    Counter::InvalidTokenCounts,
                    self.unlinked.token_parser.invalid_count,
                ),
            ] {
                if count > 0 {
                    counters.add_count(counter, count);
                }
            }
            let has_times = log.get_end_time().is_some();
            let notes = create_notes(format, &source, counters, total_usage, has_times);
            source.notes.extend(notes);
            source.counts = counters.to_named_counts();
        }
        log.source = source;
        Ok(log)
    }

    /// `record_format` is detected from this record alone.
    fn read_record(
        &mut self,
        record: Record,
        json: Json,
        record_format: Option<Format>,
    ) -> Result<(), SchemaError> {
        let unlinked = &mut self.unlinked;
        let group_id = record.group_id;
        let is_object = json.is_object();
        let is_recognized = record_format.is_some();
        self.document_count += u64::from(record.list == List::Documents && is_object);
        if is_recognized && record_format != self.format {
            return Err(SchemaError::MixedFormats);
        }
        match (record.list, self.format) {
            (List::Documents, Some(_))
                if !is_object && record.is_top_level && !self.is_in_trace =>
            {
                return Err(SchemaError::ListWithoutRecords);
            }
            (List::Documents, _) if !is_object => {}
            (List::Documents, Some(Format::Saved)) if is_recognized => {
                return Err(SchemaError::SecondHeader);
            }
            (List::Documents, Some(Format::Saved)) => saved::read_event(unlinked, json)?,
            (List::Documents, Some(Format::Claude)) if json.has_field("uuid") => {
                self.claude_reader.read_line(unlinked, json)?
            }
            (List::Documents, Some(Format::Codex)) if is_recognized => {
                self.codex_reader.read_line(unlinked, json)
            }
            (List::Steps, Some(Format::Atif)) => atif::read_step(unlinked, json, group_id)?,
            (List::Trajectories, Some(Format::Atif)) => {
                atif::read_embedded_trajectory(unlinked, json, group_id)
            }
            (List::Documents, Some(Format::Atif)) if is_recognized => {
                atif::read_root_trajectory(unlinked, json, group_id)
            }
            (_, Some(format)) if is_recognized => {
                spans::read_span(unlinked, format, json, group_id)?
            }
            (List::Spans, _) => return Err(SchemaError::MissingSpanId),
            (List::Observations, _) if is_object => return Err(SchemaError::IncompleteObservation),
            (List::Documents | List::Resources, Some(format))
                if format.get_event_order() == EventOrder::Spans && self.is_in_trace =>
            {
                spans::read_service_names(unlinked, json, group_id);
            }
            (List::Documents, _) => self.unknown_document_count += 1,
            _ => {}
        }
        Ok(())
    }

    fn skip_record(&mut self, error: RecordError) {
        self.skipped_count += 1;
        if self.errors.len() < MAX_REPORTED_ERRORS {
            self.errors.push(error);
        }
    }

    fn format_skipped_note(&self) -> String {
        let mut causes: Vec<_> = self.errors.iter().map(RecordError::to_string).collect();
        if self.skipped_count > MAX_REPORTED_ERRORS as u64 {
            causes.push("and more".to_owned());
        }
        format!(
            "Skipped {} that could not be read ({}).",
            format_plural(self.skipped_count, "record"),
            causes.join("; ")
        )
    }
}
