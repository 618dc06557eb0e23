//! The types of the splitter's state machine.

use super::position::SyntaxError;
use super::record::{List, Record};

/// The token that is valid next.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Expected {
    #[default]
    Document,
    FirstKey,
    Key,
    Colon,
    FirstElement,
    Value,
    Comma,
    /// Recovery from an error: the end of the line.
    LineEnd,
    /// Recovery from an error in a multiline document: a brace in the first column.
    UnindentedBrace,
}

/// An array or object that has not been closed.
#[derive(Clone, Copy, Default)]
pub struct Container {
    pub is_object: bool,
    /// Whether this object's keys can name lists.
    pub is_envelope: bool,
    /// Set if this array's elements are records.
    pub list: Option<List>,
    pub group_id: u32,
    pub line: u32,
    /// The splitter's `retained_text.len()` and `value_count` before this container.
    pub text_offset: usize,
    pub previous_value_count: usize,
}

/// The reason that scanning stops.
pub enum Interrupt {
    EndOfInput,
    Record(Record),
    Error(SyntaxError),
}

pub type ScanResult = Result<(), Interrupt>;
