//! The command station, which stores each locomotive's speed and schedules packets.

use kit_model::{Nanos, SECOND};

use crate::action::{MAX_THROTTLE_STEP, ThrottleCommand, ThrottleSetting};
use crate::config::StationConfig;
use crate::dcc::{
    Address, Command, FunctionGroup, Instruction, Packet, SpeedInstruction, SpeedStepMode,
};
use crate::roster::{TRAIN_ADDRESSES, TRAIN_COUNT, find_train_index};

/// With the heartbeat enabled, every train is stopped after this long without a throttle message.
const HEARTBEAT_TIMEOUT: Nanos = SECOND;
const MAX_QUEUE_LENGTH: usize = 64;
/// The address of an extra locomotive is this plus its index in the refresh table.
const EXTRA_LOCO_BASE_ADDRESS: u16 = 5_000;

/// In transmission order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    ColdStart,
    Emergency,
    Speed,
    Other,
}

#[derive(Clone, Copy, Debug)]
struct QueuedPacket {
    packet: Packet,
    priority: Priority,
    remaining_send_count: u8,
}

/// One locomotive's entry in the refresh table.
#[derive(Clone, Copy, Debug, Default)]
pub struct LocoSlot {
    pub setting: ThrottleSetting,
    is_emergency_stop: bool,
    function_bits: u32,
    /// The functions that were ever on. Only their groups, and F0 to F4, are refreshed.
    used_function_bits: u32,
    /// The sequence number of the last speed command that was applied.
    applied_sequence: u32,
    highest_received_sequence: u32,
}

impl LocoSlot {
    /// Whether an older command has overwritten a newer one.
    pub fn is_stale(&self) -> bool {
        self.applied_sequence < self.highest_received_sequence
    }
}

#[derive(Clone, Debug)]
pub struct CommandStation {
    pub slots: [LocoSlot; TRAIN_COUNT],
    /// Whether a heartbeat timeout has stopped a train, with no speed command since.
    pub is_halted: bool,
    /// Packets that were dropped because the queue was full.
    pub dropped_packet_count: u64,
    pub(crate) config: StationConfig,
    pub(super) last_message_time: Nanos,
    /// Sorted by priority, and FIFO within a priority.
    queue: Vec<QueuedPacket>,
    refresh_count: u32,
    previous_packet: Packet,
}

impl CommandStation {
    pub(super) fn new(config: StationConfig) -> Self {
        let mut station = Self {
            slots: [LocoSlot::default(); TRAIN_COUNT],
            is_halted: false,
            dropped_packet_count: 0,
            config,
            last_message_time: Nanos::ZERO,
            queue: Vec::new(),
            refresh_count: 0,
            previous_packet: Command::Idle.to_packet(),
        };
        station.enqueue_packet(Command::Reset.to_packet(), Priority::ColdStart, 20);
        station.enqueue_packet(Command::Idle.to_packet(), Priority::ColdStart, 10);
        station
    }

    pub(super) fn get_throttle_settings(&self) -> [ThrottleSetting; TRAIN_COUNT] {
        self.slots.map(|slot| slot.setting)
    }

    pub(super) fn handle_command(&mut self, sequence: u32, command: ThrottleCommand) {
        match command {
            ThrottleCommand::SetSpeed {
                train_index,
                setting,
            } => self.set_speed(sequence, train_index, setting),
            ThrottleCommand::SetHeadlight { train_index, is_on } => {
                let function_bits = self.slots[train_index].function_bits & !1 | u32::from(is_on);
                self.set_functions(train_index, FunctionGroup::F0ToF4, function_bits);
            }
            ThrottleCommand::EmergencyStop => self.apply_emergency_stop(sequence),
            ThrottleCommand::SetTurnouts { is_thrown } => {
                for (is_active, send_count) in [(true, 4), (false, 1)] {
                    for output in [1, 2] {
                        let command = Command::Accessory {
                            output,
                            is_closed: !is_thrown,
                            is_active,
                        };
                        self.enqueue_packet(command.to_packet(), Priority::Other, send_count);
                    }
                }
            }
            ThrottleCommand::SendPacket(packet) => {
                if let Some(Command::MultiFunction(address, instruction)) =
                    Command::from_packet(packet, self.config.speed_step_mode)
                    && let Instruction::Functions {
                        group,
                        function_bits,
                    } = instruction
                    && let Some(train_index) = find_train_index(address)
                {
                    self.set_functions(train_index, group, function_bits);
                } else {
                    self.enqueue_packet(packet, Priority::Other, 5);
                }
            }
        }
    }

