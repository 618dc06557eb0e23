//! Compares the worker pool, with no limiter, with queueing theory.

use latency_model::Variant;

use crate::support::simulate_run;

/// No limiter, a practically unbounded queue, and a mean service time of 10 ms.
const BASE_PARAMS: &str = "limiter=none queue=10000 work=10 trip=0 serialise=0";

/// Asserts that the mean, p50, p95 and p99 are each within 3% of `expected_ms`.
fn assert_latencies_close(params: &str, expected_ms: [f64; 4]) {
    let run = simulate_run(&format!("{BASE_PARAMS} {params}"));
    let metrics = &run.lanes[Variant::Chatty].metrics;
    assert_eq!(metrics.count_failed(), 0);
    let latency = &metrics.latency;
    let actual_latencies = [
        latency.get_mean(),
        latency.get_percentile(50),
        latency.get_percentile(95),
        latency.get_percentile(99),
    ];
    let relative_errors: Vec<f64> = actual_latencies
        .iter()
        .zip(expected_ms)
        .map(|(actual, expected)| actual.unwrap().as_f64() / 1e6 / expected - 1.0)
        .collect();
    println!("{params}: {relative_errors:+.4?}");
    assert!(
        relative_errors.iter().all(|error| error.abs() < 0.03),
        "{params}: {relative_errors:?}"
    );
}

/// `mean_ms`, then the p50, p95 and p99 of a latency distribution, found by bisection.
fn compute_latencies_ms(mean_ms: f64, get_tail_probability: impl Fn(f64) -> f64) -> [f64; 4] {
    let find_quantile = |probability: f64| {
        let mut low_ms = 0.0;
        let mut high_ms = 1_000.0;
        for _ in 0..60 {
            let middle_ms = (low_ms + high_ms) / 2.0;
            if get_tail_probability(middle_ms) > 1.0 - probability {
                low_ms = middle_ms;
            } else {
                high_ms = middle_ms;
            }
        }
        low_ms
    };
    [
        mean_ms,
        find_quantile(0.5),
        find_quantile(0.95),
        find_quantile(0.99),
    ]
}

#[test]
fn pool_with_one_worker_matches_m_m_1() {
    // The service rate minus the arrival rate, per millisecond.
    let spare_rate: f64 = 0.1 - 0.08;
    let expected_ms =
        compute_latencies_ms(1.0 / spare_rate, |time_ms| (-spare_rate * time_ms).exp());
    assert_latencies_close(
        "workers=1 load=80 spread=exponential duration=40000",
        expected_ms,
    );
}

#[test]
fn pool_with_four_workers_matches_m_m_4() {
    // Rates are per millisecond.
    let arrival_rate = 0.32_f64;
    let service_rate = 0.1_f64;
    let worker_count = 4.0_f64;
    let offered_load = arrival_rate / service_rate;
    let erlang_b = (1..=4_u32).fold(1.0_f64, |blocking, server_count| {
        offered_load * blocking / (f64::from(server_count) + offered_load * blocking)
    });
    let wait_probability = erlang_b / (1.0 - offered_load / worker_count * (1.0 - erlang_b));
    let spare_rate = worker_count * service_rate - arrival_rate;
    let get_tail_probability = |time_ms: f64| {
        let service_tail = (-service_rate * time_ms).exp();
        let wait_tail = (-spare_rate * time_ms).exp();
        let combined_tail =
            (spare_rate * service_tail - service_rate * wait_tail) / (spare_rate - service_rate);
        (1.0 - wait_probability) * service_tail + wait_probability * combined_tail
    };
    let mean_ms = 1.0 / service_rate + wait_probability / spare_rate;
    assert_latencies_close(
        "workers=4 load=320 spread=exponential duration=10000",
        compute_latencies_ms(mean_ms, get_tail_probability),
    );
}

#[test]
fn pool_with_constant_service_time_matches_m_d_1() {
    // Erlang's series for the wait alternates and needs more precision than f64, so its values are
    // literals.
    assert_latencies_close(
        "workers=1 load=80 spread=none duration=40000",
        [30.0, 22.759, 76.203, 113.559],
    );
}

#[test]
fn pool_with_erlang_service_time_matches_pollaczek_khinchine() {
    let run = simulate_run(&format!("{BASE_PARAMS} workers=1 load=50 duration=10000"));
    let mean = run.lanes[Variant::Chatty]
        .metrics
        .latency
        .get_mean()
        .unwrap();
    let expected_ms = 10.0 + 0.05 * (100.0 * 1.25) / (2.0 * 0.5);
    assert!((mean.as_f64() / 1e6 / expected_ms - 1.0).abs() < 0.01);
}

#[test]
fn pool_with_bounded_queue_matches_m_m_1_k_loss() {
    let run = simulate_run(&format!(
        "{BASE_PARAMS} queue=4 workers=1 load=120 spread=exponential duration=4000"
    ));
    let load = 1.2_f64;
    let system_capacity = 5;
    let expected_loss =
        (1.0 - load) * load.powi(system_capacity) / (1.0 - load.powi(system_capacity + 1));
    let failed_count = run.lanes[Variant::Chatty].metrics.count_failed();
    let actual_loss = failed_count as f64 / run.request_count as f64;
    assert!((actual_loss / expected_loss - 1.0).abs() < 0.02);
}

#[test]
fn bucket_of_one_token_matches_closed_form_loss() {
    let run = simulate_run("rate=10 burst=1 load=30 duration=10000");
    let refused_count = run.lanes[Variant::Chatty].metrics.refused_count;
    let actual_loss = refused_count as f64 / run.request_count as f64;
    assert!((actual_loss / 0.75 - 1.0).abs() < 0.01);
}
