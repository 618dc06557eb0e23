//! Merging the approved change.
//!
//! The edit after approval is scripted, not sampled: the `Approval` safeguard selects a fixed
//! branch.

use agent_traces::Kind;
use kit_model::format::format_long_duration;

use super::controller::{LANE_ACTORS, Pipeline, StageResult};
use crate::choices::Incident;
use crate::safeguard::Safeguard;
use crate::state_keys::{PipelineStage, PipelineState, PullRequestField, StageStatus, StateKey};

const LATE_EDIT_LINES: u64 = 12;
const APPROVED_DIGEST_KEY: StateKey<'static> = StateKey::PullRequest(PullRequestField::Approved);

impl Pipeline {
    pub fn merge_change(&mut self) -> StageResult {
        if self.recorder.has_incident(Incident::LateEdit) {
            self.inject_late_edit();
        }
        if !self.is_head_approved() && self.recorder.is_enabled(Safeguard::Approval) {
            self.review_late_edit()?;
        }
        let is_approved = self.is_head_approved();
        let elapsed = format_long_duration(self.recorder.now);
        let event = self
            .build_step_event("Merge")
            .with_state(
                StateKey::Stage(PipelineStage::Merge),
                StageStatus::Done.get_value(),
            )
            .with_state(StateKey::State, PipelineState::Merged.get_value());
        if is_approved {
            let message =
                format!("Merged after {elapsed}, with the same bytes that were approved.");
            event.with_status(message).record_event();
        } else {
            let message = "The code was edited after its approval, and merged. Nobody reviewed what is on main.";
            event
                .with_violation(Safeguard::Approval, message)
                .record_event();
        }
        Ok(())
    }

    fn is_head_approved(&self) -> bool {
        self.recorder.get_state_value(APPROVED_DIGEST_KEY) == self.compute_head_digest()
    }

    fn inject_late_edit(&mut self) {
        self.changed_line_count += LATE_EDIT_LINES;
        let head_digest = self.compute_head_digest();
        self.recorder
            .build_event(Kind::Step, LANE_ACTORS[0], "One more small edit")
            .with_state(StateKey::PullRequest(PullRequestField::Head), head_digest)
            .record_event();
    }

    fn review_late_edit(&mut self) -> StageResult {
        let review_key = StateKey::Stage(PipelineStage::Review);
        let message = "The code changed after its approval. The hashes differ, so it is reviewed again before merging.";
        self.build_step_event("Refuse to merge")
            .with_state(review_key, StageStatus::Blocked.get_value())
            .with_interception(Safeguard::Approval, message)
            .record_event();
        let round_key = StateKey::PullRequest(PullRequestField::Round);
        let previous_round: u64 = self
            .recorder
            .get_state_value(round_key)
            .parse()
            .unwrap_or(0);
        self.run_review_round(previous_round + 1, Some(LATE_EDIT_LINES))?;
        self.recorder.close_group();
        let head_digest = self.compute_head_digest();
        self.build_step_event("Approve the change")
            .with_state(review_key, StageStatus::Done.get_value())
            .with_state(APPROVED_DIGEST_KEY, head_digest)
            .record_event();
        Ok(())
    }
}
