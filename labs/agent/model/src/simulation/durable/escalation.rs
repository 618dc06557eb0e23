//! What happens to a run after it is escalated to a person.
//!
//! These scenarios are scripted, not sampled: the `Hold` and `PromptHash` safeguards select fixed
//! branches.

use agent_traces::Kind;
use kit_model::HOUR;

use super::prompt::{LATEST_PROMPT, ORIGINAL_PROMPT, REGRESSED_PROMPT, is_draft_threatening};
use super::run::{DurableRun, RunState, WORKER_ACTOR};
use crate::choices::Incident;
use crate::safeguard::Safeguard;
use crate::simulation::digest::compute_digest;
use crate::state_keys::{Counter, StateKey};

impl DurableRun {
    /// Does nothing unless the run ended as [`RunState::Escalated`].
    pub fn handle_escalation(&mut self) {
        if self.final_state != Some(RunState::Escalated) {
            return;
        }
        if self.recorder.has_incident(Incident::Regression) {
            self.reproduce_regression();
        }
        let is_disputed = self.recorder.has_incident(Incident::Dispute);
        // A worker that crashes before it acknowledges its message also causes a redelivery.
        if self.inject_crash() || is_disputed {
            self.redeliver_run();
        }
        if is_disputed && self.final_state == Some(RunState::Escalated) {
            self.build_pause_event("A person works on the case", HOUR)
                .record_event();
            self.reopen_run();
            self.build_transition_event(Kind::Message, WORKER_ACTOR, "human_resume")
                .record_event();
            self.run_worker();
        }
    }

    fn redeliver_run(&mut self) {
        const EVENT_NAME: &str = "The queue redelivers the run";
        self.build_pause_event("Waiting for a person", 2 * HOUR)
            .record_event();
        if self.recorder.is_enabled(Safeguard::Hold) {
            let message = "The queue redelivered an escalated run, and it stayed put. Only a person can resume it.";
            self.build_step_event(EVENT_NAME)
                .with_interception(Safeguard::Hold, message)
                .record_event();
            return;
        }
        self.reopen_run();
        let message =
            "The case was with a person, but a redelivered message set the agent going again.";
        self.build_transition_event(Kind::Step, WORKER_ACTOR, EVENT_NAME)
            .with_increment(Counter::UnrequestedResumes, 1)
            .with_violation(Safeguard::Hold, message)
            .record_event();
        self.run_worker();
    }

    fn reopen_run(&mut self) {
        self.final_state = None;
        self.current_step = None;
    }

    /// An engineer replays the run with the prompt whose hash is in the log, or else with
    /// [`LATEST_PROMPT`].
    fn reproduce_regression(&mut self) {
        const EVENT_NAME: &str = "An engineer replays the run";
        let prompt_hash = self
            .recorder
            .get_state_value(StateKey::PromptHash)
            .to_owned();
        let prompt = [ORIGINAL_PROMPT, REGRESSED_PROMPT]
            .into_iter()
            .find(|prompt| compute_digest(prompt) == prompt_hash)
            .unwrap_or(LATEST_PROMPT);
        if is_draft_threatening(prompt) {
            let message = format!(
                "Replayed under prompt {prompt_hash}, the threat comes back. That edit dropped a sentence."
            );
            self.build_step_event(EVENT_NAME)
                .with_input(prompt)
                .with_increment(Counter::Reproduced, 1)
                .with_interception(Safeguard::PromptHash, message)
                .record_event();
        } else if prompt_hash.is_empty() {
            let message = "The draft was a threat. Today's prompt does not reproduce it, and nobody knows which prompt ran.";
            self.build_step_event(EVENT_NAME)
                .with_input(prompt)
                .with_increment(Counter::Reproduced, 0)
                .with_violation(Safeguard::PromptHash, message)
                .record_event();
        }
    }
}
