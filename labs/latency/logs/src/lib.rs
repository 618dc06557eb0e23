//! Recorded traffic for the latency lab. A [`LogImporter`] detects an access log, JSON Lines or CSV
//! by its content, and parses it into a [`Recording`] one chunk at a time.
//!
//! Text is split into lines (`lines`), and lines are parsed into records of named fields
//! (`records`). The first records determine which fields hold the time, client and cost
//! (`profile`), and every record then becomes an [`Entry`] (`collector`).

mod access;
mod address;
mod clients;
mod collector;
mod csv;
mod date;
mod detection;
mod error;
mod importer;
mod json;
mod lines;
mod names;
mod numbers;
mod profile;
mod radix_sort;
mod recording;
mod records;
mod sample;
mod selection;
mod skipped;
mod values;
mod visitor;

pub use clients::ClientTable;
pub use date::{MIN_ABSOLUTE_TIME, format_timestamp};
pub use error::LogError;
pub use importer::LogImporter;
pub use names::Role;
pub use recording::{Anomalies, Entry, Recording, SecondCursor, SecondPosition};
pub use sample::generate_sample_log;
pub use selection::{FIRST_HOP_SUFFIX, FieldNames, FieldSelection};
pub use skipped::SkippedLines;
