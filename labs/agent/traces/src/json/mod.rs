//! JSON input. [`RecordSplitter`] finds the records in a file of any size. `serde_json` parses each
//! record once, into a tree that is read through [`Json`].

mod deserializer;
mod embedded;
mod lenient;
mod position;
mod record;
mod scan_state;
mod splitter;
mod token_bytes;
mod tree;
mod value;

pub use embedded::EmbeddedObject;
pub use position::{SyntaxCause, SyntaxError};
pub use record::{List, Record};
pub use splitter::RecordSplitter;
pub use value::{Json, parse_digits};
