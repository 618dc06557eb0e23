//! Timestamps in logs: `31/Jan/2027:12:00:00 +0100`, `2027-01-31T12:00:00.5Z` and their variants.
//! A timestamp with no offset is in UTC.
//!
//! No single jiff format covers the variants, so the text is split into its date, time of day and
//! zone, and jiff parses the parts.

use std::ops::Range;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::Offset;
use kit_model::{Nanos, SECOND};

/// A date in 1973. A smaller time is an offset from the start of a recording.
pub const MIN_ABSOLUTE_TIME: Nanos = Nanos::from_secs(100_000_000);
/// Nanoseconds since 1970 fit in 64 bits until 2554.
const YEAR_RANGE: Range<i16> = 1970..2500;
/// `%3d` is a day of one to three digits.
const DATE_FORMATS: [&str; 2] = ["%Y-%m-%d", "%3d-%b-%Y"];
/// Formats for an offset without its sign. `%z` rejects unpadded hours.
const OFFSET_FORMATS: [&str; 4] = ["%H:%M", "%H%M", "%H:", "%H"];
/// This many digits after the nanoseconds are ignored.
const MAX_SURPLUS_DIGITS: usize = 9;

/// The value of a time field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParsedTime {
    pub time: Nanos,
    /// Whether the text has sub-second digits, even if they are zero.
    pub has_fraction: bool,
}

/// Parses timestamps. Consecutive lines usually share a date and a zone, so both are cached.
#[derive(Default)]
pub struct TimestampParser {
    date_cache: ParseCache<Date>,
    offset_cache: ParseCache<Offset>,
}

impl TimestampParser {
    pub fn parse(&mut self, text: &str) -> Option<ParsedTime> {
        let parts = split_timestamp(text)?;
        let datetime = match parse_iso_datetime(parts.datetime) {
            Some(datetime) => datetime,
            None => {
                let date = self.date_cache.get_or_parse(parts.date, parse_date)?;
                DateTime::from_parts(date, parse_time_of_day(parts.time_of_day)?)
            }
        };
        if !YEAR_RANGE.contains(&datetime.year()) {
            return None;
        }
        let offset = self.offset_cache.get_or_parse(parts.zone, parse_zone)?;
        let mut nanos = offset.to_timestamp(datetime).ok()?.as_nanosecond();
        if datetime.second() == 59 && is_leap_second(parts.time_of_day) {
            // jiff clamps second 60 to 59, whereas Unix time counts it as the next second.
            nanos += i128::from(SECOND.0);
        }
        let fraction = parts.time_of_day.split_once(['.', ',']);
        Some(ParsedTime {
            time: Nanos(nanos.try_into().ok()?),
            has_fraction: fraction.is_some_and(|(_, digits)| !digits.is_empty()),
        })
    }
}

/// `2027-01-31 12:00:00`, in UTC.
pub fn format_timestamp(time: Nanos) -> String {
    let timestamp = Timestamp::from_second((time / SECOND) as i64)
        .expect("64-bit nanoseconds are within jiff's range");
    let datetime = Offset::UTC.to_datetime(timestamp);
    format!("{} {}", datetime.date(), datetime.time())
}

/// The most recent text that was parsed successfully, and its value.
struct ParseCache<T> {
    text: String,
    value: Option<T>,
}

impl<T> Default for ParseCache<T> {
    fn default() -> Self {
        Self {
            text: String::new(),
            value: None,
        }
    }
}

impl<T: Copy> ParseCache<T> {
    fn get_or_parse(&mut self, text: &str, parse: impl Fn(&str) -> Option<T>) -> Option<T> {
        if self.value.is_none() || self.text != text {
            self.value = Some(parse(text)?);
            text.clone_into(&mut self.text);
        }
        self.value
    }
}

struct TimestampParts<'a> {
    /// Everything before `zone`.
    datetime: &'a str,
    date: &'a str,
    /// Contains only digits and `:.,`.
    time_of_day: &'a str,
    zone: &'a str,
}

fn split_timestamp(text: &str) -> Option<TimestampParts<'_>> {
    // The search for the date's end starts after the month, because `Oct` contains a `t`.
    let mut bytes = text.bytes().enumerate();
    bytes.find(|(_, byte)| matches!(byte, b'-' | b'/'))?;
    bytes.find(|(_, byte)| matches!(byte, b'-' | b'/'))?;
    let (date_end, _) = bytes.find(|(_, byte)| matches!(byte, b'T' | b't' | b' ' | b':'))?;
    let zone_start = bytes
        .find(|(_, byte)| !matches!(byte, b'0'..=b'9' | b':' | b'.' | b','))
        .map_or(text.len(), |(index, _)| index);
    Some(TimestampParts {
        datetime: &text[..zone_start],
        date: &text[..date_end],
        time_of_day: &text[date_end + 1..zone_start],
        zone: &text[zone_start..],
    })
}

/// Parses ISO 8601's extended format. Unlike jiff, this requires the seconds.
fn parse_iso_datetime(text: &str) -> Option<DateTime> {
    let has_byte = |index: usize, expected: u8| text.as_bytes().get(index) == Some(&expected);
    if has_byte(4, b'-') && has_byte(13, b':') && has_byte(16, b':') {
        DateTimeParser::new().parse_datetime(text).ok()
    } else {
        None
    }
}

