//! The state of the queue and of each task.

use agent_traces::{Kind, Text};

use super::plan::{Task, TaskPlan, TaskStatus};
use crate::config::Config;
use crate::simulation::recorder::{EventBuilder, Recorder};
use crate::state_keys::{StateKey, TaskFlaw};

/// The actor of the scheduler's events.
const SCHEDULER_ACTOR: &str = "Loop";
/// The actor of tests and reviews.
pub(super) const CHECKS_ACTOR: &str = "Checks";

/// A bug in a task's code, classified by the check that can detect it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bug {
    FailsUnitTests,
    /// It fails only with the rest of its milestone.
    FailsIntegrationTests,
    VisibleInReview,
    Undetectable,
}

/// A task's row, and the actual condition of its code.
#[derive(Clone, Copy)]
pub(super) struct TaskState {
    pub status: TaskStatus,
    pub bug: Option<Bug>,
    /// Whether the code correctly departs from a stale spec.
    pub has_spec_correction: bool,
    pub has_handoff_note: bool,
    /// The length of the dependency chain, ending with this task, that is based on a stale spec.
    pub drift_depth: u32,
    pub is_on_main: bool,
}

impl TaskState {
    fn new(task: &Task) -> Self {
        // A task that the file marks as in progress is unfinished, so it waits for its dependencies
        // like any other.
        let status = match task.status {
            TaskStatus::InProgress => TaskStatus::Todo,
            status => status,
        };
        Self {
            status,
            bug: None,
            has_spec_correction: false,
            has_handoff_note: false,
            drift_depth: 0,
            is_on_main: status == TaskStatus::Done,
        }
    }

    fn get_flaw(self) -> Option<TaskFlaw> {
        if self.drift_depth > 0 {
            Some(TaskFlaw::Drifted)
        } else if self.bug.is_some() && self.status == TaskStatus::Done {
            Some(TaskFlaw::Buggy)
        } else {
            None
        }
    }
}

pub(super) struct QueueSimulation<'a> {
    pub recorder: Recorder,
    pub tasks: &'a [Task],
    /// Parallel to `tasks`.
    pub task_states: Vec<TaskState>,
}

impl<'a> QueueSimulation<'a> {
    pub fn new(config: Config, plan: &'a TaskPlan) -> Self {
        Self {
            recorder: Recorder::new(config),
            tasks: &plan.tasks,
            task_states: plan.tasks.iter().map(TaskState::new).collect(),
        }
    }

    pub fn get_task_id(&self, task_index: usize) -> &'a str {
        &self.tasks[task_index].id
    }

    pub fn is_done(&self, task_index: usize) -> bool {
        self.task_states[task_index].status == TaskStatus::Done
    }

    /// The indexes of the tasks that have `status`, in ascending order.
    pub fn iter_tasks_with_status(&self, status: TaskStatus) -> impl Iterator<Item = usize> {
        (0..self.tasks.len()).filter(move |&index| self.task_states[index].status == status)
    }

    /// The first task that is in progress. Between tasks, that is one whose agent exited early.
    pub fn find_abandoned_task(&self) -> Option<usize> {
        self.iter_tasks_with_status(TaskStatus::InProgress).next()
    }

    /// The key and value of the state entry that shows a task's status and flaw on the board.
    pub fn create_task_entry(&self, task_index: usize) -> (StateKey<'a>, String) {
        let task = &self.tasks[task_index];
        let state = self.task_states[task_index];
        let key = StateKey::Task {
            milestone: &task.milestone,
            id: &task.id,
        };
        let status = state.status.get_value();
        let value = match state.get_flaw() {
            Some(flaw) => format!("{status} {}", flaw.get_value()),
            None => status.to_owned(),
        };
        (key, value)
    }

    /// Starts an event of the scheduler.
    pub fn build_step_event(&mut self, name: impl Into<Text>) -> EventBuilder<'_> {
        self.recorder.build_event(Kind::Step, SCHEDULER_ACTOR, name)
    }
}
