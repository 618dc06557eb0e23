use std::cmp::Reverse;

use agent_traces::{LogState, NanoUsd, Outcome};
use kit_model::{Nanos, SECOND};
use kit_test_support::check_property;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::json;

use crate::examples::{
    EPOCH_NS, create_console_spans, create_jaeger_document, create_langfuse_document,
    create_otlp_document, create_span, create_spans, create_usage_attributes,
};
use crate::{
    assert_has_note, format_outline, get_count, get_token_totals, import_records, import_text,
    to_json_lines,
};

#[test]
fn span_reader_builds_tree_and_deduplicates_tokens() {
    let log = import_records(&[create_otlp_document(&create_spans())]);
    assert_eq!(
        format_outline(&log),
        [
            "agent s1",
            " step s2",
            "  model small",
            "   plumbing s4",
            " tool search"
        ]
    );
    assert_eq!(
        (get_token_totals(&log), log.source.naive_usage.input_tokens),
        ((Some(100), Some(7)), Some(200))
    );
    assert_has_note(
        &log,
        "A plain sum gives 200 input and 14 output tokens, because wrapper",
    );
    let tool = &log.get_events()[4];
    assert_eq!(
        (tool.start, tool.duration, tool.outcome),
        (Some(Nanos(30)), Some(Nanos(10)), Outcome::Failed)
    );
    assert_eq!(
        [&tool.actor, &tool.input, &tool.output],
        ["shop", "naïve \"🚂\"", "timed out"]
    );
    assert!(
        log.get_events()[3]
            .detail
            .ends_with("\nhttp.request.method: POST")
    );
}

#[test]
fn span_reader_accepts_every_otlp_encoding() {
    let original = to_json_lines(&[create_otlp_document(&create_spans())]);
    let format_start = |offset| format!("{}", EPOCH_NS + offset);
    for (from, to) in [
        ("resourceSpans", "batches"),
        ("scopeSpans", "instrumentationLibrarySpans"),
        ("\"code\":2", "\"code\":\"STATUS_CODE_ERROR\""),
        (&format!("\"{}\"", format_start(30)), &format_start(30)),
        (
            &format!("\"{}\"", format_start(30)),
            &format!("{}.0", format_start(30)),
        ),
        (
            &format!("\"{}\"", format_start(30)),
            &format!("1.{}e+18", &format_start(30)[1..]),
        ),
        (&"ab".repeat(16), &"AB".repeat(16)),
        (&"ab".repeat(16), "q6urq6urq6urq6urq6urqw=="),
        (
            "\"spanId\":\"0000000000000002\"",
            "\"spanId\":\"AAAAAAAAAAI=\"",
        ),
        ("\"parentSpanId\":\"\",", ""),
        (
            "\"parentSpanId\":\"\"",
            "\"parentSpanId\":\"0000000000000000\"",
        ),
        ("\"intValue\":\"100\"", "\"intValue\":100"),
        ("\n", "\n{\"resourceLogs\":[{\"scopeLogs\":[]}]}\n"),
    ] {
        assert!(original.contains(from), "{from}");
        assert_eq!(
            import_text(&original.replace(from, to))
                .unwrap()
                .get_events(),
            import_text(&original).unwrap().get_events(),
            "{to}"
        );
    }
    let batches: Vec<_> = create_spans().chunks(2).map(create_otlp_document).collect();
    for variant in [
        to_json_lines(&batches),
        json!(batches).to_string(),
        json!({"result": create_otlp_document(&create_spans())}).to_string(),
    ] {
        assert_eq!(import_text(&variant), import_text(&original));
    }
}

#[test]
fn span_reader_uses_only_preferred_alias() {
    let log = import_records(&[create_otlp_document(&[
        create_span(
            1,
            0,
            0,
            json!({
                "gen_ai.usage.prompt_tokens": 20,
                "gen_ai.usage.input_tokens": 1,
                "llm.token_count.prompt": 300,
            }),
        ),
        create_span(
            2,
            0,
            1,
            json!({
                "llm.token_count.prompt": {"doubleValue": 4.0e3},
                "llm.token_count.prompt_details.cache_read": 9,
            }),
        ),
    ])]);
    assert_eq!(
        (
            get_token_totals(&log),
            LogState::from_log(&log).usage.cached_tokens
        ),
        ((Some(4_001), None), Some(9))
    );
}

#[test]
fn linker_reports_excess_wrapper_tokens_once() {
    let log = import_records(&[create_otlp_document(&[
        create_span(1, 0, 0, create_usage_attributes(130, 7)),
        create_span(2, 1, 0, create_usage_attributes(130, 7)),
        create_span(3, 2, 0, create_usage_attributes(100, 7)),
    ])]);
    assert_eq!(get_token_totals(&log), (Some(100), Some(7)));
    assert!(
        log.get_events()[1]
            .detail
            .ends_with("unexplained_input_tokens: 30")
    );
    assert_has_note(&log, "30 input tokens are reported by wrapper spans");
}

#[test]
fn span_reader_orders_numbered_messages_and_nested_values() {
    let list = json!({"arrayValue": {"values": [{"stringValue": "stop"}, {"intValue": "2"}]}});
    let map = json!({"kvlistValue": {"values": [{"key": "on", "value": {"boolValue": true}}]}});
    let attributes = json!({
        "gen_ai.prompt.10.content": "Bye",
        "gen_ai.prompt.10.role": "user",
        "gen_ai.prompt.2.content": "Hi",
        "gen_ai.prompt.2.role": "system",
        "list": list,
        "map": map,
        "nothing": {},
    });
    let log = import_records(&[create_otlp_document(&[create_span(1, 0, 0, attributes)])]);
    assert_eq!(log.get_events()[0].input, "[system]\nHi\n\n[user]\nBye");
    assert_eq!(
        log.get_events()[0]
            .detail
            .lines()
            .skip(2)
            .collect::<Vec<_>>(),
        ["list.0: stop", "list.1: 2", "map.on: true"]
    );
}

