//! Sizes a limiter from a recording. Only the limiter is replayed, over the entire file: there are
//! no workers, retries, crowd or playhead.

mod analysis;
mod cursor;
mod error;
mod grid;
mod job;
mod result;
mod trial;
mod warnings;

pub use analysis::SizingAnalysis;
pub use error::ReplayError;
pub use grid::{GRID_SIZE, RefusalGrid};
pub use job::SizingJob;
pub use result::{Ambiguity, ClientRefusals, CountRange, PassOutcome, RefusalStats, SizingResult};
