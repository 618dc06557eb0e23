//! Compares the bucket with Go's `x/time/rate` and nginx's `limit_req`: with cases derived from
//! their documented rules, and with decisions recorded from them in the corpus.

use kit_model::{MILLISECOND, Nanos};
use kit_test_support::read_corpus_file;
use latency_model::limiter::Limiter;
use serde_json::Value;

use crate::support::{Row, format_csv, get_report, parse_rule, to_integer, to_integers};

/// Asserts that the limiter and the report both reproduce the decisions of Go's `AllowN`. Each
/// item of `calls` is a time in microseconds, a cost, and whether the call is allowed.
#[track_caller]
fn assert_go_decisions(params: &str, calls: &[(u64, u64, bool)]) {
    let mut limiter = Limiter::new(parse_rule(params));
    let mut rows = Vec::new();
    let mut allowed_count = 0_u64;
    for (index, &(time_us, cost, is_allowed)) in calls.iter().enumerate() {
        let time = Nanos::from_micros(time_us);
        assert_eq!(
            limiter.try_admit(time, cost).is_some(),
            is_allowed,
            "{params}: call {index}"
        );
        rows.push(Row {
            time,
            cost,
            client_id: 0,
        });
        allowed_count += u64::from(is_allowed);
    }
    assert_eq!(
        get_report(params, &format_csv(&rows))["admitted"],
        allowed_count,
        "{params}"
    );
}

/// The limiter for an nginx zone's `rate`, such as `2r/s`, and a `limit_req` directive with
/// `burst`. nginx admits `burst + 1` requests at once.
fn create_nginx_limiter(rate: &str, burst: u64, directive: &str) -> Limiter {
    let (amount, unit) = rate.split_once("r/").unwrap();
    let unit_secs = if unit == "m" { 60.0 } else { 1.0 };
    let rate_per_second = amount.parse::<f64>().unwrap() / unit_secs;
    let algorithm_params = if directive.ends_with("nodelay") {
        "limiter=bucket".to_owned()
    } else if let Some((_, delay)) = directive.split_once(" delay=") {
        format!("limiter=delay delay={delay}")
    } else {
        "limiter=delay".to_owned()
    };
    Limiter::new(parse_rule(&format!(
        "{algorithm_params} rate={rate_per_second} burst={}",
        burst + 1
    )))
}

/// Each item of `requests` is an arrival time and the expected delay, in milliseconds. `None` is a
/// rejection.
#[track_caller]
fn assert_delays_ms(mut limiter: Limiter, requests: &[(u64, Option<u64>)]) {
    for (index, &(time_ms, expected_delay_ms)) in requests.iter().enumerate() {
        let delay = limiter.try_admit(Nanos::from_millis(time_ms), 1);
        assert_eq!(
            delay,
            expected_delay_ms.map(Nanos::from_millis),
            "request {index}"
        );
    }
}

fn read_corpus_array(file_name: &str, key: &str) -> Vec<Value> {
    let text = read_corpus_file(&format!("latency/{file_name}"));
    let document: Value = serde_json::from_str(&text).unwrap();
    document[key].as_array().unwrap().clone()
}

// Go's rule: the bucket starts with `burst` tokens and refills continuously up to `burst`.
// `AllowN` succeeds if `n` tokens are available, and a failure consumes none.

#[test]
fn bucket_starts_full_and_refills_continuously_like_go() {
    assert_go_decisions(
        "rate=2 burst=2",
        &[
            (0, 1, true),
            (0, 1, true),
            (0, 1, false),
            // 0.999998 tokens, then exactly 1.
            (499_999, 1, false),
            (500_000, 1, true),
            // 1.5 tokens, then 0.5 + 0.5.
            (1_250_000, 1, true),
            (1_500_000, 1, true),
            (1_500_000, 1, false),
        ],
    );
}

#[test]
fn bucket_caps_refill_at_burst_like_go() {
    assert_go_decisions(
        "rate=10 burst=3",
        &[
            (0, 3, true),
            (60_500_000, 4, false),
            (60_500_000, 3, true),
            (60_500_000, 1, false),
        ],
    );
}

#[test]
fn bucket_consumes_nothing_on_refusal_like_go() {
    assert_go_decisions(
        "rate=1 burst=5",
        &[
            (0, 4, true),
            // 1.5 tokens.
            (500_000, 2, false),
            (500_000, 1, true),
            // 0.5 tokens, then 2.
            (500_000, 0, true),
            (2_000_000, 2, true),
        ],
    );
}

