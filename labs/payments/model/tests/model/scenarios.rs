//! The presets, the status message and the suggestion of step mode.

use kit_model::{FlagSet, Settings, Suggestion, Timeline};
use kit_test_support::parse_settings;
use payments_model::status::format_step_status;
use payments_model::{
    Defence, LAB, Playback, Screen, Status, SuggestionDetails, create_suggestion, find_highlight,
    format_test_case, merge_preset,
};
use serde_json::json;

use crate::helpers::{CONTRACTS, create_report_json, create_run, format_run_violations};

/// A preset, the invariants that it must violate, and the defence that fixes it.
struct Scenario {
    preset: &'static str,
    invariants: &'static str,
    fix: &'static str,
}

impl Scenario {
    const fn new(preset: &'static str, invariants: &'static str, fix: &'static str) -> Self {
        Self {
            preset,
            invariants,
            fix,
        }
    }
}

const SCENARIOS: [Scenario; 17] = [
    Scenario::new("lost-reply", "I1", "key"),
    Scenario::new("key-per-click", "I1", "intent"),
    Scenario::new("key-expired", "I1", "inquire"),
    Scenario::new("poisoned-key", "I8", "fresh"),
    Scenario::new("unknown-as-failed", "I1", "unknown"),
    Scenario::new("webhook-twice", "I2", "dedupe"),
    Scenario::new("webhook-race", "I2", "atomic"),
    Scenario::new("webhook-first", "I6 I7", "inbox"),
    Scenario::new("late-failure", "I4", "ordered"),
    Scenario::new("webhook-lost", "I6 I7", "poll"),
    Scenario::new("charged-not-booked", "I1 I6", "record"),
    Scenario::new("paid-after-expiry", "I7", "cancel"),
    Scenario::new("refund-retried", "I5", "refund-key"),
    Scenario::new("two-refunds", "I5", "reserve"),
    Scenario::new("refund-fails", "I3 I6", "refund-states"),
    Scenario::new("reversed", "I6", "reversal"),
    Scenario::new("dialects", "I3", "adapter"),
];

fn play_to_end(params: &str) -> Playback {
    Timeline::<Playback>::new(parse_settings(&LAB, params))
        .run_to_playhead()
        .clone()
}

/// The status message at the end of the run, with ordinary spaces.
fn format_final_status(params: &str) -> String {
    format_step_status(&play_to_end(params)).replace('\u{a0}', " ")
}

fn create_final_suggestion(params: &str, applied_fix: FlagSet) -> Suggestion<SuggestionDetails> {
    create_suggestion(
        &play_to_end(params),
        &parse_settings(&LAB, params),
        applied_fix,
    )
}

/// The suggestion's changes as `name=value` pairs.
fn format_changes(suggestion: &Suggestion<SuggestionDetails>) -> String {
    let pairs: Vec<_> = suggestion
        .changes
        .iter()
        .map(|(param, value)| format!("{}={value}", param.name))
        .collect();
    pairs.join(" ")
}

#[test]
fn preset_violates_its_invariants_unless_defended() {
    assert!(
        LAB.presets
            .iter()
            .map(|preset| preset.name)
            .eq(SCENARIOS.map(|scenario| scenario.preset))
    );
    for Scenario {
        preset,
        invariants,
        fix,
    } in SCENARIOS
    {
        let params = format!("preset={preset}");
        let violations = format_run_violations(&params);
        assert!(
            invariants.split(' ').all(|name| violations.contains(name)),
            "{preset} violated {violations}"
        );
        assert_eq!(
            create_run(&params)
                .find_fix()
                .unwrap()
                .to_param_value(Defence::CHOICES),
            fix,
            "{preset}"
        );
        for contract in CONTRACTS {
            let defended = create_run(&format!("{params} defences=all contract={contract}"));
            assert!(defended.get_final_state().is_closed);
            assert!(!defended.has_violation(), "{preset} under {contract}");
        }
    }
}

#[test]
fn preset_without_faults_has_no_violation() {
    for Scenario { preset, .. } in SCENARIOS {
        let run = create_run(&format!("preset={preset} plan= dialect=plain"));
        assert!(!run.has_violation(), "{preset}");
        assert_eq!(run.get_final_state().count_debits(), 1, "{preset}");
        assert_eq!(run.get_final_state().get_screen(), Screen::Paid, "{preset}");
    }
}

#[test]
fn preset_injects_its_faults_under_all_defences() {
    let has_fault = |params: String| create_run(&params).get_final_state().fault_count > 0;
    for Scenario { preset, .. } in SCENARIOS {
        assert_eq!(
            has_fault(format!("preset={preset}")),
            has_fault(format!("preset={preset} defences=all")),
            "{preset}"
        );
    }
}

#[test]
fn dialect_causes_its_own_violation_unless_translated() {
    for (dialect, expected) in [("a", "I3"), ("b", "I1"), ("c", "I6 I7")] {
        let params =
            format!("preset=dialects dialect={dialect} plan=deliver-reply,return,deliver-request");
        let actual = format_run_violations(&params);
        assert!(actual.starts_with(expected), "{dialect}: {actual}");
        assert!(!create_run(&format!("{params} defences=all")).has_violation());
    }
}

#[test]
fn contract_determines_reply_to_repeated_key() {
    let has_step_text = |params: &str, text: &str| {
        create_report_json(params)["steps"]
            .to_string()
            .contains(text)
    };
    assert!(has_step_text(
        "plan=lose-reply defences=key contract=stripe",
        "repeats its answer"
    ));
    assert!(has_step_text(
        "plan=lose-reply defences=key contract=snap",
        "Reply: 409"
    ));
    assert!(has_step_text(
        "plan=lose-reply defences=key contract=stripe repeat=conflict",
        "Reply: 409"
    ));
    for params in ["contract=midtrans", "failures=forgotten"] {
        let statement = create_run(&format!("preset=poisoned-key {params}"))
            .get_final_state()
            .statement;
        assert_eq!(statement[..2], [Status::Failed, Status::Paid], "{params}");
    }
}

