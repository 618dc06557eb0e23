//! The state search, checked against the guide and against stateright.

use kit_model::Job;
use kit_test_support::parse_settings;
use payments_model::status::format_search_verdict;
use payments_model::{
    BatchJob, Defence, Fault, Invariant, InvariantSet, LAB, MoveKind, Search, create_report,
    format_plan,
};
use serde_json::json;
use stateright::{Checker, Model};

use crate::helpers::{
    CONTRACTS, create_report_json, create_run, format_invariants, format_run_violations, run_search,
};
use crate::reference::ReferenceModel;

/// The invariants that have a counterexample, such as `I1 I6`.
fn format_search_violations(search: &Search) -> String {
    let mut invariants = InvariantSet::default();
    for counterexample in &search.counterexamples {
        invariants.insert(counterexample.invariant);
    }
    format_invariants(invariants)
}

fn find_violations(params: &str) -> String {
    format_search_violations(&run_search(params))
}

fn assert_no_counterexample(params: &str) -> Search {
    let search = run_search(params);
    let plans: Vec<_> = search
        .counterexamples
        .iter()
        .map(|counterexample| format_plan(&counterexample.run.plan))
        .collect();
    assert!(
        plans.is_empty() && search.is_exhaustive(),
        "{params}: {} states, {plans:?}",
        search.get_state_count()
    );
    search
}

#[test]
fn search_with_all_defences_tries_every_fault_and_finds_no_violation() {
    for contract in CONTRACTS {
        let search =
            assert_no_counterexample(&format!("contract={contract} defences=all faults=3"));
        for (fault, count) in search.fault_counts {
            assert!(count > 0, "{fault:?} under {contract}");
        }
    }
}

#[test]
fn search_with_all_defences_finds_no_violation_with_approval_or_two_refunds() {
    // The IETF terms differ from Stripe's only in durations.
    for contract in ["stripe", "midtrans", "snap"] {
        assert_no_counterexample(&format!(
            "contract={contract} defences=all faults=2 flow=approval"
        ));
        assert_no_counterexample(&format!(
            "contract={contract} defences=all faults=2 refund_size=50"
        ));
    }
    for params in [
        "dialect=a",
        "dialect=b",
        "dialect=c",
        "retries=0",
        "retries=3",
    ] {
        assert_no_counterexample(&format!("defences=all faults=2 flow=approval {params}"));
    }
}

/// The last column of the guide's table of defences gives the expected violations.
#[test]
fn search_without_each_defence_matches_guide() {
    let guide = include_str!("../../../../../content/labs/payments.md");
    let table = guide.split("## The defences").nth(1).unwrap();
    for name in Defence::CHOICES.iter().map(|choice| choice.value) {
        let row = table
            .lines()
            .find(|line| line.starts_with(&format!("| `{name}` |")))
            .unwrap();
        let expected = row.rsplit('|').nth(1).unwrap().trim();
        if expected == "nothing: `reconcile` covers it" {
            assert_no_counterexample(&format!("defences=all,-{name} faults=3"));
            let params = "faults=1 flow=approval defences=all,-reconcile";
            assert_eq!(find_violations(params), "");
            assert!(
                find_violations(&format!("{params},-{name}")).contains("I6"),
                "{name}"
            );
        } else if let Some((invariant, params)) =
            expected.trim_end_matches('`').split_once(", with `")
        {
            assert!(
                find_violations(&format!("defences=all,-{name} {params} faults=0"))
                    .contains(invariant)
            );
        } else {
            assert_eq!(
                find_violations(&format!("defences=all,-{name}")),
                expected.replace(',', ""),
                "{name}"
            );
        }
    }
}

#[test]
fn search_matches_stateright_violations_and_state_count() {
    let defended_cases =
        CONTRACTS.map(|contract| format!("contract={contract} defences=all faults=3"));
    let one_missing_cases = Defence::CHOICES
        .iter()
        .map(|choice| format!("defences=all,-{}", choice.value));
    let undefended_cases = ["faults=1", "faults=1 flow=approval refunds=0"].map(String::from);
    for params in defended_cases
        .into_iter()
        .chain(one_missing_cases)
        .chain(undefended_cases)
    {
        let search = run_search(&params);
        let reference = ReferenceModel(search.config.clone())
            .checker()
            .threads(1)
            .spawn_bfs()
            .join();
        let mut expected_violations: Vec<_> = reference.discoveries().into_keys().collect();
        expected_violations.sort();
        assert!(search.is_exhaustive(), "{params}");
        assert_eq!(
            format_search_violations(&search),
            expected_violations.join(" "),
            "{params}"
        );
        assert_eq!(
            search.get_state_count(),
            reference.unique_state_count() as u64,
            "{params}"
        );
    }
}

