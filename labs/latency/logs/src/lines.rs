use std::mem::take;

use crate::error::LogError;

/// A longer line is skipped, and is not buffered in full.
pub const MAX_LINE_BYTES: usize = 1_000_000;

/// Splits chunks of text into lines, which may end with LF, CRLF or CR.
#[derive(Default)]
pub struct LineSplitter {
    /// The text after the last line break.
    pub partial_line: String,
    is_after_carriage_return: bool,
    /// Whether the current line exceeded [`MAX_LINE_BYTES`], and has already been emitted.
    is_discarding: bool,
}

impl LineSplitter {
    /// Calls `emit_line` for each line that `chunk` completes. A line is also emitted as soon as it
    /// exceeds [`MAX_LINE_BYTES`], and its remainder is discarded.
    pub fn push_chunk(
        &mut self,
        mut chunk: &str,
        mut emit_line: impl FnMut(&str) -> Result<(), LogError>,
    ) -> Result<(), LogError> {
        while !chunk.is_empty() {
            if take(&mut self.is_after_carriage_return) && chunk.starts_with('\n') {
                chunk = &chunk[1..];
                continue;
            }
            let line_end = memchr::memchr2(b'\n', b'\r', chunk.as_bytes());
            let is_complete = line_end.is_some();
            let (text, remainder) = chunk.split_at(line_end.unwrap_or(chunk.len()));
            if self.is_discarding {
                self.is_discarding = !is_complete;
            } else if is_complete && self.partial_line.is_empty() {
                emit_line(text)?;
            } else {
                self.partial_line += text;
                self.is_discarding = !is_complete && self.partial_line.len() > MAX_LINE_BYTES;
                if is_complete || self.is_discarding {
                    emit_line(&take(&mut self.partial_line))?;
                }
            }
            self.is_after_carriage_return = remainder.starts_with('\r');
            chunk = remainder.get(1..).unwrap_or_default();
        }
        Ok(())
    }
}
