//! The stages from investigation to testing, and the order in which they run.

use agent_traces::{Kind, Outcome};
use kit_model::format::format_long_duration;
use kit_model::{HOUR, Nanos, SECOND};

use super::controller::{Halted, LANE_ACTORS, Pipeline, PipelineStream, StageResult};
use super::rules::{
    DurationStats, Submission, compute_duration_stats, get_required_sections, parse_work_items,
};
use crate::choices::Incident;
use crate::safeguard::Safeguard;
use crate::state_keys::{Counter, PipelineStage, PullRequestField, StageStatus, StateKey};

const MAX_STAGE_ATTEMPTS: u32 = 3;
/// The number of previous runs whose durations are displayed with the `Progress` safeguard.
const PREVIOUS_RUN_COUNT: usize = 5;
/// The time until a person checks a stage that is displayed as delivered. Assumed.
const STALL_TIMEOUT: Nanos = HOUR;

impl Pipeline {
    /// Runs the stages from `Investigate` to `Test`.
    pub fn develop_change(&mut self) -> StageResult {
        let design = self.design_change()?;
        let lane_count = self.plan_pull_requests(design);
        self.create_branch();
        // A lane builds on the code of the previous lane. Tests run concurrently with later lanes.
        let mut tests_end = self.recorder.now;
        for (lane_index, &actor) in LANE_ACTORS[..lane_count].iter().enumerate() {
            if lane_index > 0 {
                self.schedule_lane(lane_index, tests_end);
            }
            self.run_stage(PipelineStage::Implement, actor)?;
            let implementation_end = self.recorder.now;
            self.run_stage(PipelineStage::Test, actor)?;
            tests_end = tests_end.max(self.recorder.now);
            self.recorder.now = implementation_end;
        }
        self.recorder.now = tests_end;
        Ok(())
    }

    /// Returns the approved design. Both stages are repeated if a second session overwrites them.
    fn design_change(&mut self) -> StageResult<String> {
        loop {
            self.run_stage(PipelineStage::Investigate, LANE_ACTORS[0])?;
            if self.recorder.has_incident(Incident::IncompleteArtifact) {
                // Scripted: an implementation is submitted before the design is approved.
                let artifact = create_complete_artifact(PipelineStage::Implement);
                let submission = Submission {
                    artifact: &artifact,
                    has_approved_prerequisites: false,
                    is_test_output_missing: false,
                };
                self.submit_to_gate(PipelineStage::Implement, &submission);
            }
            let design = self.run_stage(PipelineStage::Design, LANE_ACTORS[0])?;
            if !self.inject_second_session() {
                return Ok(design);
            }
        }
    }

    /// Returns the number of pull requests for `design`. Scripted, not sampled: the `Split`
    /// safeguard selects a fixed branch.
    fn plan_pull_requests(&mut self, design: String) -> usize {
        let work_items = parse_work_items(&design);
        let item_count = work_items.item_count;
        let is_unjustified = item_count > 1 && !work_items.is_split_justified;
        let is_rejected = is_unjustified && self.recorder.is_enabled(Safeguard::Split);
        let lane_count = if is_rejected {
            1
        } else {
            item_count.clamp(1, LANE_ACTORS.len())
        };
        let line_count = self.changed_line_count;
        let mut event = self
            .build_step_event("Read the work items")
            .with_input(design)
            .with_state(
                StateKey::PullRequest(PullRequestField::PullRequestCount),
                lane_count.to_string(),
            )
            .with_increment(Counter::PullRequests, lane_count as u64);
        if is_rejected {
            let message = format!(
                "The plan asked for {item_count} pull requests and gave no figures. It stays as one."
            );
            event = event.with_interception(Safeguard::Split, message);
        } else if is_unjustified {
            let message = format!(
                "A change of {line_count} lines became {lane_count} stacked pull requests, for no stated reason."
            );
            event = event.with_violation(Safeguard::Split, message);
        }
        event.record_event();
        lane_count
    }

    /// Without the `Dependencies` safeguard, delays a lane other than the first until `tests_end`,
    /// when the tests of the previous lanes finish.
    fn schedule_lane(&mut self, lane_index: usize, tests_end: Nanos) {
        let actor = LANE_ACTORS[lane_index];
        let delay = tests_end.saturating_sub(self.recorder.now);
        if delay.is_zero() || self.recorder.is_enabled(Safeguard::Dependencies) {
            let message = format!(
                "{actor} needs only the code beneath it, so it starts while those tests still run."
            );
            self.recorder
                .build_event(Kind::Step, actor, "Start early")
                .with_mitigation(Safeguard::Dependencies, message)
                .record_event();
        } else {
            let message = format!(
                "{actor} waited {} for {}'s tests, which it does not need.",
                format_long_duration(delay),
                LANE_ACTORS[lane_index - 1]
            );
            self.recorder
                .build_event(Kind::Step, actor, "Wait its turn")
                .with_duration(delay)
                .with_violation(Safeguard::Dependencies, message)
                .record_event();
        }
    }

