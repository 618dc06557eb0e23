//! The state that the lab's components share through context.

use std::sync::Arc;

use kit_model::Nanos;
use kit_view::{Host, PlaybackSpeed, Player, provide_player, use_host};
use leptos::prelude::*;
use train_model::oscilloscope::{SignalWindow, Trigger};
use train_model::params::DURATION;
use train_model::{RailwaySimulation, ThrottleCommand, ThrottleSetting, UserAction};

use crate::waveform::Zoom;

/// A bit of the address byte.
const INITIAL_BIT_INDEX: usize = 23;
/// How far a button advances a paused playhead, so that its effect is visible.
const PAUSED_ADVANCE: Nanos = Nanos::from_millis(500);

/// The player, and the user's selections. No selection affects the simulation.
#[derive(Clone, Copy)]
pub struct LabState {
    pub host: Host,
    pub player: Player<RailwaySimulation>,
    pub train_index: RwSignal<usize>,
    pub trigger: RwSignal<Trigger>,
    pub zoom: RwSignal<Zoom>,
    /// The oscilloscope's cursor, from the start of the preamble. It may exceed the packet's
    /// length.
    pub bit_index: RwSignal<usize>,
    /// The index of a recording's packet, or `None` for the one that `trigger` selects.
    pub recorded_index: RwSignal<Option<usize>>,
    /// The oscilloscope's contents.
    pub signal_window: Memo<SignalWindow>,
}

/// Creates the lab's player and [`LabState`], and provides both as context.
pub fn provide_lab_state() -> LabState {
    let player = provide_player::<RailwaySimulation>(PlaybackSpeed::REAL_TIME);
    let train_index = RwSignal::new(0_usize);
    let trigger = RwSignal::new(Trigger::default());
    let recorded_index = RwSignal::new(None::<usize>);
    // Nearly every frame has a different signal, so comparing windows would save no work.
    let signal_window = Memo::new_with_compare(
        move |_| {
            let simulation = player.throttled_frame.get();
            SignalWindow::new(
                &simulation,
                train_index.get(),
                trigger.get(),
                recorded_index.get(),
            )
        },
        |_, _| true,
    );
    let state = LabState {
        host: use_host(),
        player,
        train_index,
        trigger,
        zoom: RwSignal::new(Zoom::SinglePacket),
        bit_index: RwSignal::new(INITIAL_BIT_INDEX),
        recorded_index,
        signal_window,
    };
    provide_context(state);
    state
}

pub fn use_lab_state() -> LabState {
    expect_context()
}

impl LabState {
    /// The simulation at the playhead, updated a few times a second. Tracked.
    pub fn get_simulation(self) -> Arc<RailwaySimulation> {
        self.player.throttled_frame.get()
    }

    /// The simulation at the playhead, updated every animation frame. Tracked.
    pub fn get_frame(self) -> Arc<RailwaySimulation> {
        self.player.frame.get()
    }

    /// What the throttle requests for the selected train. Tracked.
    pub fn get_requested_setting(self) -> ThrottleSetting {
        self.get_simulation().throttle.requested[self.train_index.get()]
    }

    /// The action that requests `setting` for the selected train.
    pub fn create_speed_action(self, setting: ThrottleSetting) -> UserAction {
        UserAction::SendCommand(ThrottleCommand::SetSpeed {
            train_index: self.train_index.get_untracked(),
            setting,
        })
    }

    /// Increases the duration of a run that is about to end, keeping the playhead and the actions.
    pub fn extend_run(self) {
        let playhead = self.player.get_playhead();
        let duration_secs = self
            .player
            .with_simulation(|simulation| simulation.get_extended_duration_secs(playhead));
        if let Some(duration_secs) = duration_secs {
            self.host.set_param(&DURATION, &duration_secs.to_string());
        }
    }

    pub fn record_action(self, action: UserAction) {
        self.extend_run();
        self.player.deselect_preset();
        self.player.record_action(action);
    }

    /// Like [`Self::record_action`], but also advances a paused playhead by [`PAUSED_ADVANCE`].
    pub fn record_action_and_advance(self, action: UserAction) {
        self.record_action(action);
        if !self.player.is_playing() {
            self.player
                .seek_to(self.player.get_playhead() + PAUSED_ADVANCE);
        }
    }

    /// Calls [`Self::record_action_and_advance`] for a throttle command.
    pub fn send_command(self, command: ThrottleCommand) {
        self.record_action_and_advance(UserAction::SendCommand(command));
    }
}
