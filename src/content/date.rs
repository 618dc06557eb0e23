//! Post dates, in the formats that feeds and front matter use.

use jiff::fmt::{rfc2822, temporal::Pieces};
use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, civil};

/// A post's date. It is ordered by `timestamp`, and displayed at the UTC offset of its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PostDate {
    pub timestamp: Timestamp,
    offset: Offset,
}

impl PostDate {
    /// RFC 3339 or RFC 2822. Seconds, the time or the zone may be missing; no zone means UTC.
    pub fn parse(text: &str) -> Option<Self> {
        Self::parse_in_zone(text, &TimeZone::UTC)
    }

    /// Like [`Self::parse`], but a date with no zone is in `zone`.
    pub fn parse_in_zone(text: &str, zone: &TimeZone) -> Option<Self> {
        let text = text.trim();
        let (datetime, offset) = parse_iso_8601(text).or_else(|| parse_textual(text))?;
        // Before standard time, a zone's offset had seconds.
        let get_zone_offset = || {
            Offset::from_seconds(
                zone.to_zoned_datetime(datetime).ok()?.offset().seconds() / 60 * 60,
            )
            .ok()
        };
        let offset = offset.or_else(get_zone_offset)?;
        Some(Self {
            timestamp: offset.to_timestamp(datetime).ok()?,
            offset,
        })
        .filter(Self::is_valid_rfc_3339)
    }

    /// RFC 3339 cannot express an offset with seconds or of 24 hours or more, nor a negative year.
    fn is_valid_rfc_3339(&self) -> bool {
        self.offset.seconds() % 60 == 0
            && self.offset.seconds().abs() < 86_400
            && self.get_day().year() >= 0
    }

    /// The calendar day at the date's own UTC offset.
    pub fn get_day(self) -> civil::Date {
        self.offset.to_datetime(self.timestamp).date()
    }

    /// Formats the day as `12 May 2026`.
    pub fn format_long_date(self) -> String {
        self.get_day().strftime("%-d %B %Y").to_string()
    }
}

/// Also accepts YAML timestamps, whose fields may have one digit, and the formats of Jekyll and
/// Ruby.
fn parse_iso_8601(text: &str) -> Option<(civil::DateTime, Option<Offset>)> {
    let local_text = ["UTC", "GMT", " Z"]
        .iter()
        .find_map(|suffix| text.strip_suffix(suffix));
    let mut parts = Vec::from_iter(local_text.unwrap_or(text).split_whitespace());
    // Go writes the zone's abbreviation after its offset.
    if matches!(parts[..], [_, _, offset, _] if offset.starts_with(['+', '-'])) {
        parts.pop();
    }
    let normalized = parts.join(" ").replacen('/', "-", 2);
    let mut padded = String::new();
    for field in normalized
        .replace(" +", "+")
        .replace(" -", "-")
        .split_inclusive(['-', '+', ':', ' ', 'T', 't', 'Z'])
    {
        let digit_count = field.bytes().take_while(u8::is_ascii_digit).count();
        padded.extend([if digit_count == 1 { "0" } else { "" }, field]);
    }
    let pieces = Pieces::parse(&padded).ok()?;
    let offset = pieces
        .to_numeric_offset()
        .or(local_text.map(|_| Offset::UTC));
    Some((
        pieces.date().to_datetime(pieces.time().unwrap_or_default()),
        offset,
    ))
}

/// Parses RFC 2822 and other formats with a month name or a 12-hour time.
fn parse_textual(text: &str) -> Option<(civil::DateTime, Option<Offset>)> {
    if let Ok(zoned) = rfc2822::DateTimeParser::new()
        .relaxed_weekday(true)
        .parse_zoned_datetime(text)
    {
        return Some((zoned.datetime(), Some(zoned.offset())));
    }
    let day_formats = [
        "%d %B %Y",
        "%d %b %Y",
        "%B %d, %Y",
        "%b %d, %Y",
        "%B %d %Y",
        "%b %d %Y",
        "%Y/%m/%d",
        "%Y-%m-%d",
    ];
    let time_formats = ["", " %H:%M", " %H:%M:%S", " %I:%M %p"];
    let mut formats = day_formats.iter().flat_map(|day_format| {
        time_formats.map(|time_format| format!("{day_format}{time_format}"))
    });
    let datetime = formats.find_map(|format| civil::DateTime::strptime(format, text).ok())?;
    (datetime.year() > 999).then_some((datetime, None))
}

