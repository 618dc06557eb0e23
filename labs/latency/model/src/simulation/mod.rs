//! The components of a run: the traffic source, and a lane with its worker pool and metrics.

mod histogram;
mod lane;
mod metrics;
mod pool;
mod request;
mod ring_buffer;
mod traffic;

pub use histogram::Histogram;
pub use lane::{CompletedAttempt, Lane, Trace};
pub use metrics::{BIN_COUNT, LaneMetrics, TimeBin};
pub use pool::{Task, WorkerPool};
pub use request::{Outcome, Request};
pub use ring_buffer::RingBuffer;
pub(crate) use traffic::Traffic;
