//! Fills in an event from the attributes, status, events and links of an OTLP, Jaeger or console
//! span.

use std::mem;

use enum_map::EnumMap;
use serde::Deserialize;

use super::attribute_keys::{AttributeType, classify_key, classify_operation};
use super::attributes::{Attribute, find_service_name, flatten_attributes};
use super::span_ids::normalize_id;
use crate::event::{Event, Kind, Outcome, Usage};
use crate::json::{Json, parse_digits};
use crate::text::{
    append_content, append_field, append_line, append_pair, append_text, extend_text,
    format_content, format_name,
};
use crate::unlinked::{TokenParser, UnlinkedEvent};

/// Longer values are appended last, so that truncation does not remove the short ones.
const MAX_SHORT_VALUE_BYTES: usize = 200;

/// The union of the three formats' spellings.
#[derive(Deserialize)]
struct SpanFields<'a> {
    #[serde(borrow)]
    attributes: Json<'a>,
    tags: Json<'a>,
    kind: Json<'a>,
    /// Phoenix's operation type.
    span_kind: Json<'a>,
    resource: Json<'a>,
    status: SpanStatus<'a>,
    status_code: Json<'a>,
    status_message: Json<'a>,
    events: Json<'a>,
    logs: Json<'a>,
    links: Vec<SpanLink<'a>>,
}

#[derive(Deserialize)]
struct SpanStatus<'a> {
    #[serde(borrow)]
    code: Json<'a>,
    status_code: Json<'a>,
    message: Json<'a>,
    description: Json<'a>,
}

#[derive(Deserialize)]
struct SpanEvent<'a> {
    #[serde(borrow)]
    name: Json<'a>,
    attributes: Json<'a>,
    fields: Json<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SpanLink<'a> {
    #[serde(borrow)]
    span_id: Json<'a>,
}

/// An attribute with a key such as `gen_ai.prompt.2.role`.
struct MessageField<'a> {
    message_number: u64,
    name: &'a str,
    value: Json<'a>,
}

/// A span's attributes, by type.
struct ClassifiedAttributes<'a> {
    attributes: &'a [Attribute<'a>],
    /// The rank and index of the preferred attribute of each type.
    preferred: EnumMap<AttributeType, Option<(u8, usize)>>,
    input_fields: Vec<MessageField<'a>>,
    output_fields: Vec<MessageField<'a>>,
    /// For each attribute, whether it is part of the event's input or output.
    is_consumed: Vec<bool>,
}

pub fn read_span_fields(span: &mut UnlinkedEvent, token_parser: &mut TokenParser, record: Json) {
    let fields: SpanFields = record.to_struct();
    read_attributes(span, token_parser, &fields);
    let event = &mut span.event;
    if event.actor.is_empty() {
        event.actor = format_name(find_service_name(fields.resource), "");
    }
    let status = &fields.status;
    if is_error_code(status.code.or(status.status_code)) || is_error_code(fields.status_code) {
        event.outcome = Outcome::Failed;
    }
    let has_failed = event.outcome == Outcome::Failed;
    for message in [status.message.or(status.description), fields.status_message] {
        if has_failed {
            append_line(event.output.to_mut(), &message.to_text());
        } else {
            append_field(event.detail.to_mut(), "status", message);
        }
    }
    for span_event in fields.events.or(fields.logs).to_structs::<SpanEvent>() {
        append_field(event.detail.to_mut(), "event", span_event.name);
        for Attribute { key, value } in
            flatten_attributes(span_event.attributes.or(span_event.fields))
        {
            if has_failed && key == "exception.message" && event.output.is_empty() {
                event.output = format_content(value);
            }
            append_field(event.detail.to_mut(), &key, value);
        }
    }
    for link in &fields.links {
        append_pair(event.detail.to_mut(), "link", &normalize_id(link.span_id));
    }
}

fn read_attributes(span: &mut UnlinkedEvent, token_parser: &mut TokenParser, fields: &SpanFields) {
    let attributes = flatten_attributes(fields.attributes.or(fields.tags));
    let classified = ClassifiedAttributes::new(&attributes);
    let get_value = |attribute_type| classified.get_value(attribute_type);
    let event = &mut span.event;
    event.usage = Usage {
        input_tokens: token_parser.parse_count(get_value(AttributeType::InputTokens)),
        cached_tokens: token_parser.parse_count(get_value(AttributeType::CachedTokens)),
        output_tokens: token_parser.parse_count(get_value(AttributeType::OutputTokens)),
        cost: get_value(AttributeType::Cost).to_cost(),
        subagent_tokens: None,
    };
    let tool_name = get_value(AttributeType::Tool);
    let model_name = get_value(AttributeType::Model);
    let declared_kind = classify_operation(get_value(AttributeType::Operation).as_str())
        .or(classify_operation(fields.span_kind.as_str()));
    event.kind = match declared_kind {
        Some(kind) => kind,
        None if tool_name.is_present() => Kind::Tool,
        None if event.usage.has_tokens() => Kind::Model,
        None if get_value(AttributeType::Transport).is_present() => Kind::Infrastructure,
        None if model_name.is_present() => Kind::Model,
        None if is_remote_kind(fields.kind)
            || is_remote_kind(get_value(AttributeType::SpanKind)) =>
        {
            Kind::Infrastructure
        }
        None => Kind::Step,
    };
    if matches!(get_value(AttributeType::Error).as_str(), "true" | "ERROR") {
        event.outcome = Outcome::Failed;
    }
    event.actor = format_name(get_value(AttributeType::Agent), "");
    span.model_name = format_name(model_name, "");
    if event.kind == Kind::Tool && tool_name.is_present() {
        let span_name = mem::replace(&mut event.name, format_name(tool_name, "Tool"));
        append_pair(event.detail.to_mut(), "span name", &span_name);
    }
    classified.write_text(event);
}

