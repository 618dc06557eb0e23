//! Invariants of every log.

use std::sync::Arc;

use agent_model::status::get_status;
use agent_model::{
    Counter, Incident, LAB, Replay, Safeguard, convert_event_index_to_playhead, get_kill_changes,
};
use agent_traces::{LogState, Outcome, TraceImporter, serialize_log};
use kit_model::{Importer, Nanos, RandomStream, Simulation, Timeline};
use kit_test_support::parse_settings;

use crate::{create_json_report, generate_run_params, simulate_replay};

#[test]
fn replay_state_is_independent_of_seek_order() {
    for params in generate_run_params(1) {
        let mut timeline = Timeline::<Replay>::new(parse_settings(&LAB, &params));
        let log = Arc::clone(&timeline.get_simulation().log);
        let mut state = LogState::default();
        let expected_states: Vec<_> = (0..=log.len())
            .map(|event_count| {
                state.advance_to(&log, event_count);
                state.clone()
            })
            .collect();
        let mut random = RandomStream::new(1, 0);
        let jumps: Vec<_> = (0..50)
            .map(|_| random.sample_below(expected_states.len() as u64) as usize)
            .collect();
        for event_count in (0..expected_states.len()).rev().chain(jumps) {
            timeline.seek_to(Nanos::from_secs(event_count as u64));
            while !timeline.run_step(1) {}
            assert_eq!(
                timeline.get_simulation().state,
                expected_states[event_count],
                "{params} after {event_count} events"
            );
        }
    }
}

#[test]
fn fork_preserves_preceding_events() {
    let mut random = RandomStream::new(2, 0);
    for params in generate_run_params(2) {
        let original = simulate_replay(&params);
        for safeguard in Safeguard::iter_for_system(original.get_system()) {
            let event_count = random.sample_below(original.log.len() as u64 + 1) as usize;
            let fork_params = format!(
                "{params} fork={} fork_at={event_count}",
                safeguard.get_value()
            );
            let fork = simulate_replay(&fork_params);
            assert_eq!(
                fork.log.get_events()[..event_count],
                original.log.get_events()[..event_count],
                "{fork_params}"
            );
            assert_eq!(
                fork.original_log.unwrap().get_events(),
                original.log.get_events()
            );
        }
    }
}

#[test]
fn fork_of_unrelated_safeguard_is_identical() {
    for params in generate_run_params(2) {
        let original = simulate_replay(&params);
        let unrelated_safeguard = Safeguard::ALL
            .iter()
            .find(|safeguard| safeguard.get_spec().system != original.get_system())
            .unwrap();
        for name in ["none", unrelated_safeguard.get_value()] {
            let fork = simulate_replay(&format!("{params} fork={name} fork_at=7"));
            assert_eq!(fork.log.get_events(), original.log.get_events(), "{params}");
            assert_eq!(fork.find_divergence(), None, "{params}");
        }
    }
}

#[test]
fn fork_at_start_equals_run_with_safeguard_inverted() {
    for name in Safeguard::ALL.iter().map(|safeguard| safeguard.get_value()) {
        let fork = simulate_replay(&format!(
            "preset={name} safeguards=all fork={name} fork_at=0"
        ));
        let expected = simulate_replay(&format!("preset={name}"));
        assert_eq!(fork.log.get_events(), expected.log.get_events(), "{name}");
        assert!(fork.find_divergence().is_some(), "{name}");
    }
}

#[test]
fn serialize_log_round_trips_simulated_runs() {
    for params in generate_run_params(2) {
        let original = simulate_replay(&params);
        let log = TraceImporter::default()
            .import_text(&serialize_log(&original.log))
            .unwrap();
        let imported = Replay::from_completed_log(&Arc::new(log));
        assert_eq!(imported.log, original.log, "{params}");
        assert_eq!(imported.state, original.state, "{params}");
        assert_eq!(
            get_status(&imported).is_failure,
            get_status(&original).is_failure
        );
    }
}

#[test]
fn find_next_failure_visits_each_failure_and_wraps() {
    let mut timeline = Timeline::<Replay>::new(parse_settings(&LAB, "preset=quarantine until=0"));
    let expected: Vec<_> = timeline
        .get_simulation()
        .log
        .iter()
        .filter(|(_, event)| event.outcome.is_failure())
        .map(|(index, _)| index)
        .collect();
    assert!(expected.len() > 3);
    for &index in expected.iter().chain(&expected[..1]) {
        assert_eq!(timeline.run_to_playhead().find_next_failure(), Some(index));
        timeline.seek_to(convert_event_index_to_playhead(index));
    }
}

