//! The latency lab's model: clients, a rate limiter, a worker pool with a bounded queue, and
//! downstream calls.
//!
//! A [`Run`] sends one stream of requests to three [`Lane`]s, one for each handler [`Variant`].
//! Each lane has its own limiter and workers, because slower handlers cause more retries. The
//! requests may come from a [`Recording`], from which the [`sizing`] module also sizes a limiter.

mod action;
mod choices;
mod config;
pub mod export;
pub mod format;
mod import;
pub mod limiter;
pub mod params;
mod presets;
mod readout;
mod replay;
mod report;
mod run;
mod simulation;
pub mod sizing;
mod status;
mod suggestion;

use std::sync::Arc;

use kit_model::{Importer, Lab, Settings, Timeline};
use latency_logs::LogImporter;

pub use action::SendRequest;
pub use choices::{
    Algorithm, ArrivalPattern, LimitScope, RetryPolicy, SizeDistribution, TimestampMode, Variant,
};
pub use config::{Config, HandlerCosts};
pub use import::{AnalysisImporter, ReimportJob};
pub use latency_logs::{FieldNames, Recording, generate_sample_log};
pub use readout::Readout;
pub use run::{APPROACH_DURATION, Run};
pub use simulation::{
    BIN_COUNT, CompletedAttempt, Histogram, Lane, LaneMetrics, Outcome, Request, RingBuffer, Task,
    TimeBin, Trace, WorkerPool,
};
pub use sizing::{ReplayError, SizingAnalysis};
pub use status::Status;
pub use suggestion::{SeekTarget, create_suggestion};

pub static LAB: Lab = Lab {
    name: "latency",
    title: "Latency lab",
    question: "Why refuse a request you could queue?",
    tagline: "Send a crowd at an API with no rate limit, then bring the limit back.",
    tags: &[],
    params: params::ALL,
    presets: presets::ALL,
};

/// The report of `fieldlab run latency`. The requests in `file_text` replace the generated traffic.
pub fn create_report(settings: Settings, file_text: Option<&str>) -> Result<String, ReplayError> {
    let config = Config::from_settings(&settings);
    let analysis = file_text.map(|text| {
        let field_names = config.field_names.clone();
        let recording = LogImporter::new(field_names.clone()).import_text(text);
        Arc::new(SizingAnalysis::new(recording, field_names, Arc::default()))
    });
    if let Some(analysis) = &analysis {
        analysis.get_recording(&config)?;
    }
    Ok(Timeline::from_simulation(Run::new(config, analysis), settings).create_report())
}
