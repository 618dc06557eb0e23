//! The complete simulation, advanced one packet at a time.

use std::array;
use std::sync::Arc;

use kit_model::{MILLISECOND, Nanos, RandomStream, SECOND, Settings, Simulation, StepTimes};
use serde::Serialize;

use super::decoder::{CV_ACCELERATION_RATE, CV_DECELERATION_RATE, CV_PACKET_TIMEOUT, Decoder};
use super::layout::{DIRTY_SECTION, Train, Turnouts};
use super::network::{Message, Network};
use super::station::CommandStation;
use super::throttle::Throttle;
use super::transmission::Transmission;
use crate::action::{ThrottleCommand, ThrottleSetting, UserAction};
use crate::config::Config;
use crate::dcc::{
    Command, Encoder, HalfBitDuration, ONE_HALF_BIT, Packet, Receiver, SpeedStepMode,
    ZERO_HALF_BIT, apply_dropouts, get_speed_address, iter_function_numbers, sum_durations,
};
use crate::format::describe_packet;
use crate::histogram::Histogram;
use crate::recording::Recording;
use crate::report::{DecodedPacketReport, RailwayReport, RecordingReport, Report, TrainReport};
use crate::roster::{TRAIN_ADDRESSES, TRAIN_COUNT};

const MAX_HISTORY_LENGTH: usize = 64;
/// A packet uses this much of the timeline's event budget.
const EVENTS_PER_PACKET: u32 = 20;
/// The random stream of a train's dropouts is this plus its index.
const FIRST_DROPOUT_STREAM: u64 = 5;

/// The time that an action needs to take visible effect.
const ACTION_MARGIN: Nanos = Nanos::from_secs(3);
const DURATION_EXTENSION_SECS: u64 = 180;
/// The maximum of the `duration` parameter.
const MAX_DURATION_SECS: u64 = 3_600;

#[derive(Clone, Debug)]
pub struct RailwaySimulation {
    pub throttle: Throttle,
    pub network: Network,
    pub station: CommandStation,
    pub encoder: Encoder,
    pub dropouts_per_second: u64,
    pub trains: [Train; TRAIN_COUNT],
    pub turnouts: Turnouts,
    pub collision_time: Option<Nanos>,
    pub sent_packet_count: u64,
    /// The latest completed transmissions, oldest first.
    pub history: Vec<Arc<Transmission>>,
    /// For each train, the latest speed packet addressed to it. It may be older than `history`.
    pub latest_speed: [Option<Arc<Transmission>>; TRAIN_COUNT],
    /// For each train, the latest packet that it rejected. It may be older than `history`.
    pub latest_rejected: [Option<Arc<Transmission>>; TRAIN_COUNT],
    /// An open file, which replaces the simulated signal in the oscilloscope and the report.
    pub recording: Option<Arc<Recording>>,
    pub workbench_packet: Packet,
    current_transmission: Transmission,
    accessory_receiver: Receiver,
    dropout_random: [RandomStream; TRAIN_COUNT],
    now: Nanos,
    end_time: Nanos,
}

impl RailwaySimulation {
    /// The position of a train's front at the current time, interpolated within the current packet.
    pub fn get_head_position(&self, train_index: usize) -> i32 {
        self.trains[train_index]
            .predict_head_position(self.now - self.current_transmission.start_time)
    }

    /// Whether both turnouts lead to the loop, regardless of what the throttle requested.
    pub fn is_loop_selected(&self) -> bool {
        self.turnouts.is_west_thrown && self.turnouts.is_east_thrown
    }

    pub fn is_headlight_on(&self, train_index: usize) -> bool {
        self.trains[train_index].decoder.function_bits & 1 == 1
    }

    pub fn has_ended(&self) -> bool {
        self.now >= self.end_time
    }

    pub fn get_speed_step_mode(&self) -> SpeedStepMode {
        self.station.config.speed_step_mode
    }

    /// The value of `duration` that leaves time for an action at `playhead`. Returns `None` if the
    /// current value already does, or is the maximum.
    pub fn get_extended_duration_secs(&self, playhead: Nanos) -> Option<u64> {
        let duration_secs =
            (self.end_time / SECOND + DURATION_EXTENSION_SECS).min(MAX_DURATION_SECS);
        let is_near_end = playhead + ACTION_MARGIN >= self.end_time;
        (is_near_end && Nanos::from_secs(duration_secs) > self.end_time).then_some(duration_secs)
    }

    /// The half-bits of `history`, as one train received them.
    pub fn collect_received_half_bits(&self, train_index: usize) -> Vec<HalfBitDuration> {
        self.history
            .iter()
            .flat_map(|transmission| transmission.get_received_half_bits(train_index))
            .copied()
            .collect()
    }

    /// The histogram of the open recording, or else of the half-bits that one train received.
    pub fn compute_histogram(&self, train_index: usize) -> Histogram {
        if let Some(recording) = &self.recording {
            return recording.histogram.clone();
        }
        let mut histogram = Histogram::default();
        for duration in self.collect_received_half_bits(train_index) {
            histogram.record_half_bit(duration);
        }
        histogram
    }

