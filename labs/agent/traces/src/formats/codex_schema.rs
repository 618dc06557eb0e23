//! The fields that are read from a Codex rollout.

use serde::Deserialize;

use crate::json::Json;

#[derive(Deserialize)]
pub struct RolloutLine<'a> {
    #[serde(borrow)]
    pub r#type: Json<'a>,
    pub timestamp: Json<'a>,
    pub ordinal: Json<'a>,
    pub payload: Payload<'a>,
}

/// The union of the payloads of every type of line.
#[derive(Deserialize)]
pub struct Payload<'a> {
    #[serde(borrow)]
    pub r#type: Json<'a>,
    // `session_meta` and `turn_context`.
    pub id: Json<'a>,
    pub forked_from_id: Json<'a>,
    pub subagent_history_start_ordinal: Json<'a>,
    pub turn_id: Json<'a>,
    pub model: Json<'a>,
    // `event_msg` and `compacted`.
    pub message: Json<'a>,
    pub reason: Json<'a>,
    pub error: Json<'a>,
    /// A [`TokenInfo`].
    pub info: Json<'a>,
    // `response_item`.
    pub role: Json<'a>,
    pub content: Json<'a>,
    pub summary: Json<'a>,
    pub call_id: Json<'a>,
    pub name: Json<'a>,
    pub arguments: Json<'a>,
    pub input: Json<'a>,
    pub action: Json<'a>,
    pub status: Json<'a>,
    pub output: Json<'a>,
}

#[derive(Deserialize)]
pub struct TokenInfo<'a> {
    #[serde(borrow)]
    pub last_token_usage: TokenUsage<'a>,
    pub total_token_usage: TokenUsage<'a>,
}

#[derive(Deserialize)]
pub struct TokenUsage<'a> {
    #[serde(borrow)]
    pub input_tokens: Json<'a>,
    pub cached_input_tokens: Json<'a>,
    pub output_tokens: Json<'a>,
}

/// A tool's output, if it is an object.
#[derive(Deserialize)]
pub struct ToolOutput<'a> {
    #[serde(borrow)]
    pub success: Json<'a>,
    pub metadata: ToolOutputMetadata<'a>,
}

#[derive(Deserialize)]
pub struct ToolOutputMetadata<'a> {
    #[serde(borrow)]
    pub exit_code: Json<'a>,
}
