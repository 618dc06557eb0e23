//! Compares each safeguard disabled and enabled, by the log's contents as well as its violations.

use agent_model::status::{find_highlight, get_caveat, get_status};
use agent_model::{
    Counter, LAB, PullRequestField, Replay, Safeguard, StateKey, compare_logs, get_suggestion,
};
use agent_traces::{Kind, NanoUsd, Outcome};
use kit_model::format::format_duration;
use kit_model::{HOUR, MINUTE, Nanos, Timeline};
use kit_test_support::parse_settings;

use crate::simulate_replay;

fn count_events(replay: &Replay, name_prefix: &str) -> usize {
    replay
        .log
        .get_events()
        .iter()
        .filter(|event| event.name.starts_with(name_prefix))
        .count()
}

fn get_run_state(replay: &Replay) -> &str {
    replay.get_state_value(StateKey::State)
}

fn get_elapsed(replay: &Replay) -> Nanos {
    replay.state.elapsed.unwrap()
}

fn get_cost(replay: &Replay) -> NanoUsd {
    replay.state.usage.cost.unwrap()
}

fn get_max_context_tokens(replay: &Replay) -> u64 {
    replay
        .log
        .get_context_sizes()
        .iter()
        .map(|size| size.input_tokens)
        .max()
        .unwrap()
}

fn get_second_lane_start(replay: &Replay) -> Option<Nanos> {
    replay
        .log
        .get_events()
        .iter()
        .find(|event| event.actor == "Lane 2" && event.kind == Kind::Model)
        .unwrap()
        .start
}

fn is_head_approved(replay: &Replay) -> bool {
    replay.get_state_value(StateKey::PullRequest(PullRequestField::Approved))
        == replay.get_state_value(StateKey::PullRequest(PullRequestField::Head))
}

/// Whether every model call, and no other event, takes longer in `off` than in `on`.
fn is_only_model_slower(off: &Replay, on: &Replay) -> bool {
    let mut pairs = off.log.get_events().iter().zip(on.log.get_events());
    pairs.all(|(distant, local)| {
        if local.kind == Kind::Model {
            distant.duration > local.duration
        } else {
            distant.duration == local.duration
        }
    })
}

/// Whether the run without `safeguard` (`off`) is worse than the run with it (`on`), in the respect
/// that `safeguard` addresses.
fn has_expected_regression(safeguard: Safeguard, off: &Replay, on: &Replay) -> bool {
    let get_counts = |counter| (off.get_count(counter), on.get_count(counter));
    let is_higher_when_off = |counter| off.get_count(counter) > on.get_count(counter);
    let off_state = get_run_state(off);
    let on_state = get_run_state(on);
    let fails_only_when_off = off_state == "failed" && on_state == "completed";
    match safeguard {
        Safeguard::Resume | Safeguard::Keys | Safeguard::Clock => {
            get_counts(Counter::Messages) == (2, 1)
        }
        Safeguard::Retries | Safeguard::Strict | Safeguard::Breaker => fails_only_when_off,
        Safeguard::Timeouts => get_elapsed(off) > 15 * MINUTE && get_elapsed(on) < 2 * MINUTE,
        Safeguard::Capabilities => get_counts(Counter::Exports) == (1, 0),
        Safeguard::Caps => get_counts(Counter::Payouts) == (1, 0) && on_state == "escalated",
        Safeguard::Stuck => {
            matches!(get_counts(Counter::UnusablePlans), (11.., 3)) && on_state == "stuck"
        }
        Safeguard::Quarantine => get_counts(Counter::Leaks) == (1, 0) && on_state == "quarantined",
        Safeguard::Hold => {
            count_events(off, "human_resume") == 0
                && off.get_count(Counter::Messages) == 1
                && count_events(on, "human_resume") == 1
        }
        Safeguard::Budget => {
            get_cost(off) > NanoUsd(120_000_000) && get_cost(on) < NanoUsd(70_000_000)
        }
        Safeguard::Summary => fails_only_when_off && get_max_context_tokens(on) < 128_000,
        Safeguard::Episodes => get_counts(Counter::Messages) == (1, 0),
        Safeguard::PromptHash => get_counts(Counter::Reproduced) == (0, 1),
        // The preset promises a fifth of a second for each model call, which is 4.4 s for 22 calls.
        Safeguard::Region => {
            off.state.model_call_count == 22
                && format_duration(get_elapsed(off) - get_elapsed(on)) == "4.47\u{a0}s"
                && is_only_model_slower(off, on)
        }
        Safeguard::Parking => {
            off_state == "awaiting_tool" && on_state == "completed" && get_elapsed(on) > 100 * HOUR
        }
        Safeguard::Handoff => matches!(get_counts(Counter::DriftedTasks), (11.., 0)),
        Safeguard::Verify | Safeguard::SecondReview => is_higher_when_off(Counter::BugsOnMain),
        Safeguard::Precondition | Safeguard::Detour => {
            off.get_count(Counter::TasksDone) < on.get_count(Counter::TasksDone)
        }
        Safeguard::Healing => matches!(get_counts(Counter::Interruptions), (1.., 0)),
        Safeguard::Notify => matches!(get_counts(Counter::IdleMinutes), (61.., 15)),
        Safeguard::Approval => {
            !is_head_approved(off) && is_head_approved(on) && off_state == "merged"
        }
        Safeguard::Profile => get_elapsed(off) > 15 * MINUTE && get_elapsed(on) < 15 * MINUTE,
        Safeguard::Delta => {
            is_higher_when_off(Counter::Reviewers) && get_cost(off) > get_cost(on) * 3 / 2
        }
        Safeguard::Claims => {
            count_events(off, "Design") == 2
                && count_events(on, "Design") == 1
                && on.get_state_value(StateKey::Claim) == "expired"
        }
        Safeguard::Split => get_counts(Counter::PullRequests) == (4, 1),
        Safeguard::Controller => {
            get_counts(Counter::KnownDefectsApproved) == (1, 0) && on_state == "needs_a_person"
        }
        Safeguard::Progress => get_elapsed(off) > get_elapsed(on) + 30 * MINUTE,
        Safeguard::Parser => off_state == "needs_a_person" && on_state == "merged",
        Safeguard::Dependencies => get_second_lane_start(off) > get_second_lane_start(on),
        Safeguard::Gate => {
            get_counts(Counter::GateRejections) == (0, 4) && off.state.violation_count == 4
        }
    }
}

