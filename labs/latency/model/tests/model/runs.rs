//! Invariants of a run, arrival patterns, retries and traces.

use kit_model::{MILLISECOND, Nanos, ParamKind, RandomStream, SECOND, Settings, Timeline};
use latency_model::{
    LAB, Outcome, Run, SendRequest, Status, Trace, Variant, create_report, create_suggestion,
};

use crate::support::{create_timeline, get_report, sample_item, simulate_run};

/// Samples every choice parameter, and every number from its default and the values that
/// `list_candidates` returns for its minimum and maximum.
fn sample_settings(
    random: &mut RandomStream,
    list_candidates: impl Fn(&'static str, &'static str) -> Vec<&'static str>,
) -> Settings {
    let mut settings = Settings::new(&LAB);
    for param in LAB.params {
        let candidates: Vec<&str> = match param.kind {
            ParamKind::Choice(choices) => choices.iter().map(|choice| choice.value).collect(),
            ParamKind::Number { min, max, .. } => {
                [list_candidates(min, max), vec![param.default; 2]].concat()
            }
            ParamKind::Flags(_) | ParamKind::Text { .. } => continue,
        };
        // An invalid candidate leaves the default.
        if let Ok(value) = param.validate_value(sample_item(random, &candidates)) {
            settings.set_value(param.name, &value).unwrap();
        }
    }
    settings
}

/// The arrival time and key of each request of a run.
fn list_arrivals(params: &str) -> Vec<(Nanos, u64)> {
    let run = simulate_run(&format!("until=0 {params}"));
    run.iter_upcoming_requests()
        .map(|request| (request.arrival_time, request.key))
        .collect()
}

#[test]
fn run_accounts_for_every_request_at_any_step_size() {
    for seed in 0..300 {
        let mut random = RandomStream::new(seed, 0);
        let mut settings = sample_settings(&mut random, |min, _| vec![min, "3", "25", "400"]);
        settings.set_value("duration", "12").unwrap();
        let mut timeline = Timeline::<Run>::new(settings);
        for _ in 0..6 {
            timeline.seek_to(Nanos(random.sample_below(12 * SECOND.0)));
            while !timeline.run_step(1 + random.sample_below(40) as u32) {}
            timeline.record_action(SendRequest).unwrap();
        }
        let expected_report = create_report(timeline.to_settings(), None).unwrap();
        assert_eq!(timeline.create_report(), expected_report, "seed {seed}");

        timeline.seek_to(Nanos::MAX);
        let run = timeline.run_to_playhead();
        for lane in run.lanes.values() {
            let metrics = &lane.metrics;
            assert_eq!(metrics.count_finished(), run.request_count, "seed {seed}");
            assert_eq!(
                metrics.admitted_count + metrics.refused_count,
                run.request_count + metrics.retry_count,
                "seed {seed}"
            );
            assert_eq!(lane.delayed_count, 0, "seed {seed}");
            assert!(lane.pool.get_queue().is_empty(), "seed {seed}");
        }
    }
}

