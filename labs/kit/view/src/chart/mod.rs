//! Charts. plotters lays them out on a backend that produces a [`Drawing`](crate::Drawing), so
//! colors follow the theme through CSS classes, and no text is measured in the embedding page.

mod axis;
mod backend;
mod plot;

pub use axis::Axis;
pub use plot::{Plot, draw_chart};
