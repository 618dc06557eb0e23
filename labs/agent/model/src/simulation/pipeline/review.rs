//! Review rounds, and the approval that ends them. The probabilities and sizes here are assumed.

use agent_traces::Kind;
use kit_model::format::{format_count, format_plural};

use super::controller::{Halted, LANE_ACTORS, Pipeline, PipelineStream, StageResult};
use super::rules::{SMALL_CHANGE_LINES, plan_review_team};
use crate::choices::Incident;
use crate::safeguard::Safeguard;
use crate::state_keys::{Counter, PipelineStage, PullRequestField, StageStatus, StateKey};

const REVIEWERS_ACTOR: &str = "Reviewers";
const LINES_PER_DEFECT: u64 = 200;
const LINES_PER_FIX: u64 = 45;
/// The probability that a review round after the first detects a given defect.
const DETECTION_PPM: u64 = 750_000;
/// The probability that a fix removes its defect.
const FIX_SUCCESS_PPM: u64 = 850_000;
/// The controller halts when one defect has had this many unsuccessful fixes.
const MAX_FAILED_FIXES: u32 = 2;
/// Bounds the simulation without the `Controller` safeguard.
const MAX_REVIEW_ROUNDS: u64 = 30;

/// A major defect that is still in the change.
#[derive(Default)]
struct Defect {
    id: usize,
    /// Whether any round has detected it.
    is_known: bool,
    /// Whether it is an open finding of the latest round.
    is_open: bool,
    failed_fix_count: u32,
}

impl Defect {
    /// Identifies its random streams in `round`.
    fn get_stream_subject(&self, round: u64) -> usize {
        (self.id << 8) | round as usize
    }
}

impl Pipeline {
    /// Alternates reviews and fixes until a round has no open finding, and approves the change.
    pub fn review_change(&mut self) -> StageResult {
        let mut defects = self.sample_defects();
        let mut fix_line_count = None;
        for round in 1..=MAX_REVIEW_ROUNDS {
            self.run_review_round(round, fix_line_count)?;
            let has_controller = self.recorder.is_enabled(Safeguard::Controller);
            for defect in &mut defects {
                // The controller's register keeps a finding open until it is fixed. Without it,
                // each round must detect the defect again.
                defect.is_open =
                    (has_controller && defect.is_known) || self.sample_detection(defect, round);
                defect.is_known |= defect.is_open;
            }
            let open_count = defects.iter().filter(|defect| defect.is_open).count() as u64;
            let finding_count_text = format_plural(open_count, "major finding");
            self.build_step_event(format!("{finding_count_text} open"))
                .with_state(
                    StateKey::PullRequest(PullRequestField::MajorFindingCount),
                    open_count.to_string(),
                )
                .with_status(format!(
                    "Review round {round} leaves {finding_count_text} open."
                ))
                .record_event();
            if open_count == 0 {
                break;
            }
            let is_limit_reached = round >= self.active_profile.max_review_rounds
                || defects
                    .iter()
                    .any(|defect| defect.failed_fix_count >= MAX_FAILED_FIXES);
            if has_controller && is_limit_reached {
                let round_count_text = format_plural(round, "round");
                let message = format!(
                    "After {round_count_text}, {finding_count_text} still open. The controller stops, and a person decides."
                );
                self.block_stage(PipelineStage::Review, "Exit 4: needs a person")
                    .with_interception_and_status(Safeguard::Controller, message)
                    .record_event();
                return Err(Halted);
            }
            let line_count = LINES_PER_FIX * open_count;
            self.fix_open_defects(&mut defects, round, line_count)?;
            fix_line_count = Some(line_count);
        }
        self.approve_change(&defects);
        Ok(())
    }

