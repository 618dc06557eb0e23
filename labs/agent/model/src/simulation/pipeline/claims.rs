//! Claiming the issue, and creating its branch.
//!
//! The second session is scripted, not sampled: the `Claims` safeguard selects a fixed branch.

use agent_traces::Kind;
use kit_model::SECOND;

use super::controller::{CONTROLLER_ACTOR, Pipeline};
use crate::choices::Incident;
use crate::safeguard::Safeguard;
use crate::state_keys::{ClaimStatus, Counter, PipelineStage, StageStatus, StateKey};

/// The commits that reach the remote's main branch before the second session starts.
const UPSTREAM_COMMIT_COUNT: u64 = 3;

impl Pipeline {
    pub fn claim_issue(&mut self) {
        self.claim.acquire_claim();
        self.build_step_event("Write run.json, and mark the issue")
            .with_state(
                StateKey::Stage(PipelineStage::Claim),
                StageStatus::Done.get_value(),
            )
            .record_event();
    }

    /// In the `SecondSession` incident, a second session selects the same issue, once. Returns
    /// whether it overwrote the first session's state.
    pub fn inject_second_session(&mut self) -> bool {
        if !self.recorder.has_incident(Incident::SecondSession)
            || self.recorder.get_count(Counter::SecondSessions) > 0
        {
            return false;
        }
        self.unfetched_commit_count += UPSTREAM_COMMIT_COUNT;
        let is_rejected = self.recorder.is_enabled(Safeguard::Claims) && self.claim.is_held();
        let is_state_lost = !is_rejected && self.claim.acquire_claim();
        let event = self
            .recorder
            .build_event(Kind::Step, "Rival", "A second session starts")
            .with_increment(Counter::SecondSessions, 1);
        if is_state_lost {
            let message =
                "A second session took the same issue, and wiped out two approved stages.";
            let status = StageStatus::Todo.get_value();
            event
                .with_state(StateKey::Stage(PipelineStage::Investigate), status)
                .with_state(StateKey::Stage(PipelineStage::Design), status)
                .with_violation(Safeguard::Claims, message)
                .record_event();
        } else {
            let message =
                "A second session picked the same issue, found it claimed, and refused to start.";
            event
                .with_interception(Safeguard::Claims, message)
                .record_event();
        }
        is_state_lost
    }

    pub fn create_branch(&mut self) {
        if self.recorder.is_enabled(Safeguard::Claims) {
            self.unfetched_commit_count = 0;
            self.recorder
                .build_event(Kind::Tool, CONTROLLER_ACTOR, "git fetch --force")
                .with_duration(SECOND)
                .record_event();
        }
        let commit_count = self.unfetched_commit_count;
        let mut event = self.build_step_event("Cut the branch");
        if commit_count > 0 {
            let message = format!("The branch was cut from a base {commit_count} commits old.");
            event = event.with_violation(Safeguard::Claims, message);
        }
        event.record_event();
    }

    pub fn release_issue(&mut self) {
        self.claim.release_claim();
        let status = if self.claim.is_held() {
            ClaimStatus::Held
        } else {
            ClaimStatus::Expired
        };
        self.build_step_event("Mark the run finished")
            .with_state(StateKey::Claim, status.get_value())
            .record_event();
    }
}