    /// Dispatches agents until the gate accepts an artifact, and returns that artifact.
    fn run_stage(&mut self, stage: PipelineStage, actor: &'static str) -> StageResult<String> {
        let incident = self.recorder.config.incident;
        for attempt in 0..MAX_STAGE_ATTEMPTS {
            let duration = self.dispatch_agent(stage)?;
            let previous_stats = self.sample_previous_duration_stats();
            self.recorder
                .build_group(actor, stage.get_name())
                .with_state(StateKey::Stage(stage), StageStatus::InProgress.get_value())
                .with_input(
                    previous_stats
                        .map(format_duration_stats)
                        .unwrap_or_default(),
                )
                .record_event();
            if attempt == 0 && stage == PipelineStage::Implement && incident == Incident::Stall {
                self.inject_stall(duration / 3, previous_stats);
                continue;
            }
            let is_incomplete = attempt == 0 && incident == Incident::IncompleteArtifact;
            let artifact = create_artifact(stage, incident, is_incomplete);
            let duration_secs = duration / SECOND;
            self.recorder
                .build_event(Kind::Model, actor, "Agent")
                .with_duration(duration)
                .with_coding_usage(600 * duration_secs, 15 * duration_secs)
                .with_output(artifact.clone())
                .record_event();
            let submission = Submission {
                artifact: &artifact,
                has_approved_prerequisites: true,
                is_test_output_missing: stage == PipelineStage::Test && is_incomplete,
            };
            let has_test_output = stage == PipelineStage::Test && !is_incomplete;
            if self.submit_to_gate(stage, &submission)
                && (!has_test_output || self.run_tests(actor))
            {
                self.build_step_event("Approve")
                    .with_state(StateKey::Stage(stage), StageStatus::Done.get_value())
                    .record_event();
                self.recorder.close_group();
                return Ok(artifact);
            }
        }
        self.block_stage(stage, "Give up")
            .with_outcome(Outcome::Failed)
            .record_event();
        Err(Halted)
    }

    /// The stage durations of previous runs, or `None` without the `Progress` safeguard.
    fn sample_previous_duration_stats(&self) -> Option<DurationStats> {
        if !self.recorder.is_enabled(Safeguard::Progress) {
            return None;
        }
        let durations = (0..PREVIOUS_RUN_COUNT)
            .map(|run| self.sample_stage_duration(PipelineStream::PreviousDuration, run));
        compute_duration_stats(durations.collect())
    }

    /// The worker writes the start of its file, and crashes after `work_duration`. The stall is
    /// detected automatically only if there are `previous_stats`.
    fn inject_stall(&mut self, work_duration: Nanos, previous_stats: Option<DurationStats>) {
        let status_key = StateKey::PullRequest(PullRequestField::Status);
        self.recorder
            .build_event(Kind::Model, LANE_ACTORS[0], "Agent dies partway")
            .with_duration(work_duration)
            .with_outcome(Outcome::Failed)
            .record_event();
        if let Some(stats) = previous_stats {
            let timeout = stats.median * 3;
            self.build_step_event("Show: file seen, not accepted")
                .with_state(
                    status_key,
                    format!("{}+", format_long_duration(work_duration)),
                )
                .with_wait(timeout.saturating_sub(work_duration))
                .record_event();
            let message = format!(
                "After {}, three times the median, the stage counts as stalled and is started again.",
                format_long_duration(timeout)
            );
            self.build_step_event("Stalled")
                .with_state(status_key, "restarted")
                .with_interception(Safeguard::Progress, message)
                .record_event();
        } else {
            self.build_step_event("Show: delivered")
                .with_state(status_key, "delivered")
                .with_wait(STALL_TIMEOUT)
                .record_event();
            let message = format!(
                "A half-written file was shown as delivered. Its worker had been dead for {}.",
                format_long_duration(STALL_TIMEOUT)
            );
            self.build_step_event("Someone looks")
                .with_state(status_key, "restarted")
                .with_violation(Safeguard::Progress, message)
                .record_event();
        }
    }
}

/// An artifact that has every required section.
fn create_complete_artifact(stage: PipelineStage) -> String {
    get_required_sections(stage)
        .iter()
        .map(|section| format!("## {section}\n…\n"))
        .collect()
}

/// The artifact that an agent submits. It is scripted by `incident`, not sampled.
fn create_artifact(stage: PipelineStage, incident: Incident, is_incomplete: bool) -> String {
    let artifact = create_complete_artifact(stage);
    match (stage, incident) {
        (PipelineStage::Investigate, _) if is_incomplete => "\n".to_owned(),
        (PipelineStage::Design, _) if is_incomplete => {
            artifact.replace("## Proof", "Proof to follow.")
        }
        (PipelineStage::Design, Incident::EagerSplit) => {
            artifact + "## Work items\n- retry\n- backoff\n- message\n- docs\n"
        }
        (PipelineStage::Design, Incident::Stack) => {
            artifact + "## Work items\nWhy split: 900 changed lines\n- api\n- screen\n"
        }
        _ => artifact,
    }
}

fn format_duration_stats(stats: DurationStats) -> String {
    format!(
        "Earlier runs took {} to {}; median {}.",
        format_long_duration(stats.min),
        format_long_duration(stats.max),
        format_long_duration(stats.median)
    )
}
