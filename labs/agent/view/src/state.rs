//! The state that the lab's components share: a player for one log, and a runner for the fleet.

use std::sync::Arc;

use agent_model::params::{MODE, RUN};
use agent_model::status::find_highlight;
use agent_model::{
    Config, Fleet, FleetTotals, Mode, Replay, Safeguard, System, convert_event_index_to_playhead,
};
use agent_traces::{EventIndex, Log};
use kit_model::{Nanos, Settings, Simulation};
use kit_view::{Host, JobRunner, PlaybackSpeed, Player, Session, provide_player, use_host};
use leptos::prelude::*;

use crate::tabs::{OpenFile, Tab, TabStore};

/// At a higher playback rate, the event list and the inspector are throttled.
const MAX_READABLE_EVENTS_PER_SECOND: u64 = 2;
/// During playback, a change of settings seeks to this much real time before its outcome.
const OUTCOME_LEAD_TIME: Nanos = Nanos::from_millis(3_500);

/// Creates the [`LabState`], attaches it as the host's session, and provides it as context.
pub fn provide_lab_state() -> LabState {
    let state = LabState::new(use_host());
    state.host.attach_session(state);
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
    pub player: Player<Replay>,
    pub fleet: JobRunner<Fleet>,
    pub tab: Memo<Tab>,
    /// The system of `tab`. An imported log may name another system.
    pub tab_system: Memo<System>,
    /// The replay at the playhead. It changes once for each event, not for each frame.
    pub replay: Memo<Replay>,
    /// Like `replay`, but throttled unless playback is slow enough to read.
    pub throttled_replay: Memo<Replay>,
    /// The replay before its first event. It changes only with the log.
    pub run: Memo<Replay>,
    /// The log that the user retained for comparison.
    pub baseline_log: RwSignal<Option<Arc<Log>>>,
    tab_store: StoredValue<TabStore>,
}

impl LabState {
    fn new(host: Host) -> Self {
        let player = provide_player::<Replay>(PlaybackSpeed::REAL_TIME);
        let tab = Memo::new(move |_| Tab::from_settings(&host.get_settings().read()));
        let replay = Memo::new(move |_| Replay::clone(&player.frame.get()));
        let throttled_replay = Memo::new(move |_| {
            let current = replay.get();
            let throttled = player.throttled_frame.get();
            if player.is_playing() && current.get_time_scale() <= MAX_READABLE_EVENTS_PER_SECOND {
                current
            } else {
                Replay::clone(&throttled)
            }
        });
        let settings = host.get_settings().get_untracked();
        let state = Self {
            host,
            player,
            fleet: JobRunner::default(),
            tab,
            tab_system: Memo::new(move |_| tab.get().system),
            replay,
            throttled_replay,
            run: Memo::new(move |_| replay.read().to_rewound()),
            baseline_log: RwSignal::new(None),
            tab_store: StoredValue::new(TabStore::new(&settings)),
        };
        state.restart_fleet(&settings);
        state
    }

    /// Not tracked.
    pub fn get_settings(self) -> Settings {
        self.host.get_settings().get_untracked()
    }

    /// Tracked.
    pub fn get_log(self) -> Arc<Log> {
        Arc::clone(&self.run.read().log)
    }

    /// Reads the totals of the latest fleet, which are zero if none has started. Tracked.
    pub fn with_fleet_totals<T>(self, read: impl FnOnce(&FleetTotals) -> T) -> T {
        self.fleet.with_job(|fleet| match fleet {
            Some(fleet) => read(&fleet.totals),
            None => read(&FleetTotals::default()),
        })
    }

    /// Pauses with the event at `index` as the latest.
    pub fn pause_at_event(self, index: EventIndex) {
        self.player.set_playing(false);
        self.player.seek_to(convert_event_index_to_playhead(index));
    }

    /// Seeks to the highlight of the run under the current settings or, during playback, to
    /// [`OUTCOME_LEAD_TIME`] before it. `safeguard` is passed to [`find_highlight`].
    pub fn seek_to_outcome(self, safeguard: Option<Safeguard>) {
        let run = self.run.get_untracked().restart_with(&self.get_settings());
        let outcome_time = find_highlight(&run, safeguard)
            .map_or(run.get_end_time(), convert_event_index_to_playhead);
        let lead_time = if self.player.is_playing() {
            OUTCOME_LEAD_TIME * run.get_time_scale()
        } else {
            Nanos::ZERO
        };
        let first_event_time = convert_event_index_to_playhead(EventIndex(0));
        self.player
            .seek_to(outcome_time.saturating_sub(lead_time).max(first_event_time));
    }

