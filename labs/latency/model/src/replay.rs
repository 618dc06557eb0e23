use std::sync::Arc;

use kit_model::{Nanos, SECOND};
use latency_logs::{Entry, Recording};

use crate::choices::{LimitScope, TimestampMode};
use crate::limiter::Clock;

/// A recording's entries, with a limit scope and a timestamp mode applied.
#[derive(Clone, Debug)]
pub struct Replay {
    pub recording: Arc<Recording>,
    /// Whether the timestamps are rounded. Each second's requests are then spread evenly over it,
    /// and the limiter decides for the worst case.
    pub is_rounded: bool,
    pub scope: LimitScope,
    /// The start of the first request's second, on the file's clock. It is time 0 of the run.
    origin: Nanos,
}

impl Replay {
    pub fn new(recording: &Arc<Recording>, scope: LimitScope, mode: TimestampMode) -> Self {
        let is_rounded = match mode {
            TimestampMode::Auto => recording.is_truncated,
            TimestampMode::Rounded => recording.has_second_resolution || recording.is_truncated,
            TimestampMode::Exact => false,
        };
        Self {
            recording: recording.clone(),
            is_rounded,
            scope,
            origin: recording.entries[0].time.round_down_to(SECOND),
        }
    }

    /// Whether integer seconds are replayed as written, although they may not be exact.
    pub fn is_ambiguous(recording: &Recording, mode: TimestampMode) -> bool {
        mode == TimestampMode::Auto && recording.has_second_resolution && !recording.is_truncated
    }

    /// The clock for a limiter that is given the run's times.
    pub fn get_clock(&self) -> Clock {
        Clock {
            origin: self.origin,
            is_rounded: self.is_rounded,
        }
    }

    pub fn count_entries(&self) -> usize {
        self.recording.entries.len()
    }

    /// The entry at `index`, with its time on the file's clock. Its `client` selects its limiter.
    #[inline]
    pub fn get_entry(&self, index: usize) -> Entry {
        let mut entry = self.recording.entries[index];
        if self.recording.has_second_resolution && !self.is_rounded {
            entry.time = entry.time.round_down_to(SECOND);
        }
        if self.scope == LimitScope::All {
            entry.client = 0;
        }
        entry
    }

    pub fn get_last_entry(&self) -> Entry {
        self.get_entry(self.count_entries() - 1)
    }

    /// Like [`Self::get_entry`], in the run's time. Returns `None` after the last entry.
    pub fn get_run_entry(&self, index: usize) -> Option<Entry> {
        let entry = (index < self.count_entries()).then(|| self.get_entry(index))?;
        Some(Entry {
            time: entry.time - self.origin,
            ..entry
        })
    }

    /// One nanosecond after the last request, in the run's time. It does not depend on the
    /// settings, so a playhead at the end stays there.
    pub fn get_end_time(&self) -> Nanos {
        self.recording.entries[self.count_entries() - 1].time - self.origin + Nanos(1)
    }
}
