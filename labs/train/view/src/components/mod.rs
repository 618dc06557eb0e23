//! The lab's components. They read [`LabState`](crate::state::LabState) from context.

mod advanced_settings;
mod charts;
mod control_buttons;
mod oscilloscope;
mod packet_workbench;
mod railway_status;
mod throttle_panel;
mod track_layout;

pub use advanced_settings::AdvancedSettings;
pub use charts::Charts;
pub use control_buttons::ControlButtons;
pub use oscilloscope::{Oscilloscope, OscilloscopeScreen};
pub use packet_workbench::PacketWorkbench;
pub use railway_status::RailwayStatus;
pub use throttle_panel::ThrottlePanel;
pub use track_layout::TrackLayout;
