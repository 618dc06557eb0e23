//! The contents of each chart: a drawing, and the same data as table rows.

mod common;
pub mod distribution;
pub mod sizing;
pub mod time_series;
pub mod trace;
