//! An oval with a passing loop, and the trains on it. Positions are in track units, clockwise from
//! the left end of the top straight.

use std::ops::Range;

use kit_model::Nanos;

use super::decoder::Decoder;
use super::train_state::TrainState;
use crate::roster::TRAIN_COUNT;

pub const STRAIGHT_LENGTH: i32 = 1_900;
pub const CURVE_LENGTH: i32 = 1_600;
pub const LAP_LENGTH: i32 = 2 * (STRAIGHT_LENGTH + CURVE_LENGTH);
pub const TRAIN_LENGTH: i32 = 880;
/// From the west turnout to the east turnout.
pub const LOOP_SECTION: Range<i32> = 0..STRAIGHT_LENGTH;
/// Where the loop has enough clearance from the main line for two trains to pass.
pub const PASSING_SECTION: Range<i32> = 380..STRAIGHT_LENGTH - 380;
pub const DIRTY_SECTION: Range<i32> = 4_000..5_300;
/// Each train's initial head position, and whether that is on the loop.
const INITIAL_POSITIONS: [(i32, bool); TRAIN_COUNT] = [(2_400, false), (1_400, true)];
const MICROUNITS_PER_UNIT: i64 = 1_000_000;

/// The two turnouts. A thrown turnout leads to the loop. Both are sprung, so a train can always
/// leave the loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Turnouts {
    pub is_west_thrown: bool,
    pub is_east_thrown: bool,
}

#[derive(Clone, Debug)]
pub struct Train {
    pub decoder: Decoder,
    pub state: TrainState,
    /// The route that the train took at the last facing turnout.
    pub is_on_loop: bool,
    head_position_microunits: i64,
}

impl Train {
    pub(super) fn new(train_index: usize, decoder: Decoder) -> Self {
        let (head_position, is_on_loop) = INITIAL_POSITIONS[train_index];
        Self {
            decoder,
            state: TrainState::Stopped,
            is_on_loop,
            head_position_microunits: i64::from(head_position) * MICROUNITS_PER_UNIT,
        }
    }

    /// The position of the front of the locomotive.
    pub(super) fn get_head_position(&self) -> i32 {
        (self.head_position_microunits / MICROUNITS_PER_UNIT) as i32
    }

    /// The head position after `elapsed` at the current speed.
    pub(super) fn predict_head_position(&self, elapsed: Nanos) -> i32 {
        (self.predict_position_microunits(elapsed) / MICROUNITS_PER_UNIT) as i32
    }

    /// Each speed step is ten track units a second.
    fn predict_position_microunits(&self, elapsed: Nanos) -> i64 {
        let distance = self.decoder.speed * elapsed.0 as i64 / 100_000_000;
        (self.head_position_microunits + distance)
            .rem_euclid(i64::from(LAP_LENGTH) * MICROUNITS_PER_UNIT)
    }

    fn is_occupying(&self, section: Range<i32>) -> bool {
        (self.get_head_position() - section.start).rem_euclid(LAP_LENGTH)
            < section.end - section.start + TRAIN_LENGTH
    }

    pub(super) fn advance_position(&mut self, elapsed: Nanos, turnouts: Turnouts) {
        if !self.is_occupying(LOOP_SECTION) {
            self.is_on_loop = if self.decoder.speed < 0 {
                turnouts.is_east_thrown
            } else {
                turnouts.is_west_thrown
            };
        }
        self.head_position_microunits = self.predict_position_microunits(elapsed);
    }

    pub(super) fn is_colliding_with(&self, other: &Self) -> bool {
        let distance_ahead =
            (other.get_head_position() - self.get_head_position()).rem_euclid(LAP_LENGTH);
        let (follower_head, gap) = if distance_ahead < LAP_LENGTH / 2 {
            (self.get_head_position(), distance_ahead)
        } else {
            (other.get_head_position(), LAP_LENGTH - distance_ahead)
        };
        // The trains overlap from the leader's tail to the follower's head.
        let leader_tail = follower_head + gap - TRAIN_LENGTH;
        let is_passing = self.is_on_loop != other.is_on_loop
            && PASSING_SECTION.contains(&follower_head)
            && PASSING_SECTION.contains(&leader_tail);
        gap < TRAIN_LENGTH && !is_passing
    }

    pub(super) fn update_state(&mut self, has_collided: bool) {
        let decoder = &self.decoder;
        let is_on_turnout = self.is_occupying(LOOP_SECTION.start..PASSING_SECTION.start)
            || self.is_occupying(PASSING_SECTION.end..LOOP_SECTION.end);
        let target = if has_collided || decoder.has_timed_out() {
            TrainState::Error
        } else if decoder.speed == 0 {
            TrainState::Stopped
        } else if self.is_on_loop && is_on_turnout {
            TrainState::Switching
        } else if decoder.is_braking() {
            TrainState::Braking
        } else if decoder.speed == decoder.get_target_speed() {
            TrainState::Moving
        } else {
            TrainState::Accelerating
        };
        self.state = self.state.get_next_state(target);
    }
}
