use kit_model::{Nanos, SECOND};

use crate::clients::ClientTable;
use crate::selection::FieldSelection;
use crate::skipped::SkippedLines;

/// One recorded request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub time: Nanos,
    /// In tokens.
    pub cost: u32,
    /// An ID in the recording's [`ClientTable`].
    pub client: u32,
}

/// The requests in a file.
#[derive(Debug, PartialEq)]
pub struct Recording {
    /// The display name of the format.
    pub format: &'static str,
    /// Non-empty and sorted by time. Equal times keep the order of the file.
    pub entries: Vec<Entry>,
    /// Whether every time in the file is an integer second. If so, `entries` holds each second's
    /// requests spread evenly through it, and rounding down gives the time as written.
    pub has_second_resolution: bool,
    /// Whether the times were probably truncated to seconds, so that each request may have arrived
    /// at any instant of its second. False for a CSV that counts seconds from 0.
    pub is_truncated: bool,
    pub clients: ClientTable,
    pub skipped: SkippedLines,
    /// The fields that `entries` were read from.
    pub fields: FieldSelection,
    pub anomalies: Anomalies,
}

/// Properties of a file that suggest a wrong choice of field or encoding.
#[derive(Debug, Default, PartialEq)]
pub struct Anomalies {
    /// Requests with no value in the client field.
    pub anonymous_count: u64,
    /// Requests whose X-Forwarded-For names another client and was ignored, because the peer is
    /// public.
    pub ignored_forwarded_count: u64,
    /// Requests whose list of addresses starts with one that was not taken as the client.
    pub ignored_first_hop_count: u64,
    /// Whether the times seem truncated to minutes, as a spreadsheet may save them.
    pub has_minute_resolution: bool,
    /// The first line whose client contains U+FFFD, which lossy decoding substitutes for invalid
    /// UTF-8.
    pub undecodable_client_line: Option<u64>,
    /// Whether the times count from 0 and are out of order, as durations would be.
    pub has_unordered_offsets: bool,
    /// Whether requests differ in cost.
    pub has_mixed_costs: bool,
}

/// An entry's position among the entries of the same second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SecondPosition {
    /// The number of that second's entries that precede it.
    pub rank: u64,
    pub entry_count: u64,
}

/// Caches the index range of the current second during a forward iteration over sorted entries.
#[derive(Clone, Copy, Debug, Default)]
pub struct SecondCursor {
    start: usize,
    end: usize,
}

impl SecondCursor {
    /// The position of `entries[index]` within its second. `index` must not decrease between calls.
    pub fn locate_entry(&mut self, entries: &[Entry], index: usize) -> SecondPosition {
        if index >= self.end {
            let remaining = &entries[index..];
            let next_second = entries[index].time.round_down_to(SECOND) + SECOND;
            // An exponential search, because a second's entries are a small part of `remaining`.
            let mut bound = 1;
            while bound < remaining.len() && remaining[bound].time < next_second {
                bound *= 2;
            }
            let entry_count = remaining[..bound.min(remaining.len())]
                .partition_point(|entry| entry.time < next_second);
            self.start = index;
            self.end = index + entry_count;
        }
        SecondPosition {
            rank: (index - self.start) as u64,
            entry_count: (self.end - self.start) as u64,
        }
    }
}
