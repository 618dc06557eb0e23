use std::cell::Cell;
use std::slice;

use agent_traces::{ImportError, Log, LogState, TraceImporter, serialize_log};
use jiff::Timestamp;
use jiff::tz::Offset;
use kit_model::{Importer, Nanos};
use kit_test_support::{check_property, mutate_samples, split_into_chunks};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::examples::{create_all_examples, create_user_line};
use crate::{generate_text, import_records, import_text, to_json_lines};

fn import_in_chunks(text: &str, chunk_bytes: usize) -> Result<Log, ImportError> {
    let mut importer = TraceImporter::default();
    for chunk in split_into_chunks(text, chunk_bytes) {
        importer.push_chunk(chunk)?;
    }
    importer.import_text("")
}

fn to_indented_json(records: &[Value]) -> String {
    records
        .iter()
        .map(|record| format!("{record:#}\n"))
        .collect()
}

#[test]
fn importer_is_independent_of_layout_and_chunk_size() {
    for records in create_all_examples() {
        let expected = import_records(&records);
        let compact = to_json_lines(&records);
        let indented = to_indented_json(&records);
        let unindented = indented
            .lines()
            .map(|line| format!("{}\n", line.trim_start()))
            .collect();
        for text in [
            format!("\u{feff}{compact}"),
            compact.replace('\n', "\r\n"),
            format!("\n \n{}", compact.replace('\n', "\n\r\n\t\n")),
            compact.trim_end().to_owned(),
            json!(records).to_string(),
            format!("\u{feff}{}", indented.replace('\n', "\r\n\r\n")),
            indented,
            unindented,
        ] {
            assert_eq!(import_text(&text).as_ref(), Ok(&expected), "{text}");
            for chunk_bytes in [1, 2, 3, 5, 7, 10, 31, 64, 127, 300] {
                let actual = import_in_chunks(&text, chunk_bytes);
                assert_eq!(actual.as_ref(), Ok(&expected), "{text}");
            }
        }
    }
}

/// The replacement of a nested value with one of another type or range.
#[derive(Clone, Debug)]
struct ValueEdit {
    record: Index,
    /// Selects a child at each level, until it ends or reaches a scalar.
    path: Vec<Index>,
    replacement: Index,
    text: String,
}

fn generate_value_edit() -> impl Strategy<Value = ValueEdit> {
    (
        any::<Index>(),
        vec(any::<Index>(), 0..14),
        any::<Index>(),
        generate_text(),
    )
        .prop_map(|(record, path, replacement, text)| ValueEdit {
            record,
            path,
            replacement,
            text,
        })
}

fn apply_value_edit(value: &mut Value, path: &[Index], edit: &ValueEdit) {
    let mut children: Vec<_> = match value {
        Value::Array(elements) => elements.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    if let [child, remainder @ ..] = path
        && !children.is_empty()
    {
        let child = children.swap_remove(child.index(children.len()));
        apply_value_edit(child, remainder, edit);
        return;
    }
    let replacements = json!([
        null,
        true,
        -1,
        0,
        1e300,
        u64::MAX,
        u64::MAX.to_string(),
        "",
        "0000000000000003",
        "t1",
        "9999-12-31T23:59:60-23:59",
        "0000-00-00T00:00:00",
        [],
        {},
        [value, value],
        edit.text
    ]);
    *value = edit
        .replacement
        .get(replacements.as_array().unwrap())
        .clone();
}

/// Generates an example with replaced values, and usually with corrupted text too.
fn generate_corrupt_file() -> impl Strategy<Value = String> {
    let edits = vec(generate_value_edit(), 0..8);
    let is_indented = prop::bool::weighted(0.25);
    (select(create_all_examples()), edits, is_indented).prop_flat_map(
        |(mut records, edits, is_indented)| {
            for edit in &edits {
                apply_value_edit(edit.record.get_mut(&mut records), &edit.path, edit);
            }
            let text = if is_indented {
                to_indented_json(&records)
            } else {
                to_json_lines(&records)
            };
            prop_oneof![2 => mutate_samples(slice::from_ref(&text)), 1 => Just(text)]
        },
    )
}

#[test]
fn importer_returns_valid_log_or_error_for_corrupt_files() {
    let accepted_count = Cell::new(0);
    let rejected_count = Cell::new(0);
    let chunk_bytes = prop_oneof![1..3_usize, 1..10_usize, 1..300_usize];
    check_property(
        9_000,
        (generate_corrupt_file(), chunk_bytes),
        |(text, chunk_bytes)| {
            let result = import_text(&text);
            assert_eq!(import_in_chunks(&text, chunk_bytes), result);
            match result {
                Ok(log) => {
                    accepted_count.update(|count| count + 1);
                    assert_eq!(LogState::from_log(&log).event_count, log.len());
                    assert_eq!(import_text(&serialize_log(&log)), Ok(log));
                }
                Err(error) => {
                    rejected_count.update(|count| count + 1);
                    let message = error.to_string();
                    assert!(
                        message.starts_with("it ") || message.starts_with("line "),
                        "{message}"
                    );
                }
            }
        },
    );
    assert!(accepted_count.get() > 1_000, "{accepted_count:?}");
    assert!(rejected_count.get() > 1_000, "{rejected_count:?}");
}

#[test]
fn importer_decodes_escapes() {
    let template = create_user_line(0, json!("TEXT")).to_string();
    let import_string = |escaped: &str| {
        let log = import_text(&template.replace("TEXT", escaped)).unwrap();
        log.get_events()[0].output.clone()
    };
    check_property(500, generate_text(), |text| {
        let unicode_escapes: String = text
            .encode_utf16()
            .map(|unit| format!("\\u{unit:04X}"))
            .collect();
        let quoted = json!(text).to_string().replace('/', "\\/");
        for escaped in [&unicode_escapes, &quoted[1..quoted.len() - 1]] {
            assert_eq!(import_string(escaped), text);
            // An unpaired surrogate selects the lossy decoder.
            assert_eq!(
                import_string(&format!("{escaped}\\ud83d")),
                format!("{text}\u{fffd}")
            );
        }
    });
    assert_eq!(
        import_string("\\ud83d!\\é\\u12"),
        "\u{fffd}!\u{fffd}é\u{fffd}u12"
    );
}

#[test]
fn importer_parses_timestamps_that_jiff_formats() {
    let strategy = (any::<u64>(), select(&[1_u64, 10, 100][..]), -48..=48);
    check_property(1_000, strategy, |(value, divisor, quarter_hours)| {
        let nanos = value / divisor / 1_000 * 1_000;
        let offset = Offset::from_seconds(quarter_hours * 900).unwrap();
        let timestamp = Timestamp::from_nanosecond(nanos.into()).unwrap();
        let mut records = [
            create_user_line(0, json!("First")),
            create_user_line(1, json!("Second")),
        ];
        records[0]["timestamp"] = json!("1970-01-01 00:00:00");
        records[1]["timestamp"] = json!(timestamp.display_with_offset(offset).to_string());
        assert_eq!(import_records(&records).get_end_time(), Some(Nanos(nanos)));
    });
}
