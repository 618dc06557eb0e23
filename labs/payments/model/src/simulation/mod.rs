//! The state of one order, and its transitions. The state has no clock, random generator or log.

mod checkout;
mod enabled_moves;
mod event;
mod invariant_checks;
mod loss;
mod multiset;
mod provider;
mod reconciliation;
mod state;
mod status_updates;
mod transition;

pub use event::{Event, EventLog, Party};
pub use loss::{Loss, LossKind};
pub use state::{PaymentState, Screen};
