//! The simulation's status message, and the suggested next action.

use kit_model::format::{format_duration, format_percent};
use kit_model::{Nanos, Param, SECOND, Simulation, Suggestion};

use crate::action::{ThrottleCommand, ThrottleSetting, UserAction};
use crate::params::{
    DROPOUT_RATE, EXTRA_LOCO_COUNT, HEARTBEAT, JITTER, PRIORITY, SEQUENCE_NUMBERS, STALL_RATE,
};
use crate::roster::TRAIN_COUNT;
use crate::simulation::RailwaySimulation;

/// A reply of this age no longer indicates the station's state.
const STALE_REPLY_AGE: Nanos = Nanos::from_secs(3);

const CLOSE_TURNOUTS: UserAction =
    UserAction::SendCommand(ThrottleCommand::SetTurnouts { is_thrown: false });
const EMERGENCY_STOP: &[UserAction] = &[UserAction::SendCommand(ThrottleCommand::EmergencyStop)];
const DISCONNECT_AND_STOP: &[UserAction] = &[
    UserAction::DisconnectNetwork,
    create_speed_action(0, 0),
    create_speed_action(1, 0),
];
const RECONNECT_AND_DRIVE: &[UserAction] = &[
    UserAction::ReconnectNetwork,
    CLOSE_TURNOUTS,
    create_speed_action(0, 60),
];
const RESET_AND_STOP: &[UserAction] = &[
    UserAction::ResetTrains,
    UserAction::ReconnectNetwork,
    CLOSE_TURNOUTS,
    create_speed_action(0, 0),
    create_speed_action(1, 0),
];

/// The most significant condition of the railway.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Collided,
    /// The playhead is at the end of the run.
    Ended,
    DecoderTimedOut,
    /// The network is disconnected, and the station repeats a speed that is no longer requested.
    Runaway,
    CommandReordered,
    CommandLost,
    /// A speed change is waiting for the refresh cycle.
    CommandQueued,
    DisconnectedWithHeartbeat,
    Disconnected,
    /// A heartbeat timeout stopped the trains.
    Halted,
    PacketLoss,
    Stopped,
    Running,
}

/// The effects of a suggestion, apart from its parameter changes.
#[derive(Clone, Copy, Debug, Default)]
pub struct SuggestionDetails {
    pub actions: &'static [UserAction],
    /// The time to seek to, so that the effect is visible.
    pub replay_time: Option<Nanos>,
}

impl Status {
    pub fn from_simulation(simulation: &RailwaySimulation) -> Self {
        let RailwaySimulation {
            station,
            network,
            throttle,
            trains,
            ..
        } = simulation;
        let get_station_step = |index: usize| station.slots[index].setting.step;
        let is_out_of_sync = |index: usize| {
            let requested = throttle.requested[index];
            requested != station.slots[index].setting
                && requested.step.max(get_station_step(index)) > 0
                && !network.has_command_in_flight()
        };
        let has_unsent_speed = |index: usize| {
            (get_station_step(index) == 0) != (trains[index].decoder.get_target_speed() == 0)
        };
        let is_refresh_slow =
            !station.config.should_prioritize_changes && station.config.extra_loco_count > 0;

        if simulation.collision_time.is_some() {
            Self::Collided
        } else if simulation.has_ended() {
            Self::Ended
        } else if trains.iter().any(|train| train.decoder.has_timed_out()) {
            Self::DecoderTimedOut
        } else if network.is_disconnected() {
            if station.config.has_heartbeat {
                Self::DisconnectedWithHeartbeat
            } else if (0..TRAIN_COUNT)
                .any(|index| is_out_of_sync(index) && get_station_step(index) > 0)
            {
                Self::Runaway
            } else {
                Self::Disconnected
            }
        } else if station.is_halted {
            Self::Halted
        } else if (0..TRAIN_COUNT)
            .any(|index| is_out_of_sync(index) && station.slots[index].is_stale())
        {
            Self::CommandReordered
        } else if (0..TRAIN_COUNT).any(is_out_of_sync) {
            Self::CommandLost
        } else if is_refresh_slow && (0..TRAIN_COUNT).any(has_unsent_speed) {
            Self::CommandQueued
        } else if count_missed_packets(simulation) > 0 {
            Self::PacketLoss
        } else if throttle.requested.iter().any(|setting| setting.step > 0) {
            Self::Running
        } else {
            Self::Stopped
        }
    }

    pub fn is_failure(self) -> bool {
        matches!(
            self,
            Self::Collided
                | Self::DecoderTimedOut
                | Self::Runaway
                | Self::CommandReordered
                | Self::CommandLost
                | Self::CommandQueued
        )
    }

    pub fn format_message(self, simulation: &RailwaySimulation) -> String {
        let message = match self {
            Self::Collided => {
                "The trains have collided. Nothing on the rails knows where a train is."
            }
            Self::Ended => return format_end_message(simulation),
            Self::DecoderTimedOut => {
                "A locomotive has heard nothing it understands for too long. It stops and blinks."
            }
            Self::Runaway => {
                "Your command never arrived. The station keeps repeating the old speed, so the \
                 train runs on."
            }
            Self::CommandReordered => {
                "An old command arrived after a newer one, and the station obeyed the old one."
            }
            Self::CommandLost => "Your command was lost on the way, and nothing sends it again.",
            Self::CommandQueued => {
                "The station has your command, but it is waiting behind every other locomotive."
            }
            Self::DisconnectedWithHeartbeat if simulation.station.is_halted => {
                "The station heard nothing from you for a second, so it stopped the train itself."
            }
            Self::DisconnectedWithHeartbeat => {
                "The network is dead. After a second of silence, the station stops every train."
            }
            Self::Disconnected => {
                "The network is dead, and the railway carries on as it was last told."
            }
            Self::Halted => {
                "The station stopped the trains when it lost your heartbeat. They wait for a new \
                 speed."
            }
            Self::PacketLoss => return format_packet_loss_message(simulation),
            Self::Stopped => "The throttle is at stop. Drag it, and a train will follow.",
            Self::Running => {
                "Your speed crosses a network to the station, which repeats it on the rails for \
                 ever."
            }
        };
        message.to_owned()
    }

