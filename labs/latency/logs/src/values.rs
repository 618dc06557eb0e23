//! Classifies the values of fields.

use enum_map::Enum;
use kit_model::Nanos;

use crate::date::TimestampParser;
use crate::numbers::NumberParser;

/// 2000-01-01. A smaller number may be a duration.
const MIN_EPOCH_TIME: Nanos = Nanos::from_secs(946_684_800);

#[derive(Clone, Copy, PartialEq, Eq, Enum)]
pub enum ValueKind {
    Date,
    Epoch,
    /// Seconds from the start of a recording, or a duration.
    SmallNumber,
    Other,
}

/// The kind of `value`, and its interpretation as a time.
pub fn classify_value(value: &str) -> (ValueKind, Option<Nanos>) {
    if let Some(parsed) = TimestampParser::default().parse(value) {
        return (ValueKind::Date, Some(parsed.time));
    }
    match NumberParser::default().parse_time(value) {
        Some(parsed) if parsed.time >= MIN_EPOCH_TIME => (ValueKind::Epoch, Some(parsed.time)),
        Some(parsed) => (ValueKind::SmallNumber, Some(parsed.time)),
        None => (ValueKind::Other, None),
    }
}

/// Whether `value` is a log's placeholder for a missing value.
pub fn is_missing(value: &str) -> bool {
    matches!(value, "" | "-")
}
