//! Reads Harbor's Agent Trajectory Interchange Format. A trajectory's record follows its steps.

use serde::Deserialize;

use crate::counter::Counter;
use crate::error::SchemaError;
use crate::event::{Kind, Usage};
use crate::json::Json;
use crate::text::{append_content, append_field, append_fields, format_content, format_name};
use crate::unlinked::{Key, Parent, UnlinkedLog};

const STEP_DETAIL_KEYS: [&str; 5] = [
    "step_id",
    "is_copied_context",
    "llm_call_count",
    "extra",
    "reasoning_content",
];

#[derive(Deserialize)]
struct Trajectory<'a> {
    #[serde(borrow)]
    schema_version: Json<'a>,
    trajectory_id: Json<'a>,
    agent: Agent<'a>,
    final_metrics: FinalMetrics<'a>,
}

#[derive(Deserialize)]
struct Agent<'a> {
    #[serde(borrow)]
    name: Json<'a>,
    model_name: Json<'a>,
}

#[derive(Deserialize)]
struct FinalMetrics<'a> {
    #[serde(borrow)]
    total_prompt_tokens: Json<'a>,
    total_cached_tokens: Json<'a>,
    total_completion_tokens: Json<'a>,
    total_cost_usd: Json<'a>,
}

#[derive(Deserialize)]
struct TrajectoryStep<'a> {
    #[serde(borrow)]
    source: Json<'a>,
    timestamp: Json<'a>,
    model_name: Json<'a>,
    message: Json<'a>,
    is_copied_context: Json<'a>,
    llm_call_count: Json<'a>,
    metrics: StepMetrics<'a>,
    tool_calls: Vec<StepToolCall<'a>>,
    observation: StepObservation<'a>,
}

#[derive(Deserialize)]
struct StepMetrics<'a> {
    #[serde(borrow)]
    prompt_tokens: Json<'a>,
    cached_tokens: Json<'a>,
    completion_tokens: Json<'a>,
    cost_usd: Json<'a>,
}

#[derive(Deserialize)]
struct StepToolCall<'a> {
    #[serde(borrow)]
    tool_call_id: Json<'a>,
    function_name: Json<'a>,
    arguments: Json<'a>,
    extra: Json<'a>,
}

#[derive(Deserialize)]
struct StepObservation<'a> {
    #[serde(borrow)]
    results: Vec<ObservationResult<'a>>,
}

#[derive(Deserialize)]
struct ObservationResult<'a> {
    #[serde(borrow)]
    source_call_id: Json<'a>,
    content: Json<'a>,
    subagent_trajectory_ref: Vec<TrajectoryReference<'a>>,
}

#[derive(Deserialize)]
struct TrajectoryReference<'a> {
    #[serde(borrow)]
    trajectory_id: Json<'a>,
    trajectory_path: Json<'a>,
}

pub fn read_step(
    unlinked: &mut UnlinkedLog,
    record: Json,
    group_id: u32,
) -> Result<(), SchemaError> {
    let step: TrajectoryStep = record.to_struct();
    if !step.source.is_string() {
        return Err(SchemaError::MissingStepSource);
    }
    // Only an embedded trajectory has an event that this key resolves to.
    let parent = Parent::Key(Key::from_number("trajectory", group_id));
    let timestamp = unlinked.parse_timestamp(step.timestamp);
    let parser = &mut unlinked.token_parser;
    let usage = Usage {
        input_tokens: parser.parse_count(step.metrics.prompt_tokens),
        cached_tokens: parser.parse_count(step.metrics.cached_tokens),
        output_tokens: parser.parse_count(step.metrics.completion_tokens),
        cost: step.metrics.cost_usd.to_cost(),
        subagent_tokens: None,
    };
    unlinked.source.naive_usage.add_usage(usage);
    unlinked.counters.add_count(Counter::StepsWithEmbedded, 1);
    let step_count_key = Key::from_number("steps", group_id);
    unlinked.set_index(
        step_count_key,
        unlinked.find_index(step_count_key).unwrap_or(0) + 1,
    );

    let is_agent = step.source.as_str() == "agent";
    let actor = format_name(
        if is_agent {
            step.model_name
        } else {
            step.source
        },
        "",
    );
    let actor_key = Some(Key::from_number("agent", group_id));
    let step_index = unlinked.get_next_index();
    let message = unlinked.add_message(actor.clone(), step.message, timestamp, parent);
    message.actor_key = actor_key;
    let event = &mut message.event;
    append_fields(event.detail.to_mut(), record, &STEP_DETAIL_KEYS);
    if step.is_copied_context.is_true() {
        return Ok(());
    }
    event.usage = usage;
    if is_agent {
        let (kind, default_name) = match step.llm_call_count.to_u64() {
            Some(0) => (Kind::Step, "Step without a model call"),
            _ => (Kind::Model, "Model call"),
        };
        event.kind = kind;
        if event.output.is_empty() {
            event.name = default_name.into();
        }
    }
    for call in &step.tool_calls {
        unlinked.register_next_event(create_call_key(step_index, call.tool_call_id));
        let tool = unlinked.add_event(
            Kind::Tool,
            format_name(call.function_name, "Tool"),
            timestamp,
            parent,
        );
        tool.actor_key = actor_key;
        tool.event.actor = actor.clone();
        tool.event.input = format_content(call.arguments);
        append_field(
            tool.event.detail.to_mut(),
            "tool_call_id",
            call.tool_call_id,
        );
        append_field(tool.event.detail.to_mut(), "extra", call.extra);
    }
    read_results(unlinked, step_index, &step.observation.results);
    Ok(())
}

