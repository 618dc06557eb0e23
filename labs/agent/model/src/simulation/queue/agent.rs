//! One agent's work on one task. Every constant here is assumed unless its comment gives a source.

use agent_traces::{Kind, Outcome};
use kit_model::{MINUTE, Nanos};

use super::plan::TaskStatus;
use super::state::{Bug, CHECKS_ACTOR, QueueSimulation};
use crate::safeguard::Safeguard;
use crate::simulation::sampler::Sampler;
use crate::state_keys::Counter;

const AGENT_ACTOR: &str = "Agent";
/// With checks and fixes, this gives the source article's 24 minutes per task.
const MEAN_CODING_DURATION: Nanos = MINUTE.saturating_mul(21);
const FIX_DURATION: Nanos = MINUTE.saturating_mul(4);
const REVIEW_DURATION: Nanos = MINUTE.saturating_mul(2);
/// From the source article.
const UNIT_TEST_DURATION: Nanos = Nanos::from_secs(6);
/// The probability that an agent without a handoff note follows a stale spec.
const FOLLOW_STALE_SPEC_PPM: u64 = 600_000;
/// The probability that a task inherits the drift of a dependency.
const INHERIT_DRIFT_PPM: u64 = 850_000;

/// The purpose of a random stream. The discriminant is part of the stream's seed.
#[derive(Clone, Copy)]
enum TaskStream {
    Effort,
    StaleSpec,
    Drift,
    Bug,
    EarlyExit,
}

