//! State and actions that several components share.

use std::sync::Arc;

use kit_model::Job;
use kit_view::{Host, JobRunner, Player, use_host, use_player};
use latency_model::params::DURATION;
use latency_model::sizing::{SizingJob, SizingResult};
use latency_model::{APPROACH_DURATION, Config, ReimportJob, Run, SendRequest, SizingAnalysis};
use leptos::prelude::*;

/// Sends one request at the playhead, and extends the run if necessary. While paused, the playhead
/// moves to the request's arrival. Does nothing while a file is open.
pub fn send_request(host: Host, player: Player<Run>) {
    if player.has_file() {
        return;
    }
    let playhead = player.get_playhead();
    if let Some(duration) = player.with_simulation(|run| run.get_extended_duration(playhead)) {
        host.set_param(&DURATION, &duration.to_string());
    }
    player.record_action(SendRequest);
    if !player.is_playing() {
        player.seek_to(player.get_playhead() + APPROACH_DURATION);
    }
}

/// Creates the [`SizingState`], keeps its jobs up to date, and provides it as context.
pub fn provide_sizing_state() -> SizingState {
    let state = SizingState {
        host: use_host(),
        player: use_player::<Run>(),
        reimport_runner: JobRunner::default(),
        sizing_runner: JobRunner::default(),
    };
    Effect::new(move || state.update_jobs());
    provide_context(state);
    state
}

/// The [`SizingState`] of the enclosing sizing panel.
pub fn use_sizing_state() -> SizingState {
    expect_context()
}

/// The background jobs that depend on the open file and the settings. Every getter is tracked.
#[derive(Clone, Copy)]
pub struct SizingState {
    host: Host,
    player: Player<Run>,
    reimport_runner: JobRunner<ReimportJob>,
    pub sizing_runner: JobRunner<SizingJob>,
}

impl SizingState {
    pub fn get_config(self) -> Config {
        Config::from_settings(&self.host.get_settings().read())
    }

    /// Replaces the generated traffic, or the open file, with the file of `analysis`.
    pub fn open_analysis(self, analysis: Arc<SizingAnalysis>) {
        let config = untrack(|| self.get_config());
        self.player.open_file(Run::new(config, Some(analysis)));
    }

    /// The latest result for the open file, or `None` while the file cannot be replayed.
    pub fn get_result(self) -> Option<Arc<SizingResult>> {
        let analysis = self.get_analysis()?;
        let recording = analysis.get_recording(&self.get_config()).ok()?;
        self.sizing_runner
            .with_job(|job| job?.result.clone())
            .filter(|result| Arc::ptr_eq(&result.recording, recording))
    }

    /// Applies `read` to the latest result. Returns the default value if there is none.
    pub fn with_result<T: Default>(self, read: impl FnOnce(&SizingResult) -> T) -> T {
        self.get_result().as_deref().map(read).unwrap_or_default()
    }

    /// The progress of the sizing job, or `None` unless it is incomplete.
    pub fn get_progress_percent(self) -> Option<u64> {
        self.sizing_runner
            .with_job(|job| job.filter(|job| !job.is_complete)?.get_progress_percent())
    }

    pub fn list_warnings(self) -> Vec<String> {
        self.get_analysis()
            .map(|analysis| analysis.list_warnings(&self.get_config()))
            .unwrap_or_default()
    }

    fn get_analysis(self) -> Option<Arc<SizingAnalysis>> {
        self.player.with_simulation(|run| run.analysis.clone())
    }

    /// Starts the job that the settings require, and opens the result of a finished reimport.
    fn update_jobs(self) {
        let config = self.get_config();
        let Some(mut analysis) = self.get_analysis() else {
            return;
        };
        if analysis.field_names != config.field_names {
            let Some(reimported) = self.poll_reimport(&analysis, &config) else {
                return;
            };
            analysis = reimported;
            self.open_analysis(analysis.clone());
        }
        let next_job = untrack(|| {
            self.sizing_runner
                .with_job(|previous_job| SizingJob::try_new(previous_job, analysis, &config))
        });
        if let Some(job) = next_job {
            self.sizing_runner.start_job(job);
        }
    }

    /// The file of `analysis` parsed with the field names of `config`, once that is done. Starts
    /// the reimport if necessary.
    fn poll_reimport(
        self,
        analysis: &SizingAnalysis,
        config: &Config,
    ) -> Option<Arc<SizingAnalysis>> {
        let is_started = self
            .reimport_runner
            .with_job(|job| job.is_some_and(|job| job.is_for(analysis, &config.field_names)));
        if is_started {
            return self.reimport_runner.with_job(|job| job?.result.clone());
        }
        self.reimport_runner
            .start_job(ReimportJob::new(analysis, config.field_names.clone()));
        None
    }
}