    /// Leaves the fleet, and displays its run that has the one-based `run_number`.
    pub fn replay_fleet_run(self, run_number: u64) {
        self.host.set_param(&MODE, Mode::Run.get_value());
        self.host.set_param(&RUN, &run_number.to_string());
        self.seek_to_outcome(None);
    }

    pub fn select_tab(self, tab: Tab) {
        let settings = self.tab_store.read_value().get_settings(tab);
        self.host.load_settings(settings);
    }

    /// Replaces the file of `system` and displays its tab. Test output has no `replay`.
    pub fn open_file(self, system: System, replay: Option<Replay>) {
        let previous_system = self.tab_store.write_value().loaded_system.take();
        self.save_file_status(previous_system);
        self.tab_store.write_value().files[system] = OpenFile {
            replay,
            status: String::new(),
        };
        self.select_tab(Tab::from_system(system));
    }

    fn save_file_status(self, system: Option<System>) {
        if let Some(system) = system {
            let status = untrack(|| self.host.get_file_status());
            self.tab_store.write_value().files[system].status = status;
        }
    }

    /// Loads the open file of `system` into the player, or else its built-in data.
    fn load_file(self, system: System, settings: &Settings) {
        let OpenFile { replay, status } = self.tab_store.read_value().files[system].clone();
        self.host.set_file_status(status);
        if let Some(replay) = replay {
            self.player.open_file(replay);
            // The host still has the settings of the previous tab.
            self.player.apply_settings(settings, true);
        } else {
            self.player.close_file(settings);
        }
    }

    /// Starts a new fleet if `settings` selects the fleet, and otherwise stops the current one.
    fn restart_fleet(self, settings: &Settings) {
        if Config::new(settings).is_fleet() {
            self.fleet.start_job(Fleet::new(settings));
        } else {
            self.fleet.stop_job();
        }
    }

    /// Reads a fleet that has finished or was stopped. Not tracked.
    fn with_stopped_fleet<T>(self, read: impl FnOnce(&Fleet) -> T) -> Option<T> {
        untrack(|| {
            if self.fleet.is_running() {
                None
            } else {
                self.fleet.with_job(|fleet| fleet.map(read))
            }
        })
    }
}

impl Session for LabState {
    fn get_inner(&self) -> Option<&dyn Session> {
        Some(&self.player)
    }

    fn apply_settings(&self, settings: &Settings, should_restart: bool) {
        let system = Tab::from_settings(settings).system;
        self.tab_store.write_value().save_settings(settings);
        let previous_system = self.tab_store.write_value().loaded_system.replace(system);
        if previous_system == Some(system) {
            self.player.apply_settings(settings, should_restart);
        } else {
            self.save_file_status(previous_system);
            self.load_file(system, settings);
        }
        self.restart_fleet(settings);
    }

    fn get_run_settings(&self) -> Settings {
        if self.tab.get_untracked().is_fleet() {
            self.with_stopped_fleet(Fleet::get_snapshot_settings)
                .unwrap_or_else(|| self.get_settings())
        } else {
            self.player.get_run_settings()
        }
    }

    fn create_report(&self) -> String {
        if self.tab.get_untracked().is_fleet() {
            self.with_stopped_fleet(Fleet::create_report)
                .unwrap_or_else(|| Fleet::simulate_all_runs(&self.get_settings()).create_report())
        } else {
            self.player.create_report()
        }
    }

    fn close_file(&self, settings: &Settings) {
        let system = Tab::from_settings(settings).system;
        self.tab_store.write_value().files[system] = OpenFile::default();
        self.player.close_file(settings);
    }

    /// Discards the settings of every tab. A tab with an open file stays displayed.
    fn prepare_reset(&self, initial_settings: Settings) -> Settings {
        self.tab_store.write_value().clear_settings();
        let tab = self.tab.get_untracked();
        let has_open_file = !untrack(|| self.host.get_file_status()).is_empty();
        if has_open_file && Tab::from_settings(&initial_settings) != tab {
            self.tab_store.read_value().get_settings(tab)
        } else {
            initial_settings
        }
    }
}