impl QueueSimulation<'_> {
    /// Implements and checks a task, and publishes it unless the agent exits early.
    pub fn run_task(&mut self, task_index: usize) {
        self.claim_task(task_index);
        self.write_code(task_index);
        self.propagate_drift(task_index);
        if self.recorder.is_enabled(Safeguard::Verify) {
            self.run_unit_tests(task_index);
        }
        if self.recorder.is_enabled(Safeguard::SecondReview) {
            self.run_second_review(task_index);
        }
        let early_exit_rate_ppm = self.recorder.config.early_exit_rate_ppm;
        if self
            .create_task_sampler(TaskStream::EarlyExit, task_index)
            .sample_bool(early_exit_rate_ppm)
        {
            let name = format!("Quit without flipping {}", self.get_task_id(task_index));
            self.build_step_event(name)
                .with_outcome(Outcome::Failed)
                .record_event();
        } else {
            self.complete_task(task_index);
            self.publish_task(task_index);
        }
    }

    pub fn fix_bug(&mut self, task_index: usize) {
        self.task_states[task_index].bug = None;
        let (key, value) = self.create_task_entry(task_index);
        self.recorder
            .build_event(Kind::Model, AGENT_ACTOR, "Fix it")
            .with_duration(FIX_DURATION)
            .with_coding_usage(80_000, 2_000)
            .with_state(key, value)
            .record_event();
    }

    fn create_task_sampler(&self, stream: TaskStream, task_index: usize) -> Sampler {
        self.recorder.create_sampler(stream as u8, task_index)
    }

    fn claim_task(&mut self, task_index: usize) {
        let abandoned_index = self.find_abandoned_task();
        self.task_states[task_index].status = TaskStatus::InProgress;
        let id = self.get_task_id(task_index);
        let name = format!("{id} {}", self.tasks[task_index].title)
            .trim_end()
            .to_owned();
        let (key, value) = self.create_task_entry(task_index);
        self.recorder
            .build_group(AGENT_ACTOR, name)
            .with_state(key, value)
            .record_event();
        if let Some(abandoned_index) = abandoned_index
            && self.recorder.get_count(Counter::Overlaps) == 0
        {
            let abandoned_id = self.get_task_id(abandoned_index);
            let message = format!(
                "{abandoned_id} was left in progress, and {id} started anyway. All that needs {abandoned_id} is stranded."
            );
            self.build_step_event("Two rows in progress")
                .with_increment(Counter::Overlaps, 1)
                .with_violation(Safeguard::Precondition, message)
                .record_event();
        }
    }

    fn write_code(&mut self, task_index: usize) {
        let effort_permille = self
            .create_task_sampler(TaskStream::Effort, task_index)
            .sample_erlang(1_000);
        self.recorder
            .build_event(Kind::Model, AGENT_ACTOR, "Write the code")
            .with_duration(MEAN_CODING_DURATION / 1_000 * effort_permille)
            .with_coding_usage(400 * effort_permille, 12 * effort_permille)
            .record_event();
        let bug = self.sample_bug(task_index);
        let is_spec_stale = self
            .create_task_sampler(TaskStream::StaleSpec, task_index)
            .sample_bool(self.recorder.config.stale_spec_rate_ppm);
        let state = &mut self.task_states[task_index];
        state.bug = bug;
        state.has_spec_correction = is_spec_stale;
    }

    fn sample_bug(&self, task_index: usize) -> Option<Bug> {
        let mut sampler = self.create_task_sampler(TaskStream::Bug, task_index);
        if !sampler.sample_bool(self.recorder.config.bug_rate_ppm) {
            return None;
        }
        Some(match sampler.sample_below(20) {
            0..13 => Bug::FailsUnitTests,
            13 => Bug::FailsIntegrationTests,
            14..19 => Bug::VisibleInReview,
            _ => Bug::Undetectable,
        })
    }

    /// A task drifts if it inherits the drift of a dependency, or follows a spec that a dependency
    /// corrected without a handoff note. Only the first such dependency is recorded.
    fn propagate_drift(&mut self, task_index: usize) {
        let id = self.get_task_id(task_index);
        let mut sampler = self.create_task_sampler(TaskStream::Drift, task_index);
        let should_follow_spec = sampler.sample_bool(FOLLOW_STALE_SPEC_PPM);
        let should_inherit_drift = sampler.sample_bool(INHERIT_DRIFT_PPM);
        let tasks = self.tasks;
        for &dependency_index in &tasks[task_index].dependencies {
            let dependency = self.task_states[dependency_index];
            let dependency_id = self.get_task_id(dependency_index);
            let drift_depth = dependency.drift_depth + 1;
            if dependency.drift_depth > 0 && should_inherit_drift {
                let message = format!(
                    "{id} builds on {dependency_id}'s misunderstanding, now {drift_depth} tasks deep."
                );
                self.record_drift(task_index, drift_depth, message);
                return;
            }
            if !(dependency.has_spec_correction && should_follow_spec) {
                continue;
            }
            // An agent that exited early wrote no note, but the loop's record of its changes is
            // equivalent.
            let has_note =
                dependency.has_handoff_note || self.recorder.is_enabled(Safeguard::Handoff);
            if !has_note {
                let message = format!(
                    "{dependency_id} found the spec was stale but left no note. {id} built on the spec, and others build on {id}."
                );
                self.record_drift(task_index, drift_depth, message);
                return;
            }
            let message = format!(
                "{dependency_id} found the spec was stale. Its note kept {id} from building on it."
            );
            self.build_step_event(format!("Read {dependency_id}'s note"))
                .with_interception_and_status(Safeguard::Handoff, message)
                .record_event();
        }
    }

    fn record_drift(&mut self, task_index: usize, drift_depth: u32, message: String) {
        self.task_states[task_index].drift_depth = drift_depth;
        let (key, value) = self.create_task_entry(task_index);
        self.build_step_event("Drift")
            .with_state(key, value)
            .with_increment(Counter::DriftedTasks, 1)
            .with_violation(Safeguard::Handoff, message)
            .record_event();
    }

    fn run_unit_tests(&mut self, task_index: usize) {
        let id = self.get_task_id(task_index);
        let event = self
            .recorder
            .build_event(Kind::Tool, CHECKS_ACTOR, "verify")
            .with_duration(UNIT_TEST_DURATION);
        if self.task_states[task_index].bug == Some(Bug::FailsUnitTests) {
            let message =
                format!("The verify gate found failing tests in {id}, before it could reach main.");
            event
                .with_interception_and_status(Safeguard::Verify, message)
                .with_increment(Counter::BugsCaught, 1)
                .record_event();
            self.fix_bug(task_index);
        } else {
            event.record_event();
        }
    }

    fn run_second_review(&mut self, task_index: usize) {
        let id = self.get_task_id(task_index);
        let event = self
            .recorder
            .build_event(Kind::Model, CHECKS_ACTOR, "Second review")
            .with_duration(REVIEW_DURATION)
            .with_coding_usage(40_000, 1_000);
        if self.task_states[task_index].bug == Some(Bug::VisibleInReview) {
            let message = format!(
                "A second model found a bug that tests miss in {id}, before it could reach main."
            );
            event
                .with_interception_and_status(Safeguard::SecondReview, message)
                .with_increment(Counter::BugsCaught, 1)
                .record_event();
            self.fix_bug(task_index);
        } else {
            event.record_event();
        }
    }

    fn complete_task(&mut self, task_index: usize) {
        let has_handoff_note = self.recorder.is_enabled(Safeguard::Handoff);
        let state = &mut self.task_states[task_index];
        state.status = TaskStatus::Done;
        state.has_handoff_note = has_handoff_note;
        let name = if has_handoff_note {
            "Flip the row, and hand off"
        } else {
            "Flip the row"
        };
        let (key, value) = self.create_task_entry(task_index);
        self.recorder
            .build_event(Kind::Step, AGENT_ACTOR, name)
            .with_state(key, value)
            .record_event();
    }
}
