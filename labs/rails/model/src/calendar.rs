//! Timestamps in Western Indonesia Time (WIB), and the banks' business days.

use std::ops::{Add, Range};
use std::str::FromStr;

use jiff::civil::{Date, DateTime, Time, Weekday};
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};
use kit_model::{Nanos, SECOND};

use crate::data::{HOLIDAY_YEARS, HOLIDAYS};

/// WIB has no daylight saving time.
const WIB_OFFSET: Offset = Offset::constant(7);
/// The years that can be parsed. They are in WIB, so that any parsed value survives a round trip.
const YEAR_RANGE: Range<i16> = 2000..2100;

/// A date and time in WIB, with a resolution of one second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WibTimestamp(DateTime);

impl WibTimestamp {
    pub(crate) fn new(date: Date, time: Time) -> Self {
        Self(DateTime::from_parts(date, time))
    }

    /// Returns `None` if the year has more than four digits.
    pub fn from_unix_secs(secs: i64) -> Option<Self> {
        let timestamp = Timestamp::from_second(secs).ok()?;
        Some(Self(WIB_OFFSET.to_datetime(timestamp)))
    }

    /// Parses `2027-01-08T17:00` as WIB. It may have a space for the `T`, the Indonesian `17.00`,
    /// seconds, and an offset.
    pub fn parse(text: &str) -> Option<Self> {
        let (date, remainder) = text.trim().split_at_checked("YYYY-MM-DD".len())?;
        let (hour_and_minute, remainder) = remainder
            .strip_prefix(['T', 't', ' '])?
            .split_at_checked("HH:MM".len())?;
        let (second, zone) = match remainder.strip_prefix(':') {
            Some(remainder) => remainder.split_at_checked("SS".len())?,
            None => ("00", remainder),
        };
        let datetime = DateTime::from_parts(
            parse_canonical(date)?,
            parse_time_of_day(hour_and_minute, second)?,
        );
        let timestamp = parse_zone(zone)?.to_timestamp(datetime).ok()?;
        let datetime = WIB_OFFSET.to_datetime(timestamp);
        YEAR_RANGE
            .contains(&datetime.year())
            .then_some(Self(datetime))
    }

    pub(crate) fn get_date(self) -> Date {
        self.0.date()
    }

    pub(crate) fn get_time_of_day(self) -> Time {
        self.0.time()
    }

    /// The absolute duration between the two timestamps.
    pub fn abs_diff(self, other: Self) -> Nanos {
        Nanos::from_secs(self.0.duration_since(other.0).as_secs().unsigned_abs())
    }

    /// `2027-01-08T17:00`, the value of a `datetime-local` input.
    pub fn to_input_value(self) -> String {
        self.0.strftime("%Y-%m-%dT%H:%M").to_string()
    }

    pub fn to_rfc_3339(self) -> String {
        format!("{}+07:00", self.0)
    }

    /// `Mon 11 Jan, 08:00`.
    pub fn format_label(self) -> String {
        format!(
            "{}, {}",
            format_date(self.0.date()),
            format_time_of_day(self.0.time())
        )
    }
}

impl Add<Nanos> for WibTimestamp {
    type Output = Self;

    /// Truncates `duration` to seconds.
    fn add(self, duration: Nanos) -> Self {
        Self(self.0 + SignedDuration::from_secs((duration / SECOND) as i64))
    }
}

/// Why banks are closed on `date`, or `None` if it is a business day.
pub(crate) fn find_closure_reason(date: Date) -> Option<&'static str> {
    if matches!(date.weekday(), Weekday::Saturday | Weekday::Sunday) {
        return Some("the weekend");
    }
    HOLIDAYS
        .iter()
        .find(|(holiday, _)| *holiday == date)
        .map(|(_, name)| *name)
}

/// Whether the data file lists the holidays of `date`'s year.
pub(crate) fn has_holiday_data(date: Date) -> bool {
    HOLIDAY_YEARS.contains(&date.year())
}

/// The first business day on or after `date`.
pub(crate) fn roll_to_business_day(date: Date) -> Date {
    if find_closure_reason(date).is_some() {
        find_next_business_day(date)
    } else {
        date
    }
}

/// The first business day after `date`.
pub(crate) fn find_next_business_day(date: Date) -> Date {
    roll_to_business_day(date.tomorrow().expect("date is before the year 9999"))
}

/// `Mon 11 Jan`.
pub(crate) fn format_date(date: Date) -> String {
    date.strftime("%a %-d\u{a0}%b").to_string()
}

/// `08:00`.
pub(crate) fn format_time_of_day(time: Time) -> String {
    time.strftime("%H:%M").to_string()
}

fn parse_zone(text: &str) -> Option<Offset> {
    match text {
        "" | " WIB" => Some(WIB_OFFSET),
        "Z" | "z" => Some(Offset::UTC),
        _ => {
            // URL decoding turns an unescaped plus into a space.
            let magnitude = parse_time_of_day(text.strip_prefix(['+', ' ', '-'])?, "00")?;
            let secs = i32::from(magnitude.hour()) * 3_600 + i32::from(magnitude.minute()) * 60;
            Offset::from_seconds(if text.starts_with('-') { -secs } else { secs }).ok()
        }
    }
}

/// `hour_and_minute` is `17:00` or `17.00`.
fn parse_time_of_day(hour_and_minute: &str, second: &str) -> Option<Time> {
    parse_canonical(&format!("{}:{second}", hour_and_minute.replace('.', ":")))
}

/// Accepts only the form that jiff prints, which excludes leap seconds and other ISO 8601 forms.
fn parse_canonical<T: FromStr + ToString>(text: &str) -> Option<T> {
    text.parse::<T>()
        .ok()
        .filter(|value| value.to_string() == text)
}
