//! The user's throttle.

use kit_model::Nanos;

use super::network::{InFlightMessage, Message};
use crate::action::{ThrottleCommand, ThrottleSetting};
use crate::roster::TRAIN_COUNT;

/// How often the throttle queries the station's speeds. The queries are also its heartbeat.
const QUERY_INTERVAL: Nanos = Nanos::from_millis(250);

/// The state that is known on the throttle's side of the network.
#[derive(Clone, Debug, Default)]
pub struct Throttle {
    pub requested: [ThrottleSetting; TRAIN_COUNT],
    /// The station's speeds, as of its newest reply.
    pub acknowledged: [ThrottleSetting; TRAIN_COUNT],
    pub last_reply_time: Option<Nanos>,
    newest_reply_send_time: Nanos,
    last_sequence: u32,
    next_query_time: Nanos,
}

impl Throttle {
    /// Records `command`, and returns the message to send.
    pub(super) fn issue_command(&mut self, command: ThrottleCommand) -> Message {
        match command {
            ThrottleCommand::SetSpeed {
                train_index,
                setting,
            } => self.requested[train_index] = setting,
            ThrottleCommand::EmergencyStop => {
                for setting in &mut self.requested {
                    setting.step = 0;
                }
            }
            ThrottleCommand::SetHeadlight { .. }
            | ThrottleCommand::SetTurnouts { .. }
            | ThrottleCommand::SendPacket(_) => {}
        }
        self.last_sequence += 1;
        Message::Command {
            sequence: self.last_sequence,
            command,
        }
    }

    /// Returns a query if one is due, and schedules the next.
    pub(super) fn poll_query(&mut self, now: Nanos) -> Option<Message> {
        if now < self.next_query_time {
            return None;
        }
        self.next_query_time += QUERY_INTERVAL;
        Some(Message::Query)
    }

    pub(super) fn handle_reply(
        &mut self,
        reply: InFlightMessage,
        settings: [ThrottleSetting; TRAIN_COUNT],
    ) {
        self.last_reply_time = Some(reply.arrival_time);
        if reply.send_time >= self.newest_reply_send_time {
            self.newest_reply_send_time = reply.send_time;
            self.acknowledged = settings;
        }
    }
}