// nginx's rule: each request adds 1 to the excess, which drains at the rate and is 0 for the first
// request. A request is rejected if the excess would exceed `burst`. Otherwise it is delayed by
// `(excess - delay) / rate`, or not at all with `nodelay`.

#[test]
fn bucket_without_burst_spaces_requests_like_nginx() {
    assert_delays_ms(
        create_nginx_limiter("30r/m", 0, "limit_req zone=api"),
        &[
            (0, Some(0)),
            (1_000, None),
            (1_999, None),
            (2_000, Some(0)),
            (2_001, None),
        ],
    );
}

#[test]
fn bucket_admits_burst_plus_one_like_nginx_nodelay() {
    assert_delays_ms(
        create_nginx_limiter("1r/s", 2, "limit_req zone=api burst=2 nodelay"),
        &[
            (0, Some(0)),
            (0, Some(0)),
            (0, Some(0)),
            (0, None),
            (1_000, Some(0)),
            (1_500, None),
        ],
    );
}

#[test]
fn delaying_bucket_delays_excess_like_nginx() {
    // At 250 ms, the excess would be 2.5. At 750 ms, it is 1.5.
    assert_delays_ms(
        create_nginx_limiter("2r/s", 2, "limit_req zone=api burst=2"),
        &[
            (0, Some(0)),
            (0, Some(500)),
            (0, Some(1_000)),
            (250, None),
            (750, Some(750)),
        ],
    );
}

#[test]
fn delaying_bucket_applies_threshold_like_nginx_delay() {
    assert_delays_ms(
        create_nginx_limiter("5r/s", 3, "limit_req zone=api burst=3 delay=1"),
        &[
            (0, Some(0)),
            (0, Some(0)),
            (0, Some(200)),
            (0, Some(400)),
            (0, None),
        ],
    );
}

#[test]
#[ignore = "needs FIELDLAB_CORPUS"]
fn bucket_matches_recorded_go_decisions() {
    let vectors = read_corpus_array("token-bucket-vectors.json", "vectors");
    assert_eq!(vectors.len(), 12);
    for vector in vectors {
        let name = &vector["name"];
        let params = format!("rate={} burst={}", vector["rate"], vector["burst"]);
        let mut limiter = Limiter::new(parse_rule(&params));
        let mut csv = "time,cost\n".to_owned();
        let times_us = to_integers(&vector["arrivals_us"]);
        let costs = to_integers(&vector["costs"]);
        for (index, (time_us, cost)) in times_us.into_iter().zip(costs).enumerate() {
            let is_admitted = limiter
                .try_admit(Nanos::from_micros(time_us), cost)
                .is_some();
            assert_eq!(is_admitted, vector["allowed"][index], "{name} at {index}");
            csv += &format!(
                "{}.{:06},{cost}\n",
                time_us / 1_000_000,
                time_us % 1_000_000
            );
        }
        assert_eq!(
            get_report(&params, &csv)["admitted"],
            vector["allowed_count"],
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs FIELDLAB_CORPUS"]
fn bucket_matches_recorded_nginx_outcomes() {
    let mut patterns = read_corpus_array("nginx-results.json", "patterns");
    // The first never reaches nginx's limiter. In the second, nginx truncates the rate.
    patterns.retain(|pattern| {
        pattern["name"] != "return-skips-limiter" && pattern["name"] != "one-per-minute"
    });
    assert_eq!(patterns.len(), 13);
    for pattern in patterns {
        let name = &pattern["name"];
        let mut limiter = create_nginx_limiter(
            pattern["rate"].as_str().unwrap(),
            to_integer(&pattern["burst"]),
            pattern["directive"].as_str().unwrap(),
        );
        let mut expected_delays_ms = to_integers(&pattern["delays_ms"]).into_iter();
        for (index, time_ms) in to_integers(&pattern["arrivals_ms"]).into_iter().enumerate() {
            let outcome = match limiter.try_admit(Nanos::from_millis(time_ms), 1) {
                None => "REJECTED",
                Some(Nanos::ZERO) => "PASSED",
                Some(delay) => {
                    let expected_delay = Nanos::from_millis(expected_delays_ms.next().unwrap());
                    assert!(
                        delay.abs_diff(expected_delay) <= MILLISECOND * 2,
                        "{name} at {index}"
                    );
                    "DELAYED"
                }
            };
            assert_eq!(outcome, pattern["outcomes"][index], "{name} at {index}");
        }
        assert_eq!(expected_delays_ms.next(), None, "{name}");
    }
}
