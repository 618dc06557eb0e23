use std::sync::Arc;

use kit_model::Job;
use latency_logs::Recording;

use super::analysis::SizingAnalysis;
use super::grid::GridSweep;
use super::result::SizingResult;
use super::trial::{LimiterTrial, SizingQuery};
use crate::choices::TimestampMode;
use crate::config::Config;
use crate::replay::Replay;

/// Replaying one entry takes about a tenth of a microsecond.
const ENTRIES_PER_BUDGET_UNIT: usize = 10;

/// Computes the [`SizingResult`] of one configuration. It reuses the work that a previous job left
/// in the [`SizingAnalysis`].
#[derive(Debug)]
pub struct SizingJob {
    analysis: Arc<SizingAnalysis>,
    recording: Arc<Recording>,
    query: SizingQuery,
    /// Until `is_complete`, the result of the previous job on the same analysis.
    pub result: Option<Arc<SizingResult>>,
    pub is_complete: bool,
    progress_percent: u64,
}

impl SizingJob {
    /// The job that succeeds `previous_job`. Returns `None` if it would compute the same result, or
    /// if the file cannot be replayed with `config`.
    pub fn try_new(
        previous_job: Option<&Self>,
        analysis: Arc<SizingAnalysis>,
        config: &Config,
    ) -> Option<Self> {
        let recording = analysis.get_recording(config).ok()?.clone();
        let query = SizingQuery::from_config(config);
        let previous_job = previous_job.filter(|job| Arc::ptr_eq(&job.analysis, &analysis));
        if previous_job.is_some_and(|job| job.query == query) {
            return None;
        }
        Some(Self {
            analysis,
            recording,
            query,
            result: previous_job.and_then(|job| job.result.clone()),
            is_complete: false,
            progress_percent: 0,
        })
    }
}

impl Job for SizingJob {
    /// The grid sweep is the first 25% of the progress, and the trial is the remainder.
    fn run_step(&mut self, budget: u32) -> bool {
        let query = self.query;
        let max_entries = (budget as usize).saturating_mul(ENTRIES_PER_BUDGET_UNIT);
        let mut cache_guard = self.analysis.lock_cache();
        let cache = &mut *cache_guard;

        let grid_mode = if Replay::is_ambiguous(&self.recording, query.timestamp_mode) {
            TimestampMode::Rounded
        } else {
            query.timestamp_mode
        };
        let grid_replay = Replay::new(&self.recording, query.scope, grid_mode);
        cache.sweep.take_if(|sweep| !sweep.is_for(&grid_replay));
        let sweep = cache
            .sweep
            .get_or_insert_with(|| GridSweep::new(&grid_replay));
        if !sweep.run_step(&grid_replay, max_entries) {
            self.progress_percent = sweep.get_progress_percent() / 4;
            return false;
        }

        let replay = Replay::new(&self.recording, query.scope, query.timestamp_mode);
        cache.trial.take_if(|trial| trial.query != query);
        let trial = cache
            .trial
            .get_or_insert_with(|| LimiterTrial::new(&replay, query, &sweep.grid));
        self.is_complete = trial.run_step(&replay, max_entries);
        self.progress_percent = 25 + trial.get_progress_percent() * 3 / 4;
        if self.is_complete {
            self.result = Some(trial.result.clone());
        }
        self.is_complete
    }

    fn get_progress_percent(&self) -> Option<u64> {
        Some(self.progress_percent)
    }
}
