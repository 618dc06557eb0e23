//! Maps events to positions on a time axis. A log without timestamps has one unit for each event.

use agent_traces::{EventIndex, Log};
use kit_model::Nanos;
use kit_view::VIEWBOX_SIZE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub start: Nanos,
    pub end: Nanos,
}

impl Interval {
    /// Returns `None` for an event without a timestamp, in a log whose other events have them.
    pub fn from_event(log: &Log, index: EventIndex) -> Option<Self> {
        if log.get_end_time().is_none() {
            let start = u64::from(index.0);
            return Some(Self {
                start: Nanos(start),
                end: Nanos(start + 1),
            });
        }
        Some(Self {
            start: log[index].start?,
            end: log.get_metadata(index).end?,
        })
    }

    /// The extent of the entire log.
    pub fn from_log(log: &Log) -> Self {
        Self {
            start: Nanos::ZERO,
            end: log.get_end_time().unwrap_or(Nanos(log.len() as u64)),
        }
    }

    pub fn get_duration(self) -> Nanos {
        self.end.saturating_sub(self.start)
    }

    /// The smallest interval that contains both.
    pub fn merge_with(self, other: Self) -> Self {
        Self {
            start: self.start.min(other.start),
            end: self.end.max(other.end),
        }
    }

    /// The position of `time` in drawing units, on an axis that spans this interval. It is clamped.
    pub fn compute_x(self, time: Nanos) -> i32 {
        let offset = time.saturating_sub(self.start).min(self.get_duration());
        (offset.as_f64() / self.get_duration().as_f64().max(1.0) * f64::from(VIEWBOX_SIZE)) as i32
    }
}
