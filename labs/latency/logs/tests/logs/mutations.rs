//! Corrupted files of each format.

use std::cell::Cell;

use kit_model::Importer;
use kit_test_support::{check_property, mutate_samples, split_into_chunks};
use latency_logs::{LogError, LogImporter, Recording};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::import_text;

const FILES: [&str; 5] = [
    "192.0.2.1 - - [31/Jan/2027:12:00:01 +0100] \"GET /é HTTP/1.1\" 200 5 \"-\" \"a \\\"b\\\"\"\n::1 - a [31/Jan/2027:12:00:00 -0000] \"-\" 400 0\n",
    "{\"msec\":\"1801396800.25\",\"request_time\":0.1,\"a\":[{\"ip\":\"[::1]:80\"}],\"cost\":2}\r\n{\"ts\":1801396800000,\"b\":\"\\\\é\"}\r\n",
    "{\"time\":\"2027-01-31T12:00:00.5+01:00\",\"client\":\"é\"}\n{\"time\":\"2027-02-28 23:59:60 UTC\"}\n",
    "Title\n\ntime,cost,client\n0.5,2,\"a\"\"\nb\"\n1e-3,,192.0.2.1:80\n",
    "time;cost\r1 000,25;1\r1.001,5;4294967295\r",
];
/// The larger counts exceed the CSV row limit and the sample that the format is detected from.
const REPEAT_COUNTS: [usize; 9] = [1, 1, 1, 1, 1, 2, 2, 30, 110];

/// A mutated sample, which is also truncated in a third of the cases.
fn generate_corrupted_file(samples: &[String]) -> impl Strategy<Value = String> + use<> {
    let end = proptest::option::weighted(0.33, any::<Index>());
    (mutate_samples(samples), end).prop_map(|(mut text, end)| {
        if let Some(end) = end {
            text.truncate(text.floor_char_boundary(end.index(text.len() + 1)));
        }
        text
    })
}

fn import_chunks(text: &str, chunk_bytes: usize) -> Result<Recording, LogError> {
    let mut importer = LogImporter::default();
    for chunk in split_into_chunks(text, chunk_bytes) {
        importer.push_chunk(chunk)?;
    }
    importer.import_text("")
}

/// Asserts that each non-blank line of `text` became an entry or a skipped line.
fn assert_lines_are_counted(text: &str, recording: &Recording) {
    let line_count = text
        .split(['\n', '\r'])
        .filter(|line| !line.trim_start_matches('\u{feff}').trim_ascii().is_empty())
        .count() as u64;
    let actual_count = recording.entries.len() as u64 + recording.skipped.get_total_count();
    // Only a CSV has titles, headers and multi-line rows. A second byte-order mark is a line's text.
    if recording.format != "CSV" && !text.contains('\u{feff}') {
        assert_eq!(actual_count, line_count);
    } else {
        assert!(actual_count <= line_count + 5);
    }
}

#[test]
fn importer_result_for_mutated_file_is_independent_of_chunk_size() {
    let samples: Vec<_> = FILES
        .iter()
        .flat_map(|file| REPEAT_COUNTS.map(|count| file.repeat(count)))
        .collect();
    let accepted_count = Cell::new(0);
    let rejected_count = Cell::new(0);
    let strategy = (generate_corrupted_file(&samples), 1..40_usize);
    check_property(25_000, strategy, |(text, chunk_bytes)| {
        let result = import_text(&text);
        assert_eq!(import_chunks(&text, chunk_bytes), result);
        let Ok(recording) = result else {
            rejected_count.set(rejected_count.get() + 1);
            return;
        };
        accepted_count.set(accepted_count.get() + 1);
        assert!(!recording.entries.is_empty());
        assert!(recording.entries.is_sorted_by_key(|entry| entry.time));
        assert_lines_are_counted(&text, &recording);
    });
    assert!(accepted_count.get() > 6_000, "{accepted_count:?}");
    assert!(rejected_count.get() > 2_000, "{rejected_count:?}");
}

#[test]
fn importer_skips_overlong_line_for_any_chunk_size() {
    let text = [FILES[0], &"é".repeat(600_000), "\r\n", FILES[0]].concat();
    let recording = import_text(&text).unwrap();
    assert_eq!(recording.entries.len(), 4);
    assert_eq!(recording.skipped.get_total_count(), 1);
    for chunk_bytes in [999, 35_000, 70_000] {
        assert_eq!(import_chunks(&text, chunk_bytes).unwrap(), recording);
    }
}
