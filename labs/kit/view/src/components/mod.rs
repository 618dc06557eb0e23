//! The components that labs are assembled from.

mod button;
mod chart;
mod containers;
mod figure;
mod file_input;
mod inputs;
mod lab_shell;
mod legend;
mod param_control;
mod presets;
mod share_bar;
mod status_panel;
mod table;
mod transport_bar;

pub use button::{Button, Icon, format_aria_bool};
pub use chart::Chart;
pub use containers::{Disclosure, ScrollRegion};
pub use figure::Figure;
pub use file_input::FileInput;
pub use inputs::{RangeInput, Select, SelectOption};
pub use lab_shell::{LabShell, Poster};
pub use legend::{Legend, Swatch};
pub use param_control::{FlagCheckbox, ParamControl, ParamGroup};
pub use presets::{PresetButton, PresetPicker};
pub use status_panel::{StatusPanel, SuggestionButton};
pub use table::{Table, TableRows, create_row};
pub use transport_bar::TransportBar;
