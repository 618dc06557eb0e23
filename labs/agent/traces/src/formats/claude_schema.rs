//! The fields that are read from a Claude Code session.

use serde::Deserialize;

use crate::json::Json;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SessionLine<'a> {
    #[serde(borrow)]
    pub r#type: Json<'a>,
    pub subtype: Json<'a>,
    pub uuid: Json<'a>,
    pub parent_uuid: Json<'a>,
    pub agent_id: Json<'a>,
    pub timestamp: Json<'a>,
    pub is_sidechain: Json<'a>,
    pub is_api_error_message: Json<'a>,
    pub is_meta: Json<'a>,
    pub is_compact_summary: Json<'a>,
    pub content: Json<'a>,
    pub error: Json<'a>,
    pub message: Message<'a>,
    pub attachment: Attachment<'a>,
    pub tool_use_result: ToolUseResult<'a>,
}

#[derive(Deserialize)]
pub struct Message<'a> {
    #[serde(borrow)]
    pub id: Json<'a>,
    pub model: Json<'a>,
    /// A string, or an array of [`ContentBlock`]s.
    pub content: Json<'a>,
    pub usage: MessageUsage<'a>,
}

#[derive(Deserialize)]
pub struct ContentBlock<'a> {
    #[serde(borrow)]
    pub r#type: Json<'a>,
    pub text: Json<'a>,
    pub thinking: Json<'a>,
    pub id: Json<'a>,
    pub name: Json<'a>,
    pub input: Json<'a>,
    pub tool_use_id: Json<'a>,
    pub is_error: Json<'a>,
    pub content: Json<'a>,
}

/// A message's `usage`, or one of its `iterations`. Only the latter has `type` and `model`.
#[derive(Deserialize)]
pub struct MessageUsage<'a> {
    #[serde(borrow)]
    pub r#type: Json<'a>,
    pub model: Json<'a>,
    pub input_tokens: Json<'a>,
    pub cache_creation_input_tokens: Json<'a>,
    pub cache_read_input_tokens: Json<'a>,
    pub output_tokens: Json<'a>,
    pub iterations: Json<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Attachment<'a> {
    #[serde(borrow)]
    pub r#type: Json<'a>,
    pub prompt: Json<'a>,
    pub command_mode: Json<'a>,
    pub is_meta: Json<'a>,
    pub origin: AttachmentOrigin<'a>,
}

#[derive(Deserialize)]
pub struct AttachmentOrigin<'a> {
    #[serde(borrow)]
    pub kind: Json<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolUseResult<'a> {
    #[serde(borrow)]
    pub agent_id: Json<'a>,
    pub total_tokens: Json<'a>,
}
