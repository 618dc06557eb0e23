//! A locomotive's multi-function decoder. Its only inputs are half-bits and elapsed time.

use kit_model::Nanos;

use crate::dcc::{
    Address, Command, HalfBitDuration, Instruction, Packet, Receiver, SpeedInstruction,
    SpeedStepMode,
};

/// Speeds are in millionths of one step out of 126, and negative in reverse.
pub const SPEED_UNITS_PER_STEP: i64 = 1_000_000;
const MAX_SPEED: i64 = 126 * SPEED_UNITS_PER_STEP;
/// The unit of CV11. Manufacturers differ, so this value is the lab's choice.
const PACKET_TIMEOUT_UNIT: Nanos = Nanos::from_millis(250);

const CV_PRIMARY_ADDRESS: usize = 1;
pub(super) const CV_ACCELERATION_RATE: usize = 3;
pub(super) const CV_DECELERATION_RATE: usize = 4;
pub(super) const CV_PACKET_TIMEOUT: usize = 11;
const CV_EXTENDED_ADDRESS_HIGH: usize = 17;
const CV_EXTENDED_ADDRESS_LOW: usize = 18;
const CV_CONFIGURATION: usize = 29;

const CV29_REVERSED_DIRECTION: u8 = 1;
const CV29_28_SPEED_STEPS: u8 = 2;
const CV29_EXTENDED_ADDRESS: u8 = 32;

#[derive(Clone, Debug, Default)]
pub struct Decoder {
    /// Configuration variables, indexed by number. Writes to higher numbers are ignored.
    pub cvs: [u8; 30],
    pub speed: i64,
    pub is_reverse: bool,
    /// Bit `n` is function `n`. Function 0 is the headlight.
    pub function_bits: u32,
    /// Valid packets received, for any address.
    pub accepted_packet_count: u64,
    /// Since the last packet for this address or the broadcast address.
    time_since_packet: Nanos,
    target_speed: i64,
    receiver: Receiver,
    /// The last packet for this decoder. A CV write needs two identical packets in succession.
    previous_packet: Packet,
}

impl Decoder {
    pub fn new(address: Address, mode: SpeedStepMode) -> Self {
        let [high, low] = address.number.to_be_bytes();
        let mut cvs = [0_u8; 30];
        if address.is_long {
            cvs[CV_PRIMARY_ADDRESS] = 3;
            cvs[CV_EXTENDED_ADDRESS_HIGH] = 0xc0 + high;
            cvs[CV_EXTENDED_ADDRESS_LOW] = low;
            cvs[CV_CONFIGURATION] |= CV29_EXTENDED_ADDRESS;
        } else {
            cvs[CV_PRIMARY_ADDRESS] = low;
            cvs[CV_EXTENDED_ADDRESS_HIGH] = 0xc0;
        }
        if mode != SpeedStepMode::Steps14 {
            cvs[CV_CONFIGURATION] |= CV29_28_SPEED_STEPS;
        }
        Self {
            cvs,
            ..Self::default()
        }
    }

    pub fn get_address(&self) -> Address {
        let is_long = self.has_configuration_flag(CV29_EXTENDED_ADDRESS);
        let bytes = if is_long {
            [
                self.cvs[CV_EXTENDED_ADDRESS_HIGH] & 0x3f,
                self.cvs[CV_EXTENDED_ADDRESS_LOW],
            ]
        } else {
            [0, self.cvs[CV_PRIMARY_ADDRESS] & 0x7f]
        };
        Address {
            number: u16::from_be_bytes(bytes),
            is_long,
        }
    }

    pub fn has_timed_out(&self) -> bool {
        let timeout = PACKET_TIMEOUT_UNIT * u64::from(self.cvs[CV_PACKET_TIMEOUT]);
        !timeout.is_zero() && self.time_since_packet > timeout
    }

    pub fn get_target_speed(&self) -> i64 {
        self.target_speed
    }

    /// The magnitude of the current speed, truncated to a step out of 126.
    pub fn get_speed_step(&self) -> u8 {
        (self.speed / SPEED_UNITS_PER_STEP).unsigned_abs() as u8
    }

    pub fn is_braking(&self) -> bool {
        self.speed.signum() * (self.target_speed - self.speed) < 0
    }