    fn set_speed(&mut self, sequence: u32, train_index: usize, setting: ThrottleSetting) {
        let slot = &mut self.slots[train_index];
        slot.highest_received_sequence = slot.highest_received_sequence.max(sequence);
        if self.config.has_sequence_numbers && sequence < slot.highest_received_sequence {
            return;
        }
        slot.applied_sequence = sequence;
        slot.setting = setting;
        slot.is_emergency_stop = false;
        self.is_halted = false;
        self.enqueue_speed_change(train_index);
    }

    fn apply_emergency_stop(&mut self, sequence: u32) {
        // The refresh cycle repeats the stop, for any locomotive that misses the broadcast.
        for slot in &mut self.slots {
            slot.highest_received_sequence = slot.highest_received_sequence.max(sequence);
            slot.applied_sequence = slot.highest_received_sequence;
            slot.setting.step = 0;
            slot.is_emergency_stop = true;
        }
        self.queue
            .retain(|queued| !matches!(queued.priority, Priority::Speed | Priority::Emergency));
        let stop = Command::BroadcastStop {
            is_emergency_stop: true,
            is_forward: true,
            should_ignore_direction: true,
        };
        self.enqueue_packet(stop.to_packet(), Priority::Emergency, 5);
    }

    fn set_functions(&mut self, train_index: usize, group: FunctionGroup, function_bits: u32) {
        let slot = &mut self.slots[train_index];
        let mask = group.get_mask();
        slot.function_bits = slot.function_bits & !mask | function_bits & mask;
        slot.used_function_bits |= slot.function_bits;
        if self.config.should_prioritize_changes {
            let packet = self.create_function_packet(train_index, group);
            self.enqueue_packet(packet, Priority::Other, 3);
        }
    }

    /// Queues a train's speed ahead of the refresh cycle, replacing any unsent speed for it.
    fn enqueue_speed_change(&mut self, train_index: usize) {
        let packet = self.create_speed_packet(train_index);
        self.queue.retain(|queued| {
            queued.priority != Priority::Speed
                || queued.packet.get_address() != packet.get_address()
        });
        if self.config.should_prioritize_changes {
            self.enqueue_packet(packet, Priority::Speed, 3);
        }
    }

    fn enqueue_packet(&mut self, packet: Packet, priority: Priority, send_count: u8) {
        if priority == Priority::Other && self.queue.len() >= MAX_QUEUE_LENGTH {
            self.dropped_packet_count += 1;
            return;
        }
        let index = self
            .queue
            .partition_point(|queued| queued.priority <= priority);
        self.queue.insert(
            index,
            QueuedPacket {
                packet,
                priority,
                remaining_send_count: send_count,
            },
        );
    }

    /// An extra locomotive is always stopped, with every function off.
    fn get_slot(&self, slot_index: usize) -> LocoSlot {
        self.slots.get(slot_index).copied().unwrap_or_default()
    }