/// RFC 3339, at the UTC offset of the source.
impl std::fmt::Display for PostDate {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        if self.offset == Offset::UTC {
            self.timestamp.fmt(formatter)
        } else {
            self.timestamp
                .display_with_offset(self.offset)
                .fmt(formatter)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_long_date_uses_day_at_source_offset() {
        for text in [
            "2026-05-12T00:00:00Z",
            "2026-05-12T23:30:00-11:00",
            "2026-05-12T00:30:00.250+1300",
            "2026-05-12 08:15",
            " 2026-05-12 ",
            "2026-05-12 23:30:00 -0800",
            "2026/5/12",
            "May 12, 2026",
            "12 may 2026",
            "Tue, 12 May 2026 23:59:00 -0800",
            "Mon, 12 May 2026 01:00 GMT",
        ] {
            assert_eq!(
                PostDate::parse(text)
                    .map(PostDate::format_long_date)
                    .as_deref(),
                Some("12 May 2026"),
                "{text}"
            );
        }
    }

    #[test]
    fn parse_reads_every_yaml_timestamp() {
        for (text, expected) in [
            ("2018-09-14 8:30:00", "2018-09-14T08:30:00Z"),
            ("2018-9-4t8:30:00.5Z", "2018-09-04T08:30:00.5Z"),
            ("2018-09-14   21:59:43.10 -5", "2018-09-14T21:59:43.1-05:00"),
            ("2018-09-14 8:30:00 +5:30", "2018-09-14T08:30:00+05:30"),
            ("2018-09-14 8:30:00 Z", "2018-09-14T08:30:00Z"),
            ("2020-01-01 10:00:00 -0700 MST", "2020-01-01T10:00:00-07:00"),
            ("2020/01/02 10:00:00 +0800", "2020-01-02T10:00:00+08:00"),
            ("Sep 14, 2018 8:30 PM", "2018-09-14T20:30:00Z"),
        ] {
            assert_eq!(
                PostDate::parse(text)
                    .map(|date| date.to_string())
                    .as_deref(),
                Some(expected),
                "{text}"
            );
        }
    }

    #[test]
    fn parse_in_zone_applies_the_zone_only_to_a_date_without_one() {
        let jakarta = TimeZone::get("Asia/Jakarta").unwrap();
        let dates = [
            "2026-05-12 12:15",
            "2026-05-12 12:15 UTC",
            "2026-05-12T12:15-08:00",
        ]
        .map(|text| PostDate::parse_in_zone(text, &jakarta).unwrap().to_string());
        assert_eq!(
            dates,
            [
                "2026-05-12T12:15:00+07:00",
                "2026-05-12T12:15:00Z",
                "2026-05-12T12:15:00-08:00"
            ]
        );
    }

    #[test]
    fn ordering_follows_timestamp() {
        assert!(
            PostDate::parse("2026-05-13T01:00:00+09:00") < PostDate::parse("2026-05-12T20:00:00Z")
        );
    }

    #[test]
    fn parse_rejects_date_outside_rfc_3339() {
        for text in [
            "2026-05-12T00:30+13:08:15",
            "2026-05-12T00:30+25:00",
            "-000001-05-12",
        ] {
            assert_eq!(PostDate::parse(text), None, "{text}");
        }
    }

    #[test]
    fn parse_rejects_ambiguous_or_impossible_date() {
        for text in ["", "01/02/03", "01/02/2026", "2026-02-30", "yesterday"] {
            assert_eq!(PostDate::parse(text), None, "{text}");
        }
    }
}