    /// Returns whether `half_bits` contain a valid packet, for any address.
    pub fn receive_half_bits(&mut self, half_bits: &[HalfBitDuration]) -> bool {
        let Some(packet) = self.receiver.receive_packet(half_bits) else {
            return false;
        };
        self.accepted_packet_count += 1;
        if packet
            .get_address()
            .is_some_and(|address| address == self.get_address() || address == Address::BROADCAST)
        {
            self.execute_packet(packet);
            self.time_since_packet = Nanos::ZERO;
            self.previous_packet = packet;
        }
        true
    }

    /// Updates the timeout and the motor's speed. From stop to full speed takes CV3 × 0.896 s, and
    /// from full speed to stop takes CV4 × 0.896 s.
    pub(super) fn advance_time(&mut self, elapsed: Nanos) {
        self.time_since_packet += elapsed;
        if self.has_timed_out() {
            self.target_speed = 0;
        }
        let rate_cv = if self.is_braking() {
            CV_DECELERATION_RATE
        } else {
            CV_ACCELERATION_RATE
        };
        let rate = i64::from(self.cvs[rate_cv]);
        let max_change = (elapsed.0 as i64 * 126)
            .checked_div(rate * 896)
            .unwrap_or(MAX_SPEED);
        let is_changing_direction = self.speed.signum() * self.target_speed < 0;
        let next_target = if is_changing_direction {
            0
        } else {
            self.target_speed
        };
        self.speed += (next_target - self.speed).clamp(-max_change, max_change);
    }

    fn has_configuration_flag(&self, flag: u8) -> bool {
        self.cvs[CV_CONFIGURATION] & flag != 0
    }

    fn execute_packet(&mut self, packet: Packet) {
        let has_14_steps = !self.has_configuration_flag(CV29_28_SPEED_STEPS);
        let mode = if has_14_steps {
            SpeedStepMode::Steps14
        } else {
            SpeedStepMode::Steps28
        };
        match Command::from_packet(packet, mode) {
            Some(Command::Reset) => {
                self.target_speed = 0;
                self.speed = 0;
                self.is_reverse = false;
                self.function_bits = 0;
            }
            Some(Command::BroadcastStop {
                is_emergency_stop,
                is_forward,
                should_ignore_direction,
            }) => {
                if !should_ignore_direction {
                    self.set_direction(is_forward);
                }
                self.set_target_speed(0, is_emergency_stop);
            }
            Some(Command::MultiFunction(_, Instruction::Speed(speed))) => {
                self.execute_speed_instruction(speed)
            }
            Some(Command::MultiFunction(
                _,
                Instruction::Functions {
                    group,
                    function_bits,
                },
            )) => {
                // With 14 steps, the speed instruction controls function 0.
                let mask = group.get_mask() & !u32::from(has_14_steps);
                self.function_bits = self.function_bits & !mask | function_bits & mask;
            }
            Some(Command::MultiFunction(_, Instruction::WriteCv { cv, value }))
                if packet == self.previous_packet =>
            {
                if let Some(stored_value) = self.cvs.get_mut(usize::from(cv)) {
                    *stored_value = value;
                }
            }
            _ => {}
        }
    }

    fn execute_speed_instruction(&mut self, speed: SpeedInstruction) {
        let should_ignore_direction = speed.has_control_bit && speed.mode == SpeedStepMode::Steps28;
        if !should_ignore_direction {
            self.set_direction(speed.is_forward);
        }
        let magnitude = i64::from(speed.step) * MAX_SPEED / i64::from(speed.mode.get_max_step());
        self.set_target_speed(magnitude, speed.is_emergency_stop);
        if speed.mode == SpeedStepMode::Steps14 {
            self.function_bits = self.function_bits & !1 | u32::from(speed.has_control_bit);
        }
    }

    fn set_direction(&mut self, is_forward: bool) {
        self.is_reverse = is_forward == self.has_configuration_flag(CV29_REVERSED_DIRECTION);
    }

    fn set_target_speed(&mut self, magnitude: i64, is_emergency_stop: bool) {
        self.target_speed = if self.is_reverse {
            -magnitude
        } else {
            magnitude
        };
        if is_emergency_stop {
            self.speed = 0;
        }
    }
}
