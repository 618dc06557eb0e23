use std::ops::Index;

use kit_model::Nanos;
use rustc_hash::FxHashMap;
use thiserror::Error;

use crate::event::{Event, Kind, Text, Usage};
use crate::units::EventIndex;

pub const MAX_EVENTS: usize = 2_000_000;
/// The maximum number of ancestors of an event.
pub const MAX_DEPTH: u16 = 256;
/// A [`EventMetadata::repeat_count`] of this value is reported as a loop.
pub const LOOP_CALL_COUNT: u32 = 3;
/// The number of preceding tool calls that are searched for an identical call.
const LOOP_WINDOW_CALLS: usize = 8;
/// Further tools share one set of totals.
const MAX_TOOLS: usize = 200;
/// Further state keys are not tracked.
const MAX_STATE_KEYS: usize = 10_000;

/// The origin of a log.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Source {
    /// `simulation`, or the format of the trace that was first imported.
    pub format: String,
    /// A simulation's parameters.
    pub params: Vec<(String, String)>,
    /// The number of lines or records that could not be parsed.
    pub skipped_count: u64,
    /// Messages for the user: what was skipped or inferred, and why totals differ.
    pub notes: Vec<String>,
    /// The sum over every record, which counts some tokens twice.
    pub naive_usage: Usage,
    /// The totals that the file itself declares.
    pub declared_usage: Usage,
    /// Counters that only some formats have, such as `spans` and `orphans`.
    pub counts: Vec<(String, u64)>,
}

/// Properties of an event that the log derives when events are appended.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EventMetadata {
    pub depth: u16,
    pub has_children: bool,
    /// The event's end or, if its duration is unknown, the latest end among its descendants.
    pub end: Option<Nanos>,
    /// The number of recent calls of the same tool with the same arguments, including this one.
    pub repeat_count: u32,
    /// An index in `Log::tool_names`.
    pub(crate) tool_index: usize,
    /// For each of the event's state entries, an index in `Log::state_keys`.
    pub(crate) state_key_indexes: Vec<usize>,
}

/// The input token count of one event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ContextSize {
    pub event_index: EventIndex,
    pub input_tokens: u64,
}

/// The reason that [`Log::append_event`] rejected an event.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum AppendError {
    #[error("it holds more than 2,000,000 events, which is the limit")]
    TooManyEvents,
    #[error("an event comes before its parent")]
    MissingParent,
    #[error("its events nest more than 256 deep, which is the limit")]
    TooDeep,
}

/// An append-only sequence of events, in which each parent precedes its children.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Log {
    pub source: Source,
    events: Vec<Event>,
    metadata: Vec<EventMetadata>,
    step_indexes: Vec<EventIndex>,
    failure_indexes: Vec<EventIndex>,
    context_sizes: Vec<ContextSize>,
    end_time: Option<Nanos>,
    pub(crate) tool_names: Vec<Text>,
    pub(crate) state_keys: Vec<Text>,
    state_key_indexes: FxHashMap<Text, usize>,
    /// The last [`LOOP_WINDOW_CALLS`] tool calls that have arguments.
    recent_calls: Vec<EventIndex>,
}

impl Log {
    /// Preallocates for `event_count` events, so that no append stalls on a reallocation.
    pub fn with_capacity(event_count: usize) -> Self {
        Self {
            events: Vec::with_capacity(event_count),
            metadata: Vec::with_capacity(event_count),
            ..Self::default()
        }
    }

    /// Rejects an event beyond [`MAX_EVENTS`] or [`MAX_DEPTH`], or whose parent is not in the log.
    pub fn append_event(&mut self, event: Event) -> Result<EventIndex, AppendError> {
        if self.len() >= MAX_EVENTS {
            return Err(AppendError::TooManyEvents);
        }
        let index = EventIndex::from_usize(self.len());
        let end = event
            .start
            .map(|start| start.saturating_add(event.duration.unwrap_or_default()));
        let mut metadata = EventMetadata {
            end,
            ..EventMetadata::default()
        };
        if let Some(parent) = event.parent {
            let parent = self
                .metadata
                .get_mut(parent.to_usize())
                .ok_or(AppendError::MissingParent)?;
            if parent.depth >= MAX_DEPTH {
                return Err(AppendError::TooDeep);
            }
            parent.has_children = true;
            metadata.depth = parent.depth + 1;
        }
        self.extend_ancestors(event.parent, end);
        if event.kind == Kind::Tool {
            metadata.tool_index = self.intern_tool_name(&event.name);
            metadata.repeat_count = self.record_tool_call(index, &event);
        }
        for (key, _) in &event.state_entries {
            metadata.state_key_indexes.push(self.intern_state_key(key));
        }
        if event.outcome.is_failure() || metadata.repeat_count == LOOP_CALL_COUNT {
            self.failure_indexes.push(index);
        }
        if event.kind != Kind::Infrastructure || event.outcome.is_failure() {
            self.step_indexes.push(index);
        }
        if let Some(input_tokens) = event.usage.input_tokens {
            self.context_sizes.push(ContextSize {
                event_index: index,
                input_tokens,
            });
        }
        self.end_time = self.end_time.max(end);
        self.events.push(event);
        self.metadata.push(metadata);
        Ok(index)
    }

