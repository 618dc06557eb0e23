use kit_model::Nanos;

use crate::event::{Kind, Outcome, Usage, add_optional};
use crate::log::{LOOP_CALL_COUNT, Log};
use crate::units::EventIndex;

/// Totals over the calls of one tool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ToolTotals {
    pub call_count: u64,
    pub duration: Option<Nanos>,
}

/// Identifies one element of an event's `state_entries`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct EntryLocation {
    event_index: EventIndex,
    entry_index: usize,
}

/// The state after the first `event_count` events of a log. Each method must be passed that log.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LogState {
    pub event_count: usize,
    pub elapsed: Option<Nanos>,
    pub usage: Usage,
    pub model_call_count: u64,
    pub tool_call_count: u64,
    pub error_count: u64,
    pub tool_error_count: u64,
    pub loop_count: u64,
    pub caught_count: u64,
    pub violation_count: u64,
    /// Later violations are usually consequences of this one.
    pub first_violation: Option<EventIndex>,
    /// One element for each of the log's tool names.
    tool_totals: Vec<ToolTotals>,
    /// For each of the log's state keys, the entry that last set it.
    latest_entries: Vec<Option<EntryLocation>>,
}

impl LogState {
    /// The state after every event of `log`.
    pub fn from_log(log: &Log) -> Self {
        let mut state = Self::default();
        state.advance_to(log, log.len());
        state
    }

    /// Applies events until `event_count` of them are applied, or `log` ends.
    pub fn advance_to(&mut self, log: &Log, event_count: usize) {
        self.tool_totals
            .resize(log.tool_names.len(), ToolTotals::default());
        self.latest_entries.resize(log.state_keys.len(), None);
        while self.event_count < event_count.min(log.len()) {
            self.apply_event(log, EventIndex::from_usize(self.event_count));
            self.event_count += 1;
        }
        if self.event_count == log.len() {
            self.elapsed = log.get_end_time();
        }
    }

    /// The latest value of `key`, or an empty string if it has not been set.
    pub fn get_value<'a>(&self, log: &'a Log, key: &str) -> &'a str {
        log.find_state_key(key)
            .and_then(|key_index| self.get_indexed_value(log, key_index))
            .unwrap_or_default()
    }

    /// The state entries whose keys start with `prefix`, in the order in which they were first
    /// set. `prefix` is removed from each key.
    pub fn get_entries<'a>(&self, log: &'a Log, prefix: &str) -> Vec<(&'a str, &'a str)> {
        log.state_keys
            .iter()
            .enumerate()
            .filter_map(|(key_index, key)| {
                Some((
                    key.strip_prefix(prefix)?,
                    self.get_indexed_value(log, key_index)?,
                ))
            })
            .collect()
    }

    /// The name and totals of each tool called so far, in the order of their first calls.
    pub fn get_tool_totals<'a>(&self, log: &'a Log) -> Vec<(&'a str, ToolTotals)> {
        log.tool_names
            .iter()
            .zip(&self.tool_totals)
            .filter(|(_, totals)| totals.call_count > 0)
            .map(|(name, totals)| (name.as_ref(), *totals))
            .collect()
    }

    fn apply_event(&mut self, log: &Log, event_index: EventIndex) {
        let event = &log[event_index];
        let metadata = log.get_metadata(event_index);
        // A parent is still in progress while its children are applied.
        let time = if metadata.has_children {
            event.start
        } else {
            metadata.end
        };
        self.elapsed = self.elapsed.max(time);
        self.usage.add_usage(event.usage);
        let has_failed = event.outcome == Outcome::Failed;
        self.error_count += u64::from(has_failed);
        self.model_call_count += u64::from(event.kind == Kind::Model);
        self.caught_count += u64::from(event.outcome == Outcome::Caught);
        self.loop_count += u64::from(metadata.repeat_count == LOOP_CALL_COUNT);
        if event.outcome == Outcome::Violation {
            self.violation_count += 1;
            self.first_violation.get_or_insert(event_index);
        }
        if event.kind == Kind::Tool {
            self.tool_call_count += 1;
            self.tool_error_count += u64::from(has_failed);
            let totals = &mut self.tool_totals[metadata.tool_index];
            totals.call_count += 1;
            add_optional(&mut totals.duration, event.duration, Nanos::saturating_add);
        }
        for (entry_index, &key_index) in metadata.state_key_indexes.iter().enumerate() {
            if let Some(latest_entry) = self.latest_entries.get_mut(key_index) {
                *latest_entry = Some(EntryLocation {
                    event_index,
                    entry_index,
                });
            }
        }
    }

    fn get_indexed_value<'a>(&self, log: &'a Log, key_index: usize) -> Option<&'a str> {
        let location = (*self.latest_entries.get(key_index)?)?;
        let (_, value) = &log[location.event_index].state_entries[location.entry_index];
        Some(value)
    }
}
