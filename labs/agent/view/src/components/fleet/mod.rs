//! A day of durable runs.

mod panel;
mod results;

pub use panel::FleetPanel;
pub use results::FleetResults;
