use thiserror::Error;

use crate::json::SyntaxError;
use crate::log::AppendError;

/// The reason that a file was rejected.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum ImportError {
    #[error("it is empty")]
    Empty,
    #[error("it is not UTF-8 text; if it is compressed, unpack it first")]
    Binary,
    /// No record has a known format, and at least one is invalid.
    #[error("it is not a trace that can be read: {0}")]
    Unrecognized(RecordError),
    #[error(
        "it is JSON, but holds no trace from Claude Code, Codex, OTLP, Jaeger, ATIF or Langfuse, \
         and no saved log"
    )]
    UnknownFormat,
    /// The format is known, but no document with events is complete.
    #[error(transparent)]
    InvalidTrace(RecordError),
    #[error("it holds no spans, steps or messages")]
    NoEvents,
    #[error("line {line}: {}", AppendError::TooManyEvents)]
    TooManyEvents { line: u32 },
    #[error("line {line}: its spans' parents form a cycle, so none of them is a root")]
    NoRootSpan { line: u32 },
    #[error("line {line}, under \"{parent_name}\": {cause}")]
    InvalidEvent {
        line: u32,
        parent_name: String,
        cause: AppendError,
    },
    #[error(
        "line {line}: this log is of version {version}, and needs a newer fieldlab: this one reads \
         version {supported_version}"
    )]
    UnsupportedVersion {
        line: u32,
        version: u64,
        supported_version: u64,
    },
    #[error("line {line}: this log has no valid version")]
    InvalidVersion { line: u32 },
}

/// The position of a skipped record, and the cause.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum RecordError {
    #[error(transparent)]
    Syntax(SyntaxError),
    #[error("line {line}: {cause}")]
    Schema { line: u32, cause: SchemaError },
}

/// The reason that a well-formed record was skipped.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum SchemaError {
    #[error("a record is in another format than the first")]
    MixedFormats,
    #[error("a list holds no record")]
    ListWithoutRecords,
    #[error("a second log starts")]
    SecondHeader,
    #[error("an event has no known kind")]
    UnknownKind,
    #[error("an event has an unknown outcome")]
    UnknownOutcome,
    #[error("a span has no id")]
    MissingSpanId,
    #[error("an observation has no id or no start")]
    IncompleteObservation,
    #[error("a step has no source")]
    MissingStepSource,
    #[error("a message has no content")]
    MissingMessageContent,
}
