//! Draws an entire run as bars on a time axis, in one lane for each actor.

use std::ops::Range;

use agent_model::{KeyGroup, Replay, System};
use agent_traces::{Event, EventIndex, Kind, Log, Outcome};
use kit_model::Nanos;
use kit_view::{ColorRole, Drawing, Marker, TextAnchor, VIEWBOX_SIZE};

use crate::interval::Interval;

const MAX_LANES: usize = 7;
/// A longer log is sampled.
const MAX_BARS: usize = 800;
const MAX_MARKERS: usize = 60;
/// In a durable run, a longer event is drawn as [`COMPRESSED_DURATION`], so that the other events
/// stay visible.
const MAX_UNCOMPRESSED_DURATION: Nanos = Nanos::from_secs(60);
const COMPRESSED_DURATION: Nanos = Nanos::from_secs(5);
const MAX_COMPRESSED_INTERVALS: usize = 60;
/// These three are in drawing units.
const BAR_GAP: i32 = 25;
const MIN_BAR_WIDTH: i32 = 40;
const MARKER_OFFSET: i32 = 150;

/// A trace has a lane for each kind of event, since it may have any number of actors.
const MESSAGE_LANE: &str = "Messages";
const MODEL_LANE: &str = "Model";
const TOOL_LANE: &str = "Tools";
const OTHER_LANE: &str = "Other";

pub fn get_event_color(event: &Event) -> ColorRole {
    match (event.outcome, event.kind) {
        (Outcome::Failed | Outcome::Violation, _) => ColorRole::Failed,
        (Outcome::Caught, _) => ColorRole::Succeeded,
        (Outcome::Retried, _) => ColorRole::Retry,
        (Outcome::Waiting, _) => ColorRole::Waiting,
        (Outcome::Done, Kind::Model) => ColorRole::Active,
        (Outcome::Done, Kind::Tool | Kind::Message) => ColorRole::Strong,
        (Outcome::Done, _) => ColorRole::Medium,
    }
}

/// Draws the events up to the playhead. The drawing is empty for the queue, which has a task board.
pub fn draw_lanes(replay: &Replay) -> Drawing {
    let mut drawing = Drawing::default();
    let system = replay.get_system();
    if system == System::Queue {
        return drawing;
    }
    let log: &Log = &replay.log;
    let bar_indexes = sample_bar_indexes(log);
    let layout = LaneLayout::new(log, system, &bar_indexes);
    layout.draw_backgrounds(&mut drawing);
    for &index in &bar_indexes {
        if replay.has_played(index) {
            layout.draw_event(&mut drawing, index);
        }
    }
    let failures = log.get_failure_indexes();
    for &index in failures.iter().step_by(failures.len() / MAX_MARKERS + 1) {
        if replay.has_played(index) {
            layout.draw_failure(&mut drawing, index);
        }
    }
    let x = layout.compute_x(get_cursor_time(replay));
    drawing.add_line(&[(x, 0), (x, VIEWBOX_SIZE)], ColorRole::Medium);
    drawing
}

fn get_cursor_time(replay: &Replay) -> Nanos {
    match replay.state.elapsed {
        Some(elapsed) => elapsed,
        None if replay.log.get_end_time().is_some() => Nanos::ZERO,
        None => Nanos(replay.state.event_count as u64),
    }
}

/// At most [`MAX_BARS`] events, excluding those that only group other events.
fn sample_bar_indexes(log: &Log) -> Vec<EventIndex> {
    let stride = log.len() / MAX_BARS + 1;
    (0..log.len() / stride)
        // A constant stride would select only one kind of event from a periodic log.
        .map(|bar| EventIndex::from_usize(bar * stride + bar * bar / 7 % stride))
        .filter(|&index| {
            !log.get_metadata(index).has_children
                || matches!(log[index].kind, Kind::Model | Kind::Tool)
        })
        .collect()
}

fn get_lane_name(event: &Event, system: System) -> &str {
    if system != System::Trace {
        return &event.actor;
    }
    match event.kind {
        Kind::Message => MESSAGE_LANE,
        Kind::Model => MODEL_LANE,
        Kind::Tool => TOOL_LANE,
        Kind::Agent | Kind::Step | Kind::Infrastructure => OTHER_LANE,
    }
}

fn is_message_delivery(event: &Event) -> bool {
    let prefix = KeyGroup::Messages.get_prefix();
    event.outcome == Outcome::Done
        && event
            .state_entries
            .iter()
            .any(|(key, _)| key.starts_with(prefix))
}

