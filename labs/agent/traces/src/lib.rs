//! An agent's run as an append-only [`Log`] of [`Event`]s, whether simulated or recorded. A
//! [`LogState`] is the state after a prefix of those events.
//!
//! [`TraceImporter`] reads a trace or a saved log in four stages: `json` splits the text into
//! records, `formats` converts the records into unlinked events, `linker` orders those into a
//! tree, and `notes` describes what was skipped or inferred.

mod counter;
mod error;
mod event;
mod formats;
mod importer;
mod json;
mod linker;
mod log;
mod notes;
mod records;
mod state;
mod text;
mod timestamp;
mod units;
mod unlinked;

pub use error::{ImportError, RecordError, SchemaError};
pub use event::{Event, Kind, Outcome, Text, Usage};
pub use formats::saved::serialize_log;
pub use importer::TraceImporter;
pub use json::{SyntaxCause, SyntaxError};
pub use log::{
    AppendError, ContextSize, EventMetadata, LOOP_CALL_COUNT, Log, MAX_DEPTH, MAX_EVENTS, Source,
};
pub use state::{LogState, ToolTotals};
pub use units::{EventIndex, NanoUsd};
