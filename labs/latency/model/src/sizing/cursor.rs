//! Helpers for resumable work that makes several passes over a recording.

use std::ops::Range;

/// The position of the next entry to process.
#[derive(Clone, Copy, Debug)]
pub struct PassCursor {
    pub pass_index: usize,
    entry_index: usize,
    entry_count: usize,
}

impl PassCursor {
    pub fn new(entry_count: usize) -> Self {
        Self {
            pass_index: 0,
            entry_index: 0,
            entry_count,
        }
    }

    /// Advances over up to `max_count` entries of the current pass, and returns their indexes.
    pub fn take_batch(&mut self, max_count: usize) -> Range<usize> {
        let start = self.entry_index;
        self.entry_index = self.entry_count.min(start.saturating_add(max_count));
        start..self.entry_index
    }

    pub fn is_pass_complete(&self) -> bool {
        self.entry_index == self.entry_count
    }

    pub fn start_next_pass(&mut self) {
        self.pass_index += 1;
        self.entry_index = 0;
    }

    pub fn get_progress_percent(&self, pass_count: usize) -> u64 {
        let pass_percent = self.entry_index as u64 * 100 / self.entry_count as u64;
        (self.pass_index as u64 * 100 + pass_percent) / pass_count as u64
    }
}

/// The item at `index`, after extending `items` with defaults as needed. Growing on demand spreads
/// the cost of initializing many clients over many steps.
pub fn get_or_grow<T: Default>(items: &mut Vec<T>, index: u32) -> &mut T {
    let index = index as usize;
    if items.len() <= index {
        items.resize_with(index + 1, T::default);
    }
    &mut items[index]
}