/// The two axes of the drawing. They do not depend on the playhead.
struct LaneLayout<'a> {
    log: &'a Log,
    system: System,
    lane_names: Vec<&'a str>,
    lane_height: i32,
    compressed_intervals: Vec<Interval>,
}

impl<'a> LaneLayout<'a> {
    fn new(log: &'a Log, system: System, bar_indexes: &[EventIndex]) -> Self {
        let mut lane_names = Vec::new();
        if system == System::Trace {
            lane_names.extend([MESSAGE_LANE, MODEL_LANE, TOOL_LANE, OTHER_LANE]);
        }
        for &index in bar_indexes {
            let name = get_lane_name(&log[index], system);
            if lane_names.len() < MAX_LANES && !lane_names.contains(&name) {
                lane_names.push(name);
            }
        }
        let compressed_intervals = bar_indexes
            .iter()
            .filter_map(|&index| Interval::from_event(log, index))
            .filter(|interval| {
                system == System::Durable && interval.get_duration() > MAX_UNCOMPRESSED_DURATION
            })
            .take(MAX_COMPRESSED_INTERVALS)
            .collect();
        let lane_height = VIEWBOX_SIZE / lane_names.len().max(1) as i32;
        Self {
            log,
            system,
            lane_names,
            lane_height,
            compressed_intervals,
        }
    }

    fn draw_backgrounds(&self, drawing: &mut Drawing) {
        for (lane_index, name) in self.lane_names.iter().enumerate() {
            let y = self.compute_y(lane_index);
            self.draw_bar(drawing, 0..VIEWBOX_SIZE, y, ColorRole::Faint);
            drawing.add_label((0, y), TextAnchor::End, *name);
        }
    }

    fn draw_event(&self, drawing: &mut Drawing, index: EventIndex) {
        let Some((interval, y)) = self.locate_event(index) else {
            return;
        };
        let event = &self.log[index];
        let left = self.compute_x(interval.start);
        if interval.end > interval.start || self.system == System::Trace {
            let right = (self.compute_x(interval.end) - BAR_GAP).max(left + MIN_BAR_WIDTH);
            self.draw_bar(drawing, left..right, y, get_event_color(event));
        } else if is_message_delivery(event) {
            drawing.add_marker((left, y), Marker::Active);
        }
    }

    fn draw_failure(&self, drawing: &mut Drawing, index: EventIndex) {
        let Some((interval, y)) = self.locate_event(index) else {
            return;
        };
        let marker = match self.log[index].outcome {
            Outcome::Caught => Marker::Succeeded,
            Outcome::Failed | Outcome::Violation => Marker::Failed,
            Outcome::Done | Outcome::Waiting | Outcome::Retried => Marker::Retry,
        };
        // The marker would be invisible on its bar, which has the same color.
        let offset = if interval.end > interval.start {
            MARKER_OFFSET
        } else {
            0
        };
        drawing.add_marker((self.compute_x(interval.end) + offset, y), marker);
    }

    fn draw_bar(&self, drawing: &mut Drawing, x_range: Range<i32>, y: i32, color: ColorRole) {
        let half_height = self.lane_height * 3 / 10;
        drawing.add_rect(
            (x_range.start, y - half_height),
            (x_range.end, y + half_height),
            color,
        );
    }

    /// The event's interval and the center of its lane, or `None` if it lacks either.
    fn locate_event(&self, index: EventIndex) -> Option<(Interval, i32)> {
        let name = get_lane_name(&self.log[index], self.system);
        let lane_index = self.lane_names.iter().position(|lane| *lane == name)?;
        Some((
            Interval::from_event(self.log, index)?,
            self.compute_y(lane_index),
        ))
    }

    fn compute_x(&self, time: Nanos) -> i32 {
        let axis = Interval {
            start: Nanos::ZERO,
            end: self.compress_time(Interval::from_log(self.log).end),
        };
        axis.compute_x(self.compress_time(time))
    }

    fn compute_y(&self, lane_index: usize) -> i32 {
        self.lane_height * lane_index as i32 + self.lane_height / 2
    }

    /// Subtracts the omitted part of each compressed interval that ends by `time`.
    fn compress_time(&self, time: Nanos) -> Nanos {
        self.compressed_intervals
            .iter()
            .filter(|interval| interval.end <= time)
            .fold(time, |compressed, interval| {
                compressed.saturating_sub(interval.get_duration() - COMPRESSED_DURATION)
            })
    }
}
