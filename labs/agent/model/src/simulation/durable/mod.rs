//! The durable run: a state machine that writes every transition to its log, so that any worker
//! can resume it.

mod dispatcher;
mod escalation;
mod fault;
mod fleet;
mod language_model;
mod orchestrator;
mod planner;
mod prompt;
mod retry;
mod run;
mod saga;
mod tool;
mod workflow;

use agent_traces::Log;

pub use fleet::{Fleet, FleetTotals, StepTotals};
pub use run::RunState;
pub use workflow::WorkflowStep;

use crate::config::Config;
use run::DurableRun;

pub(crate) fn simulate_run(config: Config) -> Log {
    DurableRun::simulate_to_end(config).recorder.into_log()
}
