//! Formats money and token counts for display.

use agent_traces::NanoUsd;
use kit_model::Decimal;
use kit_model::format::{divide_rounded, format_count};

/// The exchange rate that the source's figures use.
pub const RUPIAH_PER_DOLLAR: u64 = 16_000;

/// `$0.0168` below one dollar, and `$261.60` otherwise.
pub fn format_dollars(cost: NanoUsd) -> String {
    let ten_thousandths = divide_rounded(cost.0, Decimal::SCALE / 10_000);
    if ten_thousandths < 10_000 {
        return format!("$0.{ten_thousandths:04}");
    }
    let cents = divide_rounded(cost.0, Decimal::SCALE / 100);
    format!("${}.{:02}", format_count(cents / 100), cents % 100)
}

/// Rounds to the nearest rupiah.
pub fn convert_to_rupiah(cost: NanoUsd) -> u64 {
    divide_rounded(cost.0, Decimal::SCALE / RUPIAH_PER_DOLLAR)
}

/// An axis label: `950`, `12k`, `3.4M`.
pub fn format_compact_count(count: u64) -> String {
    match count {
        0..1_000 => format_count(count),
        1_000..1_000_000 => format!("{}k", count / 1_000),
        _ => format!(
            "{}.{}M",
            format_count(count / 1_000_000),
            count / 100_000 % 10
        ),
    }
}

/// Applies `format_value`, or returns `unknown` if `value` is `None`.
pub fn format_or_unknown<T>(value: Option<T>, format_value: impl FnOnce(T) -> String) -> String {
    value.map_or_else(|| "unknown".to_owned(), format_value)
}

#[cfg(test)]
mod tests {
    use kit_model::format::format_long_duration;
    use kit_model::{HOUR, MINUTE, SECOND};

    use super::*;

    #[test]
    fn format_long_duration_uses_two_largest_units() {
        let actual = [
            90 * SECOND,
            119 * MINUTE,
            2 * HOUR,
            134 * MINUTE,
            123 * HOUR,
        ]
        .map(|duration| format_long_duration(duration).replace('\u{a0}', " "));
        assert_eq!(actual, ["90 s", "119 min", "2 h", "2 h 14 min", "5 d 3 h"]);
    }

    #[test]
    fn format_dollars_and_convert_to_rupiah_round_to_nearest() {
        let actual = [16_849_999, 999_960_000, 1_261_595_000_000]
            .map(NanoUsd)
            .map(format_dollars);
        assert_eq!(actual, ["$0.0168", "$1.00", "$1,261.60"]);
        assert_eq!(convert_to_rupiah(NanoUsd(261_600_000_000)), 4_185_600);
    }
}
