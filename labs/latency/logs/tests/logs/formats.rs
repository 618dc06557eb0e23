use kit_model::{MILLISECOND, SECOND};

use crate::{NOON, import_text, list_requests};

const COMBINED_LINE: &str = r#"192.0.2.1 - - [31/Jan/2027:12:00:00 +0000] "GET /?f=a,time,b HTTP/1.1" 200 5 "-" "A \"quoted\" [agent]""#;

#[test]
fn importer_extracts_time_and_client_from_each_format() {
    for (line, milliseconds, client) in [
        (COMBINED_LINE, 0, "192.0.2.1"),
        (
            r#"www.example.org - ann [31/Jan/2027:05:00:01 -0700] "GET / HTTP/1.0" 200 -"#,
            1_000,
            "www.example.org",
        ),
        (
            r#"10.0.0.1:443 2001:db8::1 - Ann Lee [31/Jan/2027:17:30:00 +0530] "-" 400 0"#,
            0,
            "2001:db8::1",
        ),
        (
            r#"192.0.2.1, 10.0.0.9 - - [31/JAN/2027:12:00:00.25 +0000] "GET /" 200 5"#,
            250,
            "192.0.2.1",
        ),
        (
            r#"Jan 31 12:00:09 web nginx[2041]: 192.0.2.1 - - [31/Jan/2027:12:00:00 +0000] "GET /" 200 5"#,
            0,
            "192.0.2.1",
        ),
        (
            r#"[2027-01-31T12:00:00.310Z] "POST /api HTTP/2" 204 - 154 0"#,
            310,
            "(no client)",
        ),
        (
            r#"[2027-01-31T12:00:00.310Z] "GET /" 200 - "192.0.2.1" "curl" "10.0.2.1:80""#,
            310,
            "192.0.2.1",
        ),
        (
            r#"172.18.0.2 - - [31/Jan/2027:12:00:00 +0000] "GET /" 200 5 "-" "curl" "192.0.2.1, 10.0.0.9""#,
            0,
            "192.0.2.1",
        ),
        (
            r#"10.0.0.9 - - [31/Jan/2027:12:00:00 +0000] "GET /" 200 5 "-" "1.2.3.4 bot" "-""#,
            0,
            "10.0.0.9",
        ),
        (
            r#"172.2.0.2 - - [31/Jan/2027:12:00:00 +0000] "GET /" 200 5 "-" "curl" "192.0.2.1""#,
            0,
            "172.2.0.2",
        ),
        (
            r#"{"ClientIP":"192.0.2.1","EdgeStartTimestamp":1801396800002000000}"#,
            2,
            "192.0.2.1",
        ),
        ("created_at,user_id\n2027-01-31 12:00:00.25+00,7", 250, "7"),
        (
            r#"{"time_local":"31\/Jan\/2027:12:00:00 +0000","remote_addr":"192.0.2.1"}"#,
            0,
            "192.0.2.1",
        ),
        (
            r#"{"ts":1801396800.5,"request":{"remote_ip":"192.0.2.1","headers":{"Ts":["9"]}}}"#,
            500,
            "192.0.2.1",
        ),
        (
            r#"{"time":"2027-01-31T12:00:09Z","StartUTC":"2027-01-31T12:00:00.125Z","ClientAddr":"[::1]:5031"}"#,
            125,
            "::1",
        ),
        (
            r#"{ "time" : 0.2, "@timestamp" : 1801396800007, "client" : { "ip" : "192.0.2.1:80" } }"#,
            7,
            "192.0.2.1",
        ),
        (
            r#"{"msec":"1801396802.000","request_time":"1.900","client":null}"#,
            100,
            "(no client)",
        ),
        (
            r#"{"time_iso8601":"2027-01-31T13:00:00+01:00","request_time":"1.900","client":42}"#,
            0,
            "42",
        ),
        (
            r#"Jan 31 12:00:09 10.0.0.3 nginx: 192.0.2.1 - - [31/Jan/2027:12:00:00 +0000] "GET /" 200 5"#,
            0,
            "192.0.2.1",
        ),
        (
            r#"198.51.100.9, 192.0.2.1, 10.0.0.9 - - [31/Jan/2027:12:00:00 +0000] "GET /" 200 5"#,
            0,
            "192.0.2.1",
        ),
        (
            r#"fd00::5 - - [31/Jan/2027:12:00:00 +0000] "GET /" 200 5 "192.0.2.9" "-" "junk, 192.0.2.1""#,
            0,
            "192.0.2.1",
        ),
        (
            r#"::ffff:192.0.2.1 - - [31/Jan/2027:12:00:00 +0000] "GET /" 200 5"#,
            0,
            "192.0.2.1",
        ),
        (
            r#"{"ts":1801396800,"remote_addr":"10.0.0.5","http_x_forwarded_for":"192.0.2.9, 192.0.2.1"}"#,
            0,
            "192.0.2.1",
        ),
        (
            r#"{"time":"2027-01-31T12:00:09Z","log":"{\"ts\":1801396800,\"ip\":\"192.0.2.1\"}\n"}"#,
            0,
            "192.0.2.1",
        ),
        (
            r#"{"ts":1801396800,"host":{"ip":"10.0.0.9"},"context":{"ip":"192.0.2.1"}}"#,
            0,
            "192.0.2.1",
        ),
        (
            "time, client, note\n1801396800, \"a \"\"b\"\", c\", x",
            0,
            "a \"b\", c",
        ),
        (
            "Client IP;Timestamp\nkey:7;2027-01-31 12:00:00,5",
            500,
            "key:7",
        ),
        (
            "Date,31 January\ntimestamp,time\n5,1801396800001000",
            1,
            "(no client)",
        ),
    ] {
        let recording = import_text(line).unwrap_or_else(|error| panic!("{line}: {error}"));
        assert_eq!(
            list_requests(&recording),
            [(NOON + milliseconds * MILLISECOND, 1, client)],
            "{line}"
        );
    }
}

