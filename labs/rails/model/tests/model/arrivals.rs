use jiff::civil::{DateTime, Weekday, date};
use jiff::{Timestamp, ToSpan};
use kit_model::{MINUTE, RandomStream};
use rails_model::{Arrival, Delay, WibTimestamp};

use crate::{create_rail_report, find_rail};

/// The settlement time in the report, without its offset.
fn compute_arrival(id: &str, sent_at: &str) -> String {
    let query = if id == "qris" {
        "purpose=checkout"
    } else {
        "amount=200jt"
    };
    let arrives = create_rail_report(id, &format!("{query}&at={sent_at}"))["arrives"].take();
    arrives
        .as_str()
        .unwrap()
        .strip_suffix("+07:00")
        .unwrap()
        .to_owned()
}

#[test]
fn skn_window_includes_previous_second_but_not_its_own() {
    let windows = [
        "08:00", "09:00", "10:00", "11:00", "12:00", "13:00", "14:00", "15:00", "16:45",
    ];
    let format_monday_time = |window| format!("2027-01-11T{window}:00");
    for pair in windows.windows(2) {
        let before = format_monday_time(pair[0]).parse::<DateTime>().unwrap() - 1.second();
        assert_eq!(
            compute_arrival("skn", &before.to_string()),
            format_monday_time(pair[0])
        );
        assert_eq!(
            compute_arrival("skn", &format_monday_time(pair[0])),
            format_monday_time(pair[1])
        );
    }
    assert_eq!(
        compute_arrival("skn", "2027-01-11T16:30:00"),
        format_monday_time("16:45")
    );
    assert_eq!(
        compute_arrival("skn", "2027-01-11T16:30:01"),
        "2027-01-12T08:00:00"
    );
}

#[test]
fn arrival_is_deferred_by_cutoffs_weekends_and_holidays() {
    for (id, sent, settles) in [
        ("skn", "2027-01-08T16:30:00", "2027-01-08T16:45:00"),
        ("skn", "2027-01-08T16:30:01", "2027-01-11T08:00:00"),
        ("rtgs", "2027-01-08T16:30:00", "2027-01-08T16:30:00"),
        ("rtgs", "2027-01-08T16:30:01", "2027-01-11T06:30:00"),
        ("rtgs", "2027-01-11T06:29:59", "2027-01-11T06:30:00"),
        ("rtgs", "2027-01-11T06:30:01", "2027-01-11T06:30:01"),
        ("skn", "2027-01-04T17:00:00", "2027-01-06T08:00:00"),
        ("skn", "2027-03-05T17:00:00", "2027-03-16T08:00:00"),
        ("bi-fast", "2027-03-10T23:59:50", "2027-03-11T00:00:15"),
        ("qris", "2027-01-08T23:59:59", "2027-01-12T23:59:59"),
        ("qris", "2027-01-04T10:00:00", "2027-01-07T23:59:59"),
    ] {
        assert_eq!(compute_arrival(id, sent), settles, "{id} at {sent}");
    }
}

#[test]
fn arrival_is_uncertain_outside_years_with_holiday_data() {
    for (id, sent_at, uncertain) in [
        ("skn", "2027-12-31T16:30", false),
        ("skn", "2027-12-31T16:31", true),
        ("rtgs", "2025-12-31T17:00", true),
        ("rtgs", "2026-01-01T00:00", false),
        ("bi-fast", "2030-01-01T00:00", false),
    ] {
        assert_eq!(
            create_rail_report(id, &format!("amount=200jt&at={sent_at}"))["uncertain"],
            uncertain,
            "{id} at {sent_at}"
        );
    }
}

