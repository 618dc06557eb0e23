//! The review pipeline: one issue is claimed, planned, implemented, reviewed and merged.

mod claim_state;
mod claims;
mod controller;
mod gate;
mod merge;
mod review;
mod rules;
mod stages;
mod test_summary;

use agent_traces::Log;

pub use test_summary::{TestSummary, TestVerdict};

use crate::config::Config;
use controller::{Pipeline, StageResult};

pub(crate) fn simulate_pipeline(config: Config) -> Log {
    let mut pipeline = Pipeline::new(config);
    // A pipeline that halts keeps its claim.
    if run_stages(&mut pipeline).is_ok() {
        pipeline.release_issue();
    }
    pipeline.recorder.into_log()
}

fn run_stages(pipeline: &mut Pipeline) -> StageResult {
    pipeline.record_issue();
    pipeline.select_profile();
    pipeline.claim_issue();
    pipeline.develop_change()?;
    pipeline.review_change()?;
    pipeline.merge_change()
}
