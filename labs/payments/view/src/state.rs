//! The state that the lab's components share: a player for step mode, and a job runner for the
//! search and day modes.

use kit_model::{FlagSet, Nanos, Settings, UNTIL};
use kit_view::{Host, JobRunner, PlaybackSpeed, Player, Session, provide_player, use_host};
use leptos::prelude::*;
use payments_model::params::{MODE, PLAN};
use payments_model::{
    BatchJob, DaySimulation, Invariant, Mode, Move, Playback, Run, Search, find_highlight,
    format_plan, merge_preset, step_index_to_playhead,
};

/// Creates the [`LabState`], attaches it to the host as its session, and provides it as context.
pub fn provide_lab_state() -> LabState {
    let host = use_host();
    let player = provide_player::<Playback>(PlaybackSpeed::REAL_TIME);
    let state = LabState {
        host,
        player,
        job_runner: JobRunner::default(),
        mode: Memo::new(move |_| host.get_settings().read().get_choice::<Mode>(&MODE)),
        playback: Memo::new(move |_| Playback::clone(&player.frame.read())),
        selection: RwSignal::default(),
        applied_fix: StoredValue::new(FlagSet::EMPTY),
    };
    state.restart_job(&state.get_settings());
    host.attach_session(state);
    provide_context(state);
    state
}

/// The [`LabState`] of the enclosing lab.
pub fn use_lab_state() -> LabState {
    expect_context()
}

#[derive(Clone, Copy)]
pub struct LabState {
    pub host: Host,
    pub player: Player<Playback>,
    pub job_runner: JobRunner<BatchJob>,
    pub mode: Memo<Mode>,
    /// Changes once per step, not once per frame.
    pub playback: Memo<Playback>,
    /// The latest selection, which may have expired. Read it with [`Self::get_selection`].
    pub selection: RwSignal<Selection>,
    /// The defences that "Apply the fix" added last, which "Remove the fix" removes again.
    pub applied_fix: StoredValue<FlagSet>,
}

/// Interaction state that belongs to one step. It expires when another step is displayed.
#[derive(Clone, Default)]
pub struct Selection {
    /// The step that the other fields apply to.
    pub playback: Option<Playback>,
    /// The index of the selected message among those in flight.
    pub message_index: Option<usize>,
    /// Whether selecting the message paused playback.
    pub was_playing: bool,
    pub is_test_case_copied: bool,
}

impl LabState {
    /// Not tracked.
    pub fn get_settings(self) -> Settings {
        self.host.get_settings().get_untracked()
    }

    /// Starts the job for `settings`, or stops the current job if they select step mode.
    pub fn restart_job(self, settings: &Settings) {
        match BatchJob::from_settings(settings) {
            Some(job) => self.job_runner.start_job(job),
            None => self.job_runner.stop_job(),
        }
    }

    /// Reads the search, or returns the default if the latest job is not one. Tracked.
    pub fn with_search<T: Default>(self, read: impl FnOnce(&Search) -> T) -> T {
        self.job_runner.with_job(|job| match job {
            Some(BatchJob::Search(search)) => read(search),
            _ => T::default(),
        })
    }

    /// Reads the day simulation, or returns the default if the latest job is not one. Tracked.
    pub fn with_day<T: Default>(self, read: impl FnOnce(&DaySimulation) -> T) -> T {
        self.job_runner.with_job(|job| match job {
            Some(BatchJob::Day(day)) => read(day),
            _ => T::default(),
        })
    }

    /// The selection for the displayed step, or the default if it has expired. Tracked.
    pub fn get_selection(self) -> Selection {
        let selection = self.selection.get();
        if selection.playback == Some(self.playback.get()) {
            selection
        } else {
            Selection::default()
        }
    }

    /// Selects or deselects the message at `index`. Playback is paused while one is selected.
    pub fn toggle_message_selection(self, index: usize) {
        let previous = self.get_selection();
        let message_index = (previous.message_index != Some(index)).then_some(index);
        let was_playing = self.player.is_playing() || previous.was_playing;
        self.player
            .set_playing(was_playing && message_index.is_none());
        self.selection.set(Selection {
            playback: message_index.map(|_| self.playback.get()),
            message_index,
            was_playing,
            is_test_case_copied: false,
        });
    }

    /// Rewrites the plan so that `next_move` follows the displayed step, and displays its result.
    pub fn inject_move(self, next_move: Move) {
        let playback = self.playback.get();
        let should_resume = self.get_selection().was_playing;
        let step_index = playback.get_step_index();
        let branch = playback.run.create_branch(step_index, next_move);
        self.host.set_param(&PLAN, &format_plan(&branch.plan));
        self.player.seek_to(step_index_to_playhead(step_index + 1));
        if should_resume {
            self.player.set_playing(true);
        }
    }

    /// Switches to step mode with the search's counterexample for `invariant`, if it has one.
    pub fn load_counterexample(self, invariant: Invariant) {
        let plan = self.with_search(|search| {
            let counterexample = search.find_counterexample(invariant)?;
            Some(format_plan(&counterexample.run.plan))
        });
        if let Some(plan) = plan {
            self.host.set_param(&MODE, Mode::Step.get_value());
            self.host.set_param(&PLAN, &plan);
            self.seek_to_highlight();
        }
    }

    /// Seeks to the start of the run's highlight or, if playback is paused, to its end.
    pub fn seek_to_highlight(self) {
        let highlight = find_highlight(&Run::from_settings(&self.get_settings()));
        let step_index = if self.player.is_playing() {
            highlight.start_index
        } else {
            highlight.end_index
        };
        self.player.seek_to(step_index_to_playhead(step_index));
    }

    /// Reads the job of the current mode, or returns `None` in step mode. Not tracked.
    fn with_active_job<T>(self, read: impl FnOnce(&BatchJob, &Settings) -> T) -> Option<T> {
        let settings = self.get_settings();
        if settings.get_choice::<Mode>(&MODE) == Mode::Step {
            return None;
        }
        untrack(|| {
            self.job_runner
                .with_job(|job| job.map(|job| read(job, &settings)))
        })
    }
}

impl Session for LabState {
    fn get_inner(&self) -> Option<&dyn Session> {
        Some(&self.player)
    }

    fn apply_settings(&self, settings: &Settings, should_restart: bool) {
        self.player.apply_settings(settings, should_restart);
        if should_restart {
            self.applied_fix.set_value(FlagSet::EMPTY);
            if self.player.is_playing() && settings.get_text(&UNTIL).is_empty() {
                self.player.seek_to(Nanos::ZERO);
            }
        }
        self.restart_job(settings);
    }

    fn merge_preset(&self, preset_settings: Settings) -> Settings {
        merge_preset(&self.get_settings(), preset_settings)
    }

    fn get_run_settings(&self) -> Settings {
        self.with_active_job(BatchJob::to_settings)
            .unwrap_or_else(|| self.player.get_run_settings())
    }

    fn create_report(&self) -> String {
        self.with_active_job(BatchJob::create_report)
            .unwrap_or_else(|| self.player.create_report())
    }
}
