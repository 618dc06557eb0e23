//! Codex rollouts that start with a copy of their parent's history.

use agent_traces::{LogState, Usage};
use kit_model::SECOND;
use serde_json::{Value, json};

use crate::examples::format_timestamp;
use crate::{assert_has_note, import_records};

/// The index of the first record that the fork wrote itself.
const FIRST_OWN_INDEX: usize = 14;

fn load_fork() -> Vec<Value> {
    include_str!("../fixtures/codex-fork.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[track_caller]
fn assert_counts_own_usage(records: &[Value]) {
    let state = LogState::from_log(&import_records(records));
    let Usage {
        input_tokens,
        cached_tokens,
        output_tokens,
        ..
    } = state.usage;
    assert_eq!(
        (
            [input_tokens, cached_tokens, output_tokens],
            state.model_call_count
        ),
        ([7_000, 6_000, 100].map(Some), 1)
    );
}

/// The fork with records one second apart, so that timestamps do not identify the copies.
fn load_slow_fork() -> Vec<Value> {
    let mut records = load_fork();
    for (record, second) in records.iter_mut().zip(0..) {
        record["timestamp"] = json!(format_timestamp(second));
    }
    records
}

#[test]
fn codex_reader_excludes_history_copied_in_one_batch() {
    assert_counts_own_usage(&load_fork());
    let log = import_records(&load_fork());
    assert_has_note(&log, "13 records are copied from the parent");
    assert!(
        log.get_events()
            .iter()
            .any(|event| event.output == "There are four.")
    );
}

#[test]
fn codex_reader_excludes_history_with_original_timestamps() {
    let mut records = load_fork();
    records[1..FIRST_OWN_INDEX].clone_from_slice(&load_slow_fork()[1..FIRST_OWN_INDEX]);
    assert_counts_own_usage(&records);
    assert_eq!(import_records(&records).get_end_time(), Some(25 * SECOND));
}

#[test]
fn codex_reader_counts_subagent_turn_that_starts_with_the_fork() {
    let mut records = load_fork();
    for record in &mut records[FIRST_OWN_INDEX..FIRST_OWN_INDEX + 3] {
        record["timestamp"] = json!("2026-05-02T10:00:00.004Z");
    }
    assert_counts_own_usage(&records);
}

#[test]
fn codex_reader_ends_history_at_stated_ordinal() {
    let mut records = load_slow_fork();
    for (ordinal, record) in records.iter_mut().enumerate() {
        record["ordinal"] = json!(ordinal);
    }
    records[0]["payload"]["subagent_history_start_ordinal"] = json!(FIRST_OWN_INDEX);
    assert_counts_own_usage(&records);
}

#[test]
fn codex_reader_ends_history_at_first_turn_id_newer_than_session_id() {
    let create_uuid =
        |millisecond: usize| json!(format!("019de821-{millisecond:04x}-7000-8000-000000000000"));
    let mut records = load_slow_fork();
    records[0]["payload"]["id"] = create_uuid(FIRST_OWN_INDEX);
    for (index, record) in records
        .iter_mut()
        .enumerate()
        .filter(|(_, record)| record["payload"]["turn_id"].is_string())
    {
        record["payload"]["turn_id"] = create_uuid(index);
    }
    assert_counts_own_usage(&records);
}

#[test]
fn codex_reader_counts_parent_once_when_joined_to_its_fork() {
    let fork = load_fork();
    let state = LogState::from_log(&import_records(
        &[&fork[1..FIRST_OWN_INDEX], &fork].concat(),
    ));
    assert_eq!(
        (state.usage.input_tokens, state.model_call_count),
        (Some(18_000), 3)
    );
}