#[test]
fn counterexample_replays_from_its_plan_and_is_shortest() {
    for params in [
        "defences=none faults=1",
        "defences=all,-inquire",
        "defences=all,-inbox",
        "defences=all,-fresh",
    ] {
        let search = run_search(params);
        assert!(!search.counterexamples.is_empty());
        for counterexample in &search.counterexamples {
            let move_count = counterexample.moves.len();
            let replay = create_run(&format!(
                "{params} plan={}",
                format_plan(&counterexample.run.plan)
            ));
            assert_eq!(replay.find_violation_index(), Some(move_count), "{params}");
            assert!(
                replay.steps[move_count]
                    .state
                    .violations
                    .contains(counterexample.invariant)
            );
            let name = counterexample.invariant.get_value();
            // stateright's depth counts states, and it does not check those at the limit.
            let is_violated_within = |max_moves: usize| {
                let checker = ReferenceModel(search.config.clone())
                    .checker()
                    .target_max_depth(max_moves + 2);
                checker.spawn_bfs().join().discoveries().contains_key(name)
            };
            assert!(is_violated_within(move_count), "{params} {name}");
            assert!(!is_violated_within(move_count - 1), "{params} {name}");
        }
    }
}

#[test]
fn format_search_verdict_claims_safety_only_if_exhaustive() {
    let truncated = run_search("defences=all limit=1000");
    assert!(!truncated.is_exhaustive());
    assert!(format_search_verdict(&truncated).contains("proves nothing"));
    assert!(
        format_search_verdict(&run_search("defences=all faults=1"))
            .starts_with("No rule can be broken")
    );
}

#[test]
fn batch_job_to_settings_reproduces_partial_report() {
    for params in [
        "mode=search faults=1 refunds=0",
        "mode=day payments=300 losses=20",
    ] {
        let settings = parse_settings(&LAB, params);
        let mut job = BatchJob::from_settings(&settings).unwrap();
        let mut budget = 1;
        let mut is_finished = false;
        while !is_finished {
            assert_eq!(
                job.create_report(&settings),
                create_report(job.to_settings(&settings), None).unwrap()
            );
            is_finished = job.run_step(budget);
            budget *= 2;
        }
        assert_eq!(
            job.create_report(&settings),
            create_report(settings, None).unwrap()
        );
    }
}

#[test]
fn search_report_lists_states_completeness_and_violations() {
    let defended = create_report_json("mode=search contract=snap defences=all faults=3");
    assert!(defended["states"].as_u64().unwrap() > 100_000);
    assert_eq!(defended["complete"], json!(true));
    assert_eq!(defended["violations"], json!([]));
    let undefended = create_report_json("mode=search contract=snap defences=none faults=3");
    assert_eq!(undefended["violations"][0]["invariant"], "I1");
    assert_eq!(undefended["violations"][0]["fix"], "key");
}

#[test]
fn search_expires_snap_key_at_midnight() {
    let params = "contract=snap outage=10 defences=all,-inquire refunds=0";
    let search = run_search(params);
    let double_charge = search.find_counterexample(Invariant::SingleDebit).unwrap();
    assert!(
        double_charge
            .moves
            .iter()
            .any(|applied_move| applied_move.kind == MoveKind::ExpireKey)
    );
    assert_eq!(
        format_run_violations(&format!("{params} plan=lose-reply,forget")),
        "I1"
    );
    assert_eq!(
        run_search(&format!("{params} key_life=1440")).fault_counts[Fault::KeyExpiry],
        0
    );
}

#[test]
fn search_loses_midtrans_webhook_in_any_outage() {
    let count_lost_webhooks = |params: &str| {
        run_search(&format!("contract=midtrans defences=all faults=1 {params}")).fault_counts
            [Fault::WebhookLost]
    };
    assert!(count_lost_webhooks("outage=180") > 0);
    assert!(count_lost_webhooks("outage=10") > 0);
    assert_eq!(count_lost_webhooks("outage=0"), 0);
    assert_eq!(count_lost_webhooks("outage=132 webhook_gaps=2,10,30,90"), 0);
    assert_eq!(
        create_report_json("contract=midtrans")["terms"]["webhook_gaps_min"],
        json!([2, 10, 30, 90])
    );
}