#[test]
fn run_never_panics_with_extreme_settings() {
    for seed in 0..400 {
        let mut random = RandomStream::new(seed, 0);
        let settings = sample_settings(&mut random, |min, max| vec![min, max, "0.000000001"]);
        let mut timeline = Timeline::<Run>::new(settings);
        timeline.seek_to(Nanos(timeline.get_playhead().0 >> random.sample_below(2)));
        if !(0..40).any(|_| timeline.run_step(2_000)) {
            continue;
        }
        let run = timeline.get_simulation();
        let message = Status::from_run(run).format_message(run);
        assert!(message.ends_with('.'), "seed {seed}");
        let mut settings = timeline.to_settings();
        for (param, value) in create_suggestion(run).changes {
            assert_eq!(
                settings.set_value(param.name, &value),
                Ok(()),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn run_stops_at_pending_event_limit() {
    let run = simulate_run("limiter=delay rate=1 burst=1000000 load=100000 duration=60");
    assert_eq!(Status::from_run(&run), Status::Stopped);
    assert!(run.stop_time.unwrap() < Nanos::from_secs(2));
}

#[test]
fn arrivals_are_independent_of_other_params() {
    let baseline = list_arrivals("");
    assert_eq!(
        list_arrivals("spread=exponential retry=backoff limiter=none"),
        baseline
    );
    let with_crowd = list_arrivals("crowd_at=5");
    assert!(with_crowd.len() > 2 * baseline.len());
    assert!(baseline.iter().all(|arrival| with_crowd.contains(arrival)));
    assert_ne!(list_arrivals("seed=2"), baseline);
}

#[test]
fn arrival_pattern_has_requested_load_and_shape() {
    let list_times = |pattern: &str| -> Vec<Nanos> {
        let arrivals = list_arrivals(&format!("traffic={pattern} load=500 duration=402"));
        arrivals.into_iter().map(|(time, _)| time).collect()
    };
    for pattern in ["poisson", "steady", "bursty", "ramp"] {
        assert!(
            list_times(pattern).len().abs_diff(201_000) < 2_500,
            "{pattern}"
        );
    }
    assert!(
        list_times("steady")
            .windows(2)
            .all(|pair| pair[1] - pair[0] == Nanos::from_millis(2))
    );

    let is_in_burst = |time: Nanos| {
        (time + Nanos::from_millis(400)) % Nanos::from_secs(4) < Nanos::from_millis(800)
    };
    assert!(list_times("bursty").into_iter().all(is_in_burst));

    let first_half_count = list_times("ramp")
        .into_iter()
        .filter(|time| *time < Nanos::from_secs(201))
        .count();
    assert!(first_half_count.abs_diff(201_000 / 4) < 1_000);
    assert!(list_times("manual").is_empty());
}

#[test]
fn latency_of_idle_handler_is_sum_of_costs() {
    let report = get_report("spread=none", "time\n0\n");
    for (index, expected_ms) in [212.0, 164.0, 153.0].into_iter().enumerate() {
        assert_eq!(report["variants"][index]["mean_ms"], expected_ms);
    }
}

#[test]
fn latency_is_measured_from_first_attempt() {
    let get_p99_ms = |retry_params: &str| {
        let params = format!("rate=0.4 burst=1 spread=none {retry_params}");
        get_report(&params, "time\n0\n0\n")["variants"][0]["p99_ms"]
            .as_f64()
            .unwrap()
    };
    assert_eq!(get_p99_ms("retry=never"), 212.0);
    // The token is refilled after 2.5 s, and Retry-After rounds up to 3 s.
    assert_eq!(get_p99_ms("retry=retry-after"), 3_210.0);
    // The third retry, at 3 s, is the first to be admitted. The handler then takes 3.182 s.
    assert_eq!(get_p99_ms("retry=immediate trip=1000"), 6_180.0);
}

#[test]
fn backoff_is_uniform_below_doubling_bound() {
    let mut timeline =
        create_timeline("burst=0 retry=backoff retries=3 backoff=100 load=1000 until=30");
    let mut pending_counts = [0_u32; 3];
    for second in 10..30 {
        timeline.seek_to(Nanos::from_secs(second));
        let lane = &timeline.run_to_playhead().lanes[Variant::Chatty];
        for (_, request) in lane.iter_pending_retries() {
            pending_counts[usize::from(request.retry_count) - 1] += 1;
        }
    }
    // By Little's law, with mean delays of 50, 100 and 200 ms, summed over 20 samples.
    for (actual, expected) in pending_counts.into_iter().zip([1_000_u32, 2_000, 4_000]) {
        assert!(
            expected.abs_diff(actual) < expected / 10,
            "{pending_counts:?}"
        );
    }
}

#[test]
fn timed_out_request_still_occupies_worker() {
    // The second request times out in service. The third would succeed if that were cancelled.
    let report = get_report(
        "limiter=none workers=1 spread=none timeout=300",
        "time\n0\n0\n0.3\n",
    );
    assert_eq!(report["variants"][0]["answered"], 1);
    assert_eq!(report["variants"][0]["timed_out"], 2);
}

#[test]
fn find_latest_traces_returns_manual_request_in_every_lane() {
    let run = simulate_run("traffic=manual limiter=delay rate=2 spread=none actions=v1_0r_0r");
    let traces = run.find_latest_traces().unwrap();
    let list_durations_ms = |trace: &Trace| {
        [
            trace.wait_time,
            trace.trip_time,
            trace.serialization_time,
            trace.work_time,
            trace.total_time,
        ]
        .map(|duration| duration / MILLISECOND)
    };
    assert_eq!(traces[Variant::Chatty].outcome, Outcome::Answered);
    assert_eq!(
        list_durations_ms(traces[Variant::Chatty]),
        [500, 30, 42, 140, 712]
    );
    assert_eq!(
        list_durations_ms(traces[Variant::Lean]),
        [500, 10, 3, 140, 653]
    );
}
