//! The saved log format, which `docs/traces.md` describes. Users keep these files: a field may be
//! added, but any other change needs a new version, and every older version must remain readable.

use std::io;

use kit_model::{ChoiceEnum, Nanos};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::ser::{CharEscape, CompactFormatter, Formatter};

use crate::error::{ImportError, SchemaError};
use crate::event::{Event, Kind, Outcome, Text, Usage};
use crate::json::Json;
use crate::log::{Log, Source};
use crate::units::{EventIndex, NanoUsd};
use crate::unlinked::{Key, Parent, UnlinkedLog};

const VERSION: u64 = 1;

#[derive(Serialize)]
struct HeaderOutput<'a> {
    fieldlab_agent_log: u64,
    events: usize,
    #[serde(skip_serializing_if = "str::is_empty")]
    format: &'a str,
    #[serde(
        skip_serializing_if = "<[_]>::is_empty",
        serialize_with = "serialize_map"
    )]
    params: &'a [(String, String)],
    #[serde(skip_serializing_if = "is_default")]
    skipped: u64,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    notes: &'a [String],
    #[serde(skip_serializing_if = "is_default")]
    naive: UsageOutput,
    #[serde(skip_serializing_if = "is_default")]
    declared: UsageOutput,
    #[serde(
        skip_serializing_if = "<[_]>::is_empty",
        serialize_with = "serialize_map"
    )]
    counts: &'a [(String, u64)],
}

#[derive(Serialize)]
struct EventOutput<'a> {
    id: EventIndex,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<EventIndex>,
    kind: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    name: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    actor: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<&'a str>,
    #[serde(skip_serializing_if = "str::is_empty")]
    rule: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    start_ns: Option<Nanos>,
    #[serde(rename = "length_ns", skip_serializing_if = "Option::is_none")]
    duration_ns: Option<Nanos>,
    #[serde(flatten)]
    usage: UsageOutput,
    #[serde(skip_serializing_if = "str::is_empty")]
    input: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    output: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    detail: &'a str,
    #[serde(
        rename = "facts",
        skip_serializing_if = "<[_]>::is_empty",
        serialize_with = "serialize_map"
    )]
    state_entries: &'a [(Text, Text)],
}

#[derive(Default, PartialEq, Serialize)]
struct UsageOutput {
    #[serde(skip_serializing_if = "Option::is_none")]
    input_tokens: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cached_tokens: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_tokens: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost_nano_usd: Option<NanoUsd>,
    #[serde(skip_serializing_if = "Option::is_none")]
    subagent_tokens: Option<u64>,
}

impl<'a> HeaderOutput<'a> {
    fn new(log: &'a Log) -> Self {
        let source = &log.source;
        Self {
            fieldlab_agent_log: VERSION,
            events: log.len(),
            format: &source.format,
            params: &source.params,
            skipped: source.skipped_count,
            notes: &source.notes,
            naive: source.naive_usage.into(),
            declared: source.declared_usage.into(),
            counts: &source.counts,
        }
    }
}

impl<'a> EventOutput<'a> {
    fn new(id: EventIndex, event: &'a Event) -> Self {
        Self {
            id,
            parent: event.parent,
            kind: event.kind.get_value(),
            name: &event.name,
            actor: &event.actor,
            outcome: (event.outcome != Outcome::Done).then(|| event.outcome.get_value()),
            rule: &event.rule,
            start_ns: event.start,
            duration_ns: event.duration,
            usage: event.usage.into(),
            input: &event.input,
            output: &event.output,
            detail: &event.detail,
            state_entries: &event.state_entries,
        }
    }
}

impl From<Usage> for UsageOutput {
    fn from(usage: Usage) -> Self {
        Self {
            input_tokens: usage.input_tokens,
            cached_tokens: usage.cached_tokens,
            output_tokens: usage.output_tokens,
            cost_nano_usd: usage.cost,
            subagent_tokens: usage.subagent_tokens,
        }
    }
}

/// Compact JSON in which every control character except newline has a `\u` escape.
struct SavedLogFormatter;

impl Formatter for SavedLogFormatter {
    fn write_char_escape<W: io::Write + ?Sized>(
        &mut self,
        writer: &mut W,
        escape: CharEscape,
    ) -> io::Result<()> {
        let escape = match escape {
            CharEscape::Backspace => CharEscape::AsciiControl(0x08),
            CharEscape::Tab => CharEscape::AsciiControl(b'\t'),
            CharEscape::FormFeed => CharEscape::AsciiControl(0x0c),
            CharEscape::CarriageReturn => CharEscape::AsciiControl(b'\r'),
            other => other,
        };
        CompactFormatter.write_char_escape(writer, escape)
    }
}

/// Serializes `log` as JSON Lines: a header, then a line for each event.
pub fn serialize_log(log: &Log) -> String {
    let mut bytes = Vec::new();
    write_line(&mut bytes, &HeaderOutput::new(log));
    for (index, event) in log.iter() {
        write_line(&mut bytes, &EventOutput::new(index, event));
    }
    String::from_utf8(bytes).expect("serde_json writes UTF-8")
}

