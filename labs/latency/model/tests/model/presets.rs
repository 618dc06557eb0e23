//! Each preset shows the effect that it describes, and suggestions cause and fix failures.

use kit_model::{Nanos, Simulation, Timeline};
use latency_model::{
    LAB, Outcome, Readout, Run, Status, Variant, create_report, create_suggestion,
};

use crate::support::{create_timeline, simulate_run};

fn get_mean_ms(run: &Run, variant: Variant) -> f64 {
    run.lanes[variant]
        .metrics
        .latency
        .get_mean()
        .unwrap()
        .as_f64()
        / 1e6
}

fn get_status(timeline: &mut Timeline<Run>) -> Status {
    Status::from_run(timeline.run_to_playhead())
}

/// Applies the suggestion as the primary button does while paused, and returns its label.
fn apply_suggestion(timeline: &mut Timeline<Run>) -> String {
    let suggestion = create_suggestion(timeline.run_to_playhead());
    let mut settings = timeline.to_settings();
    for (param, value) in &suggestion.changes {
        settings.set_value(param.name, value).unwrap();
    }
    timeline.apply_settings(settings);
    timeline.seek_to(suggestion.details.paused_time);
    suggestion.label.into_owned()
}

fn create_initial_timeline(params: &str) -> Timeline<Run> {
    let mut timeline = create_timeline(params);
    timeline.seek_to(timeline.get_simulation().get_initial_time());
    timeline
}

#[test]
fn preset_reports_match_snapshots() {
    kit_test_support::assert_preset_snapshots!(&LAB, create_report);
}

#[test]
fn lean_variant_saves_about_thirty_percent_with_defaults() {
    for seed in 1..=20 {
        let run = simulate_run(&format!("seed={seed}"));
        let saving = 1.0 - get_mean_ms(&run, Variant::Lean) / get_mean_ms(&run, Variant::Chatty);
        assert!((0.28..0.33).contains(&saving), "seed {seed}: {saving}");
    }
}

#[test]
fn suggestion_overloads_default_run_then_fixes_it() {
    for second in 1..=40 {
        let mut timeline = create_timeline(&format!("until={second}"));
        assert!(!get_status(&mut timeline).is_failure(), "at {second} s");
        assert_eq!(apply_suggestion(&mut timeline), "Send a crowd, no limit");
        assert_eq!(get_status(&mut timeline), Status::Overload, "at {second} s");
        assert_eq!(apply_suggestion(&mut timeline), "Add the token bucket");
        assert_eq!(get_status(&mut timeline), Status::Refusing, "at {second} s");
    }
}

#[test]
fn ten_requests_preset_refuses_three() {
    let run = simulate_run("preset=ten-requests");
    let metrics = &run.lanes[Variant::Chatty].metrics;
    assert_eq!(metrics.admitted_count, 7);
    assert_eq!(metrics.refused_count, 3);
}

#[test]
fn no_limiter_preset_overflows_queue_and_raises_latency() {
    let limited_run = simulate_run("preset=flash-crowd");
    let unlimited_run = simulate_run("preset=no-limiter");
    assert!(get_mean_ms(&limited_run, Variant::Chatty) < 300.0);
    assert!(get_mean_ms(&unlimited_run, Variant::Chatty) > 1_500.0);
    let metrics = &unlimited_run.lanes[Variant::Chatty].metrics;
    assert!(metrics.outcome_counts[Outcome::Overflowed] * 3 > unlimited_run.request_count);
}

#[test]
fn window_edge_preset_admits_double_until_sliding_log_is_used() {
    let get_peak_tokens = |timeline: &mut Timeline<Run>| {
        timeline.run_to_playhead().lanes[Variant::Chatty]
            .metrics
            .peak_window_tokens
    };
    let mut timeline = create_initial_timeline("preset=window-edge");
    assert_eq!(get_peak_tokens(&mut timeline), 40);
    assert_eq!(apply_suggestion(&mut timeline), "Use a sliding log");
    timeline.seek_to(Nanos::MAX);
    assert_eq!(get_peak_tokens(&mut timeline), 20);
}

#[test]
fn retry_storm_preset_persists_unless_retries_stop_or_bucket_is_added() {
    for seed in 1..=10 {
        let get_final_status = |overrides: &str| {
            let params = format!("preset=retry-storm until=39 seed={seed} {overrides}");
            Status::from_run(&simulate_run(&params))
        };
        assert_eq!(get_final_status(""), Status::RetryStorm, "seed {seed}");
        assert!(!get_final_status("crowd_at=0").is_failure(), "seed {seed}");
        assert!(!get_final_status("retry=never").is_failure(), "seed {seed}");
    }
    let mut timeline = create_initial_timeline("preset=retry-storm");
    timeline.seek_to(Nanos::from_secs(30));
    assert_eq!(apply_suggestion(&mut timeline), "Add the token bucket");
    assert!(!get_status(&mut timeline).is_failure());
}

#[test]
fn readout_shows_outage_during_retry_storm() {
    let simulate_until = |second: u64| simulate_run(&format!("preset=retry-storm until={second}"));
    let healthy_readout = Readout::new(&simulate_until(5), Variant::Chatty);
    assert_eq!(healthy_readout.label, "average");
    assert_eq!(healthy_readout.detail, "0% failed");
    assert!(!healthy_readout.is_failure);

    let answered_count = simulate_until(9).lanes[Variant::Chatty]
        .metrics
        .count_answered();
    for second in 10..40 {
        let run = simulate_until(second);
        let metrics = &run.lanes[Variant::Chatty].metrics;
        let readout = Readout::new(&run, Variant::Chatty);
        let waiting_count = run.request_count - metrics.count_finished();
        assert_eq!(metrics.count_answered(), answered_count, "at {second} s");
        assert_eq!(readout.value, "0 answered");
        assert_eq!(readout.detail, format!("{waiting_count} waiting"));
    }

    let run = simulate_run("preset=retry-storm");
    let failed_count = run.lanes[Variant::Chatty].metrics.count_failed();
    let failed_percent = failed_count as f64 * 100.0 / run.request_count as f64;
    assert_eq!(
        Readout::new(&run, Variant::Chatty).value,
        format!("{failed_percent:.0}% failed")
    );
}
