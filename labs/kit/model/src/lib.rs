//! Code shared by every lab's model. Nothing here uses a browser, reads a clock or does I/O.
//!
//! A lab declares its [`Param`]s and [`Preset`]s in a [`Lab`]. [`Settings`] are validated values
//! for those parameters. A lab with a clock also implements [`Simulation`], and a [`Timeline`] then
//! provides seeking, stepping and the replay of user actions.

mod decimal;
pub mod format;
mod import;
mod job;
mod params;
mod percentile;
mod report;
mod simulation;
mod suggestion;
mod time;

pub use decimal::Decimal;
pub use import::{Importer, MAX_FILE_MEGABYTES};
pub use job::Job;
pub use params::{
    ACTIONS_PARAM_NAME, Choice, ChoiceEnum, FlagSet, Lab, PRESET_PARAM_NAME, Param, ParamError,
    ParamKind, Preset, SEED, Settings, SliderRange, UNTIL,
};
pub use percentile::find_percentile;
pub use report::serialize_report;
pub use simulation::{
    Action, EventQueue, MAX_ACTIONS, NoAction, RandomStream, Simulation, StepTimes, Timeline,
    TooManyActionsError, create_actions_param,
};
pub use suggestion::{ParamChange, Suggestion};
pub use time::{DAY, HOUR, MICROSECOND, MILLISECOND, MINUTE, Nanos, SECOND};