    fn start_transmission(&mut self) {
        let packet = self.station.schedule_packet(self.now);
        let half_bits = self.encoder.encode_packet(packet);
        self.current_transmission = Transmission {
            start_time: self.now,
            end_time: self.now + sum_durations(&half_bits),
            packet,
            half_bits,
            ..Transmission::default()
        };
    }

    fn finish_transmission(&mut self) {
        let mut transmission = std::mem::take(&mut self.current_transmission);
        self.now = transmission.end_time;
        self.deliver_to_trains(&mut transmission);
        self.deliver_to_turnouts(&transmission.half_bits);
        self.detect_collision();
        for train in &mut self.trains {
            train.update_state(self.collision_time.is_some());
        }
        self.record_transmission(Arc::new(transmission));
    }

    fn deliver_to_trains(&mut self, transmission: &mut Transmission) {
        let elapsed = transmission.end_time - transmission.start_time;
        for (index, train) in self.trains.iter_mut().enumerate() {
            if self.dropouts_per_second > 0 && DIRTY_SECTION.contains(&train.get_head_position()) {
                let random = &mut self.dropout_random[index];
                transmission.degraded_half_bits[index] = Some(apply_dropouts(
                    &transmission.half_bits,
                    self.dropouts_per_second,
                    random,
                ));
            }
            train.advance_position(elapsed, self.turnouts);
            train.decoder.advance_time(elapsed);
            transmission.is_accepted[index] = train
                .decoder
                .receive_half_bits(transmission.get_received_half_bits(index));
        }
    }

    /// The west and east turnouts are output pairs 0 and 1 of accessory decoder 1.
    fn deliver_to_turnouts(&mut self, half_bits: &[HalfBitDuration]) {
        let Some(packet) = self.accessory_receiver.receive_packet(half_bits) else {
            return;
        };
        let (pair, is_closed) = match Command::from_packet(packet, SpeedStepMode::Steps128) {
            Some(Command::Accessory {
                output,
                is_closed,
                is_active: true,
            }) => (output - 1, is_closed),
            Some(Command::AccessoryBroadcast {
                pair,
                is_closed,
                is_active: true,
            }) => (u16::from(pair), is_closed),
            _ => return,
        };
        match pair {
            0 => self.turnouts.is_west_thrown = !is_closed,
            1 => self.turnouts.is_east_thrown = !is_closed,
            _ => {}
        }
    }

    fn detect_collision(&mut self) {
        if self.trains[0].is_colliding_with(&self.trains[1]) {
            self.collision_time.get_or_insert(self.now);
            for train in &mut self.trains {
                train.decoder.speed = 0;
            }
        }
    }

    fn record_transmission(&mut self, transmission: Arc<Transmission>) {
        self.sent_packet_count += 1;
        let speed_address = get_speed_address(transmission.packet);
        for (index, train) in self.trains.iter().enumerate() {
            if speed_address == Some(train.decoder.get_address()) {
                self.latest_speed[index] = Some(Arc::clone(&transmission));
            }
            if !transmission.is_accepted[index] {
                self.latest_rejected[index] = Some(Arc::clone(&transmission));
            }
        }
        if self.history.len() == MAX_HISTORY_LENGTH {
            self.history.remove(0);
        }
        self.history.push(transmission);
    }

    /// The station polls the network only between packets.
    fn exchange_messages(&mut self) {
        if let Some(query) = self.throttle.poll_query(self.now) {
            self.network.send_message(self.now, query);
        }
        while let Some(received) = self.network.receive_message(self.now) {
            match received.message {
                Message::Reply(settings) => self.throttle.handle_reply(received, settings),
                Message::Command { sequence, command } => {
                    self.station.handle_command(sequence, command);
                    self.acknowledge_message();
                }
                Message::Query => self.acknowledge_message(),
            }
        }
    }

    fn acknowledge_message(&mut self) {
        self.station.last_message_time = self.now;
        let reply = Message::Reply(self.station.get_throttle_settings());
        self.network.send_message(self.now, reply);
    }

    fn send_command(&mut self, command: ThrottleCommand) {
        let message = self.throttle.issue_command(command);
        self.network.send_message(self.now, message);
    }

    fn flip_bit(&mut self, bit_index: usize) {
        let transmission = &mut self.current_transmission;
        let Some(halves) = transmission
            .half_bits
            .get_mut(bit_index * 2..bit_index * 2 + 2)
        else {
            return;
        };
        let is_one = halves[0].min(halves[1]) < (ONE_HALF_BIT + ZERO_HALF_BIT) / 2;
        halves.fill(if is_one { ZERO_HALF_BIT } else { ONE_HALF_BIT });
        let end_time = transmission.start_time + sum_durations(&transmission.half_bits);
        transmission.end_time = end_time.max(self.now + Nanos(1));
    }

