//! Logic shared by the Claude Code and Codex readers. Neither format records durations, so they are
//! inferred from timestamps.

use kit_model::Nanos;

use crate::event::{Event, Kind, Outcome, Text};
use crate::json::{EmbeddedObject, Json};
use crate::text::{append_pair, extend_text, format_content, format_name, format_title};
use crate::unlinked::{Key, Parent, UnlinkedLog};

pub struct ToolCall<'a> {
    pub id: &'a str,
    pub name: Json<'a>,
    pub input: Json<'a>,
}

pub struct ToolResult<'a> {
    pub call_id: &'a str,
    pub output: Json<'a>,
    pub has_failed: bool,
}

/// The messages and calls of one agent.
#[derive(Clone, Copy, Default)]
pub struct Thread {
    pub parent: Parent,
    /// The timestamp of the last message, result or reply. The next model call starts then.
    pub latest_timestamp: Option<Nanos>,
}

impl Thread {
    /// Returns the index of the new event.
    pub fn start_model_call(
        &mut self,
        unlinked: &mut UnlinkedLog,
        model: Text,
        timestamp: Option<Nanos>,
    ) -> u32 {
        if timestamp.is_some() && self.latest_timestamp > timestamp {
            self.latest_timestamp = None;
        }
        let index = unlinked.get_next_index();
        let name = if model.is_empty() {
            "Model call".into()
        } else {
            model.clone()
        };
        let start = self.latest_timestamp.or(timestamp);
        unlinked
            .add_event(Kind::Model, name, start, self.parent)
            .event
            .actor = model;
        index
    }

    /// A call with no preceding timestamp has no known start, and so no duration.
    pub fn extend_model_call(
        &mut self,
        unlinked: &mut UnlinkedLog,
        call_index: u32,
        timestamp: Option<Nanos>,
    ) {
        if self.latest_timestamp.is_some() {
            unlinked[call_index].set_end(timestamp);
        }
        self.record_timestamp(timestamp);
    }

    /// Adds `call`, which the model call at `model_call_index` requested, and returns its index.
    pub fn start_tool_call(
        &self,
        unlinked: &mut UnlinkedLog,
        model_call_index: u32,
        call: ToolCall,
        timestamp: Option<Nanos>,
    ) -> u32 {
        let name = format_name(call.name, "Tool");
        let model_call = &mut unlinked[model_call_index].event;
        append_pair(model_call.detail.to_mut(), "calls", &name);
        let actor = model_call.actor.clone();
        let index = unlinked.get_next_index();
        unlinked.set_index(Key::new("tool", call.id), index);
        let event = &mut unlinked
            .add_event(Kind::Tool, name, timestamp, self.parent)
            .event;
        let embedded_input = EmbeddedObject::parse(call.input);
        event.input = format_content(
            embedded_input
                .as_ref()
                .map_or(call.input, EmbeddedObject::as_json),
        );
        event.actor = actor;
        append_pair(event.detail.to_mut(), "id", call.id);
        index
    }

    /// Adds `result` to its tool call, and returns that call's index.
    pub fn finish_tool_call(
        &mut self,
        unlinked: &mut UnlinkedLog,
        result: ToolResult,
        timestamp: Option<Nanos>,
    ) -> u32 {
        let next_index = unlinked.get_next_index();
        let index = unlinked
            .find_index(Key::new("tool", result.call_id))
            .unwrap_or(next_index);
        if index == next_index {
            let name = "Result of a call that is not in this file";
            unlinked.add_event(Kind::Step, name.into(), timestamp, self.parent);
        }
        let call = &mut unlinked[index];
        call.set_end(timestamp);
        extend_text(&mut call.event.output, result.output);
        if result.has_failed {
            call.event.outcome = Outcome::Failed;
        }
        self.record_timestamp(timestamp);
        index
    }

    /// Has no effect if `timestamp` is unknown.
    pub fn record_timestamp(&mut self, timestamp: Option<Nanos>) {
        self.latest_timestamp = timestamp.or(self.latest_timestamp);
    }
}

/// Appends `content` to the output of `model_call`. The start of the output becomes its name.
pub fn append_reply(model_call: &mut Event, content: Json) {
    let is_first = model_call.output.is_empty();
    extend_text(&mut model_call.output, content);
    if is_first && !model_call.output.trim_ascii().is_empty() {
        model_call.name = format_title(&model_call.output, "");
    }
}

pub fn append_reasoning(model_call: &mut Event, content: Json) {
    append_pair(
        model_call.detail.to_mut(),
        "thinking",
        &format_content(content),
    );
}
