//! Sorts entries by time in bounded steps. The standard library's sorts cannot be paused.

use std::ops::Range;

use kit_model::{Nanos, SECOND};

use crate::recording::{Entry, SecondCursor, SecondPosition};

const DIGIT_BITS: u32 = 12;
const BUCKET_COUNT: usize = 1 << DIGIT_BITS;
/// Two distinct integer seconds differ above this many bits of nanoseconds.
const SUBSECOND_BITS: u32 = 29;
const ENTRIES_PER_STEP: usize = 30_000;

/// A stable, resumable radix sort. If all times are integer seconds, it then spreads each second's
/// entries evenly over that second.
#[derive(Default)]
pub struct RadixSort {
    pub entries: Vec<Entry>,
    pub has_subsecond_times: bool,
    pub is_unsorted: bool,
    pub min_time: Nanos,
    pub max_time: Nanos,
    /// The number of low bits that are already sorted.
    shift: u32,
    /// For each digit, its entry count during counting, and then the index for its next entry.
    buckets: Vec<usize>,
    /// A copy of `entries`, filled during counting.
    scratch: Vec<Entry>,
    /// The start of the next batch in the current pass.
    next_index: usize,
    second_cursor: SecondCursor,
}

impl RadixSort {
    pub fn push_entry(&mut self, entry: Entry) {
        self.is_unsorted |= entry.time < self.max_time;
        if self.entries.is_empty() || entry.time < self.min_time {
            self.min_time = entry.time;
        }
        self.max_time = self.max_time.max(entry.time);
        self.has_subsecond_times |= !(entry.time % SECOND).is_zero();
        self.shift = if self.has_subsecond_times {
            0
        } else {
            SUBSECOND_BITS
        };
        self.entries.push(entry);
    }

    pub fn get_time_span(&self) -> Nanos {
        self.max_time - self.min_time
    }

    /// Processes one batch, and returns whether the work is complete. `entries` must not be empty.
    pub fn run_step(&mut self) -> bool {
        let entry_count = self.entries.len();
        let batch = self.next_index..entry_count.min(self.next_index + ENTRIES_PER_STEP);
        let is_last_batch = batch.end == entry_count;
        self.next_index = batch.end % entry_count;
        if !self.is_unsorted {
            if self.has_subsecond_times {
                return true;
            }
            self.spread_batch(batch);
            return is_last_batch;
        }
        if self.scratch.len() < entry_count {
            self.count_batch(batch);
            if is_last_batch {
                self.convert_counts_to_offsets();
            }
        } else {
            self.scatter_batch(batch);
            if is_last_batch {
                self.advance_digit();
            }
        }
        false
    }

    fn count_batch(&mut self, batch: Range<usize>) {
        self.buckets.resize(BUCKET_COUNT, 0);
        self.scratch
            .reserve_exact(self.entries.len() - self.scratch.len());
        self.scratch.extend_from_slice(&self.entries[batch.clone()]);
        for entry in &self.entries[batch] {
            self.buckets[extract_digit(entry.time - self.min_time, self.shift)] += 1;
        }
    }

    fn convert_counts_to_offsets(&mut self) {
        let mut offset = 0;
        for bucket in &mut self.buckets {
            let count = *bucket;
            *bucket = offset;
            offset += count;
        }
    }

    fn scatter_batch(&mut self, batch: Range<usize>) {
        for entry in &self.scratch[batch] {
            let offset = &mut self.buckets[extract_digit(entry.time - self.min_time, self.shift)];
            self.entries[*offset] = *entry;
            *offset += 1;
        }
    }

    fn advance_digit(&mut self) {
        self.buckets.clear();
        self.scratch.clear();
        self.shift += DIGIT_BITS;
        self.is_unsorted = self.get_time_span().0.unbounded_shr(self.shift) > 0;
    }

    fn spread_batch(&mut self, batch: Range<usize>) {
        for index in batch {
            let SecondPosition { rank, entry_count } =
                self.second_cursor.locate_entry(&self.entries, index);
            self.entries[index].time += (2 * rank + 1) * SECOND / (2 * entry_count);
        }
    }
}

fn extract_digit(key: Nanos, shift: u32) -> usize {
    (key.0 >> shift) as usize % BUCKET_COUNT
}
