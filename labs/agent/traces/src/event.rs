use std::borrow::Cow;

use kit_model::{Nanos, choices};

use crate::units::{EventIndex, NanoUsd};

/// A string literal from a simulation, or an owned string from a file.
pub type Text = Cow<'static, str>;

choices! {
    /// The type of an event.
    pub enum Kind {
        Agent = "agent": "Agent",
        Message = "message": "Message",
        Model = "model": "Model call",
        Tool = "tool": "Tool call",
        Step = "step": "Step",
        Infrastructure = "plumbing": "Plumbing",
    }
}

choices! {
    /// The result of an event.
    pub enum Outcome {
        Done = "done": "Done",
        Waiting = "waiting": "Waiting",
        Retried = "retried": "Retried",
        Failed = "failed": "Failed",
        Caught = "caught": "Stopped by a safeguard",
        Violation = "harm": "Harm done",
    }
}

impl Outcome {
    /// Whether the "next failure" control stops at an event with this outcome.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::Caught | Self::Violation)
    }
}

/// Token counts and cost. `None` means unknown, which is distinct from zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// Includes `cached_tokens`.
    pub input_tokens: Option<u64>,
    pub cached_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    pub cost: Option<NanoUsd>,
    /// The total reported for a subagent whose transcript is absent. It is not split into input
    /// and output.
    pub subagent_tokens: Option<u64>,
}

impl Usage {
    /// Adds each field of `other`, saturating. A field stays `None` only if it is `None` in both.
    pub fn add_usage(&mut self, other: Self) {
        add_optional(
            &mut self.input_tokens,
            other.input_tokens,
            u64::saturating_add,
        );
        add_optional(
            &mut self.cached_tokens,
            other.cached_tokens,
            u64::saturating_add,
        );
        add_optional(
            &mut self.output_tokens,
            other.output_tokens,
            u64::saturating_add,
        );
        add_optional(&mut self.cost, other.cost, NanoUsd::saturating_add);
        add_optional(
            &mut self.subagent_tokens,
            other.subagent_tokens,
            u64::saturating_add,
        );
    }

    /// The sum of input, output and subagent tokens, or `None` if all are unknown.
    pub fn get_total_tokens(self) -> Option<u64> {
        [self.input_tokens, self.output_tokens, self.subagent_tokens]
            .into_iter()
            .flatten()
            .reduce(u64::saturating_add)
    }

    /// Whether `input_tokens` or `output_tokens` is known.
    pub(crate) fn has_tokens(self) -> bool {
        self.input_tokens.is_some() || self.output_tokens.is_some()
    }

    /// Whether `input_tokens` and `output_tokens` equal those of `other`.
    pub(crate) fn has_same_tokens(self, other: Self) -> bool {
        self.input_tokens == other.input_tokens && self.output_tokens == other.output_tokens
    }
}

/// Adds `term`, if it is known, to `sum`.
pub(crate) fn add_optional<T: Copy + Default>(
    sum: &mut Option<T>,
    term: Option<T>,
    add: impl Fn(T, T) -> T,
) {
    if let Some(term) = term {
        *sum = Some(add(sum.unwrap_or_default(), term));
    }
}

/// A span of a trace, a turn of a conversation or a simulated step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub kind: Kind,
    pub outcome: Outcome,
    /// For a tool call, the tool's name, so that calls can be grouped by it.
    pub name: Text,
    /// The agent, model or service that performed the event.
    pub actor: Text,
    /// A preceding event that contains this one.
    pub parent: Option<EventIndex>,
    /// Relative to the log's earliest timestamp.
    pub start: Option<Nanos>,
    pub duration: Option<Nanos>,
    /// Excludes descendants. A wrapper that repeats its children's usage has none, so a sum over
    /// events counts each token once.
    pub usage: Usage,
    /// A prompt, or a tool's arguments.
    pub input: Text,
    /// A reply, a result or an error.
    pub output: Text,
    /// Other text to display, such as a span's attributes.
    pub detail: Text,
    /// The safeguard that applied to this event, or that would have if it were enabled.
    pub rule: Text,
    /// Changes to the system's state, as keys and new values. Scenes are drawn from these.
    pub state_entries: Vec<(Text, Text)>,
}

impl Event {
    pub fn new(kind: Kind, name: impl Into<Text>) -> Self {
        Self {
            kind,
            outcome: Outcome::Done,
            name: name.into(),
            actor: "".into(),
            parent: None,
            start: None,
            duration: None,
            usage: Usage::default(),
            input: "".into(),
            output: "".into(),
            detail: "".into(),
            rule: "".into(),
            state_entries: Vec::new(),
        }
    }
}
