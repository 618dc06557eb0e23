//! The main loop of a run, and recovery from a worker's crash.

use std::mem;

use agent_traces::{Kind, Outcome};
use kit_model::Nanos;
use kit_model::format::format_long_duration;

use super::prompt::select_prompt;
use super::run::{DurableRun, RunState, TOOLS_ACTOR, ToolJob, WORKER_ACTOR, WorkerState};
use super::tool::Tool;
use super::workflow::{CALLS, Call, WorkflowStep};
use crate::choices::{Incident, System};
use crate::config::Config;
use crate::safeguard::Safeguard;
use crate::simulation::digest::compute_digest;
use crate::state_keys::{Counter, StateKey};

/// How long the run of a crashed worker stays locked. Assumed.
const LEASE_DURATION: Nanos = Nanos::from_secs(5);
/// A run that has not ended after this many events is stopped.
const MAX_RUN_EVENTS: usize = 400;

impl DurableRun {
    /// Simulates one run to its end.
    pub fn simulate_to_end(config: Config) -> Self {
        let mut run = Self::new(config);
        run.record_creation();
        run.run_worker();
        run.handle_escalation();
        run.record_region_latency();
        run
    }

    /// Makes transitions until the run ends.
    pub fn run_worker(&mut self) {
        while self.final_state.is_none() {
            if self.inject_crash() {
                self.recover_from_crash();
            } else {
                self.run_transition();
            }
        }
    }

    /// Returns whether the worker crashes now. It crashes at most once in a run.
    pub fn inject_crash(&mut self) -> bool {
        let is_sending = self
            .worker
            .pending_job
            .is_some_and(|job| job.tool == Tool::SendMessage);
        let is_due = match self.recorder.config.kill_event_count {
            Some(event_count) => self.recorder.get_event_count() >= event_count,
            None => is_sending && self.recorder.has_incident(Incident::Crash),
        };
        is_due && !mem::replace(&mut self.has_crashed, true)
    }

    fn record_creation(&mut self) {
        let prompt_hash = if self.recorder.is_enabled(Safeguard::PromptHash) {
            compute_digest(select_prompt(self.recorder.config.incident))
        } else {
            String::new()
        };
        self.build_step_event("Run created")
            .with_state(StateKey::System, System::Durable.get_value())
            .with_state(StateKey::State, RunState::Pending.get_value())
            .with_state(StateKey::PromptHash, prompt_hash)
            .with_increment(Counter::Messages, 0)
            .with_status(WorkflowStep::ReadLoan.get_status_message())
            .record_event();
    }

    fn record_region_latency(&mut self) {
        if self.region_latency.is_zero() {
            return;
        }
        let latency = format_long_duration(self.region_latency);
        let message = format!("Calls to a distant region added {latency} to this run.");
        self.build_step_event("Time lost in transit")
            .with_violation(Safeguard::Region, message)
            .record_event();
    }

    fn run_transition(&mut self) {
        let Some(&(step, planned_call)) = CALLS.get(self.worker.call_index) else {
            let elapsed = format_long_duration(self.recorder.now);
            let message =
                format!("Done in {elapsed}. Every step is in the log, and can be replayed.");
            self.end_run(RunState::Completed)
                .with_status(message)
                .record_event();
            return;
        };
        if self.recorder.get_event_count() >= MAX_RUN_EVENTS {
            let message = format!("The simulation stops a run at {MAX_RUN_EVENTS} events.");
            self.end_run(RunState::Failed)
                .with_status(message)
                .record_event();
        } else if let Some(job) = self.worker.pending_job {
            self.await_job(job);
        } else if step == WorkflowStep::Watch
            && self.recorder.has_incident(Incident::Saga)
            && !self.saga.has_reply
        {
            self.advance_saga();
        } else if self.current_step != Some(step) {
            self.current_step = Some(step);
            self.recorder
                .build_group(WORKER_ACTOR, step.get_name())
                .with_state(StateKey::State, RunState::Running.get_value())
                .with_status(step.get_status_message())
                .record_event();
        } else {
            match self.unplanned_tool.take().map_or(planned_call, Call::Tool) {
                Call::Tool(tool) => self.dispatch_tool(tool),
                Call::Model(actor, model) => self.call_model(step, actor, model),
            }
        }
    }

    fn recover_from_crash(&mut self) {
        let orphaned_job = mem::take(&mut self.worker).pending_job;
        self.build_step_event("Worker dies")
            .with_duration(LEASE_DURATION)
            .with_outcome(Outcome::Failed)
            .with_status("The worker has died. Another takes the run over.")
            .record_event();
        if self.recorder.is_enabled(Safeguard::Resume) {
            self.resume_from_log();
        } else {
            self.restart_step(orphaned_job);
        }
    }

    /// Rebuilds the worker's state from the log alone.
    fn resume_from_log(&mut self) {
        let read_index =
            |key: StateKey| -> usize { self.recorder.get_state_value(key).parse().unwrap_or(0) };
        let tool = self
            .recorder
            .get_state_value(StateKey::PendingJob)
            .parse::<Tool>()
            .ok();
        self.worker = WorkerState {
            call_index: read_index(StateKey::NextCall),
            pending_job: tool.map(|tool| ToolJob {
                tool,
                draft_number: read_index(StateKey::JobDraftNumber),
            }),
        };
        let message = if tool == Some(Tool::SendMessage) {
            "The worker died, but the next one read the log and saw the message already on its way. One message."
        } else {
            "The worker died, but the next one read the log and carried on from the last event. Nothing was repeated."
        };
        self.build_step_event("Resume from the log")
            .with_interception(Safeguard::Resume, message)
            .record_event();
    }

    /// Repeats the current step from its first call. `orphaned_job` is still executed.
    fn restart_step(&mut self, orphaned_job: Option<ToolJob>) {
        if let Some(job) = orphaned_job {
            let latency = self.sample_tool_latency(job.tool);
            self.recorder
                .build_event(Kind::Tool, TOOLS_ACTOR, job.tool.get_name())
                .with_duration(latency)
                .with_output("Nobody is waiting for this result.")
                .record_event();
            self.apply_side_effect(job);
        }
        self.worker.call_index = self
            .current_step
            .map_or(0, WorkflowStep::get_first_call_index);
        self.retry = None;
        self.unplanned_tool = None;
        let message = "The worker died, and the next one did the whole step again, whatever it had already done.";
        self.build_transition_event(Kind::Step, WORKER_ACTOR, "Retry the last step")
            .with_mitigation(Safeguard::Resume, message)
            .with_outcome(Outcome::Retried)
            .record_event();
    }
}
