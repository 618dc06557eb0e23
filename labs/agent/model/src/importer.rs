//! Detects and parses the three types of file that the lab accepts.

use agent_traces::{ImportError, Log, TraceImporter};
use kit_model::Importer;
use thiserror::Error;

use crate::simulation::pipeline::TestSummary;
use crate::simulation::queue::{TaskPlan, TaskTableError, parse_task_tables};

/// Task tables and test output are buffered in full, up to this length.
const MAX_TEXT_BYTES: usize = 2_000_000;

pub enum ImportedFile {
    /// A trace or a saved log.
    Log(Box<Log>),
    TaskPlan(TaskPlan),
    TestSummary(TestSummary),
}

/// The reason that a file was rejected. An [`ImportError`] is the reason that it is not a trace.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum FileError {
    /// The file is empty or starts like JSON, so only the trace formats are relevant.
    #[error("{}", format_without_period(.0))]
    InvalidTrace(ImportError),
    #[error(
        "{}. Nor does it hold a table with ID and Deps columns, or a test runner's summary",
        format_without_period(.0)
    )]
    UnknownFormat(ImportError),
    #[error("{}. Task tables and test output are limited to 2 MB", format_without_period(.0))]
    TextTooLarge(ImportError),
    #[error(transparent)]
    InvalidTaskTable(#[from] TaskTableError),
}

/// The message of `error` without its final period.
fn format_without_period(error: &ImportError) -> String {
    error.to_string().trim_end_matches('.').to_owned()
}

/// Parses a file as a trace, or failing that as task tables, or failing that as test output.
#[derive(Default)]
pub struct FileImporter {
    trace_importer: TraceImporter,
    /// Once this is set, `trace_importer` receives no further chunks.
    trace_error: Option<ImportError>,
    byte_count: usize,
    /// The file's text. It is incomplete if `byte_count` exceeds [`MAX_TEXT_BYTES`].
    text: String,
}

impl Importer for FileImporter {
    type Output = ImportedFile;
    type Error = FileError;

    fn push_chunk(&mut self, chunk: &str) -> Result<(), FileError> {
        self.byte_count += chunk.len();
        if self.trace_error.is_none() {
            self.trace_error = self.trace_importer.push_chunk(chunk).err();
        }
        if self.byte_count <= MAX_TEXT_BYTES {
            self.text.push_str(chunk);
        } else if let Some(trace_error) = &self.trace_error {
            return Err(self.classify_error(trace_error.clone()));
        } else {
            self.text = String::new();
        }
        Ok(())
    }

    fn poll_finish(&mut self) -> Result<Option<ImportedFile>, FileError> {
        let trace_result = match self.trace_error.take() {
            Some(trace_error) => Err(trace_error),
            None => self.trace_importer.poll_finish(),
        };
        match trace_result {
            Ok(log) => Ok(log.map(|log| ImportedFile::Log(Box::new(log)))),
            Err(trace_error) => self.parse_text(trace_error).map(Some),
        }
    }
}

impl FileImporter {
    fn parse_text(&self, trace_error: ImportError) -> Result<ImportedFile, FileError> {
        if let Some(plan) = parse_task_tables(&self.text) {
            return Ok(ImportedFile::TaskPlan(plan?));
        }
        TestSummary::parse(&self.text)
            .map(ImportedFile::TestSummary)
            .ok_or_else(|| self.classify_error(trace_error))
    }

    fn classify_error(&self, trace_error: ImportError) -> FileError {
        if self.byte_count == 0 || self.text.trim_start().starts_with(['{', '[']) {
            FileError::InvalidTrace(trace_error)
        } else if self.byte_count <= MAX_TEXT_BYTES {
            FileError::UnknownFormat(trace_error)
        } else {
            FileError::TextTooLarge(trace_error)
        }
    }
}