#[test]
fn importer_skips_invalid_lines_and_counts_them_by_reason() {
    let long_line = "x".repeat(1_000_001);
    let invalid_date_line = COMBINED_LINE.replace("31/Jan", "30/Feb");
    let lines = [
        "starting up",
        COMBINED_LINE,
        "",
        &COMBINED_LINE[..50],
        &long_line,
        &invalid_date_line,
        "\0\0\0",
        COMBINED_LINE,
        "stopped",
    ];
    let recording = import_text(&lines.join("\r\n")).unwrap();
    assert_eq!(recording.entries.len(), 2);
    let reasons = recording.skipped.list_reasons();
    assert_eq!(
        reasons,
        [
            ("another format", 3),
            ("cut short", 1),
            ("too long", 1),
            ("no readable time", 1)
        ]
    );
    let locations = recording
        .skipped
        .examples
        .iter()
        .map(|example| example.split(':').next().unwrap());
    assert!(locations.eq(["line 1", "line 4", "line 5", "line 6", "line 7"]));
}

#[test]
fn importer_skips_only_the_csv_row_with_a_stray_quote_or_comma() {
    for trailing_row_count in [3, 200] {
        let recording = import_text(&format!(
            "time,note\n1,\"two\nlines\"\n2,\"oops\n3,a,b\n{}",
            "4,x\n".repeat(trailing_row_count)
        ))
        .unwrap();
        assert_eq!(recording.entries.len(), 1 + trailing_row_count);
        let [quote, comma] = &recording.skipped.examples[..] else {
            panic!("{:?}", recording.skipped)
        };
        assert!(
            quote.starts_with("line 4: it stops") && comma.starts_with("line 5: it is not"),
            "{quote} {comma}"
        );
    }
}

#[test]
fn importer_does_not_join_rows_between_two_stray_quotes() {
    let recording = import_text("time,note\n1,\"oops\n2,x\n3,\"again\n4,x\n").unwrap();
    assert_eq!(
        (recording.entries.len(), recording.skipped.get_total_count()),
        (2, 2)
    );
}

#[test]
fn importer_does_not_take_a_data_row_for_the_header() {
    let recording =
        import_text("timestamp,page\n1801396800,home\n1801396801,time\n1801396802,home\n").unwrap();
    assert_eq!(
        (recording.entries.len(), recording.skipped.get_total_count()),
        (3, 0)
    );
}

#[test]
fn importer_spreads_integer_seconds_evenly_in_file_order() {
    let recording = import_text("time,cost\n7,1\n5,2\n7,3\n7,4\n7,5\n").unwrap();
    let actual: Vec<_> = recording
        .entries
        .iter()
        .map(|entry| (entry.time / (SECOND / 8), entry.cost))
        .collect();
    assert_eq!(actual, [(44, 2), (57, 1), (59, 3), (61, 4), (63, 5)]);
}

#[test]
fn importer_treats_integer_seconds_as_truncated_unless_a_csv_counts_from_zero() {
    for (file, is_truncated) in [
        (COMBINED_LINE, true),
        ("{\"time\":1801396800}", true),
        ("time\n2027-01-31T12:00:00Z", true),
        ("time\n1801396800", true),
        ("time\n90", false),
        ("{\"time\":90.0}", false),
        ("{\"time\":1801396800000}", true),
        ("time\n2027-01-31T12:00:00.000Z", true),
    ] {
        let recording = import_text(file).unwrap();
        assert_eq!(
            (recording.has_second_resolution, recording.is_truncated),
            (true, is_truncated),
            "{file}"
        );
    }
}
