//! Draws one lane: its arriving requests, limiter, queue and workers.

use kit_model::format::{format_count, format_plural};
use kit_model::{Decimal, Nanos, Simulation};
use kit_view::{ColorRole, Drawing, Marker, Point, TextAnchor, VIEWBOX_SIZE};
use latency_model::{
    APPROACH_DURATION, CompletedAttempt, Lane, Outcome, Request, Run, Task, Variant,
};

/// The line along which requests reach the limiter and the queue.
const CENTER_Y: i32 = 3_700;
const LABEL_Y: i32 = 8_900;
/// The rows of the queue and of the workers lie between these.
const ROWS_TOP: i32 = 200;
const ROWS_BOTTOM: i32 = 7_200;
const LIMITER_X: i32 = 1_900;
const LIMITER_POSITION: Point = (LIMITER_X, CENTER_Y);
const QUEUE_LEFT: i32 = 2_750;
const QUEUE_RIGHT: i32 = 5_650;
const TRACK_LEFT: i32 = 5_950;
const TRACK_RIGHT: i32 = 9_450;
const TRACK_HALF_HEIGHT: i32 = 280;
const QUEUE_ROW_COUNT: usize = 4;
const QUEUE_COLUMN_COUNT: usize = 15;
const MAX_VISIBLE_WORKERS: usize = 6;
const MAX_VISIBLE_ARRIVALS: usize = 40;
/// Above this capacity, each segment of the limiter's gauge stands for several tokens.
const MAX_GAUGE_SEGMENTS: u64 = 12;
const BUCKET_OUTLINE: &str = "M-160-190l36 380h248l36-380";
const WINDOW_OUTLINE: &str = "M-130-190v380h260v-380";
/// The model has no delay between the limiter and the server. The scene has a distance between
/// them, which a marker crosses in this time.
const TRANSITION_DURATION: Nanos = Nanos::from_millis(90);
/// How long a completed attempt takes to leave the scene.
const EXIT_DURATION: Nanos = Nanos::from_millis(350);

/// The text under a lane's limiter, queue and workers.
pub struct LaneLabels {
    pub limiter: String,
    pub queue: String,
    pub workers: String,
}

impl LaneLabels {
    pub fn new(run: &Run, variant: Variant) -> Self {
        let lane = &run.lanes[variant];
        let now = run.get_time();
        let available_tokens = lane.limiter.get_active_limiter().get_available_tokens(now);
        let limiter = match available_tokens.map(Decimal::floor) {
            None => "no limit".to_owned(),
            Some(_) if lane.delayed_count > 0 => {
                format!("{} held", format_count(lane.delayed_count))
            }
            Some(tokens) if run.config.rule.algorithm.is_bucket() => format_plural(tokens, "token"),
            Some(tokens) => format!("{} left", format_count(tokens)),
        };
        let busy_count = lane.pool.iter_running_tasks(now).count();
        let worker_count_text = format_plural(run.config.worker_count as u64, "worker");
        Self {
            limiter,
            queue: format!(
                "{} queued",
                format_count(lane.pool.get_queue().len() as u64)
            ),
            workers: format!("{busy_count}/{worker_count_text} busy"),
        }
    }
}

pub fn draw_lane(run: &Run, variant: Variant) -> Drawing {
    let mut scene = LaneScene {
        run,
        lane: &run.lanes[variant],
        now: run.get_time(),
        drawing: Drawing::default(),
    };
    scene.drawing.add_line(
        &[(0, CENTER_Y), (QUEUE_LEFT - 100, CENTER_Y)],
        ColorRole::Faint,
    );
    scene.draw_arrivals();
    scene.draw_limiter();
    scene.draw_queue();
    scene.draw_worker_tracks();
    scene.draw_running_tasks();
    scene.draw_departures();
    scene.draw_labels(LaneLabels::new(run, variant));
    scene.drawing
}

struct LaneScene<'a> {
    run: &'a Run,
    lane: &'a Lane,
    now: Nanos,
    drawing: Drawing,
}

