use serde_json::json;

use crate::examples::{
    self, create_claude_session, create_codex_rollout, create_otlp_document, create_span,
    create_spans,
};
use crate::{assert_has_note, format_outline, import_records, import_text, to_json_lines};

#[track_caller]
fn assert_rejected(text: &str, message: &str) {
    assert_eq!(
        import_text(text)
            .map(|log| format_outline(&log))
            .map_err(|error| error.to_string()),
        Err(message.to_owned())
    );
}

#[test]
fn importer_rejects_non_traces_with_cause() {
    assert_rejected("", "it is empty");
    assert_rejected("\u{feff} \r\n\n", "it is empty");
    assert_rejected(
        "\u{1f}\u{fffd}\u{8}\0\0",
        "it is not UTF-8 text; if it is compressed, unpack it first",
    );
    assert_rejected(
        "\n time,cost\n1,2\n",
        "it is not a trace that can be read: line 2, column 2: this is not valid JSON",
    );
    assert_rejected(
        "{\"spans\":[{}]}",
        "it is not a trace that can be read: line 1: a span has no id",
    );
    assert_rejected(
        "{\"schema_version\":\"ATIF-v1.7\",\"steps\":[]}",
        "it holds no spans, steps or messages",
    );
    for json in [
        "{}",
        "[]",
        "[1,2]",
        "{\"steps\":[{\"run\":\"make\"}]}",
        "{\"resourceSpans\":[]}",
    ] {
        assert!(
            import_text(json)
                .unwrap_err()
                .to_string()
                .starts_with("it is JSON, but holds no trace from Claude Code"),
            "{json}"
        );
    }
}

#[test]
fn importer_rejects_truncated_document_with_position() {
    let documents = examples::create_all_examples().into_iter().map(|records| {
        if records.len() == 1 {
            records[0].clone()
        } else {
            json!(records)
        }
    });
    for text in documents
        .take(8)
        .flat_map(|document| [format!("{document}"), format!("{document:#}")])
    {
        for end in (1..text.len())
            .step_by(3)
            .filter(|end| text.is_char_boundary(*end))
        {
            let message = import_text(&text[..end]).unwrap_err().to_string();
            let line = text[..end].trim_end().lines().count();
            assert!(
                message.contains(&format!("line {line}, column ")),
                "{message} at {end} of {text}"
            );
            assert!(
                message.ends_with(": the JSON is cut off"),
                "{message} at {end} of {text}"
            );
        }
    }
    let text = create_otlp_document(&create_spans()).to_string();
    assert_rejected(
        &text[..text.len() - 1],
        &format!("line 1, column {}: the JSON is cut off", text.len()),
    );
}

#[test]
fn importer_names_exceeded_limit() {
    let format_error = |column, cause| {
        format!("it is not a trace that can be read: line 1, column {column}: {cause}")
    };
    assert_rejected(
        &"[".repeat(1_000_000),
        &format_error(257, "the JSON nests more than 256 deep, which is the limit"),
    );
    assert_rejected(
        &format!("[\"{}\"]", " ".repeat(32_000_001)),
        &format_error(2, "a string is longer than the limit of 32 MB"),
    );
    let expected = format_error(
        4_000_000,
        "one record holds more than 2,000,000 values, which is the limit",
    );
    assert_rejected(&format!("[[{}0]]", "0,".repeat(2_000_000)), &expected);
    let create_chain = |span_count| {
        to_json_lines(
            &(1..=span_count)
                .map(|id| create_otlp_document(&[create_span(id, id - 1, id, json!({}))]))
                .collect::<Vec<_>>(),
        )
    };
    assert_eq!(
        import_text(&create_chain(257)).unwrap().get_all_metadata()[256].depth,
        256
    );
    assert_rejected(
        &create_chain(5_000),
        "line 258, under \"s257\": its events nest more than 256 deep, which is the limit",
    );
}

#[test]
fn linker_skips_only_spans_under_cycle() {
    let cyclic = [(11, 12), (12, 11), (13, 12), (14, 14)]
        .map(|(id, parent)| create_span(id, parent, 0, json!({})));
    assert_rejected(
        &to_json_lines(&[create_otlp_document(&cyclic)]),
        "line 1: its spans' parents form a cycle, so none of them is a root",
    );
    let log = import_records(&[
        create_otlp_document(&cyclic),
        create_otlp_document(&create_spans()),
    ]);
    assert_eq!(
        (log.get_events(), log.source.skipped_count),
        (
            import_records(&[create_otlp_document(&create_spans())]).get_events(),
            4
        )
    );
    assert_has_note(&log, "4 spans are skipped for hanging from a cycle");
}

#[test]
fn importer_skips_only_invalid_span() {
    let log = import_records(&[create_otlp_document(
        &[
            vec![json!({"name": "no id"}), json!(7)],
            create_spans(),
            vec![json!({"spanId": {}})],
        ]
        .concat(),
    )]);
    assert_eq!(
        (log.get_events(), log.source.skipped_count),
        (
            import_records(&[create_otlp_document(&create_spans())]).get_events(),
            3
        )
    );
    assert_has_note(
        &log,
        "Skipped 3 records that could not be read (line 1: a span has no id;",
    );
}

#[test]
fn importer_skips_only_invalid_line() {
    let nested_line = format!("{{\"a\":{}", "[".repeat(300));
    for records in [
        create_claude_session(),
        create_codex_rollout(),
        create_spans().chunks(2).map(create_otlp_document).collect(),
    ] {
        let expected = import_records(&records);
        let valid_line = records[1].to_string();
        // A line of spans is truncated within its first span, since complete spans are retained.
        let prefixes = (1..valid_line.len().min(260))
            .filter(|end| valid_line.is_char_boundary(*end))
            .map(|end| &valid_line[..end]);
        for invalid_line in prefixes.chain([
            "Starting up",
            "[INFO] ready",
            "{\"a\":1]",
            "{a:1}",
            "\0\0\0",
            "42",
            &nested_line,
        ]) {
            // A first line that ends with `"spans":[` is a valid start of a multiline document.
            for index in [0, 1, records.len()]
                .into_iter()
                .skip(invalid_line.ends_with("pans\":[").into())
            {
                let text = format!(
                    "{}{invalid_line}\n{}",
                    to_json_lines(&records[..index]),
                    to_json_lines(&records[index..])
                );
                let log = import_text(&text).unwrap();
                assert_eq!(
                    (log.get_events(), log.source.skipped_count),
                    (expected.get_events(), 1),
                    "{invalid_line} at {index}"
                );
                assert_has_note(&log, &format!("(line {}, column ", index + 1));
            }
        }
    }
}

#[test]
fn importer_skips_record_of_other_format() {
    let log = import_records(
        &[
            create_claude_session(),
            vec![create_codex_rollout()[0].clone()],
        ]
        .concat(),
    );
    assert_eq!(
        (log.get_events(), log.source.skipped_count),
        (import_records(&create_claude_session()).get_events(), 1)
    );
    assert_has_note(&log, "line 9: a record is in another format than the first");
}
