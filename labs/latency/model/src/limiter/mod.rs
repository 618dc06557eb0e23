//! Rate limiters in exact integer arithmetic. Times must never decrease from call to call.
//!
//! With a rounded [`Clock`], a limiter knows only the second of each request, and decides for the
//! worst arrival times within those seconds. If it refuses nothing, the same rule refuses nothing
//! at the true times. For requests of equal cost, it refuses at least as many as at the true times.

mod bucket;
mod dispatch;
mod keyed;
mod rule;
mod sliding_log;
mod window_counter;

pub(crate) use bucket::{TokenBucket, UNITS_PER_TOKEN};
pub use dispatch::Limiter;
pub use keyed::KeyedLimiter;
pub use rule::{Clock, Rule};
pub(crate) use sliding_log::SlidingLog;
