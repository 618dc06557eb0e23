//! Feeds corrupted input to the small parsers. Each accepted input is checked against a reference
//! parser or by a round trip.

use std::cell::Cell;

use fieldlab::content::PostDate;
use kit_model::Decimal;
use kit_test_support::{check_property, get_stress_factor, mutate_samples};
use payments_model::{format_plan, parse_plan};
use rails_model::{MAX_AMOUNT, WibTimestamp, parse_amount};

use crate::run_with_watchdog;

const CASE_COUNT: u32 = 10_000;

/// Calls `parse` on mutants of `samples`, and `assert_parsed` on each accepted mutant and its
/// value. At least 2% must be accepted, and at least one rejected.
fn check_parser<T: 'static>(
    samples: &[&'static str],
    parse: fn(&str) -> Option<T>,
    assert_parsed: fn(&str, T),
) {
    let samples = samples.to_vec();
    run_with_watchdog(move |watchdog| {
        let accepted_count = Cell::new(0);
        check_property(CASE_COUNT, mutate_samples(&samples), |text| {
            watchdog.start_case(&text);
            if let Some(value) = parse(&text) {
                assert_parsed(&text, value);
                accepted_count.set(accepted_count.get() + 1);
            }
        });
        let accepted_count: u32 = accepted_count.get();
        let total_count = CASE_COUNT * get_stress_factor();
        assert!(
            (total_count / 50..total_count).contains(&accepted_count),
            "{accepted_count} of {total_count} mutants were accepted"
        );
    });
}

fn parse_with_jiff(text: &str) -> Option<WibTimestamp> {
    let timestamp: jiff::Timestamp = text.parse().ok()?;
    let converted = WibTimestamp::from_unix_secs(timestamp.as_second());
    Some(converted.expect("the timestamp is in range"))
}

#[test]
fn decimal_parse_agrees_with_f64_parse() {
    let samples = [
        "12",
        "0.3",
        ".5",
        "+1e-3",
        "1.5E+2",
        "18446744073.709551615",
        "0.30000000000000004",
    ];
    check_parser(
        &samples,
        Decimal::parse_rounded,
        |text, rounded: Decimal| {
            let expected: f64 = text.parse().unwrap();
            assert!((rounded.billionths as f64 - expected * 1e9).abs() <= 0.5 + expected * 1e-6);
            if let Some(exact) = Decimal::parse(text) {
                assert_eq!(exact, rounded);
                assert_eq!(exact.to_string().parse::<f64>(), Ok(expected));
            }
        },
    );
}

#[test]
fn post_date_round_trips_through_rfc_3339() {
    let samples = [
        "2026-05-12T00:30:00.250+13:00",
        "9999-12-30 23:30:00 -0800",
        "0001-01-01 08:15 UTC",
        "2026/5/12",
        "May 12, 2026",
        "12 may 2026",
        "Tue, 12 May 2026 23:59:00 -0800",
    ];
    check_parser(&samples, PostDate::parse, |_, date: PostDate| {
        let formatted = date.to_string();
        let day = date.get_day();
        assert_eq!(PostDate::parse(&formatted), Some(date));
        assert!(
            formatted.as_bytes()[4] == b'-' && formatted.starts_with(&day.to_string()),
            "{formatted}"
        );
        assert!(date.format_long_date().ends_with(&day.year().to_string()));
    });
}

#[test]
fn wib_timestamp_parse_agrees_with_jiff() {
    let samples = [
        "2027-01-08T17:00",
        "2000-02-29 00:00:59Z",
        "2099-12-31T23:59-08:00",
        "2027-03-10t09.30 WIB",
    ];
    check_parser(
        &samples,
        WibTimestamp::parse,
        |text, timestamp: WibTimestamp| {
            let formatted = timestamp.to_rfc_3339();
            assert_eq!(parse_with_jiff(&formatted), Some(timestamp));
            if let Some(expected) = parse_with_jiff(text) {
                assert_eq!(timestamp, expected);
            }
            assert_eq!(WibTimestamp::parse(&formatted), Some(timestamp));
        },
    );
}

#[test]
fn parse_amount_preserves_significant_digits() {
    let samples = [
        "250000000",
        "Rp 250.000.000,-",
        "IDR 250,000.00",
        "1,5 juta",
        "0.25 bn",
        "1000 triliun",
        "75rb",
    ];
    check_parser(
        &samples,
        |text| parse_amount(text).ok().map(|amount| amount.0),
        |text, amount: u64| {
            let digits: String = text.chars().filter(char::is_ascii_digit).collect();
            assert!((1..=MAX_AMOUNT.0).contains(&amount));
            assert_eq!(
                amount.to_string().trim_matches('0'),
                digits.trim_matches('0')
            );
        },
    );
}

#[test]
fn parse_plan_round_trips_through_format_plan() {
    let samples: Vec<_> = payments_model::LAB
        .presets
        .iter()
        .flat_map(|preset| preset.values)
        .filter(|(name, _)| *name == "plan")
        .map(|(_, plan)| *plan)
        .collect();
    check_parser(&samples, parse_plan, |_, plan| {
        assert_eq!(parse_plan(&format_plan(&plan)), Some(plan));
    });
}
