//! The simulated railway: throttle, network, command station, decoders and track layout.

mod decoder;
pub mod layout;
mod network;
mod railway;
mod station;
mod throttle;
mod train_state;
mod transmission;

pub use decoder::{Decoder, SPEED_UNITS_PER_STEP};
pub use network::{InFlightMessage, Message, Network};
pub use railway::RailwaySimulation;
pub use station::{CommandStation, LocoSlot};
pub use throttle::Throttle;
pub use train_state::TrainState;
pub use transmission::Transmission;
