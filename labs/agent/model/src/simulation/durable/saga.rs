//! The saga incident: a run that waits days for the borrower.
//!
//! This scenario is scripted, not sampled: the `Parking` and `Clock` safeguards select fixed
//! branches.

use agent_traces::Kind;
use kit_model::format::format_long_duration;
use kit_model::{DAY, HOUR, Nanos};

use super::run::{DurableRun, RunState, TOOLS_ACTOR};
use crate::safeguard::Safeguard;
use crate::state_keys::{Counter, StateKey};

/// The minimum time from the first reminder to the second.
const FINAL_NOTICE_DELAY: Nanos = DAY;

// These durations are assumed. `DEPLOY_TIME` and `REPLY_TIME` are relative to the first reminder.
const CHECK_INTERVAL: Nanos = HOUR.saturating_mul(6);
const DEPLOY_TIME: Nanos = HOUR.saturating_mul(10);
const REPLY_TIME: Nanos = HOUR.saturating_mul(20);
const CALLBACK_DELAY: Nanos = DAY.saturating_mul(5);

/// The error from reading a UTC timestamp as Jakarta time.
const CLOCK_SKEW: Nanos = HOUR.saturating_mul(7);

impl DurableRun {
    /// Sleeps until the scheduler's next check, and performs that check.
    pub fn advance_saga(&mut self) {
        let sleep_start = self.saga.elapsed;
        self.saga.elapsed += CHECK_INTERVAL;
        self.recorder.close_group();
        self.build_pause_event("Sleep until the next check", CHECK_INTERVAL)
            .with_state(StateKey::State, RunState::AwaitingTool.get_value())
            .record_event();
        if (sleep_start..self.saga.elapsed).contains(&DEPLOY_TIME) {
            self.restart_workers();
        }
        if self.final_state.is_none() {
            self.check_for_reply();
        }
    }

    fn restart_workers(&mut self) {
        const EVENT_NAME: &str = "A deploy restarts the workers";
        if self.recorder.is_enabled(Safeguard::Parking) {
            let message = "A deploy restarted every worker. The run was asleep in the database, and woke on time.";
            self.build_step_event(EVENT_NAME)
                .with_interception(Safeguard::Parking, message)
                .record_event();
        } else {
            self.final_state = Some(RunState::AwaitingTool);
            let message =
                "The run's timer lived in a worker that was restarted. It will never wake.";
            self.build_step_event(EVENT_NAME)
                .with_violation(Safeguard::Parking, message)
                .record_event();
        }
    }

    fn check_for_reply(&mut self) {
        let elapsed = self.saga.elapsed;
        let perceived_elapsed = if self.recorder.is_enabled(Safeguard::Clock) {
            elapsed
        } else {
            elapsed + CLOCK_SKEW
        };
        if elapsed >= REPLY_TIME {
            self.saga.has_reply = true;
            self.recorder
                .build_event(
                    Kind::Message,
                    TOOLS_ACTOR,
                    "The borrower asks for a call next week",
                )
                .record_event();
            self.build_pause_event("Sleep until the callback", CALLBACK_DELAY)
                .record_event();
        } else if perceived_elapsed >= FINAL_NOTICE_DELAY {
            let message = format!(
                "The model took {} for {}, and chased the borrower before a day was up.",
                format_long_duration(elapsed),
                format_long_duration(perceived_elapsed)
            );
            let message_number = self.recorder.get_count(Counter::Messages) + 1;
            self.recorder
                .build_event(Kind::Step, TOOLS_ACTOR, "Message delivered")
                .with_increment(Counter::Messages, 1)
                .with_state(StateKey::Message(message_number), "Final notice.")
                .with_violation(Safeguard::Clock, message)
                .record_event();
        } else if elapsed + CHECK_INTERVAL >= REPLY_TIME {
            let message = format!(
                "At {} the orchestrator told the model the true time, so it did not chase early.",
                format_long_duration(elapsed)
            );
            self.build_step_event("Not yet a day")
                .with_interception(Safeguard::Clock, message)
                .record_event();
        }
    }
}
