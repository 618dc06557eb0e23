//! Building blocks for deterministic simulations.

mod actions;
mod event_queue;
mod interface;
mod random;
mod timeline;

pub use actions::{Action, MAX_ACTIONS, NoAction, create_actions_param};
pub use event_queue::EventQueue;
pub use interface::{Simulation, StepTimes};
pub use random::RandomStream;
pub use timeline::{Timeline, TooManyActionsError};
