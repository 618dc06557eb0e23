//! One reader for each file format. A reader converts records to unlinked events.

pub mod atif;
mod attribute_keys;
mod attributes;
pub mod claude;
mod claude_schema;
pub mod codex;
mod codex_fork;
mod codex_schema;
mod conversation;
pub mod detection;
mod langfuse;
pub mod saved;
mod span_fields;
mod span_ids;
pub mod spans;
