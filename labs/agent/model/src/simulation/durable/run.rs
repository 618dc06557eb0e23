//! The state of one durable run, and the events that all of its components record.

use agent_traces::{Kind, NanoUsd, Outcome, Text};
use enum_map::{Enum, EnumMap};
use kit_model::{Nanos, choices};

use super::fault::Fault;
use super::language_model::LanguageModel;
use super::tool::{Service, Tool};
use super::workflow::{CALL_COUNT, INITIAL_CONTEXT_TOKENS, WorkflowStep};
use crate::choices::Incident;
use crate::config::Config;
use crate::simulation::recorder::{EventBuilder, Recorder};
use crate::simulation::sampler::Sampler;
use crate::state_keys::StateKey;

/// The actor of the orchestrator's events.
pub(super) const WORKER_ACTOR: &str = "Worker";
/// The actor of tool calls and their side effects.
pub(super) const TOOLS_ACTOR: &str = "Tools";

choices! {
    /// The states of a durable run.
    #[derive(Enum)]
    pub enum RunState {
        Pending = "pending": "Pending",
        Running = "running": "Running",
        AwaitingTool = "awaiting_tool": "Awaiting tool",
        Completed = "completed": "Done",
        Failed = "failed": "Failed",
        Escalated = "escalated": "Escalated",
        Stuck = "stuck": "Stuck",
        Quarantined = "quarantined": "Quarantined",
    }
}

/// The purpose of a random stream. The discriminant is part of the stream's seed.
#[derive(Clone, Copy)]
pub(super) enum RunStream {
    Incident,
    Latency,
    Fault,
    Escalation,
    Episodes,
    Injection,
}

/// A published tool call. It is executed even if its worker crashes.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ToolJob {
    pub tool: Tool,
    /// Represents the arguments: jobs with equal `tool` and `draft_number` have the same
    /// idempotency key.
    pub draft_number: usize,
}

/// The in-memory state of a worker, which is lost when it crashes.
#[derive(Clone, Copy, Default)]
pub(super) struct WorkerState {
    /// An index into [`CALLS`](super::workflow::CALLS).
    pub call_index: usize,
    pub pending_job: Option<ToolJob>,
}

/// The failure of a call that is being retried.
#[derive(Clone, Copy)]
pub(super) struct RetryState {
    pub fault: Fault,
    pub retry_count: u32,
}

/// The progress of the saga incident.
#[derive(Default)]
pub(super) struct SagaState {
    /// The time since the first reminder.
    pub elapsed: Nanos,
    pub has_reply: bool,
}

/// One run, with the state of the services and the borrower that it interacts with.
pub(super) struct DurableRun {
    pub recorder: Recorder,
    pub worker: WorkerState,
    /// The step whose event group was last opened.
    pub current_step: Option<WorkflowStep>,
    /// `None` while the run is in progress.
    pub final_state: Option<RunState>,
    /// The number of attempts of each call, which selects the random streams of the latest.
    pub attempt_counts: [usize; CALL_COUNT],
    pub retry: Option<RetryState>,
    pub consecutive_timeout_counts: EnumMap<Service, u32>,
    pub outage_end: Option<Nanos>,
    /// A tool that the planner calls before it continues with the workflow.
    pub unplanned_tool: Option<Tool>,
    /// The number of plans that deviated from the workflow.
    pub deviation_count: u32,
    pub draft_count: usize,
    /// The jobs whose side effects have been applied.
    pub applied_jobs: Vec<ToolJob>,
    pub context_tokens: u64,
    /// Whether the agent has read the borrower's promise to pay.
    pub is_promise_known: bool,
    pub model_costs: EnumMap<LanguageModel, NanoUsd>,
    /// The total latency added by calls to a distant region.
    pub region_latency: Nanos,
    pub saga: SagaState,
    /// The time spent sleeping or waiting for a person.
    pub paused_duration: Nanos,
    pub escalated_step: Option<WorkflowStep>,
    pub has_crashed: bool,
}

impl DurableRun {
    /// A run of a fleet has the configured incident with the probability of the incident share.
    pub fn new(config: Config) -> Self {
        let mut recorder = Recorder::new(config);
        let mut sampler = recorder.create_sampler(RunStream::Incident as u8, 0);
        if config.run_number > 0 && !sampler.sample_bool(config.incident_share_ppm) {
            recorder.config.incident = Incident::None;
        }
        Self {
            recorder,
            worker: WorkerState::default(),
            current_step: None,
            final_state: None,
            attempt_counts: [0; CALL_COUNT],
            retry: None,
            consecutive_timeout_counts: EnumMap::default(),
            outage_end: None,
            unplanned_tool: None,
            deviation_count: 0,
            draft_count: 0,
            applied_jobs: Vec::new(),
            context_tokens: INITIAL_CONTEXT_TOKENS,
            is_promise_known: false,
            model_costs: EnumMap::default(),
            region_latency: Nanos::ZERO,
            saga: SagaState::default(),
            paused_duration: Nanos::ZERO,
            escalated_step: None,
            has_crashed: false,
        }
    }

    /// Starts an orchestrator event that does not store the worker's state.
    pub fn build_step_event(&mut self, name: impl Into<Text>) -> EventBuilder<'_> {
        self.recorder.build_event(Kind::Step, WORKER_ACTOR, name)
    }

    /// Starts an event that is written in one transaction with the worker's state.
    pub fn build_transition_event(
        &mut self,
        kind: Kind,
        actor: &'static str,
        name: impl Into<Text>,
    ) -> EventBuilder<'_> {
        let WorkerState {
            call_index,
            pending_job,
        } = self.worker;
        let state = if pending_job.is_some() {
            RunState::AwaitingTool
        } else {
            RunState::Running
        };
        let event = self
            .recorder
            .build_event(kind, actor, name)
            .with_state(StateKey::State, state.get_value())
            .with_state(StateKey::NextCall, call_index.to_string());
        match pending_job {
            Some(job) => event
                .with_state(StateKey::PendingJob, job.tool.get_name())
                .with_state(StateKey::JobDraftNumber, job.draft_number.to_string()),
            None => event.with_state(StateKey::PendingJob, ""),
        }
    }

    /// Starts a wait that is excluded from the run's working time.
    pub fn build_pause_event(&mut self, name: &'static str, duration: Nanos) -> EventBuilder<'_> {
        self.paused_duration += duration;
        self.build_step_event(name).with_wait(duration)
    }

    /// Ends the run in `state`, and starts the event that reports it.
    pub fn end_run(&mut self, state: RunState) -> EventBuilder<'_> {
        self.final_state = Some(state);
        self.recorder.close_group();
        if state == RunState::Escalated {
            self.escalated_step = self.current_step;
        }
        let outcome = match state {
            RunState::Completed => Outcome::Done,
            RunState::Failed => Outcome::Failed,
            _ => Outcome::Waiting,
        };
        self.build_step_event(format!("Run {}", state.get_value()))
            .with_state(StateKey::State, state.get_value())
            .with_outcome(outcome)
    }

    /// The random stream of the current call's latest attempt.
    pub fn create_attempt_sampler(&self, stream: RunStream) -> Sampler {
        let call_index = self.worker.call_index.min(CALL_COUNT - 1);
        self.recorder.create_sampler(
            stream as u8,
            (call_index << 16) | self.attempt_counts[call_index],
        )
    }

    pub fn sample_tool_latency(&self, tool: Tool) -> Nanos {
        let mean_latency = tool.get_spec().mean_latency;
        self.create_attempt_sampler(RunStream::Latency)
            .sample_duration(mean_latency)
    }
}
