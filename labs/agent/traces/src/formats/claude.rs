//! Reads a Claude Code session, which has a line for each content block of each message.

use kit_model::Nanos;

use super::claude_schema::{Attachment, ContentBlock, Message, MessageUsage, SessionLine};
use super::conversation::{Thread, ToolCall, ToolResult, append_reasoning, append_reply};
use crate::counter::Counter;
use crate::error::SchemaError;
use crate::event::{Kind, Outcome, Usage};
use crate::json::Json;
use crate::text::{append_field, append_fields, format_content, format_name, format_title};
use crate::unlinked::{Key, Parent, UnlinkedLog};

const MAIN_THREAD_INDEX: usize = 0;

#[derive(Default)]
pub struct ClaudeReader {
    /// The main thread, then one for each subagent.
    threads: Vec<Thread>,
    model_calls: Vec<ModelCall>,
    subagent_results: Vec<SubagentResult>,
}

struct ModelCall {
    event_index: u32,
    /// The largest value of each count over the call's lines.
    max_counts: TokenCounts,
}

#[derive(Clone, Copy, Default)]
struct TokenCounts {
    uncached_input: Option<u64>,
    cache_write: Option<u64>,
    cache_read: Option<u64>,
    output: Option<u64>,
}

/// The data that a tool result has about the subagent that the tool call started.
struct SubagentResult {
    call_index: u32,
    agent_key: Option<Key>,
    total_tokens: Option<u64>,
}