    fn create_train_report(&self, train_index: usize) -> TrainReport {
        let Train { decoder, state, .. } = &self.trains[train_index];
        TrainReport {
            address: decoder.get_address().number,
            state: state.get_value(),
            requested_step: self.throttle.requested[train_index].step,
            acknowledged_step: self.throttle.acknowledged[train_index].step,
            actual_step: decoder.get_speed_step(),
            is_forward: !decoder.is_reverse,
            functions: iter_function_numbers(decoder.function_bits).collect(),
            head_position: self.get_head_position(train_index),
            missed_packet_count: self
                .sent_packet_count
                .saturating_sub(decoder.accepted_packet_count),
        }
    }
}

impl Simulation for RailwaySimulation {
    type Action = UserAction;

    const FILE_DRIVES_RUN: bool = false;

    fn from_settings(settings: &Settings) -> Self {
        let config = Config::from_settings(settings);
        let create_train = |index: usize| {
            let mut decoder = Decoder::new(TRAIN_ADDRESSES[index], config.station.speed_step_mode);
            decoder.cvs[CV_ACCELERATION_RATE] = config.acceleration_rate;
            decoder.cvs[CV_DECELERATION_RATE] = config.deceleration_rate;
            decoder.cvs[CV_PACKET_TIMEOUT] = config.packet_timeout;
            Train::new(index, decoder)
        };
        let mut simulation = Self {
            throttle: Throttle::default(),
            network: Network::new(config.seed, config.network),
            station: CommandStation::new(config.station),
            encoder: Encoder::new(config.seed, config.encoder),
            dropouts_per_second: config.dropouts_per_second,
            trains: array::from_fn(create_train),
            turnouts: Turnouts::default(),
            collision_time: None,
            sent_packet_count: 0,
            history: Vec::new(),
            latest_speed: Default::default(),
            latest_rejected: Default::default(),
            recording: None,
            workbench_packet: config.workbench_packet,
            current_transmission: Transmission::default(),
            accessory_receiver: Receiver::default(),
            dropout_random: array::from_fn(|index| {
                RandomStream::new(config.seed, FIRST_DROPOUT_STREAM + index as u64)
            }),
            now: Nanos::ZERO,
            end_time: config.duration,
        };
        simulation.send_command(ThrottleCommand::SetSpeed {
            train_index: 0,
            setting: ThrottleSetting {
                step: config.initial_step,
                is_reverse: false,
            },
        });
        for train_index in 0..TRAIN_COUNT {
            simulation.send_command(ThrottleCommand::SetHeadlight {
                train_index,
                is_on: true,
            });
        }
        simulation.start_transmission();
        simulation
    }

    fn restart_with(&self, settings: &Settings) -> Self {
        Self {
            recording: self.recording.clone(),
            ..Self::from_settings(settings)
        }
    }

    fn has_file(&self) -> bool {
        self.recording.is_some()
    }

    fn advance_to(&mut self, target: Nanos, budget: u32) -> bool {
        for _ in 0..=budget / EVENTS_PER_PACKET {
            if self.current_transmission.end_time > target {
                self.now = target;
                return true;
            }
            self.finish_transmission();
            self.exchange_messages();
            self.start_transmission();
        }
        false
    }

    fn apply_action(&mut self, action: &UserAction) {
        match *action {
            UserAction::SendCommand(command) => self.send_command(command),
            UserAction::DisconnectNetwork => self.network.disconnect_link(self.now),
            UserAction::ReconnectNetwork => self.network.disconnect_time = None,
            UserAction::FlipBit(bit_index) => self.flip_bit(bit_index.into()),
            UserAction::ResetTrains => {
                self.collision_time = None;
                for (index, train) in self.trains.iter_mut().enumerate() {
                    *train = Train::new(index, std::mem::take(&mut train.decoder));
                }
            }
        }
    }

    fn get_time(&self) -> Nanos {
        self.now
    }

    fn get_end_time(&self) -> Nanos {
        self.end_time
    }

    fn get_initial_time(&self) -> Nanos {
        Nanos::from_secs(5)
    }

    fn get_step_times(&self) -> StepTimes {
        StepTimes {
            previous: self.current_transmission.start_time,
            next: self.current_transmission.end_time,
        }
    }

    fn get_results(&self) -> impl Serialize {
        let mode = self.get_speed_step_mode();
        if let Some(recording) = &self.recording {
            return Report::Recording(RecordingReport::new(recording, mode));
        }
        Report::Railway(RailwayReport {
            decoded: DecodedPacketReport::new(self.workbench_packet, mode),
            description: describe_packet(self.workbench_packet, mode),
            packets_sent: self.sent_packet_count,
            packets_dropped: self.station.dropped_packet_count,
            is_disconnected: self.network.is_disconnected(),
            has_collided: self.collision_time.is_some(),
            collision_time_ms: self.collision_time.map(|time| time / MILLISECOND),
            turnouts_thrown: [self.turnouts.is_west_thrown, self.turnouts.is_east_thrown],
            trains: (0..TRAIN_COUNT)
                .map(|index| self.create_train_report(index))
                .collect(),
        })
    }

    fn format_clock(&self) -> String {
        format!(
            "{}.{:03} s",
            self.now / SECOND,
            self.now % SECOND / MILLISECOND
        )
    }
}
