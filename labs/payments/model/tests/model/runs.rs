//! Properties of seeded random runs, under random defences and contracts.

use enum_map::EnumMap;
use kit_model::{FlagSet, RandomStream, Settings};
use kit_test_support::parse_settings;
use payments_model::diagram::format_transcript;
use payments_model::{
    Account, Config, Event, EventLog, LAB, Move, MoveKind, PaymentState, Run, Rupiah, Status,
    create_journal_entry, create_report, format_plan, parse_plan,
};

use crate::helpers::create_run;

fn sample_config(random: &mut RandomStream) -> Config {
    let mut sample_option =
        |options: &[&'static str]| options[random.sample_below(options.len() as u64) as usize];
    let params = format!(
        "contract={} flow={} dialect={} retries={} refund_size={} amount={}",
        sample_option(&["stripe", "midtrans", "snap"]),
        sample_option(&["instant", "approval"]),
        sample_option(&["plain", "plain", "a", "b", "c"]),
        sample_option(&["0", "1", "5"]),
        sample_option(&["33", "60", "100"]),
        sample_option(&["101", "47500", "250000000"]),
    );
    Config::from_settings(&parse_settings(&LAB, &params))
        .with_defences(FlagSet(random.sample_below(1 << 18)))
}

/// Applies uniformly random moves with up to six faults. Returns them and the final state.
fn run_random_walk(config: &Config, random: &mut RandomStream) -> (Vec<Move>, PaymentState) {
    let config = Config {
        max_faults: 6,
        ..config.clone()
    };
    let mut state = PaymentState::new_initial();
    let mut enabled_moves = Vec::new();
    let mut moves = Vec::new();
    while !state.is_closed {
        state.collect_enabled_moves(&config, &mut enabled_moves);
        let next_move = enabled_moves[random.sample_below(enabled_moves.len() as u64) as usize];
        moves.push(next_move);
        state.apply_move(&config, next_move, &mut EventLog::default());
        if state.has_overflowed {
            break;
        }
        assert!(
            moves.len() < 300,
            "a run with at most 6 faults must terminate: {moves:?}"
        );
    }
    (moves, state)
}

/// Returns the number of journal entries that reconciliation posts.
fn reconcile_and_count_entries(state: &mut PaymentState, config: &Config) -> usize {
    let mut log = EventLog::new_recording();
    state.reconcile_ledger(config, &mut log);
    log.into_events()
        .iter()
        .filter(|event| matches!(event, Event::JournalEntry { .. }))
        .count()
}

#[test]
fn reconcile_ledger_is_idempotent() {
    let mut correction_count = 0;
    for seed in 0..5_000 {
        let mut random = RandomStream::new(seed, 0);
        let config = sample_config(&mut random);
        let (_, mut state) = run_random_walk(&config, &mut random);
        correction_count += reconcile_and_count_entries(&mut state, &config);
        let reconciled_state = state;
        assert_eq!(
            reconcile_and_count_entries(&mut state, &config),
            0,
            "seed {seed}"
        );
        assert_eq!(state, reconciled_state, "seed {seed}");
        assert_eq!(
            state.compute_ledger_total(config.pricing),
            state.compute_statement_total(config.pricing),
            "seed {seed}"
        );
    }
    assert!(correction_count > 500, "{correction_count}");
}

#[test]
fn apply_move_violates_nothing_with_all_defences_and_six_random_faults() {
    for seed in 0..20_000 {
        let mut random = RandomStream::new(seed, 1);
        let config = sample_config(&mut random).with_all_defences();
        let (moves, state) = run_random_walk(&config, &mut random);
        assert!(
            state.violations.is_empty() || state.has_overflowed,
            "seed {seed}: {moves:?}"
        );
    }
}

#[test]
fn run_round_trips_through_plan_text_and_has_balanced_journal() {
    for seed in 0..300 {
        let mut random = RandomStream::new(seed, 2);
        let config = sample_config(&mut random);
        let (moves, state) = run_random_walk(&config, &mut random);
        let plan_text = format_plan(&Run::from_moves(config.clone(), &moves).plan);
        let run = Run::new(config.clone(), parse_plan(&plan_text).unwrap());
        assert_eq!(
            run.steps[moves.len()].state,
            state,
            "seed {seed}: {plan_text}"
        );
        let mut balances: EnumMap<Account, Rupiah> = EnumMap::default();
        for event in run.steps.iter().flat_map(|step| &step.events) {
            if let Event::JournalEntry { record, sign } = *event {
                let entry = create_journal_entry(config.pricing, record.into());
                assert_eq!(entry.values().copied().sum::<Rupiah>(), Rupiah::ZERO);
                for (account, amount) in entry {
                    balances[account] += amount * i64::from(sign);
                }
            }
        }
        assert_eq!(
            balances,
            run.get_final_state().compute_balances(config.pricing),
            "seed {seed}"
        );
        assert!(!format_transcript(&run, run.get_last_index()).is_empty());
    }
}

#[test]
fn create_branch_retains_previous_moves_and_discards_later_plan_steps() {
    let run = create_run("plan=refund,stall");
    let step_index = run
        .steps
        .iter()
        .position(|step| step.state.statement[0] == Status::Paid)
        .unwrap();
    let enabled_moves = &run.steps[step_index].enabled_moves;
    let lose_move = *enabled_moves
        .iter()
        .find(|candidate| candidate.kind == MoveKind::Lose)
        .unwrap();
    assert_eq!(
        format_plan(&run.create_branch(step_index, lose_move).plan),
        "lose-reply-a1-paid"
    );
}

#[test]
fn parse_settings_rejects_invalid_plan_or_contract() {
    let oversized_plan = "crash,".repeat(121);
    for plan in [
        "steal",
        "lose-",
        "lose-reply-reply",
        "lose-z9",
        "<b>",
        "-",
        &oversized_plan,
    ] {
        assert!(Settings::parse(&LAB, &[("plan", plan)]).is_err(), "{plan}");
    }
    for pair in [
        ("key_life", "1,2"),
        ("key_life", "1.5"),
        ("webhook_gaps", "1,,2"),
        ("webhook_gaps", "1e9"),
    ] {
        assert!(Settings::parse(&LAB, &[pair]).is_err(), "{pair:?}");
    }
}

#[test]
fn create_report_rejects_file() {
    assert!(create_report(Settings::new(&LAB), Some("a,b")).is_err());
}

#[test]
fn run_of_maximum_length_plan_closes_and_reports_overflow() {
    for (plan_step, should_overflow) in [
        ("duplicate-request,", true),
        ("lose-request,", false),
        ("down,", false),
        ("bounce,", false),
    ] {
        for defences in ["none", "all"] {
            let run = create_run(&format!(
                "defences={defences} plan={}",
                plan_step.repeat(120)
            ));
            let state = run.get_final_state();
            assert!(state.is_closed, "{plan_step} {defences}");
            assert_eq!(
                state.has_overflowed, should_overflow,
                "{plan_step} {defences}"
            );
        }
    }
}