impl ClaudeReader {
    pub fn read_line(
        &mut self,
        unlinked: &mut UnlinkedLog,
        record: Json,
    ) -> Result<(), SchemaError> {
        let line: SessionLine = record.to_struct();
        let line_key = Key::new("line", line.uuid.as_str());
        // A forked or resumed session repeats lines.
        if unlinked.find_index(line_key).is_some() {
            unlinked.counters.add_count(Counter::RepeatedRecords, 1);
            return Ok(());
        }
        let timestamp = unlinked.parse_timestamp(line.timestamp);
        let thread_index = self.resolve_thread(unlinked, &line, timestamp);
        unlinked.set_index(line_key, thread_index as u32);
        let parent = self.threads[thread_index].parent;
        let is_api_error = line.subtype.as_str() == "api_error";
        match line.r#type.as_str() {
            "user" | "assistant" if !line.message.content.is_present() => {
                return Err(SchemaError::MissingMessageContent);
            }
            "assistant" => self.read_assistant_line(unlinked, thread_index, &line, timestamp),
            "user" => self.read_user_line(unlinked, thread_index, &line, timestamp),
            "attachment" if line.attachment.r#type.as_str() == "queued_command" => {
                add_queued_message(unlinked, parent, &line.attachment, timestamp);
            }
            "system" if line.content.is_string() || is_api_error => {
                let content = line.content.or(line.error);
                let event = &mut unlinked
                    .add_message("system".into(), content, timestamp, parent)
                    .event;
                append_fields(
                    event.detail.to_mut(),
                    record,
                    &["subtype", "level", "compactMetadata", "retryAttempt"],
                );
                if is_api_error {
                    event.name = "API error".into();
                    event.outcome = Outcome::Failed;
                }
            }
            _ => unlinked.counters.add_count(Counter::OtherRecords, 1),
        }
        Ok(())
    }

    /// Adds the reported tokens of each subagent that has no transcript in the file to the tool
    /// call that started it. Must be called after the last record.
    pub fn add_absent_subagents(&mut self, unlinked: &mut UnlinkedLog) {
        for result in self.subagent_results.drain(..) {
            let inline_key = Key::from_number("inline subagent", result.call_index);
            let has_key = |key| unlinked.find_index(key).is_some();
            if result.agent_key.is_some_and(has_key) || has_key(inline_key) {
                continue;
            }
            unlinked[result.call_index].event.usage.subagent_tokens = result.total_tokens;
            // A resumed subagent has several results and one file.
            let file_key = result.agent_key.unwrap_or(inline_key).with_suffix("absent");
            if unlinked.find_index(file_key).is_none() {
                unlinked.set_index(file_key, result.call_index);
                unlinked.counters.add_count(Counter::SubagentFiles, 1);
            }
        }
    }

    /// Returns the index of the thread that `line` belongs to, creating the thread if necessary.
    fn resolve_thread(
        &mut self,
        unlinked: &mut UnlinkedLog,
        line: &SessionLine,
        timestamp: Option<Nanos>,
    ) -> usize {
        if self.threads.is_empty() {
            self.threads.push(Thread::default());
        }
        if !line.is_sidechain.is_true() {
            return MAIN_THREAD_INDEX;
        }
        // Older versions give a subagent no ID, and only chain its lines.
        let agent_id = line.agent_id.as_str();
        let key = if agent_id.is_empty() {
            Key::new("line", line.parent_uuid.as_str())
        } else {
            Key::new("agent", agent_id)
        };
        if let Some(thread_index) = unlinked.find_index(key)
            && thread_index as usize != MAIN_THREAD_INDEX
        {
            return thread_index as usize;
        }
        let thread_index = self.threads.len();
        if !agent_id.is_empty() {
            unlinked.set_index(key, thread_index as u32);
        }
        let prompt = format_content(line.message.content);
        let parent = match unlinked.find_index(Key::new("prompt", &prompt)) {
            Some(call_index) => {
                if agent_id.is_empty() {
                    unlinked.set_index(Key::from_number("inline subagent", call_index), call_index);
                }
                Parent::Index(call_index)
            }
            None => Parent::Key(Key::new("spawn", agent_id)),
        };
        self.threads.push(Thread {
            parent: Parent::Index(unlinked.get_next_index()),
            latest_timestamp: None,
        });
        let name = format_title(&format!("Subagent: {prompt}"), "");
        let event = &mut unlinked
            .add_event(Kind::Agent, name, timestamp, parent)
            .event;
        append_field(event.detail.to_mut(), "agentId", line.agent_id);
        thread_index
    }

    fn read_assistant_line(
        &mut self,
        unlinked: &mut UnlinkedLog,
        thread_index: usize,
        line: &SessionLine,
        timestamp: Option<Nanos>,
    ) {
        let thread = &mut self.threads[thread_index];
        let message = &line.message;
        let call_key = match message.id.as_str() {
            "" => Key::new("call", line.uuid.as_str()),
            id => Key::new("call", id),
        };
        let Some(call) =
            resolve_model_call(&mut self.model_calls, unlinked, call_key, |unlinked| {
                let index =
                    thread.start_model_call(unlinked, format_name(message.model, ""), timestamp);
                append_field(unlinked[index].event.detail.to_mut(), "id", message.id);
            })
        else {
            return;
        };
        let call_index = call.event_index;
        thread.extend_model_call(unlinked, call_index, timestamp);
        call.update_usage(unlinked, &message.usage);
        let event = &mut unlinked[call_index].event;
        // Claude Code writes these messages itself, for example after an interruption.
        if message.model.as_str() == "<synthetic>" {
            event.kind = Kind::Message;
            event.usage = Usage::default();
        }
        if line.is_api_error_message.is_true() {
            event.outcome = Outcome::Failed;
        }
        if message.content.is_string() {
            append_reply(event, message.content);
        }
        for block in message.content.to_structs::<ContentBlock>() {
            read_assistant_block(unlinked, thread, call_index, &block, timestamp);
        }
        let parent = thread.parent;
        self.add_iterations(unlinked, call_key, parent, message, timestamp);
    }

    /// Adds a model call for each entry of `usage.iterations` that the top-level usage excludes.
    fn add_iterations(
        &mut self,
        unlinked: &mut UnlinkedLog,
        call_key: Key,
        parent: Parent,
        message: &Message,
        timestamp: Option<Nanos>,
    ) {
        let iterations: Vec<MessageUsage> = message.usage.iterations.to_structs();
        for (index, iteration) in iterations.iter().enumerate() {
            let name = match iteration.r#type.as_str() {
                "advisor_message" => "Advisor",
                "compaction" => "Compaction",
                _ => continue,
            };
            let key = call_key.with_suffix(&index.to_string());
            let call = resolve_model_call(&mut self.model_calls, unlinked, key, |unlinked| {
                let call = unlinked.add_event(Kind::Model, name.into(), timestamp, parent);
                call.event.actor = format_name(iteration.model.or(message.model), "");
            });
            if let Some(call) = call {
                call.update_usage(unlinked, iteration);
            }
        }
    }

    fn read_user_line(
        &mut self,
        unlinked: &mut UnlinkedLog,
        thread_index: usize,
        line: &SessionLine,
        timestamp: Option<Nanos>,
    ) {
        let thread = &mut self.threads[thread_index];
        let content = line.message.content;
        let blocks: Vec<ContentBlock> = content.to_structs();
        let agent_id = line.tool_use_result.agent_id.as_str();
        let agent_key = (!agent_id.is_empty()).then(|| Key::new("agent", agent_id));
        let total_tokens = unlinked
            .token_parser
            .parse_count(line.tool_use_result.total_tokens);
        let mut has_results = false;
        for result in blocks.iter().filter_map(parse_tool_result) {
            let call_index = thread.finish_tool_call(unlinked, result, timestamp);
            if !has_results && (agent_key.is_some() || total_tokens.is_some()) {
                self.subagent_results.push(SubagentResult {
                    call_index,
                    agent_key,
                    total_tokens,
                });
            }
            has_results = true;
            if agent_key.is_some() {
                unlinked.set_index(Key::new("spawn", agent_id), call_index);
            }
        }
        thread.record_timestamp(timestamp);
        if has_results && blocks.len() == 1 {
            return;
        }
        let is_system = is_generated_text(content)
            || line.is_meta.is_true()
            || line.is_compact_summary.is_true();
        let actor = match thread.parent {
            _ if is_system => "system",
            Parent::None => "user",
            _ => "agent",
        };
        if has_results {
            for block in blocks
                .iter()
                .filter(|block| block.r#type.as_str() == "text")
            {
                unlinked.add_message(actor.into(), block.text, timestamp, thread.parent);
            }
        } else {
            unlinked.add_message(actor.into(), content, timestamp, thread.parent);
        }
    }
}

