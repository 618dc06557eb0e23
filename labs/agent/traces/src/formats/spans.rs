//! Reads the IDs and times of OTLP, Jaeger, console and Langfuse spans.

use kit_model::{MICROSECOND, Nanos};
use serde::Deserialize;

use super::attributes::find_service_name;
use super::detection::Format;
use super::langfuse::read_observation_fields;
use super::span_fields::read_span_fields;
use super::span_ids::normalize_id;
use crate::counter::Counter;
use crate::error::SchemaError;
use crate::event::Kind;
use crate::json::Json;
use crate::text::{append_pair, format_name};
use crate::unlinked::{Key, Parent, UnlinkedLog};

/// Enough for most spans' detail text without a reallocation.
const INITIAL_DETAIL_BYTES: usize = 1_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OtlpSpan<'a> {
    #[serde(borrow)]
    trace_id: Json<'a>,
    span_id: Json<'a>,
    parent_span_id: Json<'a>,
    name: Json<'a>,
    start_time_unix_nano: Json<'a>,
    end_time_unix_nano: Json<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JaegerSpan<'a> {
    #[serde(borrow, rename = "traceID")]
    trace_id: Json<'a>,
    #[serde(rename = "spanID")]
    span_id: Json<'a>,
    #[serde(rename = "parentSpanID")]
    parent_span_id: Json<'a>,
    #[serde(rename = "processID")]
    process_id: Json<'a>,
    operation_name: Json<'a>,
    /// In microseconds, as is `duration`.
    start_time: Json<'a>,
    duration: Json<'a>,
    references: Vec<JaegerReference<'a>>,
}

#[derive(Deserialize)]
struct JaegerReference<'a> {
    #[serde(borrow, rename = "refType")]
    reference_type: Json<'a>,
    #[serde(rename = "traceID")]
    trace_id: Json<'a>,
    #[serde(rename = "spanID")]
    span_id: Json<'a>,
}

#[derive(Deserialize)]
struct ConsoleSpan<'a> {
    #[serde(borrow)]
    context: ConsoleContext<'a>,
    parent_id: Json<'a>,
    name: Json<'a>,
    start_time: Json<'a>,
    end_time: Json<'a>,
}

#[derive(Deserialize)]
struct ConsoleContext<'a> {
    #[serde(borrow)]
    trace_id: Json<'a>,
    span_id: Json<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LangfuseSpan<'a> {
    #[serde(borrow)]
    trace_id: Json<'a>,
    id: Json<'a>,
    parent_observation_id: Json<'a>,
    name: Json<'a>,
    start_time: Json<'a>,
    end_time: Json<'a>,
}

/// The fields that are common to every format.
struct SpanHeader<'a> {
    trace_id: Json<'a>,
    span_id: Json<'a>,
    parent_id: Json<'a>,
    name: Json<'a>,
    start: Option<Nanos>,
    end: Option<Nanos>,
    /// Empty except in Jaeger.
    process_id: &'a str,
}

impl<'a> SpanHeader<'a> {
    fn from_otlp(span: OtlpSpan<'a>) -> Self {
        Self {
            trace_id: span.trace_id,
            span_id: span.span_id,
            parent_id: span.parent_span_id,
            name: span.name,
            start: span.start_time_unix_nano.to_u64().map(Nanos),
            end: span.end_time_unix_nano.to_u64().map(Nanos),
            process_id: "",
        }
    }

    fn from_jaeger(span: JaegerSpan<'a>) -> Self {
        let parse_micros = |micros: Json| micros.to_u64()?.checked_mul(MICROSECOND.0);
        let start_ns = parse_micros(span.start_time);
        let end_ns = start_ns
            .zip(parse_micros(span.duration))
            .and_then(|(start_ns, duration_ns)| start_ns.checked_add(duration_ns));
        let find_reference = |reference_type: &str| {
            span.references.iter().find(|reference| {
                reference.reference_type.as_str() == reference_type
                    && reference.trace_id.as_str() == span.trace_id.as_str()
            })
        };
        let parent = find_reference("CHILD_OF").or_else(|| find_reference("FOLLOWS_FROM"));
        Self {
            trace_id: span.trace_id,
            span_id: span.span_id,
            parent_id: parent.map_or(span.parent_span_id, |parent| parent.span_id),
            name: span.operation_name,
            start: start_ns.map(Nanos),
            end: end_ns.map(Nanos),
            process_id: span.process_id.as_str(),
        }
    }

