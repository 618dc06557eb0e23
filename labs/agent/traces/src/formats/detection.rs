use crate::json::{Json, List};
use crate::linker::EventOrder;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Claude,
    Codex,
    Otlp,
    /// Spans from the OpenTelemetry Python SDK's console exporter, or from Phoenix.
    Console,
    Jaeger,
    Atif,
    Langfuse,
    Saved,
}

impl Format {
    /// Detects the format from the fields of `record`, which is an element of `list`.
    pub fn from_record(list: List, record: Json) -> Option<Self> {
        match list {
            List::Spans if record.has_field("spanId") => Some(Self::Otlp),
            List::Spans if record.has_field("spanID") => Some(Self::Jaeger),
            List::Spans if is_console_span(record) => Some(Self::Console),
            List::Steps if record.has_field("step_id") => Some(Self::Atif),
            List::Observations if is_observation(record) => Some(Self::Langfuse),
            List::Documents => Self::from_document(record),
            _ => None,
        }
    }

    /// ATIF replaces this name with its version, and a saved log with its original format.
    pub fn get_name(self) -> &'static str {
        match self {
            Self::Claude => "claude-code-jsonl",
            Self::Codex => "codex-rollout-jsonl",
            Self::Otlp => "otlp-json",
            Self::Console => "otel-span-json",
            Self::Jaeger => "jaeger-json",
            Self::Atif => "ATIF",
            Self::Langfuse => "langfuse-export",
            Self::Saved => "",
        }
    }

    pub fn get_event_order(self) -> EventOrder {
        match self {
            Self::Claude | Self::Codex | Self::Atif => EventOrder::Conversation,
            Self::Otlp | Self::Console | Self::Jaeger | Self::Langfuse => EventOrder::Spans,
            Self::Saved => EventOrder::Saved,
        }
    }

    fn from_document(document: Json) -> Option<Self> {
        let has_codex_type = matches!(
            document.get_field("type").as_str(),
            "session_meta" | "turn_context" | "response_item" | "event_msg" | "compacted"
        );
        if has_codex_type && document.has_field("payload") {
            Some(Self::Codex)
        } else if document.has_field("uuid") && document.get_field("message").is_object() {
            Some(Self::Claude)
        } else if document.has_field("fieldlab_agent_log") {
            Some(Self::Saved)
        } else if document
            .get_field("schema_version")
            .as_str()
            .starts_with("ATIF")
        {
            Some(Self::Atif)
        } else if is_console_span(document) {
            Some(Self::Console)
        } else if document.has_field("traceId") && is_observation(document) {
            Some(Self::Langfuse)
        } else {
            None
        }
    }
}

fn is_console_span(record: Json) -> bool {
    record.get_field("context").has_field("span_id")
}

fn is_observation(record: Json) -> bool {
    record.has_field("id") && record.has_field("startTime")
}