fn write_line(bytes: &mut Vec<u8>, value: &impl Serialize) {
    let mut serializer = serde_json::Serializer::with_formatter(&mut *bytes, SavedLogFormatter);
    value
        .serialize(&mut serializer)
        .expect("every map key is a string");
    bytes.push(b'\n');
}

fn serialize_map<S: Serializer>(
    entries: &[(impl Serialize, impl Serialize)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(key, value)| (key, value)))
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Deserialize)]
struct HeaderInput<'a> {
    #[serde(borrow)]
    fieldlab_agent_log: Json<'a>,
    events: Json<'a>,
    format: Json<'a>,
    params: Json<'a>,
    skipped: Json<'a>,
    notes: Json<'a>,
    naive: UsageInput<'a>,
    declared: UsageInput<'a>,
    counts: Json<'a>,
}

#[derive(Deserialize)]
struct EventInput<'a> {
    #[serde(borrow)]
    id: Json<'a>,
    parent: Json<'a>,
    kind: Json<'a>,
    name: Json<'a>,
    actor: Json<'a>,
    outcome: Json<'a>,
    rule: Json<'a>,
    start_ns: Json<'a>,
    #[serde(rename = "length_ns")]
    duration_ns: Json<'a>,
    input: Json<'a>,
    output: Json<'a>,
    detail: Json<'a>,
    #[serde(rename = "facts")]
    state_entries: Json<'a>,
}

#[derive(Deserialize)]
struct UsageInput<'a> {
    #[serde(borrow)]
    input_tokens: Json<'a>,
    cached_tokens: Json<'a>,
    output_tokens: Json<'a>,
    cost_nano_usd: Json<'a>,
    subagent_tokens: Json<'a>,
}

impl UsageInput<'_> {
    fn to_usage(&self) -> Usage {
        Usage {
            input_tokens: self.input_tokens.to_u64(),
            cached_tokens: self.cached_tokens.to_u64(),
            output_tokens: self.output_tokens.to_u64(),
            cost: self.cost_nano_usd.to_u64().map(NanoUsd),
            subagent_tokens: self.subagent_tokens.to_u64(),
        }
    }
}

/// Sets `unlinked.source`, and returns the number of events that the header declares.
pub fn read_header(unlinked: &mut UnlinkedLog, record: Json) -> Result<u64, ImportError> {
    let header: HeaderInput = record.to_struct();
    let line = unlinked.current_line;
    match header.fieldlab_agent_log.to_u64() {
        Some(VERSION) => {}
        Some(version) if version > VERSION => {
            return Err(ImportError::UnsupportedVersion {
                line,
                version,
                supported_version: VERSION,
            });
        }
        _ => return Err(ImportError::InvalidVersion { line }),
    }
    unlinked.source = Source {
        format: decode_string(header.format),
        params: decode_map(header.params, decode_string),
        skipped_count: header.skipped.to_u64().unwrap_or(0),
        notes: header.notes.iter_elements().map(decode_string).collect(),
        naive_usage: header.naive.to_usage(),
        declared_usage: header.declared.to_usage(),
        counts: decode_map(header.counts, |count| count.to_u64().unwrap_or(0)),
    };
    Ok(header.events.to_u64().unwrap_or(0))
}

pub fn read_event(unlinked: &mut UnlinkedLog, record: Json) -> Result<(), SchemaError> {
    let line: EventInput = record.to_struct();
    let kind = Kind::from_value(line.kind.as_str()).ok_or(SchemaError::UnknownKind)?;
    let outcome = match line.outcome.as_str() {
        "" => Outcome::Done,
        value => Outcome::from_value(value).ok_or(SchemaError::UnknownOutcome)?,
    };
    // Parents are resolved by ID rather than by position, so a missing line does not shift them.
    let parent = line
        .parent
        .to_u64()
        .and_then(|id| unlinked.find_index(Key::from_number("event", id)))
        .map_or(Parent::None, Parent::Index);
    if let Some(id) = line.id.to_u64() {
        unlinked.register_next_event(Key::from_number("event", id));
    }
    let start = line.start_ns.to_u64().map(Nanos);
    let event = &mut unlinked
        .add_event(kind, decode_string(line.name), start, parent)
        .event;
    event.outcome = outcome;
    event.duration = line.duration_ns.to_u64().map(Nanos);
    event.usage = record.to_struct::<UsageInput>().to_usage();
    event.actor = decode_string(line.actor);
    event.rule = decode_string(line.rule);
    event.input = decode_string(line.input);
    event.output = decode_string(line.output);
    event.detail = decode_string(line.detail);
    event.state_entries = decode_map(line.state_entries, decode_string);
    Ok(())
}

fn decode_string<T: From<String>>(value: Json) -> T {
    value.to_text().into_owned().into()
}

fn decode_map<K: From<String>, V>(map: Json, decode_value: impl Fn(Json) -> V) -> Vec<(K, V)> {
    map.iter_entries()
        .map(|(key, value)| (decode_string(key), decode_value(value)))
        .collect()
}