/// Parses `2027-1-31` or `31-Jan-2027`, in which `/` may replace `-`.
fn parse_date(text: &str) -> Option<Date> {
    let text = text.replace('/', "-");
    // jiff allows whitespace and `+` before a number.
    if !text
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    {
        return None;
    }
    parse_with_any_format(&DATE_FORMATS, &text)?.to_date().ok()
}

/// Parses `9:05:00` or `09:05:00,25`.
fn parse_time_of_day(text: &str) -> Option<Time> {
    let (mut fields, length) = BrokenDownTime::parse_prefix("%H:%M:%S", text).ok()?;
    let mut remainder = &text[length..];
    if let Some(digits) = remainder.strip_prefix(['.', ',']) {
        remainder = digits;
        if let Ok((fraction, length)) = BrokenDownTime::parse_prefix("%f", digits) {
            fields
                .set_subsec_nanosecond(fraction.subsec_nanosecond())
                .ok()?;
            remainder = &digits[length..];
        }
    }
    if remainder.len() > MAX_SURPLUS_DIGITS || !remainder.bytes().all(|byte| byte.is_ascii_digit())
    {
        return None;
    }
    fields.to_time().ok()
}

fn is_leap_second(time_of_day: &str) -> bool {
    time_of_day
        .rsplit_once(':')
        .is_some_and(|(_, seconds)| seconds.starts_with("60"))
}

/// Parses a name for UTC, or a numeric offset that may be followed by a zone abbreviation.
fn parse_zone(text: &str) -> Option<Offset> {
    let text = text.strip_prefix(' ').unwrap_or(text);
    if matches!(text, "" | "Z" | "z" | "UTC" | "GMT") {
        return Some(Offset::UTC);
    }
    let magnitude = text
        .strip_prefix(['+', '-'])?
        .trim_end_matches(|character: char| character.is_ascii_uppercase())
        .trim_ascii_end();
    if !magnitude
        .bytes()
        .all(|byte| byte.is_ascii_digit() || byte == b':')
    {
        return None;
    }
    let time = parse_with_any_format(&OFFSET_FORMATS, magnitude)?
        .to_time()
        .ok()?;
    let seconds = i32::from(time.hour()) * 3_600 + i32::from(time.minute()) * 60;
    Offset::from_seconds(if text.starts_with('-') {
        -seconds
    } else {
        seconds
    })
    .ok()
}

fn parse_with_any_format(formats: &[&str], text: &str) -> Option<BrokenDownTime> {
    formats
        .iter()
        .find_map(|format| BrokenDownTime::parse(format, text).ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 2027-01-31 12:00:00 UTC.
    const NOON: Nanos = Nanos::from_secs(1_801_396_800);

    #[test]
    fn parse_accepts_each_timestamp_variant() {
        let mut parser = TimestampParser::default();
        for (text, time, has_fraction) in [
            ("2027-01-31T12:00:00Z", NOON, false),
            ("2027-01-31t12:00:00z", NOON, false),
            ("2027-01-31 12:00:00.000 UTC", NOON, true),
            ("2027-01-31 12:00:00,5 GMT", NOON + SECOND / 2, true),
            ("2027-01-31 12:00:00.", NOON, false),
            ("2027-01-31T12:00:00.000000001999Z", NOON + Nanos(1), true),
            ("2027-01-31T11:59:60Z", NOON, false),
            ("2027-01-31 19:00:00 +0700 WIB", NOON, false),
            ("2027-01-31T17:30:00+05:30", NOON, false),
            ("2027/1/31 4:0:0-8", NOON, false),
            ("31/Jan/2027:13:00:00 +0100", NOON, false),
            ("31-JAN-2027 11:59:60.25", NOON + SECOND / 4, true),
            (
                "1/Oct/1970:00:00:00 +0000",
                Nanos::from_secs(23_587_200),
                false,
            ),
            ("1970-01-01T00:00:00Z", Nanos::ZERO, false),
            ("2000-02-29T00:00:00Z", Nanos::from_secs(951_782_400), false),
        ] {
            assert_eq!(
                parser.parse(text),
                Some(ParsedTime { time, has_fraction }),
                "{text}"
            );
        }
    }

    #[test]
    fn parse_rejects_incomplete_and_out_of_range_timestamps() {
        let mut parser = TimestampParser::default();
        for text in [
            "1801396800",
            "2027-01-31",
            "2027-01-31T12:00Z",
            "20270131T120000Z",
            "2027-02-29T12:00:00Z",
            "2027-01-31T24:00:00Z",
            "2027-01-31T12:00:61Z",
            "2027-01-31T12:00:00+24:00",
            "2027-01-31T12:00:00+01:00:30",
            "2027-01-31T12:00:00Z[UTC]",
            "2027-01-31 12:00:00 CET",
            "01/02/2027 12:00:00",
            "1969-12-31T23:59:59Z",
            "1970-01-01T00:00:00+01:00",
            "2500-01-01T00:00:00Z",
        ] {
            assert_eq!(parser.parse(text), None, "{text}");
        }
    }

    #[test]
    fn format_timestamp_truncates_to_seconds() {
        assert_eq!(format_timestamp(NOON + SECOND / 2), "2027-01-31 12:00:00");
        assert_eq!(format_timestamp(Nanos::MAX), "2554-07-21 23:34:33");
    }
}