impl ModelCall {
    /// Every line of a call repeats its usage, and the counts can increase.
    fn update_usage(&mut self, unlinked: &mut UnlinkedLog, usage: &MessageUsage) {
        let parser = &mut unlinked.token_parser;
        let counts = TokenCounts {
            uncached_input: parser.parse_count(usage.input_tokens),
            cache_write: parser.parse_count(usage.cache_creation_input_tokens),
            cache_read: parser.parse_count(usage.cache_read_input_tokens),
            output: parser.parse_count(usage.output_tokens),
        };
        let previous = self.max_counts;
        let mut add_increase = |counter, count: Option<u64>, previous: Option<u64>| {
            if let Some(count) = count {
                unlinked
                    .counters
                    .add_count(counter, count.saturating_sub(previous.unwrap_or(0)));
            }
        };
        add_increase(
            Counter::UncachedInputTokens,
            counts.uncached_input,
            previous.uncached_input,
        );
        add_increase(
            Counter::CacheWriteTokens,
            counts.cache_write,
            previous.cache_write,
        );
        self.max_counts = TokenCounts {
            uncached_input: previous.uncached_input.max(counts.uncached_input),
            cache_write: previous.cache_write.max(counts.cache_write),
            cache_read: previous.cache_read.max(counts.cache_read),
            output: previous.output.max(counts.output),
        };
        unlinked.source.naive_usage.add_usage(counts.to_usage());
        unlinked[self.event_index].event.usage = self.max_counts.to_usage();
    }
}

impl TokenCounts {
    fn to_usage(self) -> Usage {
        let input_counts = [self.uncached_input, self.cache_write, self.cache_read];
        Usage {
            input_tokens: input_counts
                .into_iter()
                .flatten()
                .reduce(u64::saturating_add),
            cached_tokens: self.cache_read,
            output_tokens: self.output,
            ..Usage::default()
        }
    }
}

/// Returns the element of `calls` for `key`. If there is none, `add_event` must add its event.
fn resolve_model_call<'a>(
    calls: &'a mut Vec<ModelCall>,
    unlinked: &mut UnlinkedLog,
    key: Key,
    add_event: impl FnOnce(&mut UnlinkedLog),
) -> Option<&'a mut ModelCall> {
    if let Some(index) = unlinked.find_index(key) {
        return calls.get_mut(index as usize);
    }
    unlinked.set_index(key, calls.len() as u32);
    calls.push(ModelCall {
        event_index: unlinked.get_next_index(),
        max_counts: TokenCounts::default(),
    });
    add_event(unlinked);
    calls.last_mut()
}

fn read_assistant_block(
    unlinked: &mut UnlinkedLog,
    thread: &mut Thread,
    call_index: u32,
    block: &ContentBlock,
    timestamp: Option<Nanos>,
) {
    match block.r#type.as_str() {
        "text" => append_reply(&mut unlinked[call_index].event, block.text),
        "thinking" => append_reasoning(&mut unlinked[call_index].event, block.thinking),
        "tool_use" | "server_tool_use" => {
            let prompt = block.input.get_field("prompt");
            if prompt.is_string() {
                unlinked.register_next_event(Key::new("prompt", &format_content(prompt)));
            }
            let call = ToolCall {
                id: block.id.as_str(),
                name: block.name,
                input: block.input,
            };
            thread.start_tool_call(unlinked, call_index, call, timestamp);
        }
        _ => {
            if let Some(result) = parse_tool_result(block) {
                thread.finish_tool_call(unlinked, result, timestamp);
            }
        }
    }
}

fn parse_tool_result<'a>(block: &ContentBlock<'a>) -> Option<ToolResult<'a>> {
    let call_id = block.tool_use_id.as_str();
    // Server tools report a failure by the type of their result.
    let has_failed = block.is_error.is_true()
        || block
            .content
            .get_field("type")
            .as_str()
            .ends_with("_result_error");
    (!call_id.is_empty()).then_some(ToolResult {
        call_id,
        output: block.content,
        has_failed,
    })
}

/// A message that arrived during a turn has no `user` line.
fn add_queued_message(
    unlinked: &mut UnlinkedLog,
    parent: Parent,
    attachment: &Attachment,
    timestamp: Option<Nanos>,
) {
    let is_from_user = matches!(attachment.command_mode.as_str(), "" | "prompt")
        && matches!(attachment.origin.kind.as_str(), "" | "human")
        && !attachment.is_meta.is_true()
        && !is_generated_text(attachment.prompt);
    let actor = if is_from_user { "user" } else { "system" };
    unlinked.add_message(actor.into(), attachment.prompt, timestamp, parent);
}

fn is_generated_text(content: Json) -> bool {
    ["<command-", "<local-command-", "<task-notification>"]
        .iter()
        .any(|tag| content.as_str().starts_with(tag))
}
