use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use kit_model::Nanos;

/// Parses an ISO 8601 date and time into nanoseconds since 1970. A missing offset means UTC.
pub fn parse_iso_timestamp(text: &str) -> Option<Nanos> {
    let parts = Pieces::parse(text).ok()?;
    let offset = parts.to_numeric_offset().unwrap_or(Offset::UTC);
    let timestamp = offset
        .to_timestamp(parts.date().to_datetime(parts.time()?))
        .ok()?;
    timestamp.as_nanosecond().try_into().ok().map(Nanos)
}