/// Adds `results` to the step at `step_index` and its tool calls, which are the last events.
fn read_results(unlinked: &mut UnlinkedLog, step_index: u32, results: &[ObservationResult]) {
    let last_index = unlinked.get_next_index() - 1;
    for (result, positional_index) in results.iter().zip(step_index + 1..) {
        // A result without a known call ID is matched by position, or to a step with no calls.
        let index = unlinked
            .find_index(create_call_key(step_index, result.source_call_id))
            .unwrap_or(positional_index.min(last_index));
        append_content(unlinked[index].event.output.to_mut(), result.content);
        for subagent in &result.subagent_trajectory_ref {
            if subagent.trajectory_id.is_present() {
                unlinked.set_index(Key::new("spawn", subagent.trajectory_id.as_str()), index);
            }
            if subagent.trajectory_path.is_present() {
                append_field(
                    unlinked[index].event.detail.to_mut(),
                    "trajectory_path",
                    subagent.trajectory_path,
                );
                unlinked.counters.add_count(Counter::SubagentFiles, 1);
            }
        }
    }
}

pub fn read_root_trajectory(unlinked: &mut UnlinkedLog, record: Json, group_id: u32) {
    let trajectory: Trajectory = record.to_struct();
    set_agent_name(unlinked, &trajectory.agent, group_id);
    unlinked.source.format = format_name(trajectory.schema_version, "").into_owned();
    let step_count = unlinked
        .find_index(Key::from_number("steps", group_id))
        .unwrap_or(0);
    unlinked
        .counters
        .add_count(Counter::Steps, step_count.into());
    let metrics = trajectory.final_metrics;
    let parser = &mut unlinked.token_parser;
    unlinked.source.declared_usage.add_usage(Usage {
        input_tokens: parser.parse_count(metrics.total_prompt_tokens),
        cached_tokens: parser.parse_count(metrics.total_cached_tokens),
        output_tokens: parser.parse_count(metrics.total_completion_tokens),
        cost: metrics.total_cost_usd.to_cost(),
        subagent_tokens: None,
    });
}

pub fn read_embedded_trajectory(unlinked: &mut UnlinkedLog, record: Json, group_id: u32) {
    let trajectory: Trajectory = record.to_struct();
    set_agent_name(unlinked, &trajectory.agent, group_id);
    unlinked.register_next_event(Key::from_number("trajectory", group_id));
    let parent = Parent::Key(Key::new("spawn", trajectory.trajectory_id.as_str()));
    let name = format_name(trajectory.agent.name, "Subagent");
    let event = &mut unlinked.add_event(Kind::Agent, name, None, parent).event;
    append_fields(
        event.detail.to_mut(),
        record,
        &["trajectory_id", "final_metrics"],
    );
}

fn set_agent_name(unlinked: &mut UnlinkedLog, agent: &Agent, group_id: u32) {
    unlinked.set_actor_name(
        Key::from_number("agent", group_id),
        format_name(agent.model_name.or(agent.name), ""),
    );
}

fn create_call_key(step_index: u32, call_id: Json) -> Key {
    Key::from_number("step", step_index).with_suffix(call_id.as_str())
}
