//! The simulated systems. Each writes an entire run to a log.

mod ansi;
mod digest;
pub(crate) mod durable;
pub(crate) mod pipeline;
pub(crate) mod queue;
mod recorder;
mod sample_trace;
mod sampler;

use agent_traces::Log;

use crate::choices::System;
use crate::config::Config;
use queue::TaskPlan;

/// Simulates one run. If there is a `plan`, the queue executes it, regardless of `config.system`.
pub fn simulate_system(config: Config, plan: Option<&TaskPlan>) -> Log {
    let mut log = match (config.system, plan) {
        (_, Some(plan)) => queue::simulate_queue(config, plan),
        (System::Queue, None) => queue::simulate_queue(config, &TaskPlan::generate_sample()),
        (System::Durable, None) => durable::simulate_run(config),
        (System::Pipeline, None) => pipeline::simulate_pipeline(config),
        (System::Trace, None) => sample_trace::generate_sample_trace(config),
    };
    log.source.format = "simulation".to_owned();
    log
}
