//! Real traces, against totals that were computed independently.

use agent_traces::{LogState, serialize_log};
use kit_test_support::read_corpus_file;
use serde_json::{Map, Value, json};

use crate::{get_count, import_text};

#[test]
#[ignore = "needs FIELDLAB_CORPUS"]
fn importer_gives_expected_totals_for_corpus() {
    let mut expected: Map<String, Value> =
        serde_json::from_str(&read_corpus_file("agent/expected.json")).unwrap();
    expected.remove("_notes");
    assert_eq!(expected.len(), 9);
    for (file, expected_values) in expected {
        let log = import_text(&read_corpus_file(&format!("agent/samples/{file}"))).unwrap();
        let state = LogState::from_log(&log);
        let source = &log.source;
        let root = &log.get_events()[0];
        for (name, expected_value) in expected_values.as_object().unwrap() {
            let actual = match name.as_str() {
                "format" => json!(source.format),
                "input_tokens" => json!(state.usage.input_tokens),
                "output_tokens" => json!(state.usage.output_tokens),
                "cache_read_tokens" => json!(state.usage.cached_tokens),
                "naive_input_tokens" => json!(source.naive_usage.input_tokens.unwrap_or(0)),
                "naive_output_tokens" => json!(source.naive_usage.output_tokens.unwrap_or(0)),
                "declared_input_tokens" => json!(source.declared_usage.input_tokens),
                "declared_output_tokens" => json!(source.declared_usage.output_tokens),
                "model_calls" => json!(state.model_call_count),
                "tool_calls" => json!(state.tool_call_count),
                "tool_errors" => json!(state.tool_error_count),
                "extent_ns" => json!(log.get_end_time().map(|end| end.0.to_string())),
                "root_name" => json!(root.name),
                "root_span_id" => json!(root.detail.lines().next().unwrap().strip_prefix("span: ")),
                "root_duration_ns" => json!(root.duration.unwrap().0.to_string()),
                // This describes the file's order, which the log does not keep.
                "sorted_by_start" => continue,
                _ => json!(get_count(&log, name)),
            };
            assert_eq!(&actual, expected_value, "{name} of {file}");
        }
        if let Some(call_count) =
            get_count(&log, "usage_spans").filter(|call_count| *call_count > 0)
        {
            assert_eq!(state.model_call_count, call_count, "{file}");
        }
        assert_eq!(source.skipped_count, 0, "{file}");
        assert_eq!(
            import_text(&serialize_log(&log)).as_ref(),
            Ok(&log),
            "{file}"
        );
    }
}
