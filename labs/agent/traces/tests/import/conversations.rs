use agent_traces::{LogState, NanoUsd, Outcome};
use kit_model::{Nanos, SECOND};
use serde_json::json;

use crate::examples::{
    create_assistant_line, create_atif_document, create_claude_session, create_codex_rollout,
    create_user_line,
};
use crate::{assert_has_note, format_outline, get_count, get_token_totals, import_records};

#[test]
fn claude_reader_groups_lines_into_calls_and_nests_subagents() {
    let log = import_records(&create_claude_session());
    let expected_outline = [
        "message Fix the <b>bug</b>",
        "model Looking",
        "tool Task",
        " agent Subagent: Search",
        "  message Search",
        "  model Nothing",
        "model large",
    ];
    assert_eq!(format_outline(&log), expected_outline);
    assert_eq!(
        (get_token_totals(&log), log.source.naive_usage.output_tokens),
        ((Some(963), Some(47)), Some(55))
    );
    let seconds: Vec<_> = log
        .get_events()
        .iter()
        .map(|event| event.duration.map(|duration| duration / SECOND))
        .collect();
    assert_eq!(
        seconds,
        [None, Some(3), Some(4), None, None, Some(2), Some(2)]
    );
    let tool = &log.get_events()[2];
    assert_eq!(
        (&*tool.input, &*tool.output, tool.outcome),
        ("prompt: Search", "None", Outcome::Failed)
    );
    assert_has_note(&log, "Lengths are inferred");
}

#[test]
fn claude_reader_nests_concatenated_subagent_under_its_call() {
    let mut lines = create_claude_session();
    let mut subagent: Vec<_> = lines.drain(4..6).collect();
    subagent[0]["message"]["content"] = json!("Other words");
    for line in &mut subagent {
        line["agentId"] = json!("a7");
    }
    lines[4]["toolUseResult"] = json!({"agentId": "a7"});
    let log = import_records(&[lines, subagent].concat());
    assert_eq!(
        format_outline(&log)[2..5],
        [
            "tool Task",
            " agent Subagent: Other words",
            "  message Other words"
        ]
    );
}

#[test]
fn claude_reader_counts_repeated_lines_once() {
    let log = import_records(&[create_claude_session(), create_claude_session()].concat());
    assert_eq!(
        log.get_events(),
        import_records(&create_claude_session()).get_events()
    );
    assert_has_note(&log, "7 repeated records are counted once");
}

#[test]
fn claude_reader_omits_duration_when_timestamps_decrease() {
    let log = import_records(&[
        create_user_line(9, json!("First")),
        create_assistant_line(2, "m", 1, json!({"type": "text", "text": "Second"})),
    ]);
    assert_eq!(format_outline(&log), ["message First", "model Second"]);
    let times: Vec<_> = log
        .get_events()
        .iter()
        .map(|event| (event.start, event.duration))
        .collect();
    assert_eq!(times, [(Some(7 * SECOND), None), (Some(Nanos::ZERO), None)]);
}

#[test]
fn importer_truncates_long_text_and_replaces_base64() {
    let image = json!({
        "type": "image",
        "source": {"type": "base64", "data": "iVBORw0KGg+/".repeat(10_000)},
    });
    let dashes = "-".repeat(300);
    let log = import_records(&[
        create_user_line(0, json!([image, {"type": "text", "text": dashes}])),
        create_user_line(1, json!("é ".repeat(30_000))),
    ]);
    let expected = format!(
        "source: {{\"data\": \"[120,000 characters of base64]\", \"type\": \"base64\"}}\ntype: image\n{dashes}"
    );
    assert_eq!(log.get_events()[0].output, expected);
    let truncated = &log.get_events()[1];
    assert_eq!(
        truncated.output,
        format!("{}é… [cut at 20 kB]", "é ".repeat(6_666))
    );
    assert!(truncated.name.len() < 90 && truncated.name.ends_with('…'));
}

#[test]
fn codex_reader_excludes_repeated_and_inherited_usage() {
    let log = import_records(&create_codex_rollout());
    assert_eq!(
        format_outline(&log),
        ["message List", "model large", "tool shell", "model Empty"]
    );
    assert_eq!(
        (get_token_totals(&log), log.source.naive_usage.input_tokens),
        ((Some(300), Some(30)), Some(900))
    );
    let context_sizes: Vec<_> = log
        .get_context_sizes()
        .iter()
        .map(|size| (size.event_index.0, size.input_tokens))
        .collect();
    assert_eq!(context_sizes, [(1, 100), (3, 200)]);
    assert_eq!(
        (&*log.get_events()[2].input, log.get_events()[2].duration),
        ("command: [\"ls\", \"-l\"]", Some(SECOND))
    );
}

#[test]
fn codex_reader_detects_failure_in_every_output_format() {
    for (output, expected_error_count) in [
        (json!("Exit code: 2\nNo"), 1),
        (json!("Exit code: 0\nOutput:\nExit code: 1"), 0),
        (
            json!("Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code 127\n"),
            1,
        ),
        (
            json!(json!({"output": "No", "metadata": {"exit_code": 1}}).to_string()),
            1,
        ),
        (
            json!(json!({"output": "Yes", "metadata": {"exit_code": 0}}).to_string()),
            0,
        ),
        (json!({"content": "No", "success": false}), 1),
        (json!([{"type": "input_text", "text": "Yes"}]), 0),
    ] {
        let mut lines = create_codex_rollout();
        lines[5]["payload"]["output"] = output.clone();
        assert_eq!(
            LogState::from_log(&import_records(&lines)).tool_error_count,
            expected_error_count,
            "{output}"
        );
    }
}

#[test]
fn atif_reader_nests_subagents_and_skips_copies_without_timestamps() {
    let log = import_records(&[create_atif_document()]);
    let expected_outline = [
        "message Find it",
        "model Asking",
        "tool ask",
        " agent helper",
        "  message Asking",
        "  model Found",
        "tool wait",
    ];
    assert_eq!(format_outline(&log), expected_outline);
    assert_eq!(
        [
            &log.get_events()[1].actor,
            &log.get_events()[2].output,
            &log.get_events()[6].output
        ],
        ["large", "asked", "waited"]
    );
    assert_eq!(
        (
            get_token_totals(&log),
            LogState::from_log(&log).usage.cost,
            log.get_end_time()
        ),
        ((Some(15), Some(2)), Some(NanoUsd(2_000_000)), None)
    );
    assert_eq!(
        (
            &*log.source.format,
            get_count(&log, "steps"),
            get_count(&log, "steps_with_embedded")
        ),
        ("ATIF-v1.7", Some(2), Some(4))
    );
    assert_has_note(
        &log,
        "declares 10 input and 1 output tokens, but its steps add up to 15 input and 2 output tokens",
    );
    assert_has_note(&log, "replays by step");
}
