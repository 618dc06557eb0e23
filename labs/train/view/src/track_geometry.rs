//! Converts track positions to SVG coordinates, whose origin is the centre of the oval.

use std::f32::consts::PI;

use kit_view::Point;
use train_model::simulation::layout::{CURVE_LENGTH, LAP_LENGTH, PASSING_SECTION, STRAIGHT_LENGTH};

const CURVE_RADIUS: i32 = (CURVE_LENGTH as f32 / PI) as i32;
/// The distance between the loop and the main line.
const LOOP_OFFSET: f32 = 190.0;

/// Bhaskara's approximation, for `half_turns` from 0 to 1.
fn approximate_sine(half_turns: f32) -> f32 {
    let product = half_turns * (1.0 - half_turns);
    16.0 * product / (5.0 - 4.0 * product)
}

pub fn compute_track_point(position: i32, is_on_loop: bool) -> Point {
    let position = position.rem_euclid(LAP_LENGTH);
    if position < LAP_LENGTH / 2 {
        return compute_first_half_point(position, is_on_loop);
    }
    // The second half is the first rotated by 180°, without the loop.
    let (x, y) = compute_first_half_point(position - LAP_LENGTH / 2, false);
    (-x, -y)
}

/// A point on the top straight or the right curve.
fn compute_first_half_point(position: i32, is_on_loop: bool) -> Point {
    if position < STRAIGHT_LENGTH {
        let turnout_distance = position.min(STRAIGHT_LENGTH - position);
        let fraction = (turnout_distance as f32 / PASSING_SECTION.start as f32).min(1.0);
        let smoothstep = fraction * fraction * (3.0 - 2.0 * fraction);
        let offset = if is_on_loop {
            smoothstep * LOOP_OFFSET
        } else {
            0.0
        };
        return (
            position - STRAIGHT_LENGTH / 2,
            -CURVE_RADIUS - offset as i32,
        );
    }
    let half_turns = (position - STRAIGHT_LENGTH) as f32 / CURVE_LENGTH as f32;
    let sine = approximate_sine(half_turns);
    let cosine = approximate_sine((half_turns - 0.5).abs()) * (0.5 - half_turns).signum();
    (
        STRAIGHT_LENGTH / 2 + (sine * CURVE_RADIUS as f32) as i32,
        -(cosine * CURVE_RADIUS as f32) as i32,
    )
}

/// SVG path data from position `start` to position `end`, in `segment_count` straight lines.
pub fn format_track_path(start: i32, end: i32, is_on_loop: bool, segment_count: i32) -> String {
    let mut path = String::new();
    for index in 0..=segment_count {
        let (x, y) = compute_track_point(start + (end - start) * index / segment_count, is_on_loop);
        let command = if index == 0 { 'M' } else { 'L' };
        path += &format!("{command}{x} {y}");
    }
    path
}
