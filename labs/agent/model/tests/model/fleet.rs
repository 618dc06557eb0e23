//! Compares the fleet's statistics with closed-form results.

use agent_model::{Fleet, LAB, Replay, RunState, StateKey, WorkflowStep};
use agent_traces::NanoUsd;
use kit_model::{Job, Nanos};
use kit_test_support::parse_settings;
use serde_json::Value;

use crate::{create_json_report, simulate_replay};

/// The probability of each fault in one call, as the source article gives it.
const FAULT_RATES: [f64; 6] = [0.004, 0.006, 0.011, 0.009, 0.003, 0.002];

fn create_fleet_report(params: &str) -> Value {
    create_json_report(&format!("mode=fleet {params}"), None).unwrap()
}

fn measure_failed_share(params: &str) -> f64 {
    create_fleet_report(params)["failed_share"]
        .as_f64()
        .unwrap()
}

fn compute_call_failure_rate() -> f64 {
    1.0 - FAULT_RATES.iter().map(|rate| 1.0 - rate).product::<f64>()
}

fn compute_run_failure_rate(call_failure_rate: f64) -> f64 {
    1.0 - (1.0 - call_failure_rate).powi(30)
}

fn has_state(replay: &Replay, state: RunState) -> bool {
    replay.get_state_value(StateKey::State) == state.get_value()
}

#[test]
fn failed_share_without_safeguards_matches_thirty_independent_calls() {
    let expected = compute_run_failure_rate(compute_call_failure_rate());
    assert!((expected - 0.651).abs() < 0.001);
    for seed in 1..=3 {
        let actual = measure_failed_share(&format!("safeguards=none seed={seed}"));
        // The tolerance is three standard errors, plus the few runs that an escalation ends early.
        assert!((actual - expected).abs() < 0.018, "{actual}");
    }
}

#[test]
fn failed_share_with_two_retries_follows_cube_of_call_failure_rate() {
    let actual = measure_failed_share("runs=60000");
    let expected = compute_run_failure_rate(compute_call_failure_rate().powi(3));
    assert!((actual / expected - 1.0).abs() < 0.4, "{actual}");
    assert!(measure_failed_share("safeguards=all seed=1") < 0.02);
}

#[test]
fn failed_share_includes_persistent_faults_despite_retries() {
    let actual = measure_failed_share("persistence=10");
    let expected = compute_run_failure_rate(compute_call_failure_rate() / 10.0);
    assert!((actual - expected).abs() < 0.01, "{actual}");
}

#[test]
fn fleet_cost_equals_sum_of_parts() {
    let run_cost = simulate_replay("faults=0").state.usage.cost.unwrap();
    assert!(run_cost.0.abs_diff(14_000_000 + 2_000_000 + 800_000) < 20);
    let report = create_fleet_report("faults=0");
    let parts = report["cost_usd_by_part"].as_object().unwrap();
    let sum_of_parts: f64 = parts.values().map(|cost| cost.as_f64().unwrap()).sum();
    let total = report["cost_usd"].as_f64().unwrap();
    assert!((sum_of_parts - total).abs() < 1e-6, "{total}");
    // 168 + 24 + 9.60 + 42 + 18, minus the calls that escalated runs did not make.
    assert!((258.0..261.6).contains(&total), "{total}");
    assert_eq!(
        report["cost_idr"].as_f64().unwrap(),
        (total * 16_000.0).round()
    );
}

#[test]
fn fleet_totals_match_individual_replays_for_any_step_size() {
    let params = "safeguards=all,-retries incident=regression incident_share=30 runs=300";
    let settings = parse_settings(&LAB, params);
    let mut fleet = Fleet::new(&settings);
    while !fleet.run_step(1) {}
    assert_eq!(
        fleet.create_report(),
        Fleet::simulate_all_runs(&settings).create_report()
    );

    let replays: Vec<_> = (1..=300)
        .map(|number| simulate_replay(&format!("{params} run={number}")))
        .collect();
    let mut durations: Vec<_> = replays
        .iter()
        .filter(|replay| has_state(replay, RunState::Completed))
        .map(|replay| replay.state.elapsed.unwrap())
        .collect();
    durations.sort();
    let expected_p99 = durations[(durations.len() * 99).div_ceil(100) - 1];
    let actual_p99 = fleet.totals.get_percentile(990).unwrap();
    assert!(actual_p99.abs_diff(expected_p99) <= Nanos::from_millis(100));

    let first_failed_index = replays
        .iter()
        .position(|replay| has_state(replay, RunState::Failed));
    assert_eq!(
        fleet.totals.first_failed_run,
        first_failed_index.map(|index| index as u64 + 1)
    );

    let model_cost: NanoUsd = replays
        .iter()
        .filter_map(|replay| replay.state.usage.cost)
        .sum();
    assert_eq!(
        fleet.totals.get_total_cost() - NanoUsd::from_dollars(60),
        model_cost
    );

    let draft = fleet.totals.steps[WorkflowStep::Draft];
    assert!(
        draft.escalated_count * 5 > draft.reached_count,
        "the regressed prompt must escalate over 20% of drafts: {draft:?}"
    );
}

#[test]
fn fleet_counts_completed_runs_with_violations() {
    let report = create_fleet_report(
        "runs=200 faults=0 incident=crash incident_share=100 safeguards=all,-resume",
    );
    assert_eq!(report["failed_share"], 0.0);
    assert_eq!(
        report["harmed_runs"],
        report["harmed_runs_by_missing_safeguard"]["resume"]
    );
    assert!(report["harmed_runs"].as_u64().unwrap() > 190, "{report}");
}

#[test]
fn fleet_excludes_failed_and_slow_runs_from_violating_runs() {
    for (safeguard, min_run_count) in [("region", 200), ("retries", 100)] {
        let report = create_fleet_report(&format!("runs=200 safeguards=all,-{safeguard}"));
        let run_count = report["harmed_runs_by_missing_safeguard"][safeguard]
            .as_u64()
            .unwrap();
        assert!(run_count >= min_run_count, "{report}");
        assert_eq!(report["harmed_runs"], 0, "{safeguard}");
    }
}
