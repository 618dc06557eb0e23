use agent_traces::{
    Event, EventIndex, Kind, Log, NanoUsd, Outcome, Source, Text, Usage, serialize_log,
};
use kit_model::Nanos;
use kit_test_support::check_property;
use proptest::array::uniform6;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::{
    assert_has_note, examples, format_outline, generate_text, import_records, import_text,
};

const VERSION_1: &str = r#"{"fieldlab_agent_log":1,"events":3,"format":"simulation","params":{"seed":"1"}}
{"id":0,"kind":"message","name":"Go"}
{"id":1,"kind":"agent","name":"Run","start_ns":5,"facts":{"state":"running"}}
{"id":2,"parent":1,"kind":"model","name":"Plan","actor":"planner","outcome":"caught","rule":"budget","start_ns":5,"length_ns":0,"input_tokens":9,"cached_tokens":4,"output_tokens":0,"cost_nano_usd":70,"input":"a\n\"b\"","output":"é","detail":"c"}
"#;

fn generate_number() -> impl Strategy<Value = Option<u64>> {
    prop_oneof![
        4 => select(&[None, Some(0), Some(u64::MAX), Some((1 << 53) + 1)][..]),
        1 => any::<u64>().prop_map(Some),
    ]
}

fn generate_event_text() -> impl Strategy<Value = Text> {
    generate_text().prop_map(Text::from)
}

prop_compose! {
    fn generate_usage()(
        input_tokens in generate_number(),
        cached_tokens in generate_number(),
        output_tokens in generate_number(),
        cost in generate_number(),
        subagent_tokens in generate_number(),
    ) -> Usage {
        let cost = cost.map(NanoUsd);
        Usage { input_tokens, cached_tokens, output_tokens, cost, subagent_tokens }
    }
}

prop_compose! {
    fn generate_source()(
        format in generate_text(),
        params in vec((generate_text(), generate_text()), 0..3),
        skipped_count in generate_number().prop_map(|count| count.unwrap_or(1)),
        notes in vec(generate_text(), 0..3),
        naive_usage in generate_usage(),
        declared_usage in generate_usage(),
        counts in vec((generate_text(), generate_number().prop_map(|n| n.unwrap_or(1))), 0..3),
    ) -> Source {
        Source { format, params, skipped_count, notes, naive_usage, declared_usage, counts }
    }
}

prop_compose! {
    fn generate_event()(
        kind in select(Kind::ALL),
        outcome in select(Outcome::ALL),
        [name, actor, input, output, detail, rule] in uniform6(generate_event_text()),
        start in generate_number().prop_map(|start| start.map(Nanos)),
        duration in generate_number().prop_map(|duration| duration.map(Nanos)),
        usage in generate_usage(),
        state_entries in vec((generate_event_text(), generate_event_text()), 0..3),
    ) -> Event {
        Event {
            outcome, actor, start, duration, usage, input, output, detail, rule, state_entries,
            ..Event::new(kind, name)
        }
    }
}

prop_compose! {
    fn generate_log()(
        source in generate_source(),
        events in vec((generate_event(), any::<Index>()), 0..12),
    ) -> Log {
        let mut log = Log::default();
        log.source = source;
        for (mut event, parent) in events {
            let parent_index = parent.index(log.len() + 1);
            event.parent = (parent_index < log.len()).then(|| EventIndex::from_usize(parent_index));
            log.append_event(event).unwrap();
        }
        log
    }
}

fn assert_round_trip(log: Log) {
    let text = serialize_log(&log);
    let objects = text.lines().filter(|line| {
        serde_json::from_str::<serde_json::Value>(line)
            .unwrap()
            .is_object()
    });
    assert_eq!(objects.count(), log.len() + 1);
    assert_eq!(import_text(&text), Ok(log));
}

#[test]
fn serialize_log_writes_json_lines_that_import_identically() {
    check_property(500, generate_log(), assert_round_trip);
    for records in examples::create_all_examples() {
        assert_round_trip(import_records(&records));
    }
}

#[test]
fn serialize_log_uses_unicode_escapes_for_control_characters_except_newline() {
    let mut log = Log::default();
    log.append_event(Event::new(Kind::Step, "\u{8}\t\n\u{c}\r\u{1f}"))
        .unwrap();
    assert!(serialize_log(&log).contains(r"\u0008\u0009\n\u000c\u000d\u001f"));
}

#[test]
fn serialize_log_preserves_version_1_bytes() {
    let log = import_text(VERSION_1).unwrap();
    assert_eq!(
        format_outline(&log),
        ["message Go", "agent Run", " model Plan"]
    );
    let expected = Usage {
        input_tokens: Some(9),
        cached_tokens: Some(4),
        output_tokens: Some(0),
        cost: Some(NanoUsd(70)),
        subagent_tokens: None,
    };
    assert_eq!(log.get_events()[2].usage, expected);
    assert_eq!(serialize_log(&log), VERSION_1);
}

#[test]
fn saved_reader_rejects_newer_version() {
    let message = import_text(&VERSION_1.replace("log\":1", "log\":2"))
        .unwrap_err()
        .to_string();
    assert_eq!(
        message,
        "line 1: this log is of version 2, and needs a newer fieldlab: this one reads version 1"
    );
}

#[test]
fn saved_reader_counts_missing_line_and_preserves_parents() {
    let first_line = "{\"id\":0,\"kind\":\"message\",\"name\":\"Go\"}\n";
    for replacement in [
        "",
        "{\"id\":0,\"kind\":\"mess\n",
        "{\"id\":0,\"kind\":\"dance\"}\n",
    ] {
        let log = import_text(&VERSION_1.replace(first_line, replacement)).unwrap();
        assert_eq!(
            (format_outline(&log), log.source.skipped_count),
            (vec!["agent Run".to_owned(), " model Plan".to_owned()], 1)
        );
        assert_has_note(&log, "saved with 3 events, and only 2 could be read");
    }
}
