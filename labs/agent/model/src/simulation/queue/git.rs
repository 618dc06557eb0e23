//! How finished tasks reach the main branch.

use agent_traces::Kind;
use kit_model::format::format_plural;
use kit_model::{MINUTE, Nanos};

use super::plan::TaskStatus;
use super::state::{Bug, CHECKS_ACTOR, QueueSimulation};
use crate::choices::GitWorkflow;
use crate::safeguard::Safeguard;
use crate::state_keys::{Counter, StateKey};

const GIT_ACTOR: &str = "Git";
/// From the source article.
const INTEGRATION_TEST_DURATION: Nanos = Nanos::from_secs(90);
/// The time in CI and the merge queue. Assumed.
const MERGE_DURATION: Nanos = MINUTE.saturating_mul(8);

impl QueueSimulation<'_> {
    /// Pushes what the Git workflow pushes when the task at `task_index` is done.
    pub fn publish_task(&mut self, task_index: usize) {
        let tasks = self.tasks;
        let task = &tasks[task_index];
        let is_milestone_complete = (0..tasks.len())
            .all(|index| self.is_done(index) || tasks[index].milestone != task.milestone);
        match self.recorder.config.git_workflow {
            GitWorkflow::Milestones if is_milestone_complete => {
                self.push_milestone(&task.milestone)
            }
            GitWorkflow::Milestones => {}
            GitWorkflow::Direct => {
                self.push_commit(task.id.clone(), &[task_index], is_milestone_complete)
            }
            GitWorkflow::PullRequests => {
                self.recorder
                    .build_event(Kind::Step, GIT_ACTOR, "Wait for CI and the merge queue")
                    .with_wait(MERGE_DURATION)
                    .with_increment(Counter::PullRequests, 1)
                    .record_event();
                self.run_integration_tests(&[task_index]);
                self.push_commit(
                    format!("Merge {}", task.id),
                    &[task_index],
                    is_milestone_complete,
                );
            }
        }
        if is_milestone_complete {
            self.record_shipped_milestone(&task.milestone);
        }
    }

    /// Commits the entire working tree, including the finished tasks of any blocked milestone.
    fn push_milestone(&mut self, milestone: &str) {
        self.recorder.close_group();
        let task_indexes: Vec<_> = self
            .iter_tasks_with_status(TaskStatus::Done)
            .filter(|&index| !self.task_states[index].is_on_main)
            .collect();
        self.run_integration_tests(&task_indexes);
        let task_count_text = format_plural(task_indexes.len() as u64, "task");
        self.push_commit(
            format!("{milestone}: {task_count_text}"),
            &task_indexes,
            true,
        );
        self.push_commit(format!("Log {milestone}'s SHA"), &[], true);
    }

    fn record_shipped_milestone(&mut self, milestone: &str) {
        let commit_count_text = format_plural(self.recorder.get_count(Counter::Commits), "commit");
        let partial_count = self.recorder.get_count(Counter::CommitsMidMilestone);
        let message = format!(
            "{milestone} is on main. Of {commit_count_text}, {partial_count} left a milestone half built."
        );
        let name = if self.recorder.is_enabled(Safeguard::Notify) {
            "Notify: milestone shipped"
        } else {
            "Milestone shipped"
        };
        self.build_step_event(name)
            .with_state(StateKey::ShippedMilestone(milestone), "yes")
            .with_status(message)
            .record_event();
    }

    /// With the `Verify` safeguard, tests the given tasks together and fixes those that fail.
    fn run_integration_tests(&mut self, task_indexes: &[usize]) {
        if !self.recorder.is_enabled(Safeguard::Verify) {
            return;
        }
        let failing_indexes: Vec<_> = task_indexes
            .iter()
            .copied()
            .filter(|&index| {
                matches!(
                    self.task_states[index].bug,
                    Some(Bug::FailsUnitTests | Bug::FailsIntegrationTests)
                )
            })
            .collect();
        let mut event = self
            .recorder
            .build_event(Kind::Tool, CHECKS_ACTOR, "verify (integration)")
            .with_duration(INTEGRATION_TEST_DURATION);
        if !failing_indexes.is_empty() {
            event = event
                .with_interception(Safeguard::Verify, "Tasks that passed alone fail together.")
                .with_increment(Counter::BugsCaught, failing_indexes.len() as u64);
        }
        event.record_event();
        for index in failing_indexes {
            self.fix_bug(index);
        }
    }

    fn push_commit(
        &mut self,
        subject: String,
        task_indexes: &[usize],
        is_milestone_complete: bool,
    ) {
        let commit_number = self.recorder.get_count(Counter::Commits) + 1;
        let bug_count = task_indexes
            .iter()
            .filter(|&&index| self.task_states[index].bug.is_some())
            .count();
        self.recorder
            .build_event(Kind::Step, GIT_ACTOR, format!("Commit {subject}"))
            .with_state(StateKey::Commit(commit_number), subject)
            .with_increment(Counter::Commits, 1)
            .with_increment(Counter::BugsOnMain, bug_count as u64)
            .with_increment(
                Counter::CommitsMidMilestone,
                u64::from(!is_milestone_complete),
            )
            .record_event();
        for &index in task_indexes {
            self.task_states[index].is_on_main = true;
            let (safeguard, description) = match self.task_states[index].bug {
                Some(Bug::FailsUnitTests) => (Safeguard::Verify, "failing tests"),
                Some(Bug::VisibleInReview) => (
                    Safeguard::SecondReview,
                    "a bug that a second reader would have seen",
                ),
                _ => continue,
            };
            let message = format!("{} is on main with {description}.", self.get_task_id(index));
            self.build_step_event("A bug reaches main")
                .with_violation(safeguard, message)
                .record_event();
        }
    }
}
