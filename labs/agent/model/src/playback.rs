//! Plays a [`Replay`] on a timeline, at one event per second of playhead. The `until` parameter is
//! therefore a number of events.

use std::sync::Arc;

use agent_traces::{EventIndex, Log};
use kit_model::format::format_count;
use kit_model::{Nanos, NoAction, SECOND, Settings, Simulation, StepTimes};
use serde::Serialize;

use crate::choices::{Incident, System};
use crate::replay::Replay;
use crate::report::RunReport;
use crate::status::find_highlight;

const PLAYHEAD_PER_EVENT: Nanos = SECOND;
/// Applying a recorded event costs much less than the simulated event that a budget counts.
const EVENTS_PER_BUDGET_UNIT: u64 = 16;
const MAX_BUDGET: u32 = 1 << 20;
const QUEUE_EVENTS_PER_SECOND: u64 = 8;
const MIN_EVENTS_PER_SECOND: u64 = 2;
/// A long log is played at the rate that takes about this long.
const TARGET_PLAYBACK_SECS: u64 = 100;
/// The event of a durable run at which the borrower's phone first shows a message.
const DELIVERY_EVENT_NAME: &str = "Message delivered";

/// The earliest playhead at which the event at `index` is the latest.
pub fn convert_event_index_to_playhead(index: EventIndex) -> Nanos {
    PLAYHEAD_PER_EVENT * (u64::from(index.0) + 1)
}

/// The latest event at `playhead`, or `None` before the first event.
pub fn convert_playhead_to_event_index(playhead: Nanos) -> Option<EventIndex> {
    let index = (playhead / PLAYHEAD_PER_EVENT).checked_sub(1)?;
    Some(EventIndex(u32::try_from(index).unwrap_or(u32::MAX)))
}

impl Replay {
    /// The playhead is after the last event of `log`.
    pub fn from_completed_log(log: &Arc<Log>) -> Self {
        let mut replay = Self::from_log(Arc::clone(log));
        replay.advance_to(replay.get_end_time(), u32::MAX);
        replay
    }

    /// The event at which a simulated run opens.
    fn find_initial_event(&self, incident: Incident) -> EventIndex {
        if (incident != Incident::None || self.find_first_violation().is_some())
            && let Some(index) = find_highlight(self, None)
        {
            return index;
        }
        if self.imported_plan.is_some() {
            return EventIndex(0);
        }
        let delivery_index = self
            .log
            .get_events()
            .iter()
            .position(|event| event.name == DELIVERY_EVENT_NAME);
        EventIndex::from_usize(delivery_index.unwrap_or(self.log.len() * 2 / 5))
    }
}

impl Simulation for Replay {
    type Action = NoAction;

    fn from_settings(settings: &Settings) -> Self {
        Self::simulate_run(settings, None)
    }

    fn restart_with(&self, settings: &Settings) -> Self {
        if self.config.is_some() {
            Self::simulate_run(settings, self.imported_plan.clone())
        } else {
            Self::from_log(Arc::clone(&self.log))
        }
    }

    fn has_file(&self) -> bool {
        self.config.is_none() || self.imported_plan.is_some()
    }

    fn advance_to(&mut self, target: Nanos, budget: u32) -> bool {
        let max_event_count = self.state.event_count as u64
            + EVENTS_PER_BUDGET_UNIT * u64::from(budget.min(MAX_BUDGET));
        self.playhead = target.min(PLAYHEAD_PER_EVENT * max_event_count);
        let event_count =
            convert_playhead_to_event_index(self.playhead).map_or(0, |index| index.to_usize() + 1);
        self.state.advance_to(&self.log, event_count);
        self.playhead == target
    }

    fn apply_action(&mut self, _: &NoAction) {}

    fn get_time(&self) -> Nanos {
        self.playhead
    }

    fn get_end_time(&self) -> Nanos {
        PLAYHEAD_PER_EVENT * self.log.len() as u64
    }

    fn get_initial_time(&self) -> Nanos {
        match self.config {
            Some(config) if self.get_system() != System::Trace => {
                convert_event_index_to_playhead(self.find_initial_event(config.incident))
            }
            _ => self.get_end_time(),
        }
    }

    fn get_step_times(&self) -> StepTimes {
        let steps = self.log.get_step_indexes();
        let (played, remaining) =
            steps.split_at(steps.partition_point(|&index| self.has_played(index)));
        StepTimes {
            previous: played
                .last()
                .copied()
                .map_or(Nanos::ZERO, convert_event_index_to_playhead),
            next: remaining
                .first()
                .copied()
                .map_or(self.get_end_time(), convert_event_index_to_playhead),
        }
    }

    fn get_results(&self) -> impl Serialize {
        RunReport::new(self)
    }

    fn format_clock(&self) -> String {
        format!(
            "{} / {}",
            format_count(self.state.event_count as u64),
            format_count(self.log.len() as u64)
        )
    }

    fn get_time_scale(&self) -> u64 {
        if self.get_system() == System::Queue {
            QUEUE_EVENTS_PER_SECOND
        } else {
            (self.log.len() as u64 / TARGET_PLAYBACK_SECS).max(MIN_EVENTS_PER_SECOND)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn playhead_conversions_use_one_second_per_event() {
        assert_eq!(
            convert_event_index_to_playhead(EventIndex(2)),
            Nanos::from_secs(3)
        );
        let actual = [999, 1_000, 3_999]
            .map(Nanos::from_millis)
            .map(convert_playhead_to_event_index);
        assert_eq!(actual, [None, Some(EventIndex(0)), Some(EventIndex(2))]);
    }
}