    /// Records the reviewers' model call. `fix_line_count` is the size of the fix since the
    /// previous round, or `None` in the first round.
    pub fn run_review_round(&mut self, round: u64, fix_line_count: Option<u64>) -> StageResult {
        let duration = self.dispatch_agent(PipelineStage::Review)?;
        self.recorder
            .build_group(REVIEWERS_ACTOR, format!("Round {round}"))
            .with_state(
                StateKey::Stage(PipelineStage::Review),
                StageStatus::InProgress.get_value(),
            )
            .with_state(
                StateKey::PullRequest(PullRequestField::Round),
                round.to_string(),
            )
            .record_event();
        let delta_line_count =
            fix_line_count.filter(|_| self.recorder.is_enabled(Safeguard::Delta));
        let line_count = delta_line_count.unwrap_or(self.changed_line_count);
        let team = plan_review_team(line_count, delta_line_count.is_some());
        let agent_count = team.finder_count + team.max_verifier_count.min(2 * team.finder_count);
        let name = format!(
            "{agent_count} agents read {} lines",
            format_count(line_count)
        );
        let mut event = self
            .recorder
            .build_event(Kind::Model, REVIEWERS_ACTOR, name)
            .with_duration(duration)
            .with_coding_usage(
                agent_count * (30_000 + 150 * line_count),
                agent_count * 2_000,
            )
            .with_increment(Counter::Reviewers, agent_count);
        if let Some(fix_line_count) = fix_line_count {
            let fix_size_text = format_count(fix_line_count);
            let total_size_text = format_count(self.changed_line_count);
            event = if delta_line_count.is_some() {
                let message = format!(
                    "Round {round} sends {agent_count} agents over the {fix_size_text} lines of the fix, not all {total_size_text}."
                );
                event.with_mitigation(Safeguard::Delta, message)
            } else {
                let message = format!(
                    "Only {fix_size_text} lines changed, but round {round} sends {agent_count} agents over all {total_size_text} again."
                );
                event.with_violation(Safeguard::Delta, message)
            };
        }
        event.record_event();
        Ok(())
    }

    fn sample_defects(&self) -> Vec<Defect> {
        if self.changed_line_count < SMALL_CHANGE_LINES {
            return Vec::new();
        }
        let mut sampler = self
            .recorder
            .create_sampler(PipelineStream::DefectCount as u8, 0);
        let defect_count = 1 + self.changed_line_count / LINES_PER_DEFECT - sampler.sample_below(2);
        (0..defect_count as usize)
            .map(|id| Defect {
                id,
                ..Defect::default()
            })
            .collect()
    }

    /// Returns whether `round` detects `defect`. The first round detects every defect.
    fn sample_detection(&self, defect: &Defect, round: u64) -> bool {
        let subject = defect.get_stream_subject(round);
        round == 1
            || self
                .recorder
                .create_sampler(PipelineStream::Detection as u8, subject)
                .sample_bool(DETECTION_PPM)
    }

    /// Applies a fix of `line_count` lines, and removes from `defects` those that it corrects.
    fn fix_open_defects(
        &mut self,
        defects: &mut Vec<Defect>,
        round: u64,
        line_count: u64,
    ) -> StageResult {
        let duration = self.dispatch_agent(PipelineStage::Review)?;
        defects.retain(|defect| !(defect.is_open && self.sample_fix_success(defect, round)));
        for defect in defects.iter_mut().filter(|defect| defect.is_open) {
            defect.failed_fix_count += 1;
        }
        self.changed_line_count += line_count;
        self.recorder
            .build_event(Kind::Model, LANE_ACTORS[0], "Fix")
            .with_duration(duration)
            .with_coding_usage(2_000 * line_count, 60 * line_count)
            .record_event();
        Ok(())
    }

    /// In the `UnfixableDefect` incident, the first defect is scripted never to be fixed.
    fn sample_fix_success(&self, defect: &Defect, round: u64) -> bool {
        let is_unfixable = defect.id == 0 && self.recorder.has_incident(Incident::UnfixableDefect);
        let subject = defect.get_stream_subject(round);
        !is_unfixable
            && self
                .recorder
                .create_sampler(PipelineStream::Fix as u8, subject)
                .sample_bool(FIX_SUCCESS_PPM)
    }

    fn approve_change(&mut self, remaining_defects: &[Defect]) {
        self.recorder.close_group();
        let head_digest = self.compute_head_digest();
        let known_count = remaining_defects
            .iter()
            .filter(|defect| defect.is_known)
            .count() as u64;
        let mut event = self
            .build_step_event("Approve the change")
            .with_state(
                StateKey::Stage(PipelineStage::Review),
                StageStatus::Done.get_value(),
            )
            .with_state(
                StateKey::PullRequest(PullRequestField::Approved),
                head_digest.clone(),
            )
            .with_state(StateKey::PullRequest(PullRequestField::Head), head_digest)
            .with_increment(Counter::KnownDefectsApproved, known_count);
        if known_count > 0 {
            let message = "Reviews went round until one overlooked a fault that earlier ones had found. It was approved.";
            event = event.with_violation(Safeguard::Controller, message);
        }
        event.record_event();
    }
}
