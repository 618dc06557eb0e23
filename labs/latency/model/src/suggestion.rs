//! The lab's primary button, which overloads a healthy run and fixes a failing one.

use kit_model::{
    Decimal, MICROSECOND, MILLISECOND, Nanos, ParamChange, SECOND, Simulation, Suggestion,
};

use crate::choices::{Algorithm, Variant};
use crate::params::{BURST, CROWD_AT, LIMITER, RATE};
use crate::run::{APPROACH_DURATION, Run};
use crate::status::Status;

/// While paused, the playhead moves this far into the crowd, where the overload is visible.
const OVERLOAD_DELAY: Nanos = Nanos::from_secs(4);
/// Keeps the suggested `crowd_at` below that parameter's maximum.
const MAX_CROWD_START: Nanos = Nanos::from_secs(86_000);

/// Where the playhead moves after a suggestion is applied.
#[derive(Clone, Copy, Debug)]
pub struct SeekTarget {
    pub playing_time: Nanos,
    pub paused_time: Nanos,
}

impl SeekTarget {
    fn from_time(time: Nanos) -> Self {
        Self {
            playing_time: time,
            paused_time: time,
        }
    }
}

/// The next change to try, which depends only on the state of `run`.
pub fn create_suggestion(run: &Run) -> Suggestion<SeekTarget> {
    let config = &run.config;
    let status = Status::from_run(run);
    // A fix is most visible at a time when the failure was occurring.
    let fix_time = if status.is_failure() {
        run.get_time()
    } else {
        run.get_initial_time()
    };
    let create_fix = |label: &'static str, changes: Vec<ParamChange>| Suggestion {
        label: label.into(),
        is_fix: true,
        changes,
        details: SeekTarget::from_time(fix_time),
    };
    let is_unlimited = config.rule.algorithm == Algorithm::None;
    let is_overloaded = matches!(status, Status::RetryStorm | Status::Overload);
    let tightening_changes = list_tightening_changes(run);
    let has_tight_bucket = config.rule.algorithm.is_bucket() && tightening_changes.is_empty();
    let mut bucket_changes = vec![select_algorithm(Algorithm::Bucket)];
    bucket_changes.extend(tightening_changes);

    if status == Status::DoubleBurst {
        create_fix(
            "Use a sliding log",
            vec![select_algorithm(Algorithm::SlidingLog)],
        )
    } else if is_unlimited && (is_overloaded || config.crowd_start.is_some() || run.has_file()) {
        create_fix("Add the token bucket", bucket_changes)
    } else if is_overloaded && !has_tight_bucket {
        create_fix("Use a tighter bucket", bucket_changes)
    } else if run.has_file() {
        Suggestion {
            label: "Replay with no limit".into(),
            is_fix: false,
            changes: vec![select_algorithm(Algorithm::None)],
            details: SeekTarget::from_time(run.get_time()),
        }
    } else {
        suggest_crowd(run)
    }
}

fn suggest_crowd(run: &Run) -> Suggestion<SeekTarget> {
    let now = run.get_time();
    let end_time = run.get_end_time();
    // Near the end, the run would finish before the overload is visible.
    let preferred_time = if now + OVERLOAD_DELAY * 2 < end_time {
        now
    } else {
        end_time / 4
    };
    let playing_time = if preferred_time < MAX_CROWD_START {
        preferred_time
    } else {
        Nanos::ZERO
    };
    let crowd_start = (playing_time + APPROACH_DURATION / 2).round_up_to(MILLISECOND * 100);
    let paused_time = crowd_start
        + OVERLOAD_DELAY
            .min(end_time / 2)
            .min(run.config.crowd_duration);
    Suggestion {
        label: "Send a crowd, no limit".into(),
        is_fix: false,
        changes: vec![
            select_algorithm(Algorithm::None),
            (&CROWD_AT, crowd_start.to_decimal_secs().to_string()),
        ],
        details: SeekTarget {
            playing_time,
            paused_time,
        },
    }
}

fn select_algorithm(algorithm: Algorithm) -> ParamChange {
    (&LIMITER, algorithm.get_value().to_owned())
}

/// The changes to `rate` and `burst` that keep a bucket within the chatty lane's throughput: a rate
/// of two thirds of it, and a burst that fits the queue and is served in three service times.
fn list_tightening_changes(run: &Run) -> Vec<ParamChange> {
    let config = &run.config;
    let worker_count = config.worker_count as u64;
    let service_time = run.lanes[Variant::Chatty]
        .costs
        .get_service_time()
        .max(MICROSECOND);
    let max_rate = (SECOND * worker_count * 2 / 3 / service_time).max(1);
    let max_burst = worker_count + (2 * worker_count).min(config.queue_capacity as u64);
    let mut changes = Vec::new();
    if config.rule.rate > Decimal::from_integer(max_rate) {
        changes.push((&RATE, max_rate.to_string()));
    }
    if config.rule.burst > max_burst {
        changes.push((&BURST, max_burst.to_string()));
    }
    changes
}
