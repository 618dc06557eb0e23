//! Tokens, costs and messages that are recorded outside a format's main fields.

use agent_traces::{Kind, LogState, NanoUsd, Usage, serialize_log};
use serde_json::{Value, json};

use crate::examples::{
    create_assistant_line, create_atif_document, create_claude_session, create_codex_rollout,
    create_console_spans, create_langfuse_document, create_otlp_document, create_span,
    create_usage_attributes, create_user_line,
};
use crate::{
    assert_has_note, format_outline, get_count, get_token_totals, import_records, import_text,
};

const SUBAGENT_SESSION: &str = include_str!("../fixtures/claude-subagent-queued.jsonl");

#[test]
fn claude_reader_counts_advisor_iterations_once() {
    let log = import_text(include_str!("../fixtures/advisor.jsonl")).unwrap();
    let Usage {
        input_tokens,
        cached_tokens,
        output_tokens,
        ..
    } = LogState::from_log(&log).usage;
    assert_eq!(
        [input_tokens, cached_tokens, output_tokens],
        [32_304, 20_000, 1_050].map(Some)
    );
    let advisor = log
        .get_events()
        .iter()
        .find(|event| event.name == "Advisor")
        .unwrap();
    assert_eq!(
        (&*advisor.actor, advisor.usage.input_tokens),
        ("claude-opus-4-7", Some(12_000))
    );
}

#[test]
fn claude_reader_counts_compaction_iterations() {
    let mut reply = create_assistant_line(1, "m", 10, json!({"type": "text", "text": "Done"}));
    reply["message"]["usage"]["iterations"] = json!([
        {"type": "compaction", "input_tokens": 180_000, "output_tokens": 3_500},
        {"type": "message", "input_tokens": 321, "output_tokens": 10},
    ]);
    assert_eq!(
        get_token_totals(&import_records(&[reply])),
        (Some(180_321), Some(3_510))
    );
}

#[test]
fn claude_reader_reports_tokens_of_absent_subagent() {
    let log = import_text(SUBAGENT_SESSION).unwrap();
    let usage = LogState::from_log(&log).usage;
    assert_eq!(
        (usage.subagent_tokens, usage.get_total_tokens()),
        (Some(90_000), Some(90_320))
    );
    assert_eq!(get_count(&log, "subagent_files"), Some(1));
    assert_has_note(&log, "reports 90,000 tokens for subagents");
    assert_eq!(import_text(&serialize_log(&log)).unwrap(), log);
}

#[test]
fn claude_reader_ignores_reported_tokens_of_present_subagent() {
    let mut reply = create_assistant_line(9, "sub", 5, json!({"type": "text", "text": "Found"}));
    reply["isSidechain"] = json!(true);
    reply["agentId"] = json!("a1b2");
    let mut inline_session = create_claude_session();
    inline_session[6]["toolUseResult"] = json!({"totalTokens": 326});
    for (log, expected_total) in [
        (
            import_text(&format!("{SUBAGENT_SESSION}{reply}\n")).unwrap(),
            646,
        ),
        (import_records(&inline_session), 1_010),
    ] {
        assert_eq!(
            (
                LogState::from_log(&log).usage.get_total_tokens(),
                get_count(&log, "subagent_files")
            ),
            (Some(expected_total), None)
        );
    }
}

#[test]
fn claude_reader_shows_queued_commands_by_origin() {
    let log = import_text(SUBAGENT_SESSION).unwrap();
    let queued = &log.get_events()[3];
    assert_eq!(
        (queued.kind, &*queued.actor, &*queued.output),
        (Kind::Message, "user", "do NOT push to main")
    );
    let attachment = json!({
        "type": "queued_command",
        "commandMode": "task-notification",
        "prompt": "Build finished",
    });
    let log = import_records(&[
        create_user_line(0, json!("Build")),
        json!({"type": "attachment", "uuid": "a", "attachment": attachment}),
    ]);
    assert_eq!(log.get_events()[1].actor, "system");
}

#[test]
fn langfuse_reader_reads_cost_details() {
    let download: Value =
        serde_json::from_str(include_str!("../fixtures/langfuse-download.json")).unwrap();
    for overrides in [
        json!({}),
        json!({"totalCost": 0}),
        json!({"costDetails": {"input": 0.25, "output": 0.5}}),
        json!({"costDetails": {}, "providedCostDetails": {"total": 0.75}, "usageDetails": {}}),
    ] {
        let mut variant = download.clone();
        variant["observations"][0]
            .as_object_mut()
            .unwrap()
            .extend(overrides.as_object().unwrap().clone());
        let usage = LogState::from_log(&import_records(&[variant])).usage;
        assert_eq!(
            (usage.cost, usage.input_tokens),
            (Some(NanoUsd(750_000_000)), Some(1_000)),
            "{overrides}"
        );
    }
}

#[test]
fn span_reader_counts_vercel_model_and_tool_calls() {
    let text = include_str!("../fixtures/vercel-legacy.json");
    for text in [text, &text.replace("gen_ai.", "unknown.")] {
        let log = import_text(text).unwrap();
        let state = LogState::from_log(&log);
        assert_eq!(
            (
                get_token_totals(&log),
                state.model_call_count,
                state.tool_call_count
            ),
            ((Some(30_100), Some(1_210)), 3, 1)
        );
        assert_eq!(
            format_outline(&log)[..3],
            ["step ai.generateText", " model m", "  tool research"]
        );
        assert_eq!(log.get_events()[2].input, r#"{"q":"x"}"#);
    }
}

#[test]
fn span_reader_keeps_usage_of_model_call_whose_tool_calls_a_model() {
    let get_usage = |outer_tokens: u64| {
        let mut calls = [
            create_usage_attributes(outer_tokens, 1),
            create_usage_attributes(100, 1),
        ];
        for call in &mut calls {
            call["llm.cost.total"] = json!("0.25");
        }
        let [outer, inner] = calls;
        let spans = [
            create_span(1, 0, 0, outer),
            create_span(2, 1, 1, json!({"tool.name": "ask"})),
            create_span(3, 2, 2, inner),
        ];
        let usage = LogState::from_log(&import_records(&[create_otlp_document(&spans)])).usage;
        (usage.input_tokens.unwrap(), usage.cost.unwrap())
    };
    assert_eq!(get_usage(40), (140, NanoUsd(500_000_000)));
    // Identical counts are a copy.
    assert_eq!(get_usage(100), (100, NanoUsd(250_000_000)));
}

#[test]
fn importer_notes_invalid_token_count_in_every_format() {
    for (records, pointer) in [
        (create_claude_session(), "/2/message/usage/input_tokens"),
        (
            create_codex_rollout(),
            "/6/payload/info/last_token_usage/output_tokens",
        ),
        (
            create_console_spans(),
            "/0/attributes/llm/token_count/prompt",
        ),
        (
            vec![json!({"observations": create_langfuse_document()["observations"]})],
            "/0/observations/0/usageDetails/input",
        ),
        (
            vec![create_atif_document()],
            "/0/steps/1/metrics/prompt_tokens",
        ),
    ] {
        for (value, is_invalid) in [
            (json!("1,200"), true),
            (json!(-1), true),
            (json!("12"), false),
            (Value::Null, false),
        ] {
            let mut records = json!(records);
            *records.pointer_mut(pointer).unwrap() = value.clone();
            let log = import_records(records.as_array().unwrap());
            assert_eq!(
                get_count(&log, "invalid_token_counts"),
                is_invalid.then_some(1),
                "{pointer} = {value}"
            );
            if is_invalid {
                assert_has_note(&log, "1 token count is not valid");
            }
        }
    }
}
