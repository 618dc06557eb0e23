//! The interface between the parsers and the consumers of their records.

use crate::error::LogError;
use crate::skipped::SkipReason;

/// Receives the fields of a record.
pub trait FieldVisitor {
    /// Whether any field whose path starts with `prefix` is needed.
    fn should_visit_prefix(&self, _prefix: &str) -> bool {
        true
    }

    fn visit_field(&mut self, path: &str, value: &str);
}

/// Receives a sequence of records.
pub trait RecordSink: FieldVisitor {
    /// Called after the fields of each record. `text` is its first line. An error rejects the file.
    fn end_record(
        &mut self,
        line_number: u64,
        text: &str,
        status: RecordStatus,
    ) -> Result<(), LogError>;
}

#[derive(Clone, Copy)]
pub enum RecordStatus {
    Valid,
    Invalid(SkipReason),
    /// Digits follow the last column of a CSV row, as when `0,5` is meant as one number.
    SurplusDigits,
}
