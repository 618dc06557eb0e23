//! The overnight queue: one agent at a time takes the lowest-numbered task that can start.

mod agent;
mod analysis;
mod git;
mod plan;
mod scheduler;
mod state;
mod table;

use agent_traces::Log;

pub use analysis::{PlanAnalysis, Verbosity};
pub use plan::{Task, TaskPlan, TaskStatus};
pub use table::TaskTableError;
pub(crate) use table::parse_task_tables;

use crate::config::Config;
use state::QueueSimulation;

pub(crate) fn simulate_queue(config: Config, plan: &TaskPlan) -> Log {
    let mut simulation = QueueSimulation::new(config, plan);
    simulation.record_plan();
    while let Some(task_index) = simulation.select_next_task() {
        simulation.run_task(task_index);
    }
    simulation.record_halt();
    simulation.recorder.into_log()
}