    fn from_console(span: ConsoleSpan<'a>, unlinked: &mut UnlinkedLog) -> Self {
        Self {
            trace_id: span.context.trace_id,
            span_id: span.context.span_id,
            parent_id: span.parent_id,
            name: span.name,
            start: unlinked.parse_timestamp(span.start_time),
            end: unlinked.parse_timestamp(span.end_time),
            process_id: "",
        }
    }

    fn from_langfuse(span: LangfuseSpan<'a>, unlinked: &mut UnlinkedLog) -> Self {
        Self {
            trace_id: span.trace_id,
            span_id: span.id,
            parent_id: span.parent_observation_id,
            name: span.name,
            start: unlinked.parse_timestamp(span.start_time),
            end: unlinked.parse_timestamp(span.end_time),
            process_id: "",
        }
    }
}

pub fn read_span(
    unlinked: &mut UnlinkedLog,
    format: Format,
    record: Json,
    group_id: u32,
) -> Result<(), SchemaError> {
    let header = match format {
        Format::Jaeger => SpanHeader::from_jaeger(record.to_struct()),
        Format::Console => SpanHeader::from_console(record.to_struct(), unlinked),
        Format::Langfuse => SpanHeader::from_langfuse(record.to_struct(), unlinked),
        _ => SpanHeader::from_otlp(record.to_struct()),
    };
    let span_id = normalize_id(header.span_id);
    if span_id.is_empty() {
        return Err(SchemaError::MissingSpanId);
    }
    // Protocol buffers encode an unknown time as zero.
    let start = header.start.filter(|start| !start.is_zero());
    let trace_id = normalize_id(header.trace_id);
    let trace_key = Key::new("trace", &trace_id);
    let span_key = trace_key.with_suffix(&span_id);
    let index = unlinked.get_next_index();
    match unlinked.find_index(span_key) {
        None => unlinked.set_index(span_key, index),
        // A different span with the same ID is retained, but the first has the children.
        Some(first_index) if unlinked[first_index].event.start != start => {}
        // A Langfuse download lists every observation twice.
        Some(_) if format == Format::Langfuse => return Ok(()),
        Some(_) => {
            unlinked.counters.add_count(Counter::RepeatedRecords, 1);
            return Ok(());
        }
    }
    unlinked.counters.add_count(Counter::Spans, 1);
    if unlinked.find_index(trace_key).is_none() {
        unlinked.set_index(trace_key, index);
        unlinked.counters.add_count(Counter::Traces, 1);
        unlinked.counters.add_count(Counter::Orphans, 0);
    }
    let parent = match normalize_id(header.parent_id).as_ref() {
        "" | "0000000000000000" => Parent::None,
        parent_id => Parent::Key(trace_key.with_suffix(parent_id)),
    };
    unlinked.add_event(
        Kind::Step,
        format_name(header.name, "Unnamed span"),
        start,
        parent,
    );
    let span = &mut unlinked.events[index as usize];
    span.set_end(header.end);
    span.actor_key = Some(create_service_key(group_id, header.process_id));
    let detail = span.event.detail.to_mut();
    detail.reserve(INITIAL_DETAIL_BYTES);
    append_pair(detail, "span", &span_id);
    append_pair(detail, "trace", &trace_id);
    if format == Format::Langfuse {
        read_observation_fields(span, &mut unlinked.token_parser, record);
    } else {
        read_span_fields(span, &mut unlinked.token_parser, record);
    }
    span.event.detail.to_mut().shrink_to_fit();
    unlinked.source.naive_usage.add_usage(span.event.usage);
    Ok(())
}

/// Reads the actor names for the spans in an OTLP resource, a Jaeger trace or a Langfuse trace.
pub fn read_service_names(unlinked: &mut UnlinkedLog, envelope: Json, group_id: u32) {
    for (process_id, process) in envelope.get_field("processes").iter_entries() {
        let name = format_name(process.get_field("serviceName"), "");
        unlinked.set_actor_name(create_service_key(group_id, process_id.as_str()), name);
    }
    let trace_name = envelope.get_field("trace").get_field("name");
    let name = trace_name.or(find_service_name(envelope.get_field("resource")));
    if name.is_present() {
        unlinked.set_actor_name(create_service_key(group_id, ""), format_name(name, ""));
    }
}

fn create_service_key(group_id: u32, process_id: &str) -> Key {
    Key::from_number("service", group_id).with_suffix(process_id)
}