    fn create_speed_packet(&self, slot_index: usize) -> Packet {
        let slot = self.get_slot(slot_index);
        let mode = self.config.speed_step_mode;
        let step = (u16::from(slot.setting.step) * u16::from(mode.get_max_step()))
            .div_ceil(u16::from(MAX_THROTTLE_STEP));
        let instruction = Instruction::Speed(SpeedInstruction {
            mode,
            step: step as u8,
            is_emergency_stop: slot.is_emergency_stop,
            is_forward: !slot.setting.is_reverse,
            has_control_bit: mode == SpeedStepMode::Steps14 && slot.function_bits & 1 == 1,
        });
        Command::MultiFunction(get_slot_address(slot_index), instruction).to_packet()
    }

    fn create_function_packet(&self, slot_index: usize, group: FunctionGroup) -> Packet {
        let function_bits = self.get_slot(slot_index).function_bits;
        let instruction = Instruction::Functions {
            group,
            function_bits,
        };
        Command::MultiFunction(get_slot_address(slot_index), instruction).to_packet()
    }

    /// Selects the packet whose transmission starts at `now`.
    pub(super) fn schedule_packet(&mut self, now: Nanos) -> Packet {
        if self.config.has_heartbeat
            && now.saturating_sub(self.last_message_time) > HEARTBEAT_TIMEOUT
        {
            self.halt_trains();
        }
        self.previous_packet = self
            .take_queued_packet()
            .or_else(|| self.take_refresh_packet())
            .unwrap_or_else(|| Command::Idle.to_packet());
        self.previous_packet
    }

    fn halt_trains(&mut self) {
        for train_index in 0..TRAIN_COUNT {
            if self.slots[train_index].setting.step > 0 {
                self.slots[train_index].setting.step = 0;
                self.is_halted = true;
                self.enqueue_speed_change(train_index);
            }
        }
    }

    /// Packets for one decoder must be 5 ms apart. Any packet between them lasts longer than that.
    fn is_same_decoder_as_previous(&self, packet: Packet) -> bool {
        let previous_address = self.previous_packet.get_address();
        match packet.get_address() {
            Some(address) => {
                previous_address == Some(address) || previous_address == Some(Address::BROADCAST)
            }
            None => packet.as_bytes().first() == self.previous_packet.as_bytes().first(),
        }
    }

    fn take_queued_packet(&mut self) -> Option<Packet> {
        let index = self.queue.iter().position(|queued| {
            queued.priority <= Priority::Emergency
                || !self.is_same_decoder_as_previous(queued.packet)
        })?;
        let queued = &mut self.queue[index];
        queued.remaining_send_count -= 1;
        let packet = queued.packet;
        self.queue.retain(|queued| queued.remaining_send_count > 0);
        Some(packet)
    }

    /// Rounds of speeds alternate with rounds of functions. A locomotive's queued packet always
    /// precedes its refresh, so no refresh separates the two copies of a CV write.
    fn take_refresh_packet(&mut self) -> Option<Packet> {
        let slot_count = TRAIN_COUNT as u32 + u32::from(self.config.extra_loco_count);
        let slot_index = (self.refresh_count % slot_count) as usize;
        let round = (self.refresh_count / slot_count) as usize;
        let packet = if round.is_multiple_of(2) {
            self.create_speed_packet(slot_index)
        } else {
            let group = FunctionGroup::ALL[round / 2 % FunctionGroup::ALL.len()];
            let is_used = self.get_slot(slot_index).used_function_bits & group.get_mask() != 0;
            let refreshed_group = if is_used {
                group
            } else {
                FunctionGroup::F0ToF4
            };
            self.create_function_packet(slot_index, refreshed_group)
        };
        if self.is_same_decoder_as_previous(packet) {
            return None;
        }
        self.refresh_count += 1;
        Some(packet)
    }
}

fn get_slot_address(slot_index: usize) -> Address {
    let extra_loco_address = Address {
        number: EXTRA_LOCO_BASE_ADDRESS + slot_index as u16,
        is_long: true,
    };
    TRAIN_ADDRESSES
        .get(slot_index)
        .copied()
        .unwrap_or(extra_loco_address)
}
