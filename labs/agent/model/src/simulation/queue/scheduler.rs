//! The loop that selects tasks, and its waits for the owner.

use kit_model::format::{format_long_duration, format_plural};
use kit_model::{HOUR, MINUTE, Nanos};

use super::plan::TaskStatus;
use super::state::QueueSimulation;
use crate::choices::System;
use crate::safeguard::Safeguard;
use crate::state_keys::{Counter, StateKey};

// These durations are assumed. The loop starts at 22:00 and, without a notification, its owner
// checks it at 07:00 and 19:00.
const FIRST_CHECK_TIME: Nanos = HOUR.saturating_mul(9);
const CHECK_INTERVAL: Nanos = HOUR.saturating_mul(12);
const OWNER_RESPONSE_TIME: Nanos = MINUTE.saturating_mul(15);
const HEALING_DURATION: Nanos = Nanos::from_secs(10);

impl QueueSimulation<'_> {
    pub fn record_plan(&mut self) {
        let entries: Vec<_> = (0..self.tasks.len())
            .map(|index| self.create_task_entry(index))
            .collect();
        let task_count_text = format_plural(entries.len() as u64, "task");
        let mut event = self
            .build_step_event("Read TASKS.md")
            .with_state(StateKey::System, System::Queue.get_value())
            .with_status(format!(
                "One simulated agent at a time works through {task_count_text}."
            ))
            .with_increment(Counter::Commits, 0)
            .with_increment(Counter::BugsOnMain, 0)
            .with_increment(Counter::DriftedTasks, 0);
        for (key, value) in entries {
            event = event.with_state(key, value);
        }
        event.record_event();
    }

    /// Returns the index of the next task, or `None` if the loop halts.
    pub fn select_next_task(&mut self) -> Option<usize> {
        self.recorder.close_group();
        while self.recorder.is_enabled(Safeguard::Precondition)
            && let Some(abandoned_index) = self.find_abandoned_task()
        {
            let id = self.get_task_id(abandoned_index);
            let message = format!(
                "{id} is still in progress, so nothing else starts until it is dealt with."
            );
            self.build_step_event("Hold the next task")
                .with_interception_and_status(Safeguard::Precondition, message)
                .record_event();
            self.complete_abandoned_task(abandoned_index);
        }
        let next_index = self.find_ready_task(TaskStatus::Todo)?;
        let Some(blocked_index) = self
            .find_ready_task(TaskStatus::Blocked)
            .filter(|&index| index < next_index)
        else {
            return Some(next_index);
        };
        let blocked_id = self.get_task_id(blocked_index);
        let next_id = self.get_task_id(next_index);
        if !self.recorder.is_enabled(Safeguard::Detour) {
            let message = format!(
                "The loop stopped at {blocked_id}, which is blocked, though {next_id} was ready to start."
            );
            self.build_step_event(format!("Stop at {blocked_id}"))
                .with_violation(Safeguard::Detour, message)
                .record_event();
            return None;
        }
        if self.recorder.get_count(Counter::Detours) == 0 {
            let message = format!(
                "{blocked_id} waits for someone outside. The loop walks round it to {next_id}."
            );
            self.build_step_event(format!("Pass {blocked_id}"))
                .with_increment(Counter::Detours, 1)
                .with_interception_and_status(Safeguard::Detour, message)
                .record_event();
        }
        Some(next_index)
    }

    /// Records the final counts. If any task is unfinished, waits for the owner.
    pub fn record_halt(&mut self) {
        self.recorder.close_group();
        let done_count = self.iter_tasks_with_status(TaskStatus::Done).count();
        let blocked_count = self.iter_tasks_with_status(TaskStatus::Blocked).count();
        let waiting_count = self.tasks.len() - done_count - blocked_count;
        let elapsed = format_long_duration(self.recorder.now);
        let bug_count_text = format_plural(self.recorder.get_count(Counter::BugsOnMain), "bug");
        let summary = format!(
            "Halted at {elapsed}: {done_count} done, {blocked_count} blocked, {waiting_count} held up, and {bug_count_text} on main."
        );
        let is_finished = done_count == self.tasks.len();
        let name = if is_finished {
            "All done"
        } else {
            "Nothing can start"
        };
        self.build_step_event(name)
            .with_increment(Counter::TasksDone, done_count as u64)
            .with_status(summary.clone())
            .record_event();
        if is_finished {
            return;
        }
        let idle_duration = self.wait_for_owner(&summary);
        if idle_duration > OWNER_RESPONSE_TIME {
            let message = format!(
                "The loop halted on a blocker, and nobody knew for {}.",
                format_long_duration(idle_duration)
            );
            self.build_step_event("The owner looks")
                .with_violation(Safeguard::Notify, message)
                .record_event();
        }
    }

    /// The first task with `status` whose dependencies are all done.
    fn find_ready_task(&self, status: TaskStatus) -> Option<usize> {
        self.iter_tasks_with_status(status).find(|&index| {
            self.tasks[index]
                .dependencies
                .iter()
                .all(|&dependency| self.is_done(dependency))
        })
    }

    /// Marks as done, and publishes, a task that its agent left in progress.
    fn complete_abandoned_task(&mut self, task_index: usize) {
        let id = self.get_task_id(task_index);
        self.task_states[task_index].status = TaskStatus::Done;
        let (key, value) = self.create_task_entry(task_index);
        if self.recorder.is_enabled(Safeguard::Healing) {
            let message = format!(
                "The agent on {id} quit before flipping its row. The loop noticed, and flipped it."
            );
            self.build_step_event(format!("Heal {id}"))
                .with_duration(HEALING_DURATION)
                .with_state(key, value)
                .with_interception_and_status(Safeguard::Healing, message)
                .record_event();
        } else {
            let idle_duration = self.wait_for_owner(&format!("The loop needs a person for {id}."));
            let message = format!(
                "The agent on {id} forgot its row. The loop stood for {} until a person flipped it.",
                format_long_duration(idle_duration)
            );
            self.build_step_event(format!("A person flips {id}"))
                .with_state(key, value)
                .with_increment(Counter::Interruptions, 1)
                .with_violation(Safeguard::Healing, message)
                .record_event();
        }
        self.publish_task(task_index);
    }

    /// Returns the duration of the wait. `notification` is sent only with the `Notify` safeguard.
    fn wait_for_owner(&mut self, notification: &str) -> Nanos {
        let should_notify = self.recorder.is_enabled(Safeguard::Notify);
        let (name, duration) = if should_notify {
            ("Notify the owner, and wait", OWNER_RESPONSE_TIME)
        } else {
            let time_since_check =
                (self.recorder.now + CHECK_INTERVAL - FIRST_CHECK_TIME) % CHECK_INTERVAL;
            (
                "Wait in silence",
                OWNER_RESPONSE_TIME + CHECK_INTERVAL - time_since_check,
            )
        };
        let mut event = self
            .build_step_event(name)
            .with_wait(duration)
            .with_increment(Counter::IdleMinutes, duration / MINUTE);
        if should_notify {
            event = event
                .with_mitigation(
                    Safeguard::Notify,
                    "A notification brings the owner within minutes.",
                )
                .with_status(format!("{notification} The owner is told at once."));
        }
        event.record_event();
        duration
    }
}