    pub fn len(&self) -> usize {
        self.events.len()
    }

    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    /// The events in order, with their indexes.
    pub fn iter(
        &self,
    ) -> impl DoubleEndedIterator<Item = (EventIndex, &Event)> + ExactSizeIterator + Clone {
        self.events
            .iter()
            .enumerate()
            .map(|(index, event)| (EventIndex::from_usize(index), event))
    }

    pub fn get_events(&self) -> &[Event] {
        &self.events
    }

    /// Panics if `index` is out of bounds.
    pub fn get_metadata(&self, index: EventIndex) -> &EventMetadata {
        &self.metadata[index.to_usize()]
    }

    /// One element for each of [`Self::get_events`].
    pub fn get_all_metadata(&self) -> &[EventMetadata] {
        &self.metadata
    }

    /// The events that are displayed while infrastructure is hidden: other kinds, and failures.
    pub fn get_step_indexes(&self) -> &[EventIndex] {
        &self.step_indexes
    }

    /// The failures, and the tool calls whose repeat count is [`LOOP_CALL_COUNT`].
    pub fn get_failure_indexes(&self) -> &[EventIndex] {
        &self.failure_indexes
    }

    /// One element for each event whose input token count is known.
    pub fn get_context_sizes(&self) -> &[ContextSize] {
        &self.context_sizes
    }

    /// The latest end of any event, or `None` if no event has a start.
    pub fn get_end_time(&self) -> Option<Nanos> {
        self.end_time
    }

    pub(crate) fn find_state_key(&self, key: &str) -> Option<usize> {
        self.state_key_indexes.get(key).copied()
    }

    /// Propagates `end` upwards from `ancestor`, until an event has a duration of its own.
    fn extend_ancestors(&mut self, mut ancestor: Option<EventIndex>, end: Option<Nanos>) {
        while let Some(index) = ancestor
            && self[index].duration.is_none()
        {
            let metadata = &mut self.metadata[index.to_usize()];
            metadata.end = metadata.end.max(end);
            ancestor = self[index].parent;
        }
    }

    fn intern_tool_name(&mut self, name: &Text) -> usize {
        if let Some(index) = self.tool_names.iter().position(|tool| tool == name) {
            return index;
        }
        if self.tool_names.len() < MAX_TOOLS {
            self.tool_names.push(name.clone());
        } else if self.tool_names.len() == MAX_TOOLS {
            self.tool_names.push("Other tools".into());
        }
        self.tool_names.len() - 1
    }

    /// Returns an out-of-bounds index for a key beyond [`MAX_STATE_KEYS`].
    fn intern_state_key(&mut self, key: &Text) -> usize {
        if let Some(index) = self.find_state_key(key) {
            return index;
        }
        let index = self.state_keys.len();
        if index < MAX_STATE_KEYS {
            self.state_key_indexes.insert(key.clone(), index);
            self.state_keys.push(key.clone());
        }
        index
    }

    /// Returns the repeat count of `call`, which is about to be appended at `index`.
    fn record_tool_call(&mut self, index: EventIndex, call: &Event) -> u32 {
        // Calls whose arguments were not recorded may all differ.
        if call.input.is_empty() {
            return 1;
        }
        let repeat_count = self
            .recent_calls
            .iter()
            .rfind(|&&previous| {
                self[previous].name == call.name && self[previous].input == call.input
            })
            .map_or(1, |&previous| self.get_metadata(previous).repeat_count + 1);
        if self.recent_calls.len() == LOOP_WINDOW_CALLS {
            self.recent_calls.remove(0);
        }
        self.recent_calls.push(index);
        repeat_count
    }
}

impl Index<EventIndex> for Log {
    type Output = Event;

    fn index(&self, index: EventIndex) -> &Event {
        &self.events[index.to_usize()]
    }
}
