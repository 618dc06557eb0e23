//! Reads a Codex rollout, which has a line for each response item, and running token totals.

use kit_model::Nanos;

use super::codex_fork::ForkTracker;
use super::codex_schema::{Payload, RolloutLine, TokenInfo, TokenUsage, ToolOutput};
use super::conversation::{Thread, ToolCall, ToolResult, append_reasoning, append_reply};
use crate::counter::Counter;
use crate::event::{Kind, Outcome, Text, Usage};
use crate::json::{EmbeddedObject, Json};
use crate::text::{append_fields, format_name};
use crate::unlinked::{Parent, UnlinkedLog};

/// Prefixes of the output of a tool call that failed without an exit code.
const FAILURE_PREFIXES: [&str; 8] = [
    "Script failed",
    "apply_patch verification failed",
    "exec_command failed",
    "write_stdin failed",
    "failed to parse function arguments",
    "unsupported call: ",
    "exec command rejected",
    "patch rejected",
];
const SESSION_DETAIL_KEYS: [&str; 6] = [
    "id",
    "forked_from_id",
    "cwd",
    "cli_version",
    "model_provider",
    "git",
];
/// Limits of the part of a tool's output that is searched for an exit code.
const MAX_HEADER_BYTES: usize = 200;
const MAX_HEADER_LINES: usize = 4;

#[derive(Default)]
pub struct CodexReader {
    fork_tracker: ForkTracker,
    /// The timestamp of the latest `session_meta` that is not a copy.
    session_start: Option<Nanos>,
    /// Whether an `error` event has already reported the failure of the current turn.
    has_turn_error: bool,
    thread: Thread,
    model: Text,
    /// The model call whose items are being read.
    current_call_index: Option<u32>,
    /// The latest model call, until its tokens are reported. That can follow its tools' results.
    uncounted_call_index: Option<u32>,
    has_model_call: bool,
    running_total: Option<Usage>,
}

struct TokenReport {
    last_call: Usage,
    running_total: Usage,
}

impl CodexReader {
    pub fn read_line(&mut self, unlinked: &mut UnlinkedLog, record: Json) {
        let line: RolloutLine = record.to_struct();
        let payload = &line.payload;
        let timestamp = unlinked.parse_timestamp(line.timestamp);
        if self.fork_tracker.check_line(&line, timestamp) {
            self.read_copied_line(unlinked, &line, timestamp);
            return;
        }
        match (line.r#type.as_str(), payload.r#type.as_str()) {
            ("session_meta", _) => {
                self.session_start = timestamp;
                let step = unlinked.add_event(
                    Kind::Step,
                    "Session starts".into(),
                    timestamp,
                    Parent::None,
                );
                let metadata = record.get_field("payload");
                append_fields(step.event.detail.to_mut(), metadata, &SESSION_DETAIL_KEYS);
            }
            ("turn_context", _) => self.model = format_name(payload.model, ""),
            ("compacted", _) => {
                let message =
                    unlinked.add_message("system".into(), payload.message, timestamp, Parent::None);
                message.event.name = "Context compacted".into();
            }
            ("response_item", _) => self.read_response_item(unlinked, payload, timestamp),
            (_, "token_count") => self.read_token_count(unlinked, payload.info, timestamp),
            (_, event_type @ ("error" | "turn_aborted")) => {
                self.add_failure(unlinked, payload.message.or(payload.reason), timestamp);
                self.has_turn_error = event_type == "error";
            }
            (_, "task_complete" | "turn_complete")
                if payload.error.is_present() && !self.has_turn_error =>
            {
                let message = if payload.error.is_container() {
                    payload.error.get_field("message")
                } else {
                    payload.error
                };
                self.add_failure(unlinked, message, timestamp);
            }
            (_, "task_started" | "task_complete" | "turn_started" | "turn_complete") => {
                self.has_turn_error = false;
                unlinked.counters.add_count(Counter::OtherRecords, 1);
            }
            // Most other lines repeat a response item.
            _ => unlinked.counters.add_count(Counter::OtherRecords, 1),
        }
    }

    /// Adds the parent's messages for context, but not its calls, tokens, failures or time.
    fn read_copied_line(
        &mut self,
        unlinked: &mut UnlinkedLog,
        line: &RolloutLine,
        timestamp: Option<Nanos>,
    ) {
        let payload = &line.payload;
        let timestamp = timestamp.max(self.session_start);
        unlinked.counters.add_count(Counter::CopiedRecords, 1);
        match (line.r#type.as_str(), payload.r#type.as_str()) {
            ("turn_context", _) => self.model = format_name(payload.model, ""),
            ("response_item", "message") => self.add_message(unlinked, payload, timestamp),
            (_, "token_count") if payload.info.is_present() => {
                self.running_total = Some(read_token_info(unlinked, payload.info).running_total);
            }
            _ => {}
        }
    }