impl LaneScene<'_> {
    fn draw_arrivals(&mut self) {
        let horizon = self.now + APPROACH_DURATION;
        let first_attempts = self
            .run
            .iter_upcoming_requests()
            .take(MAX_VISIBLE_ARRIVALS)
            .take_while(|request| request.arrival_time < horizon);
        for request in first_attempts {
            self.draw_arrival(request.arrival_time, &request);
        }
        let retries = self
            .lane
            .iter_pending_retries()
            .filter(|(due_time, _)| *due_time < horizon)
            .take(MAX_VISIBLE_ARRIVALS);
        for (due_time, request) in retries {
            self.draw_arrival(due_time, request);
        }
    }

    fn draw_arrival(&mut self, arrival_time: Nanos, request: &Request) {
        let origin = (80, get_origin_y(request));
        let destination = (LIMITER_X - 300, CENTER_Y);
        let remaining_time = arrival_time.saturating_sub(self.now);
        let position = interpolate_point(destination, origin, remaining_time, APPROACH_DURATION);
        self.drawing
            .add_marker(position, select_marker(request, Marker::Active));
    }

    /// A bucket or a box with a gauge of the available tokens, and the delayed requests.
    fn draw_limiter(&mut self) {
        let limiter = self.lane.limiter.get_active_limiter();
        let Some(available_tokens) = limiter.get_available_tokens(self.now) else {
            self.drawing
                .add_glyph(LIMITER_POSITION, "line soft dashed", BUCKET_OUTLINE);
            return;
        };
        let rule = self.run.config.rule;
        let (outline, taper) = if rule.algorithm.is_bucket() {
            (BUCKET_OUTLINE, 32)
        } else {
            (WINDOW_OUTLINE, 0)
        };
        let gauge = format_gauge_path(available_tokens, rule.get_capacity(), taper);
        self.drawing
            .add_glyph(LIMITER_POSITION, "container", outline);
        self.drawing
            .add_glyph(LIMITER_POSITION, "area active", gauge);
        let marker_count = self.lane.delayed_count.min(QUEUE_ROW_COUNT as u64) as usize;
        for row_index in 0..marker_count {
            let position = (QUEUE_LEFT - 200, get_row_y(row_index, QUEUE_ROW_COUNT));
            self.drawing.add_marker(position, Marker::Waiting);
        }
    }

    fn draw_queue(&mut self) {
        let capacity = self.run.config.queue_capacity;
        // A long queue is drawn to scale: each slot stands for several tasks.
        let tasks_per_slot = capacity
            .div_ceil(QUEUE_ROW_COUNT * QUEUE_COLUMN_COUNT)
            .max(1);
        for slot_index in 0..capacity.div_ceil(tasks_per_slot) {
            self.drawing
                .add_line(&[get_slot_position(slot_index)], ColorRole::Soft);
        }
        let visible_tasks = self.lane.pool.get_queue().iter().step_by(tasks_per_slot);
        for (slot_index, task) in visible_tasks.enumerate() {
            self.draw_task(task, get_slot_position(slot_index), Marker::Waiting);
        }
    }

    /// Each worker is a track whose length is proportional to the service time.
    fn draw_worker_tracks(&mut self) {
        let costs = self.lane.costs;
        let mut segments = Vec::new();
        for _ in 0..costs.trip_count {
            segments.push((costs.serialization_time_per_trip, ColorRole::Medium));
            segments.push((costs.round_trip_time, ColorRole::Strong));
        }
        segments.push((costs.work_time, ColorRole::Soft));
        for worker_index in 0..self.count_visible_workers() {
            let y = self.get_worker_y(worker_index);
            let mut elapsed = Nanos::ZERO;
            for &(duration, color) in &segments {
                let top_left = (self.get_track_x(elapsed), y - TRACK_HALF_HEIGHT);
                elapsed += duration;
                let bottom_right = (self.get_track_x(elapsed), y + TRACK_HALF_HEIGHT);
                self.drawing.add_rect(top_left, bottom_right, color);
            }
        }
    }

    fn draw_running_tasks(&mut self) {
        let end_x = self.get_track_x(self.lane.costs.get_service_time());
        for task in self.lane.pool.iter_running_tasks(self.now) {
            let worker_index = usize::from(task.worker_index);
            if worker_index >= MAX_VISIBLE_WORKERS {
                continue;
            }
            let y = self.get_worker_y(worker_index);
            let elapsed = self.now.saturating_sub(task.start_time);
            let service_time = task.finish_time - task.start_time;
            let position = interpolate_point((TRACK_LEFT, y), (end_x, y), elapsed, service_time);
            self.draw_task(task, position, Marker::Active);
        }
    }

    /// Draws `task` at `destination`, or in transition to it from the limiter.
    fn draw_task(&mut self, task: &Task, destination: Point, default_marker: Marker) {
        let elapsed = self.now.saturating_sub(task.enqueue_time);
        let position =
            interpolate_point(LIMITER_POSITION, destination, elapsed, TRANSITION_DURATION);
        let marker = if task.deadline <= self.now {
            Marker::Abandoned
        } else {
            select_marker(&task.request, default_marker)
        };
        self.drawing.add_marker(position, marker);
    }

    fn draw_departures(&mut self) {
        // At the end of a run, every attempt has completed and left.
        let now = if self.now >= self.run.get_end_time() {
            Nanos::MAX
        } else {
            self.now
        };
        for attempt in self.lane.completed_attempts.iter() {
            let elapsed = now.saturating_sub(attempt.time);
            if elapsed < EXIT_DURATION
                && let Some((origin, destination)) = self.get_exit_path(attempt)
            {
                let position = interpolate_point(origin, destination, elapsed, EXIT_DURATION);
                let marker = if attempt.outcome == Outcome::Answered {
                    Marker::Succeeded
                } else {
                    Marker::Failed
                };
                self.drawing.add_marker(position, marker);
            }
        }
    }

    fn draw_labels(&mut self, labels: LaneLabels) {
        self.drawing
            .add_label((LIMITER_X, LABEL_Y), TextAnchor::Middle, labels.limiter);
        self.drawing
            .add_label((QUEUE_RIGHT, LABEL_Y), TextAnchor::End, labels.queue);
        self.drawing
            .add_label((TRACK_LEFT, LABEL_Y), TextAnchor::Start, labels.workers);
    }

    /// The start and end of the exit animation, or `None` for an answer from a hidden worker.
    fn get_exit_path(&self, attempt: &CompletedAttempt) -> Option<(Point, Point)> {
        // Failures leave along the top or bottom edge, so that they do not hide arrivals.
        let edge_y = if get_origin_y(&attempt.request) < CENTER_Y {
            ROWS_TOP
        } else {
            ROWS_BOTTOM
        };
        let jitter_x = (attempt.request.key % 900) as i32;
        let worker_index = usize::from(attempt.worker_index);
        let path = match attempt.outcome {
            Outcome::Answered if worker_index >= MAX_VISIBLE_WORKERS => return None,
            Outcome::Answered => {
                let x = self.get_track_x(self.lane.costs.get_service_time());
                let y = self.get_worker_y(worker_index);
                ((x + 150, y), ((x + 700).min(VIEWBOX_SIZE - 120), y))
            }
            Outcome::Limited => (
                (LIMITER_X - 450, (CENTER_Y + edge_y) / 2),
                (150 + jitter_x, edge_y),
            ),
            Outcome::Overflowed => (
                (QUEUE_LEFT - 150, CENTER_Y),
                (QUEUE_LEFT - 300 - jitter_x, edge_y),
            ),
            Outcome::TimedOut => ((700, edge_y), (100, edge_y)),
        };
        Some(path)
    }

    fn count_visible_workers(&self) -> usize {
        self.run.config.worker_count.min(MAX_VISIBLE_WORKERS)
    }

    fn get_worker_y(&self, worker_index: usize) -> i32 {
        get_row_y(worker_index, self.count_visible_workers())
    }

    /// The position after `elapsed` of service. All lanes share the slowest handler's scale.
    fn get_track_x(&self, elapsed: Nanos) -> i32 {
        let service_times = self
            .run
            .lanes
            .values()
            .map(|lane| lane.costs.get_service_time());
        let max_service_time = service_times.max().unwrap_or_default();
        interpolate_coordinate(TRACK_LEFT, TRACK_RIGHT, elapsed, max_service_time)
    }
}

