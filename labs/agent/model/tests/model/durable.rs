//! The durable run, with its worker killed at every event.

use agent_model::{Counter, Incident, RunState, StateKey};
use agent_traces::{Event, Outcome};

use crate::simulate_replay;

/// The values of the durable run's incidents, including `none`.
fn iter_incidents() -> impl Iterator<Item = &'static str> {
    Incident::CHOICES
        .iter()
        .filter(|choice| !choice.label.starts_with("Review"))
        .map(|choice| choice.value)
}

/// The run state that `event` sets, if any.
fn find_run_state(event: &Event) -> Option<&str> {
    let state_key = StateKey::State.to_text();
    event
        .state_entries
        .iter()
        .find(|(key, _)| *key == state_key)
        .map(|(_, value)| &**value)
}

#[test]
fn resume_never_repeats_side_effect_after_kill_at_any_event() {
    for incident in iter_incidents() {
        for seed in 1..=3 {
            let params = format!("incident={incident} seed={seed} faults=400");
            let expected = simulate_replay(&format!("{params} kill=100000"));
            for kill in 1..=expected.log.len() {
                let params = format!("{params} kill={kill}");
                let actual = simulate_replay(&params);
                assert!(actual.get_count(Counter::Messages) <= 1, "{params}");
                assert!(actual.get_count(Counter::FollowUps) <= 1, "{params}");
                // No side effect is lost, and no model call is billed twice.
                assert_eq!(actual.get_counts(), expected.get_counts(), "{params}");
                assert_eq!(actual.state.usage, expected.state.usage, "{params}");
                assert_eq!(
                    actual.get_state_value(StateKey::State),
                    expected.get_state_value(StateKey::State),
                    "{params}"
                );
            }
        }
    }
}

#[test]
fn step_restart_duplicates_message_only_after_kill_during_send() {
    let baseline = simulate_replay("faults=0");
    let events = baseline.log.get_events();
    let find_event_number =
        |name: &str| events.iter().position(|event| event.name == name).unwrap() + 1;
    let send_range = find_event_number("Request outreach.send")..find_event_number("Watch");
    for kill in 1..=events.len() {
        let replay = simulate_replay(&format!("faults=0 safeguards=all,-resume kill={kill}"));
        let expected = if send_range.contains(&kill) { 2 } else { 1 };
        assert_eq!(replay.get_count(Counter::Messages), expected, "kill={kill}");
    }
}

#[test]
fn hold_retains_escalated_state_until_human_resume() {
    let mut escalation_count = 0;
    for incident in iter_incidents() {
        let is_escalating = ["dispute", "payout", "regression"].contains(&incident);
        let kill_interval = if is_escalating { 1 } else { 20 };
        for seed in 1..=3 {
            for kill in (0..60).step_by(kill_interval) {
                let params = format!("incident={incident} seed={seed} kill={kill}");
                let replay =
                    simulate_replay(&format!("{params} safeguards=none,hold,caps,retries"));
                let mut transitions = replay
                    .log
                    .get_events()
                    .iter()
                    .filter(|event| find_run_state(event).is_some())
                    .skip_while(|event| {
                        find_run_state(event) != Some(RunState::Escalated.get_value())
                    });
                escalation_count += usize::from(transitions.next().is_some());
                assert!(
                    transitions
                        .next()
                        .is_none_or(|event| event.name == "human_resume"),
                    "{params}"
                );
            }
        }
    }
    assert!(escalation_count > 300, "{escalation_count}");
}

#[test]
fn durable_run_without_faults_makes_thirty_calls() {
    let replay = simulate_replay("faults=0");
    assert_eq!(replay.state.model_call_count, 22);
    assert_eq!(replay.state.tool_call_count, 8);
    assert_eq!(replay.state.loop_count, 0);
    assert!(
        replay
            .log
            .get_events()
            .iter()
            .all(|event| event.outcome == Outcome::Done)
    );
}

#[test]
fn durable_run_with_spike_incident_has_one_loop() {
    assert_eq!(
        simulate_replay("faults=0 incident=spike").state.loop_count,
        1
    );
}
