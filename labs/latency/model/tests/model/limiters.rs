//! Compares each limiter with its definition, stated over the list of previous admissions.

use kit_model::{MILLISECOND, Nanos, RandomStream};
use latency_model::Algorithm;
use latency_model::limiter::{Limiter, Rule};

use crate::support::{parse_rule, sample_item};

struct Admission {
    time: Nanos,
    cost: u64,
}

fn sum_costs(admissions: &[Admission], is_included: impl Fn(Nanos) -> bool) -> u64 {
    admissions
        .iter()
        .filter(|admission| is_included(admission.time))
        .map(|admission| admission.cost)
        .sum()
}

/// Whether the definition of `rule` admits a request of `cost` at `now`.
fn should_admit(rule: &Rule, admissions: &[Admission], now: Nanos, cost: u64) -> bool {
    if cost == 0 {
        return true;
    }
    let window = rule.window;
    let window_index = now / window;
    let current_tokens = sum_costs(admissions, |time| time / window == window_index) + cost;
    match rule.algorithm {
        // No interval of t seconds may contain more than burst + rate * t tokens.
        Algorithm::Bucket | Algorithm::DelayingBucket => {
            let start_times = admissions.iter().map(|admission| admission.time);
            start_times.chain([now]).all(|start| {
                let tokens = sum_costs(admissions, |time| time >= start) + cost;
                let excess_units = u128::from(tokens.saturating_sub(rule.burst)) * 10_u128.pow(18);
                excess_units <= u128::from(rule.rate.billionths) * u128::from((now - start).0)
            })
        }
        Algorithm::FixedWindow => current_tokens <= rule.limit,
        Algorithm::SlidingLog => {
            sum_costs(admissions, |time| now - time < window) + cost <= rule.limit
        }
        Algorithm::SlidingCounter => {
            let previous_tokens = sum_costs(admissions, |time| time / window + 1 == window_index);
            let overlap = window - now % window;
            overlap * previous_tokens + window * current_tokens <= window * rule.limit
        }
        Algorithm::None => true,
    }
}

#[test]
fn limiter_matches_definition_and_retry_after_is_minimal() {
    let mut refusal_counts = [0; 6];
    for seed in 0..600 {
        let mut random = RandomStream::new(seed, 0);
        let algorithm_index = seed as usize % 6;
        let algorithm = Algorithm::ALL[algorithm_index].get_value();
        let rate_tenths = 1 + random.sample_below(200);
        let capacity = random.sample_below(9);
        let window_tenths = 1 + random.sample_below(20);
        let params = format!(
            "limiter={algorithm} rate={rate_tenths}e-1 burst={capacity} limit={capacity} \
             window={window_tenths}e-1"
        );
        let context = format!("seed {seed}: {params}");
        let rule = parse_rule(&params);
        let mut limiter = Limiter::new(rule);
        let mut admissions = Vec::new();
        let mut now = Nanos::ZERO;
        for _ in 0..80 {
            // A coarse time grid puts many arrivals exactly on a window boundary.
            now += Nanos::from_millis(random.sample_below(5).pow(2) * 25);
            let cost: u64 = sample_item(&mut random, &[1, 1, 1, 0, 2, 9]);
            let expected = should_admit(&rule, &admissions, now, cost);
            let has_tokens = limiter
                .get_available_tokens(now)
                .is_none_or(|tokens| tokens.floor() >= cost);
            assert_eq!(has_tokens, expected, "{context}");
            assert_eq!(
                limiter.try_admit(now, cost).is_some(),
                expected,
                "{context}"
            );
            if expected {
                admissions.push(Admission { time: now, cost });
                continue;
            }
            refusal_counts[algorithm_index] += 1;
            let should_admit_after =
                |wait: Nanos| should_admit(&rule, &admissions, now + wait, cost);
            match limiter.get_retry_after(now, cost) {
                Some(wait) => {
                    assert!(should_admit_after(wait), "{context}");
                    assert!(!should_admit_after(wait - Nanos(1)), "{context}");
                }
                None => assert!(!should_admit_after(Nanos::from_secs(1_000)), "{context}"),
            }
        }
    }
    assert!(
        refusal_counts[..5].iter().all(|count| *count > 1_000),
        "{refusal_counts:?}"
    );
}

#[test]
fn bucket_admits_when_refill_is_exactly_one_token() {
    let mut limiter = Limiter::new(parse_rule("rate=2 burst=5"));
    let decisions: String = (0..11)
        .map(|index| limiter.try_admit(Nanos::from_millis(index * 150), 1))
        .map(|decision| if decision.is_some() { 'y' } else { 'n' })
        .collect();
    assert_eq!(decisions, "yyyyyynynny");
}

#[test]
fn delaying_bucket_paces_simultaneous_requests_at_refill_rate() {
    let mut limiter = Limiter::new(parse_rule("limiter=delay rate=2 burst=6 delay=2"));
    let delays_ms: Vec<_> = (0..7)
        .map(|_| {
            limiter
                .try_admit(Nanos::ZERO, 1)
                .map(|delay| delay / MILLISECOND)
        })
        .collect();
    assert_eq!(
        delays_ms,
        [
            Some(0),
            Some(0),
            Some(0),
            Some(500),
            Some(1_000),
            Some(1_500),
            None
        ]
    );
}
