//! Attribute keys of the GenAI, OpenInference and Vercel AI SDK conventions.

use enum_map::Enum;

use crate::event::Kind;

#[derive(Clone, Copy, PartialEq, Eq, Enum)]
pub enum AttributeType {
    Operation,
    InputTokens,
    OutputTokens,
    CachedTokens,
    Cost,
    Model,
    Tool,
    Agent,
    Input,
    Output,
    Error,
    SpanKind,
    Transport,
    /// One field of a numbered input message.
    InputMessage,
    /// One field of a numbered output message.
    OutputMessage,
}

/// Returns the type of `key`, and its rank. Of several aliases, the lowest rank is used.
pub fn classify_key(key: &str) -> Option<(AttributeType, u8)> {
    use AttributeType as Type;
    let (namespace, suffix) = key.as_bytes().split_at(
        key.bytes()
            .position(|byte| byte == b'.')
            .unwrap_or(key.len()),
    );
    Some(match (namespace, suffix) {
        (b"gen_ai", _) => match suffix {
            b".operation.name" => (Type::Operation, 0),
            b".usage.input_tokens" => (Type::InputTokens, 0),
            b".usage.prompt_tokens" => (Type::InputTokens, 1),
            b".usage.output_tokens" => (Type::OutputTokens, 0),
            b".usage.completion_tokens" => (Type::OutputTokens, 1),
            b".usage.cache_read.input_tokens" => (Type::CachedTokens, 0),
            b".usage.cache_read_input_tokens" => (Type::CachedTokens, 1),
            b".usage.cost" => (Type::Cost, 1),
            b".response.model" => (Type::Model, 0),
            b".request.model" => (Type::Model, 1),
            b".tool.name" => (Type::Tool, 0),
            b".agent.name" => (Type::Agent, 0),
            b".tool.call.arguments" | b".input.messages" | b".prompt" => (Type::Input, 0),
            b".tool.call.result" | b".output.messages" | b".completion" => (Type::Output, 0),
            _ if suffix.starts_with(b".prompt.") => (Type::InputMessage, 0),
            _ if suffix.starts_with(b".completion.") => (Type::OutputMessage, 0),
            _ => return None,
        },
        (b"llm", _) => match suffix {
            b".request.type" => (Type::Operation, 2),
            b".token_count.prompt" => (Type::InputTokens, 2),
            b".token_count.completion" => (Type::OutputTokens, 2),
            b".token_count.prompt_details.cache_read" => (Type::CachedTokens, 2),
            b".cost.total" => (Type::Cost, 0),
            b".model_name" => (Type::Model, 2),
            _ if suffix.starts_with(b".input_messages.") => (Type::InputMessage, 0),
            _ if suffix.starts_with(b".output_messages.") => (Type::OutputMessage, 0),
            _ => return None,
        },
        (b"ai", _) => match suffix {
            b".usage.inputTokens" | b".usage.promptTokens" | b".usage.tokens" => {
                (Type::InputTokens, 3)
            }
            b".usage.outputTokens" | b".usage.completionTokens" => (Type::OutputTokens, 3),
            b".usage.inputTokenDetails.cacheReadTokens" | b".usage.cachedInputTokens" => {
                (Type::CachedTokens, 3)
            }
            b".model.id" => (Type::Model, 3),
            b".toolCall.name" => (Type::Tool, 2),
            b".toolCall.args" | b".prompt.messages" | b".prompt" => (Type::Input, 2),
            b".toolCall.result" | b".response.text" => (Type::Output, 2),
            _ => return None,
        },
        (b"http" | b"url" | b"rpc" | b"db" | b"messaging" | b"asgi", _) => (Type::Transport, 0),
        _ => match key {
            "openinference.span.kind" => (Type::Operation, 1),
            "tool.name" => (Type::Tool, 1),
            "input.value" => (Type::Input, 1),
            "output.value" => (Type::Output, 1),
            "gcp.vertex.agent.tool_call_args" => (Type::Input, 2),
            "gcp.vertex.agent.tool_response" => (Type::Output, 2),
            "gcp.vertex.agent.llm_request" => (Type::Input, 3),
            "gcp.vertex.agent.llm_response" => (Type::Output, 3),
            "error" => (Type::Error, 0),
            "otel.status_code" => (Type::Error, 1),
            "span.kind" => (Type::SpanKind, 0),
            _ => return None,
        },
    })
}

/// The event kind for an operation name or a span type.
pub fn classify_operation(operation: &str) -> Option<Kind> {
    match operation {
        "chat" | "completion" | "generate_content" | "text_completion" | "embedding"
        | "embeddings" | "LLM" | "EMBEDDING" | "GENERATION" => Some(Kind::Model),
        "execute_tool" | "TOOL" => Some(Kind::Tool),
        "invoke_agent" | "AGENT" => Some(Kind::Agent),
        "" | "UNKNOWN" => None,
        _ => Some(Kind::Step),
    }
}
