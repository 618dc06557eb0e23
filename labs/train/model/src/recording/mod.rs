//! Logic analyser recordings: VCD import and export, and the packets in a recorded signal.

mod analyzer;
mod decoded;
mod error;
mod vcd;

pub use decoded::{RecordedFrame, Recording};
pub use error::{VcdError, VcdErrorKind};
pub use vcd::{VcdImporter, format_vcd};
