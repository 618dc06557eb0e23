//! The numbers in exported configuration. `tests/site/nginx.rs` runs one snippet on nginx itself.

use kit_model::{Decimal, RandomStream};
use latency_model::export::{Snippets, create_snippets};

use crate::support::parse_config;

fn export_snippets(params: &str) -> Option<Snippets> {
    let config = parse_config(params);
    create_snippets(&config.rule, config.scope)
}

/// Parses the number that follows the first `prefix` in `text`.
fn parse_number_after(text: &str, prefix: &str) -> f64 {
    let (_, suffix) = text.split_once(prefix).unwrap();
    let end = suffix
        .find(|character: char| !character.is_ascii_digit() && character != '.')
        .unwrap();
    suffix[..end].parse().unwrap()
}

#[test]
fn nginx_snippet_decrements_burst_and_uses_supported_rate() {
    for (params, expected_zone, expected_directive, is_rounded) in [
        (
            "rate=2 burst=6",
            "all zone=api:10m rate=2r/s;",
            "zone=api burst=5 nodelay;",
            false,
        ),
        (
            "rate=0.5 burst=1 per=client",
            "$binary_remote_addr zone=api:10m rate=30r/m;",
            "zone=api;",
            false,
        ),
        (
            "rate=2.5 burst=6 limiter=delay",
            "rate=150r/m;",
            "zone=api burst=5;",
            false,
        ),
        (
            "rate=0.001 burst=6 limiter=delay delay=2",
            "rate=1r/m;",
            "zone=api burst=5 delay=2;",
            true,
        ),
        (
            "rate=1.999 burst=6 limiter=delay delay=9",
            "rate=2r/s;",
            "zone=api burst=5 nodelay;",
            true,
        ),
    ] {
        let nginx = export_snippets(params).unwrap().nginx;
        assert!(nginx.contains(expected_zone), "{params}: {nginx}");
        assert!(
            nginx.contains(&format!("\nlimit_req {expected_directive}")),
            "{params}: {nginx}"
        );
        assert_eq!(nginx.contains("rounded up"), is_rounded, "{params}");
    }
}

#[test]
fn nginx_snippet_has_lowest_rate_not_stricter_than_rule() {
    assert!(
        export_snippets("rate=0.02")
            .unwrap()
            .nginx
            .contains("rate=2r/m;")
    );
    let to_effective_ten_thousandths = |rate_per_minute: u64| rate_per_minute * 1_000 / 60 * 10;
    for ten_thousandths in 1..30_000_u64 {
        let nginx = export_snippets(&format!("rate={ten_thousandths}e-4"))
            .unwrap()
            .nginx;
        let multiplier = if nginx.contains("r/s;") { 60 } else { 1 };
        let rate_per_minute = parse_number_after(&nginx, "rate=") as u64 * multiplier;
        assert!(
            to_effective_ten_thousandths(rate_per_minute) >= ten_thousandths,
            "{nginx}"
        );
        assert!(
            to_effective_ten_thousandths(rate_per_minute - 1) < ten_thousandths,
            "{nginx}"
        );
    }
}

#[test]
fn envoy_go_and_governor_snippets_preserve_rate_and_burst() {
    let mut random = RandomStream::new(1, 0);
    for _ in 0..2_000 {
        let significand = 1 + random.sample_below(999);
        let exponent = random.sample_below(16) as u32;
        let billionths = significand * 10_u64.pow(exponent) + random.sample_below(2);
        let exact_rate = Decimal::from_billionths(billionths);
        let rate = billionths as f64 / 1e9;
        let burst = 1 + random.sample_below(1_000);
        let snippets = export_snippets(&format!("rate={exact_rate} burst={burst}")).unwrap();

        let tokens = parse_number_after(&snippets.envoy, "per_fill: ");
        let interval_secs = parse_number_after(&snippets.envoy, "interval: ");
        let tolerance = if snippets.envoy.contains("rounded") {
            1.1e-3
        } else {
            1e-12
        };
        assert!(interval_secs >= 0.05, "{rate}");
        assert!(tokens <= f64::from(u32::MAX), "{rate}");
        assert!(
            (tokens / interval_secs / rate - 1.0).abs() < tolerance,
            "{rate}"
        );

        let period_ns = parse_number_after(&snippets.governor, "from_nanos(");
        assert!((1e9 / rate - period_ns).abs() < 1.0 + 1e-6 / rate, "{rate}");

        let bursts = [
            parse_number_after(&snippets.envoy, "max_tokens: "),
            parse_number_after(&snippets.governor, "U32::new("),
            parse_number_after(&snippets.go, &format!("NewLimiter({exact_rate}, ")),
        ];
        assert_eq!(bursts, [burst as f64; 3]);
    }
}

#[test]
fn create_snippets_rejects_rule_that_is_not_usable_bucket() {
    for params in ["limiter=none", "limiter=sliding-log", "rate=0", "burst=0"] {
        assert_eq!(export_snippets(params), None, "{params}");
    }
}
