//! A generated coding session, which the trace viewer displays until a file is opened.

use agent_traces::{Kind, Log, Outcome};
use kit_model::Nanos;

use super::recorder::Recorder;
use crate::config::Config;

const ASSISTANT: &str = "assistant";
const INITIAL_CONTEXT_TOKENS: u64 = 12_000;
const MEAN_MODEL_DURATION: Nanos = Nanos::from_secs(4);
const MEAN_OUTPUT_TOKENS: u64 = 200;
const MEAN_RESULT_TOKENS: u64 = 2_000;
const FINAL_OUTPUT_TOKENS: u64 = 150;

struct ToolCall {
    tool: &'static str,
    arguments: &'static str,
    mean_duration: Nanos,
    error: Option<&'static str>,
}

impl ToolCall {
    const fn new(tool: &'static str, arguments: &'static str, mean_duration_ms: u64) -> Self {
        Self {
            tool,
            arguments,
            mean_duration: Nanos::from_millis(mean_duration_ms),
            error: None,
        }
    }
}

const FAILING_TEST_CALL: ToolCall = ToolCall {
    error: Some("1 failing: upload retries twice"),
    ..ToolCall::new("shell", "npm test", 9_000)
};

const TOOL_CALLS: [ToolCall; 12] = [
    ToolCall::new("search", "retry", 400),
    ToolCall::new("read", "src/upload.js", 100),
    ToolCall::new("read", "src/retry.js", 100),
    ToolCall::new("edit", "src/retry.js: attempts = 3", 200),
    FAILING_TEST_CALL,
    FAILING_TEST_CALL,
    FAILING_TEST_CALL,
    ToolCall::new("read", "test/upload.test.js", 100),
    ToolCall::new("search", "backoff", 400),
    ToolCall::new("edit", "src/upload.js: await the retry", 200),
    ToolCall::new("shell", "npm test -- upload", 4_000),
    ToolCall::new("shell", "git diff", 300),
];

pub(super) fn generate_sample_trace(config: Config) -> Log {
    let mut recorder = Recorder::new(config);
    let mut sampler = recorder.create_sampler(0, 0);
    let mut context_tokens = INITIAL_CONTEXT_TOKENS;
    recorder
        .build_event(Kind::Message, "user", "Make the upload test pass")
        .record_event();
    recorder.build_group(ASSISTANT, "Turn 1").record_event();
    for call in TOOL_CALLS {
        let output_tokens = sampler.sample_erlang(MEAN_OUTPUT_TOKENS);
        recorder
            .build_event(Kind::Model, ASSISTANT, "Model")
            .with_duration(sampler.sample_duration(MEAN_MODEL_DURATION))
            .with_coding_usage(context_tokens, output_tokens)
            .with_output(format!("Call {}.", call.tool))
            .record_event();
        let mut event = recorder
            .build_event(Kind::Tool, ASSISTANT, call.tool)
            .with_duration(sampler.sample_duration(call.mean_duration))
            .with_input(call.arguments);
        if let Some(error) = call.error {
            event = event.with_output(error).with_outcome(Outcome::Failed);
        }
        event.record_event();
        context_tokens += output_tokens + sampler.sample_erlang(MEAN_RESULT_TOKENS);
    }
    recorder
        .build_event(Kind::Model, ASSISTANT, "Model")
        .with_duration(sampler.sample_duration(MEAN_MODEL_DURATION))
        .with_coding_usage(context_tokens, FINAL_OUTPUT_TOKENS)
        .with_output("The test passes.")
        .record_event();
    recorder.into_log()
}