    pub fn get_suggestion(self, simulation: &RailwaySimulation) -> Suggestion<SuggestionDetails> {
        let needs_heartbeat =
            simulation.network.is_disconnected() && !simulation.station.config.has_heartbeat;
        match self {
            Self::Ended if can_extend_run(simulation) => suggest_actions("Keep running", &[]),
            Self::Ended => {
                let mut suggestion = suggest_actions("Replay from the start", &[]);
                suggestion.details.replay_time = Some(Nanos::ZERO);
                suggestion
            }
            Self::Collided | Self::Runaway if needs_heartbeat => {
                let mut suggestion = suggest_changes("Add a heartbeat", &[(&HEARTBEAT, "on")]);
                suggestion.details.replay_time = simulation.network.disconnect_time;
                suggestion
            }
            Self::Collided | Self::Runaway => {
                suggest_actions("Put the trains back", RESET_AND_STOP)
            }
            Self::DecoderTimedOut | Self::PacketLoss => suggest_changes(
                "Clean up the signal",
                &[
                    (&JITTER, "1"),
                    (&STALL_RATE, "0"),
                    (&DROPOUT_RATE, "0"),
                    (&EXTRA_LOCO_COUNT, "0"),
                ],
            ),
            Self::CommandReordered => {
                suggest_changes("Number the commands", &[(&SEQUENCE_NUMBERS, "on")])
            }
            Self::CommandQueued => suggest_changes("Let changes go first", &[(&PRIORITY, "on")]),
            Self::CommandLost => suggest_actions("Stop everything", EMERGENCY_STOP),
            Self::DisconnectedWithHeartbeat | Self::Disconnected => {
                suggest_actions("Reconnect and drive", RECONNECT_AND_DRIVE)
            }
            Self::Halted | Self::Stopped => {
                suggest_actions("Drive the blue train", RECONNECT_AND_DRIVE)
            }
            Self::Running => Suggestion {
                is_fix: false,
                ..suggest_actions("Cut the network, then stop", DISCONNECT_AND_STOP)
            },
        }
    }
}

/// The label of a train's state in the scene.
pub fn get_state_label(simulation: &RailwaySimulation, train_index: usize) -> &'static str {
    if simulation.has_ended() {
        "Run ended"
    } else {
        simulation.trains[train_index].state.get_label()
    }
}

/// The age of the station's last reply, which is the throttle's only evidence of a connection.
pub fn format_connection_status(simulation: &RailwaySimulation) -> String {
    let Some(reply_time) = simulation.throttle.last_reply_time else {
        return "No reply yet".to_owned();
    };
    let age = simulation.get_time() - reply_time;
    let confidence = if age < STALE_REPLY_AGE {
        "Probably fine"
    } else {
        "No idea"
    };
    let displayed_age = format_duration(age.round_down_to(Nanos::from_millis(10)));
    format!("{confidence}: last reply {displayed_age} ago")
}

const fn create_speed_action(train_index: usize, step: u8) -> UserAction {
    let setting = ThrottleSetting {
        step,
        is_reverse: false,
    };
    UserAction::SendCommand(ThrottleCommand::SetSpeed {
        train_index,
        setting,
    })
}

fn suggest_actions(
    label: &'static str,
    actions: &'static [UserAction],
) -> Suggestion<SuggestionDetails> {
    Suggestion {
        label: label.into(),
        is_fix: true,
        changes: Vec::new(),
        details: SuggestionDetails {
            actions,
            replay_time: None,
        },
    }
}

fn suggest_changes(
    label: &'static str,
    changes: &[(&'static Param, &str)],
) -> Suggestion<SuggestionDetails> {
    Suggestion {
        label: label.into(),
        is_fix: true,
        changes: changes
            .iter()
            .map(|&(param, value)| (param, value.to_owned()))
            .collect(),
        details: SuggestionDetails::default(),
    }
}

fn can_extend_run(simulation: &RailwaySimulation) -> bool {
    simulation
        .get_extended_duration_secs(simulation.get_time())
        .is_some()
}

/// The most packets in the history that any one train missed.
fn count_missed_packets(simulation: &RailwaySimulation) -> usize {
    (0..TRAIN_COUNT)
        .map(|index| {
            simulation
                .history
                .iter()
                .filter(|transmission| !transmission.is_accepted[index])
                .count()
        })
        .max()
        .unwrap_or(0)
}

fn format_end_message(simulation: &RailwaySimulation) -> String {
    let end_secs = simulation.get_end_time() / SECOND;
    let hint = if can_extend_run(simulation) {
        "Any command lets it run on."
    } else {
        "That is the longest that a run can be."
    };
    format!("The run has ended at {end_secs} s, so the clock has stopped. {hint}")
}

fn format_packet_loss_message(simulation: &RailwaySimulation) -> String {
    let percent = format_percent(
        count_missed_packets(simulation) as u64,
        simulation.history.len() as u64,
    );
    format!("{percent} of the latest packets arrived damaged. The station repeats them anyway.")
}
