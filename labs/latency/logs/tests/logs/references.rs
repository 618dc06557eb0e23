//! Round trips through the writers of jiff, csv and serde_json, and comparison with the standard
//! sort.

use std::collections::HashSet;

use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone};
use kit_model::{DAY, Nanos, RandomStream, SECOND};
use latency_logs::format_timestamp;
use serde_json::{Value, json};

use crate::{NOON, import_text, list_requests};

fn choose_option<T: Copy>(random: &mut RandomStream, options: &[T]) -> T {
    options[random.sample_below(options.len() as u64) as usize]
}

/// Text with characters that CSV or JSON must escape.
fn generate_special_text(random: &mut RandomStream) -> String {
    let parts = [
        "a",
        "é",
        "\"",
        "\\",
        ",",
        ";",
        "\n",
        " ",
        "{",
        "]",
        ":",
        "\"time\":1",
        "\t",
    ];
    (0..random.sample_below(8))
        .map(|_| choose_option(random, &parts))
        .collect()
}

/// The importer also parses with jiff, so these values are from GNU `date +%s`.
#[test]
fn importer_converts_timestamps_to_known_epoch_times() {
    for (text, epoch_secs, formatted) in [
        ("2001-09-09T01:46:40Z", 1_000_000_000, "2001-09-09 01:46:40"),
        (
            "29/Feb/2024:23:30:00 -0130",
            1_709_254_800,
            "2024-03-01 01:00:00",
        ),
        (
            "2016-12-31 23:59:60 UTC",
            1_483_228_800,
            "2017-01-01 00:00:00",
        ),
        (
            "2100-03-01T07:00:00+07:00",
            4_107_542_400,
            "2100-03-01 00:00:00",
        ),
    ] {
        let recording = import_text(&format!("time\n{text}\n")).unwrap();
        let expected = Nanos::from_secs(epoch_secs);
        assert_eq!(
            list_requests(&recording),
            [(expected, 1, "(no client)")],
            "{text}"
        );
        assert_eq!(format_timestamp(expected), formatted);
    }
}

#[test]
fn importer_parses_timestamps_written_by_jiff() {
    let mut random = RandomStream::new(1, 0);
    for _ in 0..3_000 {
        let time = DAY + Nanos(random.sample_below(500 * 365 * DAY.0));
        let offset = Offset::from_seconds((random.sample_below(105) as i32 - 48) * 900).unwrap();
        let instant = Timestamp::from_nanosecond(time.0.into()).unwrap();
        let zoned = instant.to_zoned_datetime(TimeZone::fixed(offset));
        for (format, expected) in [
            ("%Y-%m-%dT%H:%M:%S%.f%:z", time),
            ("%d/%b/%Y:%H:%M:%S %z", time.round_down_to(SECOND)),
        ] {
            let file = format!("time\n{}\n", zoned.strftime(format));
            assert_eq!(
                list_requests(&import_text(&file).unwrap())[0].0,
                expected,
                "{file}"
            );
        }
        assert_eq!(
            format_timestamp(time),
            instant.strftime("%Y-%m-%d %H:%M:%S").to_string()
        );
    }
}

#[test]
fn importer_parses_rows_written_by_csv_crate() {
    for seed in 0..300 {
        let mut random = RandomStream::new(seed, 0);
        let mut writer = csv::WriterBuilder::new()
            .delimiter(choose_option(&mut random, b",;\t|"))
            .quote_style(choose_option(
                &mut random,
                &[csv::QuoteStyle::Always, csv::QuoteStyle::Necessary],
            ))
            .terminator(choose_option(
                &mut random,
                &[csv::Terminator::CRLF, csv::Terminator::Any(b'\n')],
            ))
            .from_writer(Vec::new());
        writer
            .write_record(["a\nnote", "time", "more", "cost"])
            .unwrap();
        let row_count = 1 + random.sample_below(90);
        for row in 0..row_count {
            let cells = [
                generate_special_text(&mut random),
                row.to_string(),
                generate_special_text(&mut random),
                (row * 2).to_string(),
            ];
            writer.write_record(cells).unwrap();
        }
        let file = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let recording = import_text(&file).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        let expected: Vec<_> = (0..row_count)
            .map(|row| (row * SECOND, row as u32 * 2, "(no client)"))
            .collect();
        assert_eq!(
            (
                list_requests(&recording),
                recording.skipped.get_total_count()
            ),
            (expected, 0),
            "seed {seed}"
        );
    }
}

fn generate_json_value(random: &mut RandomStream, depth: u64) -> Value {
    match random.sample_below(depth + 3) {
        0 => json!(generate_special_text(random)),
        1 => json!(-random.sample_unit()),
        2 => Value::Null,
        3 | 5 => (0..random.sample_below(3))
            .map(|_| generate_json_value(random, depth - 1))
            .collect(),
        _ => {
            json!({ "time": generate_json_value(random, depth - 1), generate_special_text(random): generate_json_value(random, depth - 1) })
        }
    }
}

#[test]
fn importer_parses_objects_written_by_serde_json() {
    let mut random = RandomStream::new(2, 0);
    let generate_object = |row: u64| json!({ "a": generate_json_value(&mut random, 4), "cost": row, "time": row, "z": generate_json_value(&mut random, 4) });
    let file: String = (0..3_000)
        .map(generate_object)
        .map(|object| format!("{object}\n"))
        .collect();
    let expected: Vec<_> = (0..3_000_u64)
        .map(|row| (row * SECOND, row as u32, "(no client)"))
        .collect();
    assert_eq!(list_requests(&import_text(&file).unwrap()), expected);
}

#[test]
fn importer_orders_entries_like_a_stable_sort() {
    for (seed, row_count, unit, span) in [
        (1, 70_000, SECOND, 9_000),
        (2, 61_000, Nanos(1), 1 << 57),
        (3, 900, Nanos(1_000), 50),
        (4, 2, SECOND, 4),
    ] {
        let mut random = RandomStream::new(seed, 0);
        let names: Vec<_> = (0..row_count)
            .map(|_| format!("c{}", random.sample_below(20_000)))
            .collect();
        let mut rows: Vec<_> = (0..)
            .zip(&names)
            .map(|(row, name)| (NOON + random.sample_below(span) * unit, row, name.as_str()))
            .collect();
        let lines = rows
            .iter()
            .map(|(time, row, name)| format!("{},{row},{name}\n", time.to_decimal_secs()));
        let recording =
            import_text(&("time,cost,client\n".to_owned() + &lines.collect::<String>())).unwrap();
        rows.sort_by_key(|(time, ..)| *time);
        assert!(list_requests(&recording) == rows, "seed {seed}");
        assert_eq!(
            recording.clients.get_named_count(),
            names.iter().collect::<HashSet<_>>().len()
        );
    }
}
