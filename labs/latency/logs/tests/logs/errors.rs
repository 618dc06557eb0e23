use crate::import_text;

#[test]
fn importer_rejects_unusable_file_with_its_cause() {
    for (file, expected_message) in [
        ("", "it is empty"),
        ("\u{feff} \r\n\n", "it is empty"),
        ("\u{1f}\u{fffd}\u{8}\0\0\n\u{fffd},ts\n", "not UTF-8 text"),
        ("<b>Dear diary</b>\n", "It begins \"<b>Dear diary</b>\""),
        (
            "[\n  {\n    \"time\": 1\n  }\n]\n",
            "one whole object on each line",
        ),
        ("{\"level\":\"info\"}\n", "a key such as \"time\""),
        (&"{\"a\":".repeat(100_000), "one whole object on each line"),
        (&"x".repeat(1_000_001), "longer than 1 MB"),
        ("time\n01/02/2027 12:00:00\n", "line 2: time must be"),
        (
            "time\n1801396800\n0\n1801396801\n9\n",
            "lines 3 and 4 are more than 10 years",
        ),
    ] {
        let error = import_text(file).unwrap_err().to_string();
        assert!(error.contains(expected_message), "{file:.60}: {error}");
    }
}

#[test]
fn importer_rejects_file_truncated_in_last_line() {
    let combined =
        r#"192.0.2.1 - - [31/Jan/2027:12:00:00 +0000] "GET / HTTP/1.1" 200 5 "-" "curl/8""#;
    let json = r#"{"time":"2027-01-31T12:00:00Z","request":{"ip":"192.0.2.1"},"status":200}"#;
    for (header, line, length_ranges) in [
        ("", combined, vec![18..65, 67..69, 71..combined.len()]),
        ("", json, vec![1..30, 30..json.len()]),
        (
            "time,note\n",
            "2027-01-31T12:00:00Z,\"a, b\"",
            vec![5..18, 22..27],
        ),
    ] {
        for line_count in [2, 250] {
            let complete_lines = header.to_owned() + &format!("{line}\n").repeat(line_count);
            let line_number = complete_lines.lines().count() + 1;
            for length in length_ranges.iter().cloned().flatten() {
                let partial_line = &line[..length];
                let error = import_text(&format!("{complete_lines}{partial_line}"))
                    .expect_err(partial_line)
                    .to_string();
                assert!(
                    error.contains(&format!("cut short in line {line_number}.")),
                    "{error}"
                );
            }
            let recording = import_text(&(complete_lines + line)).unwrap();
            assert_eq!(recording.entries.len(), line_count + 1);
        }
    }
}

#[test]
fn importer_rejects_more_than_twenty_million_requests() {
    let error = import_text(&("time\n".to_owned() + &"0\n".repeat(20_000_001)))
        .unwrap_err()
        .to_string();
    assert!(error.contains("more than 20 million requests"), "{error}");
}
