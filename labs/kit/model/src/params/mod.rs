//! Declarations of labs and their parameters, and validated values for them.

mod choice;
mod error;
mod flag_set;
mod lab;
mod param;
mod settings;
mod standard;

pub use choice::{Choice, ChoiceEnum};
pub use error::ParamError;
pub use flag_set::FlagSet;
pub use lab::{Lab, Preset};
pub use param::{Param, ParamKind, SliderRange};
pub use settings::Settings;
pub use standard::{ACTIONS_PARAM_NAME, PRESET_PARAM_NAME, SEED, UNTIL};
