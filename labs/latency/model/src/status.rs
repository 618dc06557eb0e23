//! Classifies a run and describes it in one message. Both depend only on the run's state, not on
//! the preset or control that produced it. They describe the chatty lane, which saturates first.

use kit_model::format::{format_count, format_duration, format_percent, format_plural};
use kit_model::{MICROSECOND, Nanos, SECOND, Simulation};

use crate::choices::Variant;
use crate::run::Run;
use crate::simulation::Outcome;

/// A refusal within this interval before the playhead counts as current.
const RECENT_INTERVAL: Nanos = Nanos::from_secs(2);

/// The state of a run, in descending order of severity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The open file cannot be replayed with these settings.
    FileError,
    /// The run reached one of its size limits.
    Stopped,
    RetryStorm,
    Overload,
    /// A window limiter admitted more than 1.5 times its limit within one window's length.
    DoubleBurst,
    Finished,
    Delaying,
    Refusing,
    Healthy,
    /// No request has been answered yet.
    Idle,
}

impl Status {
    pub fn from_run(run: &Run) -> Self {
        let lane = &run.lanes[Variant::Chatty];
        let config = &run.config;
        let now = run.get_time();
        let queue_delay = lane.pool.get_queue_delay(now);
        let is_congested = lane.pool.get_queue().len() > config.worker_count
            && queue_delay > lane.costs.get_service_time() * 3;
        let exceeds_timeout = config.timeout.is_some_and(|timeout| queue_delay > timeout);
        let has_recent_outcome = |outcome: Outcome| {
            lane.completed_attempts
                .iter()
                .any(|attempt| attempt.outcome == outcome && attempt.time + RECENT_INTERVAL > now)
        };
        let has_file_error = run
            .analysis
            .as_ref()
            .is_some_and(|analysis| analysis.get_recording(config).is_err());
        if has_file_error {
            Self::FileError
        } else if run.stop_time.is_some() {
            Self::Stopped
        } else if now >= run.get_end_time() {
            Self::Finished
        } else if is_congested && lane.metrics.retry_count > 0 && exceeds_timeout {
            Self::RetryStorm
        } else if lane.metrics.peak_window_tokens * 2 > config.rule.limit * 3 {
            Self::DoubleBurst
        } else if is_congested || has_recent_outcome(Outcome::Overflowed) {
            Self::Overload
        } else if lane.delayed_count > 0 {
            Self::Delaying
        } else if has_recent_outcome(Outcome::Limited) {
            Self::Refusing
        } else if lane.metrics.count_answered() == 0 {
            Self::Idle
        } else {
            Self::Healthy
        }
    }

    pub fn is_failure(self) -> bool {
        matches!(
            self,
            Self::FileError | Self::Stopped | Self::RetryStorm | Self::Overload | Self::DoubleBurst
        )
    }

    /// The status message for `run`, whose status is `self`.
    pub fn format_message(self, run: &Run) -> String {
        let lane = &run.lanes[Variant::Chatty];
        let rule = &run.config.rule;
        let now = run.get_time();
        match self {
            Self::FileError => {
                "The open file cannot be replayed with these settings, so nothing is sent."
                    .to_owned()
            }
            Self::Stopped => format!(
                "This run is too large to simulate whole. It took no more requests after {}.",
                format_duration(run.stop_time.unwrap_or(now))
            ),
            Self::RetryStorm => format_retry_storm_message(run),
            Self::Overload => format!(
                "Too many got in. Chatty has {} queued, so a new one waits {} for {} of work.",
                format_plural(lane.pool.get_queue().len() as u64, "request"),
                format_duration(lane.pool.get_queue_delay(now)),
                format_duration(lane.costs.get_service_time())
            ),
            Self::DoubleBurst => format!(
                "The limit is {} in {window}, yet {} got in within {window}: \
                 one burst spent two windows' allowance.",
                format_count(rule.limit),
                format_count(lane.metrics.peak_window_tokens),
                window = format_duration(rule.window)
            ),
            Self::Finished => format_finished_message(run),
            Self::Delaying => format!(
                "The bucket is holding {} back and letting them through at {} a second.",
                format_plural(lane.delayed_count, "request"),
                rule.rate
            ),
            Self::Refusing => format_refusing_message(run),
            Self::Healthy => format!(
                "The same requests go to three versions of one API. {}",
                format_comparison(run)
            ),
            Self::Idle => {
                "Nothing has been answered yet. Each request goes to three versions of one API."
                    .to_owned()
            }
        }
    }
}

fn format_retry_storm_message(run: &Run) -> String {
    let time_since_crowd = run.config.crowd_start.and_then(|start| {
        run.get_time()
            .checked_sub(start + run.config.crowd_duration)
    });
    let prefix = match time_since_crowd {
        Some(elapsed) if elapsed >= SECOND => {
            format!(
                "The crowd left {} s ago, yet the jam feeds itself",
                elapsed / SECOND
            )
        }
        _ => "The jam now feeds itself".to_owned(),
    };
    format!(
        "{prefix}: clients give up and try again, \
         while workers serve requests nobody is waiting for."
    )
}

fn format_finished_message(run: &Run) -> String {
    let metrics = &run.lanes[Variant::Chatty].metrics;
    let answered_count_text = format_count(metrics.count_answered());
    let result = if run.config.rule.clock.is_rounded && metrics.refused_count > 0 {
        format!("{answered_count_text} in the worst case for whole-second times")
    } else if let Some(mean) = metrics.latency.get_mean() {
        format!(
            "{answered_count_text}, in {} on average",
            format_duration(mean)
        )
    } else {
        "none".to_owned()
    };
    let request_count_text = format_plural(run.request_count, "request");
    format!("The run is over. Of {request_count_text}, chatty answered {result}.")
}

fn format_refusing_message(run: &Run) -> String {
    let metrics = &run.lanes[Variant::Chatty].metrics;
    let subject = if run.config.rule.algorithm.is_bucket() {
        "bucket ran dry and"
    } else {
        "limiter"
    };
    let suffix = match metrics.latency.get_mean() {
        Some(mean) => format!(
            " Chatty answers the rest in {} on average.",
            format_duration(mean)
        ),
        None => String::new(),
    };
    format!(
        "The {subject} turned away {} of {} on the spot.{suffix}",
        format_count(metrics.refused_count),
        format_count(metrics.admitted_count + metrics.refused_count)
    )
}

/// Compares the mean latencies of the lean and chatty lanes.
fn format_comparison(run: &Run) -> String {
    let get_mean_us = |variant: Variant| {
        let mean = run.lanes[variant].metrics.latency.get_mean();
        mean.unwrap_or(Nanos::ZERO) / MICROSECOND
    };
    let chatty_us = get_mean_us(Variant::Chatty);
    let lean_us = get_mean_us(Variant::Lean);
    if lean_us > 0 && chatty_us > lean_us {
        let saving = format_percent(chatty_us - lean_us, chatty_us);
        format!("Lean does less, and takes {saving} less time than chatty.")
    } else {
        "Lean is no quicker than chatty so far.".to_owned()
    }
}