impl<'a> ClassifiedAttributes<'a> {
    fn new(attributes: &'a [Attribute<'a>]) -> Self {
        let mut classified = Self {
            attributes,
            preferred: EnumMap::default(),
            input_fields: Vec::new(),
            output_fields: Vec::new(),
            is_consumed: vec![false; attributes.len()],
        };
        for (index, attribute) in attributes.iter().enumerate() {
            if !attribute.value.is_present() {
                continue;
            }
            let Some((attribute_type, rank)) = classify_key(&attribute.key) else {
                continue;
            };
            let message_fields = match attribute_type {
                AttributeType::InputMessage => &mut classified.input_fields,
                AttributeType::OutputMessage => &mut classified.output_fields,
                _ => {
                    let preferred = &mut classified.preferred[attribute_type];
                    if preferred.is_none_or(|(preferred_rank, _)| rank < preferred_rank) {
                        *preferred = Some((rank, index));
                    }
                    continue;
                }
            };
            if let Some(field) = MessageField::parse(attribute) {
                message_fields.push(field);
                classified.is_consumed[index] = true;
            }
        }
        classified
    }

    fn get_value(&self, attribute_type: AttributeType) -> Json<'a> {
        self.preferred[attribute_type].map_or(Json::NULL, |(_, index)| self.attributes[index].value)
    }

    /// Sets the input and output of `event`, and appends the other attributes to its detail.
    fn write_text(mut self, event: &mut Event) {
        for (text, attribute_type, message_fields) in [
            (&mut event.input, AttributeType::Input, self.input_fields),
            (&mut event.output, AttributeType::Output, self.output_fields),
        ] {
            if !message_fields.is_empty() {
                append_messages(text.to_mut(), message_fields);
            } else if let Some((_, index)) = self.preferred[attribute_type] {
                extend_text(text, self.attributes[index].value);
                self.is_consumed[index] = true;
            }
        }
        for is_long_pass in [false, true] {
            for (attribute, is_consumed) in self.attributes.iter().zip(&self.is_consumed) {
                let is_long = attribute.value.as_str().len() > MAX_SHORT_VALUE_BYTES;
                if !is_consumed && is_long == is_long_pass {
                    append_field(event.detail.to_mut(), &attribute.key, attribute.value);
                }
            }
        }
    }
}

impl<'a> MessageField<'a> {
    fn parse(attribute: &'a Attribute<'a>) -> Option<Self> {
        let mut segments = attribute.key.splitn(4, '.').skip(2);
        Some(Self {
            message_number: parse_digits(segments.next()?.as_bytes())?,
            name: segments.next()?,
            value: attribute.value,
        })
    }

    fn is_role(&self) -> bool {
        self.name.ends_with("role")
    }
}

fn append_messages(output: &mut String, mut fields: Vec<MessageField>) {
    fields.sort_by_key(|field| (field.message_number, !field.is_role()));
    for field in fields {
        let MessageField { name, value, .. } = field;
        if field.is_role() {
            if !output.is_empty() {
                append_text(output, "\n");
            }
            append_line(output, &format!("[{}]", value.as_str()));
        } else if name.ends_with("content") || name.ends_with("text") {
            append_content(output, value);
        } else if !name.ends_with("type") {
            let last_segment = name.rsplit_once('.').map_or(name, |(_, segment)| segment);
            append_field(output, last_segment, value);
        }
    }
}

fn is_error_code(code: Json) -> bool {
    code.as_str() == "2" || code.as_str().ends_with("ERROR")
}

/// Whether `span_kind`, in any spelling, is server, client, producer or consumer.
fn is_remote_kind(span_kind: Json) -> bool {
    let kind = span_kind.as_str();
    !matches!(kind, "" | "0" | "1" | "internal")
        && !kind.ends_with("INTERNAL")
        && !kind.ends_with("UNSPECIFIED")
}