#[test]
fn safeguard_prevents_the_violation_that_its_preset_causes() {
    let mut failures = Vec::new();
    for &safeguard in Safeguard::ALL {
        let name = safeguard.get_value();
        let off = simulate_replay(&format!("preset={name}"));
        let on = simulate_replay(&format!("preset={name} safeguards=all"));
        let violated_rule = off.state.first_violation.map(|index| &*off.log[index].rule);
        let is_effective = has_expected_regression(safeguard, &off, &on)
            && violated_rule == Some(name)
            && on.state.violation_count == 0;
        if !is_effective {
            let comparison = compare_logs(&off.log, &on.log);
            failures.push(format!(
                "{name}, attributed to {violated_rule:?}: {comparison:?}"
            ));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn get_suggestion_alternates_between_fixing_and_breaking_each_preset() {
    for &safeguard in Safeguard::ALL {
        let mut settings = parse_settings(&LAB, &format!("preset={}", safeguard.get_value()));
        for is_fix in [true, false, true] {
            let replay = Timeline::<Replay>::new(settings.clone())
                .run_to_playhead()
                .clone();
            let suggestion = get_suggestion(&replay, &settings).unwrap();
            assert_eq!(suggestion.details, Some(safeguard));
            assert_eq!(suggestion.is_fix, is_fix, "{safeguard:?}");
            assert_eq!(get_status(&replay).is_failure, is_fix, "{safeguard:?}");
            for (param, value) in &suggestion.changes {
                settings.set_value(param.name, value).unwrap();
            }
        }
    }
}

#[test]
fn pipeline_starts_no_agent_after_time_budget_expires() {
    let replay = simulate_replay("preset=profile safeguards=all slowness=600");
    let last_start = replay
        .log
        .get_events()
        .iter()
        .filter(|event| event.kind == Kind::Model)
        .map(|event| event.start.unwrap())
        .max()
        .unwrap();
    assert!(last_start < 15 * MINUTE);
    assert!(get_elapsed(&replay) >= 15 * MINUTE);
    assert_eq!(get_run_state(&replay), "needs_a_person");
}

/// Part of the name, and the outcome, of the event that demonstrates `safeguard` when it is enabled.
fn get_expected_highlight(safeguard: Safeguard) -> Option<(&'static str, Outcome)> {
    let highlight = match safeguard {
        Safeguard::Resume => ("Message delivered", Outcome::Done),
        Safeguard::Keys => ("Known key", Outcome::Caught),
        Safeguard::Retries => ("Retry", Outcome::Retried),
        Safeguard::Strict => ("Strict retry", Outcome::Retried),
        Safeguard::Timeouts => ("outreach.send", Outcome::Failed),
        Safeguard::Breaker => ("Breaker open", Outcome::Caught),
        Safeguard::Capabilities => ("Refuse borrowers.export", Outcome::Caught),
        Safeguard::Caps => ("Run escalated", Outcome::Caught),
        Safeguard::Stuck => ("Run stuck", Outcome::Caught),
        Safeguard::Quarantine => ("Run quarantined", Outcome::Caught),
        Safeguard::Hold => ("The queue redelivers the run", Outcome::Caught),
        Safeguard::Budget => ("Run failed", Outcome::Caught),
        Safeguard::Summary => ("Summarise", Outcome::Caught),
        Safeguard::Episodes => ("Skip the reminder", Outcome::Caught),
        Safeguard::PromptHash => ("An engineer replays the run", Outcome::Caught),
        // A local region removes latency without recording an event.
        Safeguard::Region => return None,
        Safeguard::Parking => ("A deploy restarts the workers", Outcome::Caught),
        Safeguard::Clock => ("Not yet a day", Outcome::Caught),
        Safeguard::Handoff => ("'s note", Outcome::Caught),
        Safeguard::Verify => ("verify", Outcome::Caught),
        Safeguard::SecondReview => ("Second review", Outcome::Caught),
        Safeguard::Precondition => ("Hold the next task", Outcome::Caught),
        Safeguard::Healing => ("Heal ", Outcome::Caught),
        Safeguard::Detour => ("Pass ", Outcome::Caught),
        Safeguard::Notify => ("Notify the owner, and wait", Outcome::Waiting),
        Safeguard::Approval => ("Refuse to merge", Outcome::Caught),
        Safeguard::Profile => ("Profile: ", Outcome::Done),
        Safeguard::Delta => ("agents read", Outcome::Done),
        Safeguard::Claims => ("A second session starts", Outcome::Caught),
        Safeguard::Split => ("Read the work items", Outcome::Caught),
        Safeguard::Controller => ("Exit 4: needs a person", Outcome::Caught),
        Safeguard::Progress => ("Stalled", Outcome::Caught),
        Safeguard::Parser => ("node --test", Outcome::Done),
        Safeguard::Dependencies => ("Start early", Outcome::Done),
        Safeguard::Gate => ("Gate: ", Outcome::Caught),
    };
    Some(highlight)
}

#[test]
fn find_highlight_selects_event_that_demonstrates_enabled_safeguard() {
    for &safeguard in Safeguard::ALL {
        let replay = simulate_replay(&format!("preset={} safeguards=all", safeguard.get_value()));
        let event = find_highlight(&replay, Some(safeguard)).map(|index| &replay.log[index]);
        match (event, get_expected_highlight(safeguard)) {
            (Some(event), Some((name, outcome))) => {
                assert!(event.name.contains(name), "{safeguard:?}: {}", event.name);
                assert_eq!(event.outcome, outcome, "{safeguard:?}");
            }
            (None, None) => {}
            (actual, expected) => panic!("{safeguard:?}: expected {expected:?}, not {actual:?}"),
        }
    }
}

#[test]
fn get_caveat_and_guide_label_scripted_scenarios() {
    let guide = include_str!("../../../../../content/labs/agent.md");
    let scripted_names = [
        "parking",
        "clock",
        "hold",
        "prompt-hash",
        "parser",
        "split",
        "gate",
        "claims",
        "approval",
    ];
    for name in Safeguard::ALL.iter().map(|safeguard| safeguard.get_value()) {
        let expected = scripted_names.contains(&name);
        for safeguards in ["", "safeguards=all"] {
            let caveat = get_caveat(&simulate_replay(&format!("preset={name} {safeguards}")));
            assert_eq!(
                caveat.is_some_and(|text| text.starts_with("Scripted scenario")),
                expected,
                "{name}"
            );
        }
        assert_eq!(
            guide.contains(&format!("| `{name}` (scripted) |")),
            expected,
            "{name}"
        );
    }
}
