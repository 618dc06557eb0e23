use std::sync::Arc;

use kit_model::{MICROSECOND, MILLISECOND, Nanos, Settings, Simulation, Timeline};
use leptos::prelude::*;

use super::frame_scheduler::{FrameScheduler, TIME_SLICE_MS, get_time_ms};
use super::host::{Host, use_host};
use super::redraw_throttle::RedrawThrottle;
use super::session::Session;

const EVENTS_PER_STEP: u32 = 2_000;
/// A static render of a longer run shows an earlier time, so that it does not stall the site build.
const MAX_STATIC_RENDER_STEPS: u32 = 5_000;
/// The most real time that one late frame adds to the playhead.
const MAX_FRAME_MS: f64 = 100.0;
/// The progress overlay appears only for work that takes longer than this.
const PROGRESS_DELAY_MS: f64 = 150.0;
/// How long mounting or a Step button may block, to display its result without an extra frame.
const MAX_BLOCKING_MS: f64 = PROGRESS_DELAY_MS / 4.0;

/// The ratio of simulated time to real time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlaybackSpeed {
    pub permille: u64,
}

impl PlaybackSpeed {
    pub const HALF: Self = Self { permille: 500 };
    pub const REAL_TIME: Self = Self { permille: 1_000 };
}

/// Creates the lab's [`Player`], attaches it to the [`Host`], and provides it as context.
pub fn provide_player<S: Simulation + Send + Sync + 'static>(speed: PlaybackSpeed) -> Player<S> {
    let player = Player::new(use_host(), speed);
    provide_context(player);
    player
}

/// The [`Player`] of the enclosing lab.
pub fn use_player<S: Simulation + Send + Sync + 'static>() -> Player<S> {
    expect_context()
}

/// Plays a [`Timeline`] in the browser. It is the only clock that drives a lab's animation.
pub struct Player<S: Simulation + 'static> {
    /// The simulation at the playhead, updated every frame.
    pub frame: RwSignal<Arc<S>>,
    /// Like `frame`, but updated a few times a second during playback and drags. Numbers and
    /// charts read this.
    pub throttled_frame: RwSignal<Arc<S>>,
    pub(crate) host: Host,
    pub(crate) speed: RwSignal<PlaybackSpeed>,
    state: StoredValue<PlayerState<S>, LocalStorage>,
}

impl<S: Simulation> Clone for Player<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Simulation> Copy for Player<S> {}

struct PlayerState<S: Simulation> {
    timeline: Timeline<S>,
    /// `None` in a static render.
    scheduler: Option<FrameScheduler>,
    throttle: RedrawThrottle,
    /// When the previous frame started, if playback has not been interrupted since.
    previous_frame_ms: Option<f64>,
    /// When the timeline fell behind the playhead. While this is set, a task is scheduled.
    seek_start_ms: Option<f64>,
}

impl<S: Simulation + Send + Sync> Player<S> {
    fn new(host: Host, speed: PlaybackSpeed) -> Self {
        let settings = host.get_settings().get_untracked();
        let mut timeline = create_timeline(host, S::from_settings(&settings), settings);
        if host.is_interactive {
            run_time_slice(&mut timeline, MAX_BLOCKING_MS);
        } else if !(0..MAX_STATIC_RENDER_STEPS).any(|_| timeline.run_step(EVENTS_PER_STEP)) {
            timeline.cancel_seek();
            timeline.run_to_playhead();
        }
        host.is_busy.set(!timeline.is_at_playhead());
        let frame = Arc::new(timeline.get_simulation().clone());
        let player = Self {
            frame: RwSignal::new(frame.clone()),
            throttled_frame: RwSignal::new(frame),
            host,
            speed: RwSignal::new(speed),
            state: StoredValue::new_local(PlayerState {
                timeline,
                scheduler: None,
                throttle: RedrawThrottle::default(),
                previous_frame_ms: None,
                seek_start_ms: None,
            }),
        };
        if host.is_interactive {
            host.attach_session(player);
            player.state.write_value().scheduler =
                Some(FrameScheduler::new(move || player.run_frame()));
            Effect::new(move || {
                host.is_playing.track();
                host.is_visible.track();
                player.request_redraw();
            });
        }
        player
    }