#[test]
fn wib_timestamp_round_trips_through_any_offset() {
    let mut random = RandomStream::new(3, 0);
    for _ in 0..20_000 {
        let unix_secs = 946_771_200 + random.sample_below(99 * 365 * 86_400) as i64;
        let timestamp = Timestamp::from_second(unix_secs).unwrap();
        let actual = WibTimestamp::from_unix_secs(unix_secs).unwrap();
        assert_eq!(
            actual.to_rfc_3339(),
            timestamp
                .display_with_offset(jiff::tz::offset(7))
                .to_string()
        );
        let with_offset =
            timestamp.display_with_offset(jiff::tz::offset(random.sample_below(25) as i8 - 12));
        for text in [timestamp.to_string(), with_offset.to_string()] {
            assert_eq!(WibTimestamp::parse(&text), Some(actual), "{text}");
        }
        let expected_label = jiff::tz::offset(7)
            .to_datetime(timestamp)
            .strftime("%a %-d\u{a0}%b, %H:%M")
            .to_string();
        assert_eq!(actual.format_label(), expected_label);
    }
}

#[test]
fn wib_timestamp_parse_accepts_each_notation() {
    let expected = WibTimestamp::from_unix_secs(1_799_402_400).unwrap();
    assert_eq!(expected.format_label(), "Fri 8\u{a0}Jan, 17:00");
    assert_eq!(expected.to_input_value(), "2027-01-08T17:00");
    for text in [
        "2027-01-08T17:00",
        "2027-01-08t17.00 WIB",
        "2027-01-08 10:00:00z",
        "2027-01-08T18:00 08:00",
        "2027-01-08T06:30-03.30",
    ] {
        assert_eq!(WibTimestamp::parse(text), Some(expected), "{text}");
    }
}

#[test]
fn wib_timestamp_parse_rejects_invalid_text() {
    for text in [
        "2027-02-29T10:00",
        "2027-00-10T10:00",
        "2027-01-00T10:00",
        "2027-01-08T24:00",
        "2027-01-08T23:59:60",
        "2027-01-08",
        "now",
    ] {
        assert_eq!(WibTimestamp::parse(text), None, "{text}");
    }
    // In WIB, these are outside the years 2000 to 2099.
    assert_eq!(
        ["2099-12-31T23:59Z", "2000-01-01T00:00+09:00"].map(WibTimestamp::parse),
        [None; 2]
    );
}

/// The reference advances one minute at a time, and has its own copy of the timetable.
#[test]
fn clearing_arrival_matches_minute_by_minute_reference() {
    let file: toml::Table = crate::data_file::DATA_FILE_TEXT.parse().unwrap();
    let is_open = |datetime: DateTime| {
        !matches!(datetime.weekday(), Weekday::Saturday | Weekday::Sunday)
            && (630..=1630)
                .contains(&(i32::from(datetime.hour()) * 100 + i32::from(datetime.minute())))
            && file["holidays"]["days"]
                .get(datetime.date().to_string())
                .is_none()
    };
    let is_window =
        |datetime: DateTime| matches!((datetime.hour(), datetime.minute()), (8..=15, 0) | (16, 45));
    let mut random = RandomStream::new(4, 0);
    for _ in 0..1_500 {
        let sent =
            date(2026, 1, 1).at(0, 0, 0, 0) + (random.sample_below(730 * 1_440) as i64).minutes();
        let accepted = sent
            .series(1.minute())
            .find(|datetime| is_open(*datetime))
            .unwrap();
        let batched = accepted
            .series(1.minute())
            .skip(1)
            .find(|datetime| is_window(*datetime))
            .unwrap();
        for (id, expected) in [("rtgs", accepted), ("skn", batched)] {
            assert_eq!(
                compute_arrival(id, &sent.to_string()),
                expected.to_string(),
                "{id} at {sent}"
            );
        }
    }
}

#[test]
fn listed_credit_delay_equals_worst_arrival_while_open() {
    let opens_at = WibTimestamp::parse("2027-01-11T06:30").unwrap();
    for rail in ["bi-fast", "skn", "rtgs"].map(find_rail) {
        let compute_wait = |minute: u64| {
            let sent_at = opens_at + MINUTE * minute;
            Arrival::from_rail(rail, sent_at)
                .unwrap()
                .credited_by
                .abs_diff(sent_at)
        };
        let listed = rail
            .credit
            .value
            .and_then(Delay::to_duration_range)
            .map(|range| *range.end());
        assert_eq!((0..=600).map(compute_wait).max(), listed, "{}", rail.id);
    }
}
