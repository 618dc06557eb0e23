//! The state of the pipeline, and the budget within which it dispatches agents.

use agent_traces::{Kind, Text};
use kit_model::Nanos;
use kit_model::format::{format_long_duration, format_plural};

use super::claim_state::ClaimState;
use super::rules::{Profile, classify_issue};
use crate::choices::{Incident, System};
use crate::config::Config;
use crate::safeguard::Safeguard;
use crate::simulation::digest::compute_digest;
use crate::simulation::recorder::{EventBuilder, Recorder};
use crate::state_keys::{
    Counter, PipelineStage, PipelineState, PullRequestField, StageStatus, StateKey,
};

pub(super) const CONTROLLER_ACTOR: &str = "Controller";
/// The actors that implement stacked pull requests, from the bottom of the stack.
pub(super) const LANE_ACTORS: [&str; 4] = ["Lane 1", "Lane 2", "Lane 3", "Lane 4"];

/// The pipeline stopped before merging. The reason is already in the log.
pub(super) struct Halted;

pub(super) type StageResult<T = ()> = Result<T, Halted>;

/// The purpose of a random stream. The discriminant is part of the stream's seed.
#[derive(Clone, Copy)]
pub(super) enum PipelineStream {
    Duration,
    PreviousDuration,
    DefectCount,
    Detection,
    Fix,
}

pub(super) struct Pipeline {
    pub recorder: Recorder,
    issue_title: &'static str,
    /// The profile that the issue is classified as.
    issue_profile: Profile,
    /// The profile in use, which is [`Profile::DEEP`] without the `Profile` safeguard.
    pub active_profile: Profile,
    pub changed_line_count: u64,
    pub claim: ClaimState,
    /// Commits on the remote's main branch that the checkout has not fetched.
    pub unfetched_commit_count: u64,
    /// The number of dispatched agents, which selects the random stream of the latest.
    dispatch_count: usize,
}

impl Pipeline {
    pub fn new(config: Config) -> Self {
        let (issue_title, changed_line_count) = match config.incident {
            Incident::Typo => ("Fix a typo in the README", 8),
            Incident::Large => ("Replace the job scheduler", 1_286),
            Incident::Stack => ("Add an upload API and its screen", 900),
            _ => ("Retry failed uploads", 240),
        };
        Self {
            recorder: Recorder::new(config),
            issue_title,
            issue_profile: classify_issue(issue_title),
            active_profile: Profile::DEEP,
            changed_line_count,
            claim: ClaimState::default(),
            unfetched_commit_count: 0,
            dispatch_count: 0,
        }
    }

    pub fn record_issue(&mut self) {
        let title = self.issue_title;
        let mut event = self
            .recorder
            .build_event(Kind::Message, CONTROLLER_ACTOR, format!("Issue: {title}"))
            .with_state(StateKey::System, System::Pipeline.get_value())
            .with_status(format!(
                "Simulated agents take one issue, \"{title}\", from claim to merge."
            ));
        for &stage in PipelineStage::ALL {
            event = event.with_state(StateKey::Stage(stage), StageStatus::Todo.get_value());
        }
        event.record_event();
    }

    pub fn select_profile(&mut self) {
        let key = StateKey::PullRequest(PullRequestField::Profile);
        if !self.recorder.is_enabled(Safeguard::Profile) {
            self.build_step_event("No profile: treat it as deep")
                .with_state(key, "none")
                .record_event();
            return;
        }
        let profile = self.issue_profile;
        self.active_profile = profile;
        let message = format!(
            "The issue is classified once, as {}: {} and {}.",
            profile.name,
            format_plural(profile.max_review_rounds, "review round"),
            format_long_duration(profile.time_budget)
        );
        self.build_step_event(format!("Profile: {}", profile.name))
            .with_state(key, profile.name)
            .with_mitigation(Safeguard::Profile, message)
            .record_event();
    }

    /// Starts an agent for `stage` if the time budget allows it, and returns the duration of its
    /// work.
    pub fn dispatch_agent(&mut self, stage: PipelineStage) -> StageResult<Nanos> {
        if self.recorder.now >= self.issue_profile.time_budget {
            let budget = format_long_duration(self.issue_profile.time_budget);
            if self.recorder.is_enabled(Safeguard::Profile) {
                let message = format!(
                    "The budget of {budget} has run out. No new agent starts, and the work so far is kept."
                );
                self.block_stage(stage, "Budget expired")
                    .with_interception_and_status(Safeguard::Profile, message)
                    .record_event();
                return Err(Halted);
            }
            if self.recorder.get_count(Counter::Overruns) == 0 {
                let message = format!(
                    "A change of {} lines deserved {budget}. After {}, agents are still being sent in.",
                    self.changed_line_count,
                    format_long_duration(self.recorder.now)
                );
                self.build_step_event("Still going")
                    .with_increment(Counter::Overruns, 1)
                    .with_violation(Safeguard::Profile, message)
                    .record_event();
            }
        }
        self.dispatch_count += 1;
        Ok(self.sample_stage_duration(PipelineStream::Duration, self.dispatch_count))
    }

    /// Uniform from 50% to 150% of the profile's stage duration, scaled by `slowness_percent`.
    pub fn sample_stage_duration(&self, stream: PipelineStream, subject: usize) -> Nanos {
        let percent = 50
            + self
                .recorder
                .create_sampler(stream as u8, subject)
                .sample_below(101);
        self.active_profile.stage_duration / 10_000
            * self.recorder.config.slowness_percent
            * percent
    }

    /// The digest of the change. Its line count represents its content.
    pub fn compute_head_digest(&self) -> String {
        compute_digest(&format!("a patch of {} lines", self.changed_line_count))
    }

    /// Closes the current group, and starts the event that leaves `stage` blocked for a person.
    pub fn block_stage(
        &mut self,
        stage: PipelineStage,
        event_name: &'static str,
    ) -> EventBuilder<'_> {
        self.recorder.close_group();
        self.build_step_event(event_name)
            .with_state(StateKey::Stage(stage), StageStatus::Blocked.get_value())
            .with_state(StateKey::State, PipelineState::NeedsPerson.get_value())
    }

    /// Starts an event of the controller.
    pub fn build_step_event(&mut self, name: impl Into<Text>) -> EventBuilder<'_> {
        self.recorder
            .build_event(Kind::Step, CONTROLLER_ACTOR, name)
    }
}