fn sample_item<T: Copy>(random: &mut RandomStream, items: &[T]) -> T {
    items[random.sample_below(items.len() as u64) as usize]
}

/// Samples a system and its rates, including their extreme values.
fn sample_system_params(random: &mut RandomStream) -> String {
    let systems = [
        "durable", "durable", "durable", "pipeline", "pipeline", "queue",
    ];
    let percents = ["0", "4", "50", "100"];
    let candidates: [(&str, &[&str]); 9] = [
        ("system", &systems),
        ("faults", &["0", "100", "2000"]),
        ("persistence", &percents),
        ("budget", &["0.001", "0.06", "10"]),
        ("git", &["pr", "direct", "milestone"]),
        ("bugs", &percents),
        ("bails", &percents),
        ("stale_specs", &percents),
        ("slowness", &["10", "100", "1000"]),
    ];
    candidates
        .map(|(name, values)| format!("{name}={}", sample_item(random, values)))
        .join(" ")
}

#[test]
fn simulation_terminates_and_attributes_violations_to_disabled_safeguards() {
    let mut random = RandomStream::new(3, 0);
    for _ in 0..3_000 {
        let system_params = sample_system_params(&mut random);
        let disabled_names: Vec<_> = Safeguard::ALL
            .iter()
            .filter(|_| random.sample_below(4) == 0)
            .map(|safeguard| safeguard.get_value())
            .collect();
        let exclusions: String = disabled_names
            .iter()
            .map(|name| format!(",-{name}"))
            .collect();
        let incident = sample_item(&mut random, Incident::ALL).get_value();
        let kill = random.sample_below(70);
        let seed = random.sample_below(1 << 32);
        let params = format!(
            "{system_params} incident={incident} safeguards=all{exclusions} kill={kill} seed={seed}"
        );

        let replay = simulate_replay(&params);
        assert!(
            replay.get_initial_time() <= replay.get_end_time(),
            "{params}"
        );
        assert!(replay.log.len() < 2_000, "{params}");
        for event in replay.log.get_events() {
            if event.outcome == Outcome::Violation {
                assert!(
                    disabled_names.contains(&&*event.rule),
                    "{params}: {}",
                    event.detail
                );
            }
        }
    }
}

#[test]
fn get_kill_changes_resumes_or_retries_regardless_of_fork() {
    let original = simulate_replay("faults=0");
    let request_index = original
        .log
        .get_events()
        .iter()
        .position(|event| event.name == "Request outreach.send")
        .unwrap();
    for fork_params in [
        "",
        "fork=resume fork_at=3",
        "fork=resume fork_at=900",
        "fork=region fork_at=3",
    ] {
        for (should_resume, expected_message_count) in [(true, 1), (false, 2)] {
            let mut settings = parse_settings(&LAB, &format!("faults=0 {fork_params}"));
            for (param, value) in get_kill_changes(&settings, request_index + 1, should_resume) {
                settings.set_value(param.name, &value).unwrap();
            }
            let message_count = Timeline::<Replay>::new(settings)
                .run_to_playhead()
                .get_count(Counter::Messages);
            assert_eq!(
                message_count, expected_message_count,
                "{fork_params} should_resume={should_resume}"
            );
        }
    }
}

#[test]
fn create_report_covers_entire_trace_and_separates_partial_totals() {
    let trace = include_str!("../../../traces/tests/fixtures/claude-subagent-queued.jsonl");
    let complete = create_json_report("", Some(trace)).unwrap();
    let partial = create_json_report("until=2", Some(trace)).unwrap();
    assert_eq!(partial["input_tokens"], 300);
    assert_eq!(partial["so_far"]["input_tokens"], 100);
    assert_eq!(partial["events_played"], 2);
    assert_eq!(partial["subagent_tokens"], 90_000);
    assert_eq!(partial["counts"], complete["counts"]);
    assert!(complete.get("so_far").is_none());

    let status = get_status(&simulate_replay("system=trace until=4"));
    assert!(
        status
            .message
            .starts_with("A generated session so far: 1 model call,")
    );
}
