//! The lab's components. Each mode has a main panel, and a details panel that a compact lab omits.

mod day_mode;
mod diagram;
mod drift_chart;
mod job_button;
mod more_settings;
mod parties;
mod payments_lab;
mod search_mode;
mod step_mode;

pub use payments_lab::PaymentsLab;
