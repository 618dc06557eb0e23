mod export_panel;
mod lanes;
mod results_panel;
mod run_status;
mod settings_controls;
mod sizing_panel;
mod sizing_results;

pub use export_panel::ExportPanel;
pub use lanes::{LaneList, SceneLegend};
pub use results_panel::ResultsPanel;
pub use run_status::RunStatus;
pub use settings_controls::{AdvancedSettings, MainControls};
pub use sizing_panel::SizingPanel;
