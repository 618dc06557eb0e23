//! The network between the throttle and the command station.

use kit_model::{Nanos, RandomStream};

use crate::action::{ThrottleCommand, ThrottleSetting};
use crate::config::NetworkConfig;
use crate::roster::TRAIN_COUNT;

const STATUS_STREAM: u64 = 3;
const COMMAND_STREAM: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Message {
    /// A command is never retransmitted.
    Command {
        sequence: u32,
        command: ThrottleCommand,
    },
    /// The throttle's request for the station's speeds.
    Query,
    Reply([ThrottleSetting; TRAIN_COUNT]),
}

#[derive(Clone, Copy, Debug)]
pub struct InFlightMessage {
    pub send_time: Nanos,
    pub arrival_time: Nanos,
    pub message: Message,
}

/// A link that delays, reorders and drops messages in both directions.
#[derive(Clone, Debug)]
pub struct Network {
    /// When the network was disconnected, or `None` while it is connected.
    pub disconnect_time: Option<Nanos>,
    /// In descending order of arrival time.
    pub in_flight: Vec<InFlightMessage>,
    config: NetworkConfig,
    status_random: RandomStream,
    /// A separate stream, so that a command's delay and loss do not depend on the number of
    /// queries.
    command_random: RandomStream,
}

impl Network {
    pub(super) fn new(seed: u64, config: NetworkConfig) -> Self {
        Self {
            disconnect_time: None,
            in_flight: Vec::new(),
            config,
            status_random: RandomStream::new(seed, STATUS_STREAM),
            command_random: RandomStream::new(seed, COMMAND_STREAM),
        }
    }

    pub fn is_disconnected(&self) -> bool {
        self.disconnect_time.is_some()
    }

    pub fn has_command_in_flight(&self) -> bool {
        self.in_flight
            .iter()
            .any(|entry| matches!(entry.message, Message::Command { .. }))
    }

    pub(super) fn send_message(&mut self, now: Nanos, message: Message) {
        let random = match message {
            Message::Command { .. } => &mut self.command_random,
            Message::Query | Message::Reply(_) => &mut self.status_random,
        };
        let extra_delay = Nanos(random.sample_below(self.config.max_extra_delay.0));
        let is_lost = random.sample_below(100) < self.config.loss_percent;
        if is_lost || self.is_disconnected() {
            return;
        }
        let arrival_time = now + self.config.min_delay + extra_delay;
        let index = self
            .in_flight
            .partition_point(|entry| entry.arrival_time > arrival_time);
        self.in_flight.insert(
            index,
            InFlightMessage {
                send_time: now,
                arrival_time,
                message,
            },
        );
    }

    pub(super) fn receive_message(&mut self, now: Nanos) -> Option<InFlightMessage> {
        self.in_flight.pop_if(|entry| entry.arrival_time <= now)
    }

    /// Also drops the messages in flight.
    pub(super) fn disconnect_link(&mut self, now: Nanos) {
        self.disconnect_time.get_or_insert(now);
        self.in_flight.clear();
    }
}
