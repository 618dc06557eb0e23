//! Line and column numbers for syntax errors.

use thiserror::Error;

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum SyntaxCause {
    #[error("the JSON is cut off")]
    Truncated,
    #[error("this is not valid JSON")]
    UnexpectedToken,
    #[error("a string is longer than the limit of 32 MB")]
    StringTooLong,
    #[error("the JSON nests more than 256 deep, which is the limit")]
    TooDeep,
    #[error("one record holds more than 2,000,000 values, which is the limit")]
    TooManyValues,
}

/// `line` and `column` start at 1, and `column` counts bytes.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("line {line}, column {column}: {cause}")]
pub struct SyntaxError {
    pub line: u32,
    pub column: usize,
    pub cause: SyntaxCause,
}

/// Converts offsets in an input buffer, from which bytes are drained, to lines and columns.
#[derive(Default)]
pub struct LineTracker {
    drained_byte_count: usize,
    newline_count: u32,
    /// The file offset of the current line.
    line_start: usize,
    /// The number of bytes of whitespace between the current line's tokens.
    whitespace_byte_count: usize,
    last_nonblank_line: u32,
    last_nonblank_end_column: usize,
}

impl LineTracker {
    pub fn get_line(&self) -> u32 {
        self.newline_count + 1
    }

    pub fn is_line_start(&self, offset: usize) -> bool {
        self.get_column(offset) == 1
    }

    pub fn record_drain(&mut self, byte_count: usize) {
        self.drained_byte_count += byte_count;
    }

    pub fn record_whitespace(&mut self, byte_count: usize) {
        self.whitespace_byte_count += byte_count;
    }

    /// Excludes `byte_count` bytes of the current line from column numbers.
    pub fn exclude_bytes(&mut self, byte_count: usize) {
        self.line_start += byte_count;
    }

    pub fn record_newline(&mut self, offset: usize) {
        let column = self.get_column(offset);
        if column - 1 > self.whitespace_byte_count {
            self.last_nonblank_line = self.get_line();
            self.last_nonblank_end_column = column;
        }
        self.whitespace_byte_count = 0;
        self.newline_count += 1;
        self.line_start = self.drained_byte_count + offset + 1;
    }

    /// Advances to the last line of `value`, which starts at `offset`.
    pub fn record_value(&mut self, value: &str, offset: usize, newline_count: u32) {
        if newline_count > 0
            && let Some(last_newline) = value.rfind('\n')
        {
            self.newline_count += newline_count - 1;
            self.record_newline(offset + last_newline);
        }
    }

    pub fn create_error(&self, offset: usize, cause: SyntaxCause) -> SyntaxError {
        SyntaxError {
            line: self.get_line(),
            column: self.get_column(offset),
            cause,
        }
    }

    /// An error at the end of the last complete line that is not blank.
    pub fn create_truncation_error(&self) -> SyntaxError {
        SyntaxError {
            line: self.last_nonblank_line,
            column: self.last_nonblank_end_column,
            cause: SyntaxCause::Truncated,
        }
    }

    fn get_column(&self, offset: usize) -> usize {
        self.drained_byte_count + offset - self.line_start + 1
    }
}