#[test]
fn config_durations_determine_possible_faults() {
    let has_violation = |params: &str| create_run(params).has_violation();
    assert!(!has_violation("preset=key-expired outage=60"));
    assert!(has_violation(
        "preset=key-expired outage=60 contract=midtrans"
    ));
    assert!(has_violation(
        "preset=key-expired outage=0 key_life=5 timeout=150"
    ));
    assert!(!has_violation(
        "preset=key-expired outage=0 key_life=5 timeout=149"
    ));
    let params = "flow=approval plan=lose-webhook-paid webhook_gaps=2,10";
    assert!(has_violation(&format!("{params} outage=13")));
    assert!(!has_violation(&format!("{params} outage=12")));
}

#[test]
fn report_counts_double_charge_in_integer_rupiah() {
    let report = create_report_json("plan=duplicate-tap");
    assert_eq!(report["taken"], 95_000);
    assert_eq!(report["booked"], 95_000);
    // 0.7% of 47,500 is 332.5.
    let expected =
        json!({ "Due from provider": 94_334, "Fees": 666, "Refunds": 0, "Sales": -95_000 });
    assert_eq!(report["ledger"], expected);
}

#[test]
fn suggestion_alternates_between_failure_and_fix() {
    let mut params = String::new();
    let mut statuses = Vec::new();
    for _ in 0..3 {
        params = format_changes(&create_final_suggestion(&params, FlagSet::EMPTY));
        let run = create_run(&params);
        let highlight = find_highlight(&run);
        assert!(highlight.end_index - highlight.start_index <= 5 || !run.has_violation());
        statuses.push(format_final_status(&params));
    }
    assert_eq!(
        statuses[0],
        "Charged twice: Rp 47,500. The fix: send one key with every retry."
    );
    assert!(statuses[1].starts_with("No harm done"), "{statuses:?}");
    assert_eq!(statuses[2], statuses[0]);
}

#[test]
fn format_test_case_ends_with_replay_command() {
    for Scenario { preset, .. } in SCENARIOS {
        let params = format!("preset={preset}");
        let markdown =
            format_test_case(&create_run(&params), &parse_settings(&LAB, &params)).unwrap();
        for section in ["### Steps\n\n1. ", "### Wrong result\n\n- ", "### Fix"] {
            assert!(markdown.contains(section), "{preset}: {section}");
        }
        let replay_params = markdown
            .lines()
            .find_map(|line| line.strip_prefix("fieldlab run payments "))
            .unwrap();
        assert_eq!(
            create_report_json(replay_params)["violations"],
            create_report_json(&params)["violations"],
            "{replay_params}"
        );
    }
    assert_eq!(
        format_test_case(&create_run(""), &Settings::new(&LAB)),
        None
    );
}

#[test]
fn suggestion_removes_only_the_fix() {
    let parse_defences = |names: &str| create_run(&format!("defences={names}")).config.defences;
    for (params, applied_fix, expected) in [
        ("plan=lose-reply defences=all", "none", "all,-key"),
        (
            "plan=lose-reply defences=key,poll,cancel",
            "none",
            "poll,cancel",
        ),
        (
            "preset=key-expired defences=key,inquire,poll",
            "none",
            "key,poll",
        ),
        (
            "plan=lose-reply,forget defences=key,inquire",
            "inquire",
            "key",
        ),
        // Either `reversal` or `reconcile` prevents the violation, so both must be removed.
        (
            "plan=deliver-webhook,reverse defences=reversal,reconcile,poll",
            "none",
            "poll",
        ),
    ] {
        let suggestion = create_final_suggestion(params, parse_defences(applied_fix));
        assert_eq!(suggestion.label, "Remove the fix", "{params}");
        assert_eq!(
            create_run(&format_changes(&suggestion)).config.defences,
            parse_defences(expected),
            "{params}"
        );
    }
}

#[test]
fn merge_preset_retains_edited_contract_but_not_previous_scenario() {
    let edits = "contract=snap key_life=7 webhook_gaps=1,2 outage=10 faults=3";
    let mut current = parse_settings(
        &LAB,
        &format!("preset=unknown-as-failed mode=search flow=approval {edits}"),
    );
    for preset in ["reversed", "lost-reply"] {
        current = merge_preset(&current, parse_settings(&LAB, &format!("preset={preset}")));
        let expected = parse_settings(&LAB, &format!("preset={preset} {edits}"));
        assert_eq!(
            current.iter().collect::<Vec<_>>(),
            expected.iter().collect::<Vec<_>>()
        );
    }
}

#[test]
fn format_step_status_reports_losses_without_violation() {
    for (params, expected_text, expected_losses) in [
        (
            "preset=refund-fails defences=all",
            "still owed a refund of Rp 28,500",
            r#"{"refund-owed":28500}"#,
        ),
        (
            "preset=reversed defences=ordered,reconcile",
            "goods worth Rp 47,500 went out unpaid",
            r#"{"unpaid-delivery":47500}"#,
        ),
        ("preset=two-refunds defences=all", "No harm done", "{}"),
        (
            "plan=refund,stall,bounce,deliver-reply-r1,deliver-webhook-r1-failed,refund defences=all",
            "No harm done",
            "{}",
        ),
    ] {
        let actual = format_final_status(params);
        assert!(actual.contains(expected_text), "{params}: {actual}");
        assert_eq!(
            create_report_json(params)["losses"].to_string(),
            expected_losses,
            "{params}"
        );
    }
}