    /// The requested playback state. Not tracked.
    pub fn is_playing(self) -> bool {
        self.host.is_playing.get_untracked()
    }

    pub fn set_playing(self, is_playing: bool) {
        self.host.is_playing.set(is_playing);
    }

    /// Not tracked.
    pub fn get_playhead(self) -> Nanos {
        self.state.read_value().timeline.get_playhead()
    }

    /// Reads the current run, which [`Self::frame`] shows only once it has reached the playhead.
    /// Tracks changes to the settings and the file.
    pub fn with_simulation<T>(self, read: impl FnOnce(&S) -> T) -> T {
        self.host.run_edited.track();
        read(self.state.read_value().timeline.get_simulation())
    }

    /// Tracked.
    pub fn has_file(self) -> bool {
        self.with_simulation(S::has_file)
    }

    pub fn seek_to(self, time: Nanos) {
        self.host.run_edited.notify();
        self.edit_timeline(|timeline| timeline.seek_to(time));
    }

    /// Records `action` at the playhead.
    pub fn record_action(self, action: S::Action) {
        self.host.mark_interacted();
        if let Err(error) = self.edit_timeline(|timeline| timeline.record_action(action)) {
            self.host.show_notice(error.to_string());
        }
    }

    /// Deselects the preset and keeps the run, for an action that can make the preset's
    /// description false.
    pub fn deselect_preset(self) {
        let mut settings = self.host.get_settings().get_untracked();
        if settings.take_preset().is_some() {
            self.host.apply_settings(settings, false);
        }
    }

    /// Replaces the run with `simulation`, which was created from a file.
    pub fn open_file(self, simulation: S) {
        self.host.mark_interacted();
        self.replace_file(simulation, self.host.get_settings().get_untracked());
    }

    pub(crate) fn step_backward(self) {
        self.seek_to(self.get_playhead().saturating_sub(Nanos(1)));
        self.pause_at(|simulation| simulation.get_step_times().previous);
    }

    pub(crate) fn step_forward(self) {
        self.pause_at(|simulation| simulation.get_step_times().next);
    }

    /// `get_target` needs the simulation at the playhead. If that takes long to reach, the
    /// playhead stays where it is and the progress overlay appears.
    fn pause_at(self, get_target: impl FnOnce(&S) -> Nanos) {
        self.set_playing(false);
        self.host.run_edited.notify();
        self.edit_timeline(|timeline| {
            if run_time_slice(timeline, MAX_BLOCKING_MS) {
                timeline.seek_to(get_target(timeline.get_simulation()));
            }
        });
    }

    fn replace_file(self, simulation: S, settings: Settings) {
        self.edit_timeline(|timeline| {
            if S::FILE_DRIVES_RUN {
                *timeline = create_timeline(self.host, simulation, settings);
            } else {
                timeline.replace_simulation(simulation, settings);
            }
        });
    }

    fn edit_timeline<T>(self, edit: impl FnOnce(&mut Timeline<S>) -> T) -> T {
        self.request_redraw();
        edit(&mut self.state.write_value().timeline)
    }

    fn request_redraw(self) {
        let mut state = self.state.write_value();
        state.previous_frame_ms = None;
        state.throttle.record_edit();
        if let Some(scheduler) = &state.scheduler
            && state.seek_start_ms.is_none()
        {
            scheduler.request_frame();
        }
    }

    /// Advances the playhead by the elapsed time, simulates for one time slice, and then displays
    /// either the result or the progress.
    fn run_frame(self) {
        let Some(mut state) = self.state.try_write_value() else {
            return;
        };
        let now_ms = get_time_ms();
        let should_play = self.is_playing() && self.host.is_visible.get_untracked();
        if let Some(previous_frame_ms) = state.previous_frame_ms
            && should_play
            && state.timeline.is_at_playhead()
        {
            self.advance_playhead(&mut state.timeline, now_ms - previous_frame_ms);
        }
        if run_time_slice(&mut state.timeline, TIME_SLICE_MS) {
            self.publish_frame(&mut state, now_ms, should_play);
        } else {
            self.publish_progress(&mut state, now_ms);
        }
    }

