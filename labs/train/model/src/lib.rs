//! The train lab's model: a railway driven through Digital Command Control (DCC).
//!
//! In a [`RailwaySimulation`], a network carries throttle commands to the command station, which
//! schedules each [`dcc::Packet`]. A [`dcc::Encoder`] converts the packet to half-bit durations,
//! and a [`dcc::Receiver`] in each decoder converts them back. Those durations are a decoder's only
//! input.

mod action;
mod config;
pub mod dcc;
pub mod format;
pub mod histogram;
pub mod oscilloscope;
pub mod params;
mod parser;
mod presets;
pub mod recording;
mod report;
mod roster;
pub mod simulation;
pub mod status;

use std::sync::Arc;

use kit_model::{Importer, Lab, Settings, Simulation, Timeline};

pub use action::{MAX_THROTTLE_STEP, ThrottleCommand, ThrottleSetting, UserAction};
pub use parser::parse_packet;
pub use roster::{TRAIN_ADDRESSES, TRAIN_COUNT};
pub use simulation::RailwaySimulation;

use recording::{VcdError, VcdImporter};

pub static LAB: Lab = Lab {
    name: "train",
    title: "Train lab",
    question: "What stops a train that cannot hear you?",
    tagline: "Drag the throttle. Then cut the network and try to stop.",
    tags: &[],
    params: params::ALL,
    presets: presets::ALL,
};

/// The report of `fieldlab run train`. With `file_text`, it lists the packets in that VCD
/// recording.
pub fn create_report(settings: Settings, file_text: Option<&str>) -> Result<String, VcdError> {
    let mut simulation = RailwaySimulation::from_settings(&settings);
    if let Some(text) = file_text {
        simulation.recording = Some(Arc::new(VcdImporter::default().import_text(text)?));
    }
    Ok(Timeline::from_simulation(simulation, settings).create_report())
}