/// SVG path data for a stack of segments, one for each available token. A partly refilled token is
/// a narrower segment. The half-width grows by `taper` from the bottom to the top.
fn format_gauge_path(available_tokens: Decimal, capacity: u64, taper: i32) -> String {
    let segment_count = capacity.clamp(1, MAX_GAUGE_SEGMENTS) as i32;
    let filled_billionths = available_tokens.billionths / capacity.max(1) * segment_count as u64;
    let filled_thousandths = (filled_billionths / (Decimal::SCALE / 1_000)) as i32;
    let height = 350 / segment_count - 9;
    let mut path = String::new();
    for index in (0..segment_count).take_while(|index| index * 1_000 < filled_thousandths) {
        let segment_thousandths = (filled_thousandths - index * 1_000).min(1_000);
        let half_width = (96 + taper * index / segment_count) * segment_thousandths / 1_000;
        let bottom = 165 - 350 * index / segment_count;
        path += &format!("M-{half_width} {bottom}v-{height}H{half_width}v{height}z");
    }
    path
}

fn select_marker(request: &Request, default_marker: Marker) -> Marker {
    if request.is_manual {
        Marker::User
    } else if request.retry_count > 0 {
        Marker::Retry
    } else {
        default_marker
    }
}

/// The queue fills column by column, from its head on the right.
fn get_slot_position(slot_index: usize) -> Point {
    let column_width = (QUEUE_RIGHT - QUEUE_LEFT) / QUEUE_COLUMN_COUNT as i32;
    let column_index = (slot_index / QUEUE_ROW_COUNT) as i32;
    let x = QUEUE_RIGHT - column_width / 2 - column_width * column_index;
    (x, get_row_y(slot_index % QUEUE_ROW_COUNT, QUEUE_ROW_COUNT))
}

fn get_row_y(row_index: usize, row_count: usize) -> i32 {
    ROWS_TOP + (ROWS_BOTTOM - ROWS_TOP) * (2 * row_index as i32 + 1) / (2 * row_count as i32)
}

/// Where `request` enters the scene: one of 16 rows chosen by its key, or the center if it is
/// manual.
fn get_origin_y(request: &Request) -> i32 {
    if request.is_manual {
        CENTER_Y
    } else {
        get_row_y((request.key >> 32) as usize % 16, 16)
    }
}

/// The point at the fraction `elapsed / duration` from `start` to `end`, clamped to `end`.
fn interpolate_point(start: Point, end: Point, elapsed: Nanos, duration: Nanos) -> Point {
    (
        interpolate_coordinate(start.0, end.0, elapsed, duration),
        interpolate_coordinate(start.1, end.1, elapsed, duration),
    )
}

fn interpolate_coordinate(start: i32, end: i32, elapsed: Nanos, duration: Nanos) -> i32 {
    let fraction = if elapsed >= duration {
        1.0
    } else {
        elapsed.as_f64() / duration.as_f64()
    };
    start + (f64::from(end - start) * fraction) as i32
}
