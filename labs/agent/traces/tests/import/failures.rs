//! Failures that are not marked by an exit code or `is_error`.

use agent_traces::{LogState, Outcome};
use serde_json::json;

use crate::examples::{
    create_assistant_line, create_codex_line, create_codex_rollout, create_user_line,
};
use crate::{import_records, import_text};

#[test]
fn codex_reader_counts_failed_script_patch_and_turn() {
    let log = import_text(include_str!("../fixtures/codex-failures.jsonl")).unwrap();
    let state = LogState::from_log(&log);
    let last_event = log.get_events().last().unwrap();
    assert_eq!((state.tool_error_count, state.error_count), (2, 3));
    assert_eq!(
        (last_event.outcome, &*last_event.output),
        (Outcome::Failed, "You've hit your usage limit.")
    );
}

#[test]
fn codex_reader_takes_tool_status_from_output_header_only() {
    for (output, expected_errors) in [
        (
            json!([{"type": "input_text", "text": "Exit code: 1\nOutput:\n"}]),
            1,
        ),
        (json!("exec_command failed for `ls`: denied"), 1),
        (
            json!("Script completed\nWall time 0.1 seconds\nOutput:\nExit code: 1"),
            0,
        ),
        (
            json!([
                {"type": "input_text", "text": "Script completed"},
                {"type": "input_text", "text": "Script failed"},
            ]),
            0,
        ),
    ] {
        let mut records = create_codex_rollout();
        records[5]["payload"]["output"] = output.clone();
        assert_eq!(
            LogState::from_log(&import_records(&records)).tool_error_count,
            expected_errors,
            "{output}"
        );
    }
}

#[test]
fn codex_reader_counts_each_failed_turn_once() {
    let error = create_codex_line(
        1,
        "event_msg",
        json!({"type": "error", "message": "Overloaded"}),
    );
    let completion = create_codex_line(
        2,
        "event_msg",
        json!({"type": "task_complete", "error": {"message": "Overloaded"}}),
    );
    assert_eq!(
        LogState::from_log(&import_records(&[error, completion.clone(), completion])).error_count,
        2
    );
}

#[test]
fn claude_reader_counts_api_and_server_tool_errors() {
    let result = json!({"type": "web_search_tool_result_error", "error_code": "max_uses_exceeded"});
    let state = LogState::from_log(&import_records(&[
        create_user_line(0, json!("Search")),
        json!({
            "type": "system",
            "uuid": "e",
            "subtype": "api_error",
            "level": "error",
            "error": {"status": 529},
        }),
        create_assistant_line(
            2,
            "m",
            1,
            json!({"type": "server_tool_use", "id": "s", "name": "web_search", "input": {}}),
        ),
        create_assistant_line(
            3,
            "m",
            1,
            json!({"type": "web_search_tool_result", "tool_use_id": "s", "content": result}),
        ),
    ]));
    assert_eq!((state.tool_error_count, state.error_count), (1, 2));
}