#[test]
fn span_reader_distinguishes_orphans_repeats_shared_ids_and_traces() {
    let create_bare_span = |id, parent, start| create_span(id, parent, start, json!({}));
    let mut other_trace_span = create_bare_span(3, 1, 9);
    other_trace_span["traceId"] = json!("cd".repeat(16));
    let log = import_records(&[create_otlp_document(&[
        create_bare_span(1, 0, 0),
        create_bare_span(2, 1, 50),
        create_bare_span(2, 1, 50),
        create_bare_span(2, 1, 5),
        other_trace_span,
    ])]);
    assert_eq!(
        format_outline(&log),
        ["step s1", " step s2", " step s2", "step s3"]
    );
    let counts = ["spans", "traces", "roots", "orphans", "repeated_records"]
        .map(|name| get_count(&log, name).unwrap());
    assert_eq!(
        (counts, log.get_end_time(), get_token_totals(&log)),
        ([4, 2, 2, 1, 1], Some(Nanos(60)), (None, None))
    );
    assert!(
        log.get_events()[3]
            .detail
            .ends_with("parent: not in this file")
    );
}

/// A span whose ID is its index plus one. A `parent_id` of 0 makes it a root.
struct ForestSpan {
    id: u64,
    parent_id: u64,
    start: u64,
    input_tokens: u64,
}

/// Appends the depth and name of each descendant of `parent_id`, and returns their token total.
fn visit_children(
    forest: &[ForestSpan],
    parent_id: u64,
    depth: u16,
    rows: &mut Vec<(u16, String)>,
) -> u64 {
    let mut children: Vec<_> = forest
        .iter()
        .filter(|span| span.parent_id == parent_id)
        .collect();
    children.sort_by_key(|span| (span.start, Reverse(span.id)));
    let mut total = 0;
    for child in children {
        rows.push((depth, format!("s{}", child.id)));
        total += match visit_children(forest, child.id, depth + 1, rows) {
            0 => child.input_tokens,
            descendant_tokens => descendant_tokens,
        };
    }
    total
}

#[test]
fn linker_matches_recursive_reference_on_random_forests() {
    for (case_count, span_count) in [(1, 1_500), (99, 30)] {
        let strategy = vec((any::<Index>(), 0..20_u64, 0..3_u64), span_count);
        check_property(case_count, strategy, |values| {
            let forest: Vec<_> = values
                .into_iter()
                .zip(1..)
                .map(|((parent, start, input_tokens), id)| ForestSpan {
                    id,
                    parent_id: parent.index(id as usize) as u64,
                    start,
                    input_tokens,
                })
                .collect();
            let spans: Vec<_> = forest
                .iter()
                .rev()
                .map(|span| {
                    let attributes = match span.input_tokens {
                        0 => json!({}),
                        input_tokens => create_usage_attributes(input_tokens, 0),
                    };
                    create_span(span.id, span.parent_id, span.start, attributes)
                })
                .collect();
            let log = import_records(&[create_otlp_document(&spans)]);
            let mut expected_rows = Vec::new();
            let expected_tokens = visit_children(&forest, 0, 0, &mut expected_rows);
            assert_eq!(get_token_totals(&log).0, Some(expected_tokens));
            let rows: Vec<_> = log
                .iter()
                .map(|(index, event)| (log.get_metadata(index).depth, event.name.to_string()))
                .collect();
            assert_eq!(rows, expected_rows);
        });
    }
}

#[test]
fn jaeger_reader_prefers_child_reference_in_same_trace() {
    let log = import_records(&[create_jaeger_document()]);
    assert_eq!(format_outline(&log), ["step a", " model b", "  step c"]);
    let last = &log.get_events()[2];
    assert_eq!(
        (&*last.actor, last.duration, last.outcome),
        ("shop", Some(Nanos(5_000)), Outcome::Failed)
    );
    assert_eq!(
        (&*log.source.format, get_token_totals(&log)),
        ("jaeger-json", (Some(9), None))
    );
}

#[test]
fn console_reader_accepts_stream_of_indented_objects() {
    let log = import_text(
        &create_console_spans()
            .iter()
            .map(|span| format!("{span:#}\n"))
            .collect::<String>(),
    )
    .unwrap();
    assert_eq!(format_outline(&log), ["step work", " model small"]);
    let call = &log.get_events()[1];
    assert_eq!(
        (&*call.actor, call.duration, call.outcome),
        ("shop", Some(SECOND * 3 / 2), Outcome::Failed)
    );
    assert_eq!(
        (&*log.source.format, get_token_totals(&log)),
        ("otel-span-json", (Some(8), Some(2)))
    );
    assert_eq!(
        import_records(&[json!({"data": create_console_spans()})]),
        log
    );
}

#[test]
fn langfuse_reader_deduplicates_lists_and_sums_buckets() {
    let log = import_records(&[create_langfuse_document()]);
    assert_eq!(format_outline(&log), ["step chat", " model small"]);
    let call = &log.get_events()[1];
    let total = LogState::from_log(&log).usage;
    assert_eq!(
        (get_token_totals(&log), total.cached_tokens, total.cost),
        ((Some(25), Some(3)), Some(20), Some(NanoUsd(2_500)))
    );
    assert_eq!(
        (call.duration, call.outcome, &*call.output),
        (None, Outcome::Failed, "refused")
    );
    assert_eq!(log.source.notes, [""; 0]);
}
