//! Fills in an event from a Langfuse observation.

use serde::Deserialize;

use super::attribute_keys::classify_operation;
use crate::event::{Kind, Outcome, Usage};
use crate::json::Json;
use crate::text::{append_fields, append_line, format_content, format_name};
use crate::units::NanoUsd;
use crate::unlinked::{TokenParser, UnlinkedEvent};

const DETAIL_KEYS: [&str; 7] = [
    "type",
    "level",
    "statusMessage",
    "model",
    "modelParameters",
    "promptName",
    "metadata",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Observation<'a> {
    #[serde(borrow)]
    r#type: Json<'a>,
    model: Json<'a>,
    input: Json<'a>,
    output: Json<'a>,
    level: Json<'a>,
    status_message: Json<'a>,
    usage_details: Json<'a>,
    provided_usage_details: Json<'a>,
    input_usage: Json<'a>,
    output_usage: Json<'a>,
    prompt_tokens: Json<'a>,
    completion_tokens: Json<'a>,
    cost_details: Json<'a>,
    provided_cost_details: Json<'a>,
    total_cost: Json<'a>,
    calculated_total_cost: Json<'a>,
}

pub fn read_observation_fields(
    span: &mut UnlinkedEvent,
    token_parser: &mut TokenParser,
    record: Json,
) {
    let observation: Observation = record.to_struct();
    let event = &mut span.event;
    event.kind = classify_operation(observation.r#type.as_str()).unwrap_or(Kind::Step);
    event.usage = parse_usage(token_parser, &observation);
    event.input = format_content(observation.input);
    event.output = format_content(observation.output);
    if observation.level.as_str() == "ERROR" {
        event.outcome = Outcome::Failed;
        append_line(event.output.to_mut(), &observation.status_message.to_text());
    }
    append_fields(event.detail.to_mut(), record, &DETAIL_KEYS);
    span.model_name = format_name(observation.model, "");
}

fn parse_usage(token_parser: &mut TokenParser, observation: &Observation) -> Usage {
    let mut usage = Usage {
        cost: parse_cost(observation),
        ..Usage::default()
    };
    // `input` excludes buckets such as `input_cached_tokens` and `cache_read_input_tokens`.
    for (bucket, value) in select_details(
        observation.usage_details,
        observation.provided_usage_details,
    )
    .iter_entries()
    {
        // A nested map of details is not a count.
        if value.is_container() {
            continue;
        }
        let token_count = token_parser.parse_count(value);
        let get_count_for = |segment: &str| {
            token_count.filter(|_| bucket.as_str().split('_').any(|part| part == segment))
        };
        usage.add_usage(Usage {
            input_tokens: get_count_for("input"),
            cached_tokens: get_count_for("cached").or(get_count_for("read")),
            output_tokens: get_count_for("output"),
            ..Usage::default()
        });
    }
    // These fields are zero if the count is unknown.
    let mut parse_nonzero = |value| token_parser.parse_count(value).filter(|count| *count > 0);
    let input_tokens = parse_nonzero(observation.input_usage.or(observation.prompt_tokens));
    let output_tokens = parse_nonzero(observation.output_usage.or(observation.completion_tokens));
    usage.input_tokens = usage.input_tokens.or(input_tokens);
    usage.output_tokens = usage.output_tokens.or(output_tokens);
    usage
}

/// Langfuse writes zero for an unknown cost.
fn parse_cost(observation: &Observation) -> Option<NanoUsd> {
    let details = select_details(observation.cost_details, observation.provided_cost_details);
    let bucket_sum = details
        .iter_entries()
        .filter_map(|(_, cost)| cost.to_cost())
        .reduce(NanoUsd::saturating_add);
    [
        observation.total_cost,
        observation.calculated_total_cost,
        details.get_field("total"),
    ]
    .into_iter()
    .filter_map(Json::to_cost)
    .chain(bucket_sum)
    .find(|cost| *cost > NanoUsd::ZERO)
}

/// The map `computed` or, if that is empty, `provided`.
fn select_details<'a>(computed: Json<'a>, provided: Json<'a>) -> Json<'a> {
    if computed.is_object() && !computed.is_empty() {
        computed
    } else {
        provided
    }
}
