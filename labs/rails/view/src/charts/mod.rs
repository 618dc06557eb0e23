//! The lab's two charts, each as a drawing and as table rows.

mod fees;
mod log_scale;
mod times;

pub use fees::{create_fee_rows, draw_fee_chart, format_band_summary};
pub use times::{create_time_rows, draw_time_chart};