    fn read_response_item(
        &mut self,
        unlinked: &mut UnlinkedLog,
        item: &Payload,
        timestamp: Option<Nanos>,
    ) {
        match item.r#type.as_str() {
            "message" if item.role.as_str() != "assistant" => {
                self.add_message(unlinked, item, timestamp);
                self.current_call_index = None;
            }
            "message" => {
                let call_index = self.continue_model_call(unlinked, timestamp);
                append_reply(&mut unlinked[call_index].event, item.content);
            }
            "reasoning" => {
                let call_index = self.continue_model_call(unlinked, timestamp);
                append_reasoning(&mut unlinked[call_index].event, item.summary);
            }
            item_type if item_type.ends_with("_call") => {
                let call_index = self.continue_model_call(unlinked, timestamp);
                let call = ToolCall {
                    id: item.call_id.as_str(),
                    name: item.name.or(item.r#type),
                    input: item.arguments.or(item.input).or(item.action),
                };
                let tool_index = self
                    .thread
                    .start_tool_call(unlinked, call_index, call, timestamp);
                // A hosted tool, such as web search, has a status and no output line.
                if item.status.as_str() == "failed" {
                    unlinked[tool_index].event.outcome = Outcome::Failed;
                }
            }
            item_type if item_type.ends_with("_output") => {
                let embedded_output = EmbeddedObject::parse(item.output);
                let output = embedded_output
                    .as_ref()
                    .map_or(item.output, EmbeddedObject::as_json);
                let result = ToolResult {
                    call_id: item.call_id.as_str(),
                    output,
                    has_failed: is_failure_output(output),
                };
                self.thread.finish_tool_call(unlinked, result, timestamp);
                self.current_call_index = None;
            }
            _ => unlinked.counters.add_count(Counter::OtherRecords, 1),
        }
    }

    fn read_token_count(
        &mut self,
        unlinked: &mut UnlinkedLog,
        info: Json,
        timestamp: Option<Nanos>,
    ) {
        let TokenReport {
            last_call,
            running_total,
        } = read_token_info(unlinked, info);
        if last_call
            .input_tokens
            .max(last_call.output_tokens)
            .unwrap_or(0)
            == 0
        {
            return;
        }
        let previous_total = self.running_total.replace(running_total);
        let is_repeat =
            previous_total == Some(running_total) && running_total.input_tokens.is_some();
        // A fork starts with its parent's totals.
        if is_repeat || !self.has_model_call {
            return;
        }
        let call_index = match (self.current_call_index, self.uncounted_call_index) {
            (None, Some(call_index)) => call_index,
            _ => self.continue_model_call(unlinked, timestamp),
        };
        unlinked[call_index].event.usage = last_call;
        self.current_call_index = None;
        self.uncounted_call_index = None;
    }

    fn add_message(
        &mut self,
        unlinked: &mut UnlinkedLog,
        item: &Payload,
        timestamp: Option<Nanos>,
    ) {
        unlinked.add_message(
            format_name(item.role, ""),
            item.content,
            timestamp,
            Parent::None,
        );
        self.thread.latest_timestamp = timestamp;
    }

    fn add_failure(&mut self, unlinked: &mut UnlinkedLog, content: Json, timestamp: Option<Nanos>) {
        let message = unlinked.add_message("system".into(), content, timestamp, Parent::None);
        message.event.outcome = Outcome::Failed;
        self.current_call_index = None;
    }

    /// Extends the current model call, or a new one, to `timestamp`. Returns its index.
    fn continue_model_call(&mut self, unlinked: &mut UnlinkedLog, timestamp: Option<Nanos>) -> u32 {
        let call_index = *self.current_call_index.get_or_insert_with(|| {
            self.thread
                .start_model_call(unlinked, self.model.clone(), timestamp)
        });
        self.uncounted_call_index = Some(call_index);
        self.has_model_call = true;
        self.thread
            .extend_model_call(unlinked, call_index, timestamp);
        call_index
    }
}

/// Also adds the usage of the last call to the source's `naive_usage`.
fn read_token_info(unlinked: &mut UnlinkedLog, info: Json) -> TokenReport {
    let info: TokenInfo = info.to_struct();
    let parser = &mut unlinked.token_parser;
    let mut parse_usage = |usage: TokenUsage| Usage {
        input_tokens: parser.parse_count(usage.input_tokens),
        cached_tokens: parser.parse_count(usage.cached_input_tokens),
        output_tokens: parser.parse_count(usage.output_tokens),
        ..Usage::default()
    };
    let report = TokenReport {
        last_call: parse_usage(info.last_token_usage),
        running_total: parse_usage(info.total_token_usage),
    };
    unlinked.source.naive_usage.add_usage(report.last_call);
    report
}

fn is_failure_output(output: Json) -> bool {
    let ToolOutput { success, metadata } = output.to_struct();
    let text = match output.iter_elements().next() {
        Some(first_part) => first_part.get_field("text").as_str(),
        None => output.as_str(),
    };
    let exit_code = find_exit_code(text).unwrap_or(metadata.exit_code.as_str());
    exit_code.starts_with(|first| matches!(first, '1'..='9' | '-'))
        || success.as_str() == "false"
        || FAILURE_PREFIXES
            .iter()
            .any(|prefix| text.starts_with(prefix))
}

/// Searches the header lines of `escaped_text`, in which newlines are JSON escapes.
fn find_exit_code(escaped_text: &str) -> Option<&str> {
    escaped_text[..escaped_text.floor_char_boundary(MAX_HEADER_BYTES)]
        .split('\\')
        .map(|line| line.strip_prefix('n').unwrap_or(line))
        .take(MAX_HEADER_LINES)
        .take_while(|line| *line != "Output:")
        .find_map(|line| {
            line.strip_prefix("Exit code: ")
                .or(line.strip_prefix("Process exited with code "))
        })
}
