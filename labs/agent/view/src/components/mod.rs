//! The lab's components.

mod agent_lab;
mod comparison;
mod event_list;
mod event_row;
mod file_section;
mod fleet;
mod inspector;
mod interventions;
mod readout;
mod run_panel;
mod run_results;
mod settings;
mod stage;
mod tab_bar;

pub use agent_lab::AgentLab;
