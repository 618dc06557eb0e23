mod conversations;
mod corpus;
mod examples;
mod failures;
mod forks;
mod invalid_input;
mod nonstandard_json;
mod properties;
mod saved;
mod spans;
mod timestamps;
mod usage;

use agent_traces::{ImportError, Log, LogState, TraceImporter};
use kit_model::Importer;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value;

fn import_text(text: &str) -> Result<Log, ImportError> {
    TraceImporter::default().import_text(text)
}

fn to_json_lines(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

fn import_records(records: &[Value]) -> Log {
    import_text(&to_json_lines(records)).unwrap()
}

fn get_count(log: &Log, name: &str) -> Option<u64> {
    log.source
        .counts
        .iter()
        .find(|(key, _)| key == name)
        .map(|(_, count)| *count)
}

/// Returns the input and output token counts.
fn get_token_totals(log: &Log) -> (Option<u64>, Option<u64>) {
    let usage = LogState::from_log(log).usage;
    (usage.input_tokens, usage.output_tokens)
}

/// Each event's kind and name, indented by its depth.
fn format_outline(log: &Log) -> Vec<String> {
    log.iter()
        .map(|(index, event)| {
            let indentation = " ".repeat(log.get_metadata(index).depth.into());
            format!("{indentation}{} {}", event.kind.get_value(), event.name)
        })
        .collect()
}

#[track_caller]
fn assert_has_note(log: &Log, substring: &str) {
    let notes = &log.source.notes;
    assert!(
        notes.iter().any(|note| note.contains(substring)),
        "{substring:?} is not in {notes:?}"
    );
}

/// Generates a short string of tokens that are special in JSON or JSON Lines.
fn generate_text() -> impl Strategy<Value = String> {
    const TOKENS: &[&str] = &[
        "\"",
        "\\",
        "\n",
        "\r\n",
        "\t",
        "\0",
        "\u{8}\u{c}\u{1f}",
        "\u{7f}",
        "\u{feff}",
        "\u{2028}",
        "é",
        "🚂",
        "\\u0041",
        "{",
        "[",
        ":",
        "}\n{",
        " ",
        "<b>",
        "plain words",
    ];
    vec(select(TOKENS), 0..6).prop_map(|tokens| tokens.concat())
}