    fn advance_playhead(self, timeline: &mut Timeline<S>, elapsed_ms: f64) {
        let elapsed = Nanos((elapsed_ms.min(MAX_FRAME_MS) * MILLISECOND.as_f64()) as u64);
        let permille =
            self.speed.get_untracked().permille * timeline.get_simulation().get_time_scale();
        let playhead = timeline.get_playhead();
        // Rounding to microseconds keeps share links short.
        let target = (playhead + elapsed * permille / 1_000).round_down_to(MICROSECOND);
        timeline.seek_to(target.max(playhead));
    }

    fn publish_frame(self, state: &mut PlayerState<S>, now_ms: f64, should_play: bool) {
        let frame = Arc::new(state.timeline.get_simulation().clone());
        let is_advancing = should_play && state.timeline.get_playhead() < frame.get_end_time();
        if state.throttle.poll_redraw(now_ms, is_advancing) {
            self.throttled_frame.set(frame.clone());
        }
        self.frame.set(frame);
        if self.host.is_busy.get_untracked() {
            self.host.is_busy.set(false);
        }
        state.seek_start_ms = None;
        state.previous_frame_ms = is_advancing.then_some(now_ms);
        if let Some(scheduler) = &state.scheduler
            && (is_advancing || state.throttle.is_stale)
        {
            scheduler.request_frame();
        }
    }

    fn publish_progress(self, state: &mut PlayerState<S>, now_ms: f64) {
        let one_percent = state.timeline.get_playhead() / 100 + Nanos(1);
        let percent = state.timeline.get_simulation().get_time() / one_percent;
        self.host.progress_percent.set(Some(percent.min(99)));
        let seek_duration_ms = now_ms - *state.seek_start_ms.get_or_insert(now_ms);
        if seek_duration_ms > PROGRESS_DELAY_MS && !self.host.is_busy.get_untracked() {
            self.host.is_busy.set(true);
        }
        if let Some(scheduler) = &state.scheduler {
            scheduler.request_task();
        }
    }
}

impl<S: Simulation + Send + Sync> Session for Player<S> {
    fn apply_settings(&self, settings: &Settings, should_restart: bool) {
        self.edit_timeline(|timeline| {
            if should_restart {
                let simulation = timeline.get_simulation().restart_with(settings);
                *timeline = create_timeline(self.host, simulation, settings.clone());
            } else {
                timeline.apply_settings(settings.clone());
            }
        });
    }

    fn get_run_settings(&self) -> Settings {
        self.state.read_value().timeline.to_settings()
    }

    fn create_report(&self) -> String {
        self.edit_timeline(Timeline::create_report)
    }

    fn cancel_work(&self) {
        self.set_playing(false);
        self.edit_timeline(Timeline::cancel_seek);
    }

    fn has_file(&self) -> bool {
        self.state.read_value().timeline.get_simulation().has_file()
    }

    fn close_file(&self, settings: &Settings) {
        self.replace_file(S::from_settings(settings), settings.clone());
    }

    fn prepare_reset(&self, initial_settings: Settings) -> Settings {
        self.merge_preset(initial_settings)
    }

    fn merge_preset(&self, mut settings: Settings) -> Settings {
        if Session::has_file(self) {
            for param in S::FILE_PARAMS {
                settings.copy_value(param, &self.host.get_settings().read_untracked());
            }
        }
        settings
    }
}

/// If `settings` has a playhead, pauses there. Otherwise seeks to the initial time.
fn create_timeline<S: Simulation>(
    host: Host,
    simulation: S,
    mut settings: Settings,
) -> Timeline<S> {
    // The actions and the playhead refer to the built-in data, so they do not apply to a file.
    if S::FILE_DRIVES_RUN && simulation.has_file() {
        settings.clear_playback();
    }
    let has_playhead = settings.get_playhead().is_some();
    let mut timeline = Timeline::from_simulation(simulation, settings);
    if has_playhead {
        host.is_playing.set(false);
    } else {
        timeline.seek_to(timeline.get_simulation().get_initial_time());
    }
    timeline
}

/// Returns whether `timeline` reached its playhead within `duration_ms`.
fn run_time_slice<S: Simulation>(timeline: &mut Timeline<S>, duration_ms: f64) -> bool {
    let deadline_ms = get_time_ms() + duration_ms;
    while !timeline.run_step(EVENTS_PER_STEP) && get_time_ms() < deadline_ms {}
    timeline.is_at_playhead()
}
