//! The agent lab's model. No language model is called: agents sample seeded random streams, except
//! in the scenarios for which [`Safeguard::is_scripted`] is true.
//!
//! Each of three systems writes a [`Log`](agent_traces::Log) through one recorder, and a recorded
//! trace is imported into the same type. A [`Replay`] computes the state of any log at a playhead.

mod choices;
mod comparison;
mod config;
pub mod format;
mod importer;
pub mod params;
mod playback;
mod presets;
mod replay;
mod report;
mod safeguard;
mod search;
mod serialization;
mod simulation;
mod state_keys;
pub mod status;
mod suggestion;

use kit_model::{Importer, Lab, Settings, Timeline, serialize_report};

pub use choices::{Exposure, GitWorkflow, Incident, Mode, System};
pub use comparison::{ComparisonRow, compare_logs};
pub use config::{Config, Fork};
pub use importer::{FileError, FileImporter, ImportedFile};
pub use playback::{convert_event_index_to_playhead, convert_playhead_to_event_index};
pub use presets::get_featured_presets;
pub use replay::{ImportedPlan, Replay};
pub use safeguard::{Safeguard, SafeguardSpec};
pub use search::LogSearch;
pub use simulation::durable::{Fleet, FleetTotals, RunState, StepTotals, WorkflowStep};
pub use simulation::pipeline::{TestSummary, TestVerdict};
pub use simulation::queue::{PlanAnalysis, Task, TaskPlan, TaskStatus, TaskTableError, Verbosity};
pub use simulation::simulate_system;
pub use state_keys::{
    ClaimStatus, Counter, KeyGroup, PipelineStage, PipelineState, PullRequestField, StageStatus,
    StateKey, TaskFlaw,
};
pub use suggestion::{get_kill_changes, get_suggestion};

pub static LAB: Lab = Lab {
    name: "agent",
    title: "Agent-loop lab",
    question: "What if the agent dies mid-task?",
    tagline: "Crash a simulated agent, then fix it.",
    tags: &["agents"],
    params: params::ALL,
    presets: safeguard::PRESETS,
};

/// The report of `fieldlab run agent`.
pub fn create_report(settings: Settings, file_text: Option<&str>) -> Result<String, FileError> {
    let file = file_text
        .map(|text| FileImporter::default().import_text(text))
        .transpose()?;
    let report = match file {
        Some(ImportedFile::TestSummary(summary)) => serialize_report(&settings, &summary),
        Some(ImportedFile::Log(log)) => {
            Timeline::from_simulation(Replay::from_log(log.into()), settings).create_report()
        }
        Some(ImportedFile::TaskPlan(plan)) => {
            Timeline::from_simulation(Replay::from_plan(&settings, plan), settings).create_report()
        }
        None if Config::new(&settings).is_fleet() => {
            Fleet::simulate_all_runs(&settings).create_report()
        }
        None => Timeline::<Replay>::new(settings).create_report(),
    };
    Ok(report)
}
