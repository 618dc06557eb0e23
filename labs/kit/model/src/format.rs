//! Formats numbers for display. All arithmetic is on integers, so native and wasm output agree.
//! The space between a number and its unit is non-breaking.

use crate::{DAY, Decimal, HOUR, MINUTE, Nanos, SECOND};

const MAX_EXCERPT_CHARS: usize = 40;

/// At most three significant figures: `0.25 ms`, `218 ms`, `3.12 s`.
pub fn format_duration(duration: Nanos) -> String {
    let precision = Nanos(10_u64.pow(duration.0.checked_ilog10().unwrap_or(0).saturating_sub(2)));
    let rounded = (duration + precision / 2).round_down_to(precision);
    if rounded < SECOND {
        format!("{}\u{a0}ms", rounded.to_decimal_millis())
    } else {
        format!("{}\u{a0}s", rounded.to_decimal_secs())
    }
}

/// Like [`format_duration`] below two minutes, then `12 min`, `2 h 14 min`, `5 d 3 h`.
pub fn format_long_duration(duration: Nanos) -> String {
    let units = [(DAY, "d"), (HOUR, "h"), (MINUTE, "min")];
    let parts =
        split_into_units(duration, &units, 2).map(|(count, unit)| format!("{count}\u{a0}{unit}"));
    let text = parts.collect::<Vec<_>>().join("\u{a0}");
    if text.is_empty() {
        format_duration(duration)
    } else {
        text
    }
}

/// A waiting time, truncated to seconds: `25 s`, `3 h 45 min`, `2 days 15 h`.
pub fn format_wait(duration: Nanos) -> String {
    let units = [(DAY, "day"), (HOUR, "h"), (MINUTE, "min"), (SECOND, "s")];
    let parts = split_into_units(duration, &units, 1).map(|(count, unit)| match unit {
        "day" => format_plural(count, unit),
        _ => format!("{count}\u{a0}{unit}"),
    });
    let text = parts.collect::<Vec<_>>().join(" ");
    if text.is_empty() {
        "0\u{a0}s".to_owned()
    } else {
        text
    }
}

/// The non-zero counts of two adjacent `units`, starting with the largest that fits `min_count`
/// times in `duration`. `units` is in descending order.
fn split_into_units<'a>(
    duration: Nanos,
    units: &[(Nanos, &'a str)],
    min_count: u64,
) -> impl Iterator<Item = (u64, &'a str)> {
    units
        .iter()
        .skip_while(move |(size, _)| duration < *size * min_count)
        .take(2)
        .scan(duration, |remainder, &(size, name)| {
            let count = *remainder / size;
            *remainder = *remainder % size;
            Some((count, name))
        })
        .filter(|(count, _)| *count > 0)
}

/// Seconds, truncated to one decimal place: `7.5`.
pub fn format_stopwatch(time: Nanos) -> String {
    format!("{}.{}", time / SECOND, time % SECOND / (SECOND / 10))
}

/// An integer percentage that is 0% or 100% only when that is exact.
pub fn format_percent(part: u64, total: u64) -> String {
    match divide_rounded(part * 100, total) {
        0 if part > 0 => "<1%".to_owned(),
        100 if part < total => ">99%".to_owned(),
        percent => format!("{percent}%"),
    }
}

/// A percentage with one decimal place, that is 0.0% only when that is exact.
pub fn format_percent_tenths(part: u64, total: u64) -> String {
    match divide_rounded(part * 1_000, total.max(1)) {
        0 if part > 0 => "<0.1%".to_owned(),
        tenths => format!("{}.{}%", tenths / 10, tenths % 10),
    }
}

/// Like [`format_percent`], but with up to one decimal place below 10%.
pub fn format_percent_adaptive(part: u64, total: u64) -> String {
    match divide_rounded(part * 1_000, total.max(1)) {
        0 if part > 0 => "<0.1%".to_owned(),
        tenths @ 1..100 => format!(
            "{}%",
            Decimal::from_billionths(tenths * (Decimal::SCALE / 10))
        ),
        _ => format_percent(part, total),
    }
}

/// Rounds half up. Returns 0 if `divisor` is 0.
pub fn divide_rounded(dividend: u64, divisor: u64) -> u64 {
    dividend
        .saturating_add(divisor / 2)
        .checked_div(divisor)
        .unwrap_or(0)
}

/// `1,234,567`.
pub fn format_count(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", format_count(count / 1000), count % 1000),
    }
}

/// `1 request`, `2 requests`.
pub fn format_plural(count: u64, noun: &str) -> String {
    let suffix = if count == 1 { "" } else { "s" };
    format!("{} {noun}{suffix}", format_count(count))
}

/// `Rp 47,500`, `−Rp 500`. `amount` is a `u64` or an `i64`.
pub fn format_rupiah(amount: impl Into<i128>) -> String {
    let amount = amount.into();
    let sign = if amount < 0 { "−" } else { "" };
    format!(
        "{sign}Rp\u{a0}{}",
        format_count(amount.unsigned_abs() as u64)
    )
}

/// Truncates user input to a length that can be quoted in a message.
pub fn format_excerpt(text: &str) -> String {
    match text.char_indices().nth(MAX_EXCERPT_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_duration_retains_three_significant_figures() {
        let actual = [0, 250_000, 218_499_999, 999_600_000, 3_125_000_000, DAY.0]
            .map(|nanos| format_duration(Nanos(nanos)).replace('\u{a0}', " "));
        assert_eq!(
            actual,
            ["0 ms", "0.25 ms", "218 ms", "1 s", "3.13 s", "86400 s"]
        );
    }

    #[test]
    fn format_long_duration_uses_a_unit_from_twice_its_size() {
        let actual = [119, 120, 7_199, 8_040, 10_830, 442_800]
            .map(|secs| format_long_duration(Nanos::from_secs(secs)).replace('\u{a0}', " "));
        assert_eq!(
            actual,
            ["119 s", "2 min", "119 min", "2 h 14 min", "3 h", "5 d 3 h"]
        );
    }

    #[test]
    fn format_wait_shows_the_two_largest_units() {
        let actual = [0, 25, 61, 13_500, 86_460, 226_800]
            .map(|secs| format_wait(Nanos::from_secs(secs)).replace('\u{a0}', " "));
        assert_eq!(
            actual,
            [
                "0 s",
                "25 s",
                "1 min 1 s",
                "3 h 45 min",
                "1 day",
                "2 days 15 h"
            ]
        );
    }

    #[test]
    fn format_percent_is_0_or_100_only_when_exact() {
        let actual = [(0, 0), (0, 9), (1, 999), (1, 8), (998, 999), (9, 9)]
            .map(|(part, total)| format_percent(part, total));
        assert_eq!(actual, ["0%", "0%", "<1%", "13%", ">99%", "100%"]);
    }

    #[test]
    fn fractional_percentages_distinguish_small_shares() {
        let shares = [(0, 9), (1, 9_999), (9, 1_000), (2, 100), (1, 8)];
        let tenths = shares.map(|(part, total)| format_percent_tenths(part, total));
        let adaptive = shares.map(|(part, total)| format_percent_adaptive(part, total));
        assert_eq!(tenths, ["0.0%", "<0.1%", "0.9%", "2.0%", "12.5%"]);
        assert_eq!(adaptive, ["0%", "<0.1%", "0.9%", "2%", "13%"]);
    }

    #[test]
    fn format_plural_groups_digits_and_inflects_the_noun() {
        assert_eq!(format_plural(1, "tap"), "1 tap");
        assert_eq!(format_plural(1_002_030, "tap"), "1,002,030 taps");
    }
}
