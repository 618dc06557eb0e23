//! The lab's settings as typed values.

use kit_model::{Decimal, Nanos, Param, SEED, Settings};

use crate::dcc::{EncoderConfig, HalfBitDuration, Packet, SpeedStepMode};
use crate::params;
use crate::parser::parse_packet;

#[derive(Clone, Copy, Debug)]
pub struct Config {
    pub seed: u64,
    pub duration: Nanos,
    /// The speed step that the throttle requests for train 0 at time 0.
    pub initial_step: u8,
    pub network: NetworkConfig,
    pub station: StationConfig,
    pub encoder: EncoderConfig,
    pub dropouts_per_second: u64,
    /// CV3.
    pub acceleration_rate: u8,
    /// CV4.
    pub deceleration_rate: u8,
    /// CV11.
    pub packet_timeout: u8,
    pub workbench_packet: Packet,
}

#[derive(Clone, Copy, Debug)]
pub struct NetworkConfig {
    pub min_delay: Nanos,
    /// Each message is delayed by up to this much more, which can reorder messages.
    pub max_extra_delay: Nanos,
    pub loss_percent: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct StationConfig {
    pub speed_step_mode: SpeedStepMode,
    /// Whether the station stops every train when the throttle's messages time out.
    pub has_heartbeat: bool,
    /// Whether a speed command older than one already received is dropped.
    pub has_sequence_numbers: bool,
    /// Whether a change is queued at once, instead of waiting for the refresh cycle.
    pub should_prioritize_changes: bool,
    /// Locomotives that are in the refresh table but not on the layout.
    pub extra_loco_count: u16,
}

impl Config {
    pub fn from_settings(settings: &Settings) -> Self {
        let is_enabled = |param: &Param| settings.get_text(param) == "on";
        let jitter_ns = settings.get_decimal(&params::JITTER).billionths * 1_000 / Decimal::SCALE;
        let stall_duration_ns = settings.get_integer(&params::STALL_DURATION) * 1_000;
        Self {
            seed: settings.get_integer(&SEED),
            duration: settings.get_secs(&params::DURATION),
            initial_step: settings.get_integer(&params::INITIAL_SPEED) as u8,
            network: NetworkConfig {
                min_delay: settings.get_millis(&params::DELAY),
                max_extra_delay: settings.get_millis(&params::EXTRA_DELAY),
                loss_percent: settings.get_integer(&params::LOSS),
            },
            station: StationConfig {
                speed_step_mode: settings.get_choice(&params::SPEED_STEP_MODE),
                has_heartbeat: is_enabled(&params::HEARTBEAT),
                has_sequence_numbers: is_enabled(&params::SEQUENCE_NUMBERS),
                should_prioritize_changes: is_enabled(&params::PRIORITY),
                extra_loco_count: settings.get_integer(&params::EXTRA_LOCO_COUNT) as u16,
            },
            encoder: EncoderConfig {
                jitter: jitter_ns as HalfBitDuration,
                stalls_per_second: settings.get_integer(&params::STALL_RATE),
                stall_duration: stall_duration_ns as HalfBitDuration,
            },
            dropouts_per_second: settings.get_integer(&params::DROPOUT_RATE),
            acceleration_rate: settings.get_integer(&params::CV3) as u8,
            deceleration_rate: settings.get_integer(&params::CV4) as u8,
            packet_timeout: settings.get_integer(&params::CV11) as u8,
            workbench_packet: parse_packet(settings.get_text(&params::PACKET)).unwrap_or_default(),
        }
    }
}
