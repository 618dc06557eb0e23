//! The selection of the fields that hold the time, the client and the cost.

use kit_model::Job;
use latency_model::ReimportJob;
use serde_json::{Value, json};

use crate::support::{
    get_error_message, get_file_report, get_report, import_analysis, parse_config,
};

const PER_CLIENT_PARAMS: &str = "rate=1 burst=5 per=client";

/// Decodes a fixture lossily, as the page and the command do.
fn read_fixture(name: &str) -> String {
    let bytes = std::fs::read(format!(
        "{}/tests/fixtures/{name}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap();
    String::from_utf8_lossy(&bytes).into_owned()
}

fn get_warnings(params: &str, file_text: &str) -> String {
    get_report(params, file_text)["warnings"].to_string()
}

#[test]
fn report_separates_the_clients_of_each_fixture() {
    for (name, expected_counts, expected_fields) in [
        (
            "docker-json.log",
            [12, 3, 3, 8],
            json!(["log/time_local", "log/remote_addr", null]),
        ),
        (
            "xff-chain.log",
            [40, 1, 35, 40],
            json!(["time_local", "remote_addr", "x_forwarded_for"]),
        ),
        (
            "xff-mapped.log",
            [100, 100, 0, 1],
            json!(["time_local", "remote_addr", "x_forwarded_for"]),
        ),
        (
            "ecs.jsonl",
            [100, 100, 0, 1],
            json!(["@timestamp", "source.ip", null]),
        ),
        (
            "escaped-client.jsonl",
            [3, 1, 0, 3],
            json!(["time", "client", null]),
        ),
        (
            "ip-address.csv",
            [2, 2, 0, 1],
            json!(["time", "ip_address", null]),
        ),
    ] {
        let report = get_report(PER_CLIENT_PARAMS, &read_fixture(name));
        let counts = [
            &report["requests"],
            &report["file"]["clients"],
            &report["refused"],
            &report["smallest_burst"],
        ];
        assert_eq!(counts, expected_counts, "{name}");
        let fields =
            ["time", "client", "forwarded_for"].map(|role| report["file"]["fields"][role].clone());
        assert_eq!(Value::from_iter(fields), expected_fields, "{name}");
    }
}

#[test]
fn report_names_clients_as_decoded() {
    for (name, expected) in [
        ("xff-chain.log", "203.0.113.7"),
        ("escaped-client.jsonl", "José"),
    ] {
        let report = get_report("burst=1 per=client", &read_fixture(name));
        assert_eq!(report["file"]["most_refused"][0]["client"], expected);
    }
}

#[test]
fn report_skips_other_container_output() {
    let notice = "{\"log\":\"Configuration complete\\n\",\"stream\":\"stdout\",\
                  \"time\":\"2026-03-14T09:15:01.5Z\"}\n";
    let report = get_report(
        PER_CLIENT_PARAMS,
        &(notice.repeat(60) + &read_fixture("docker-json.log")),
    );
    assert_eq!(
        [
            &report["requests"],
            &report["skipped"],
            &report["file"]["clients"]
        ],
        [12, 60, 3]
    );
}

#[test]
fn report_rejects_per_client_limits_without_reliable_clients() {
    let error = get_error_message(PER_CLIENT_PARAMS, &read_fixture("cp1252.csv"));
    assert!(
        error.starts_with("line 2: ") && error.contains("not UTF-8"),
        "{error}"
    );
    assert!(get_warnings("per=all", &read_fixture("cp1252.csv")).contains("not UTF-8"));
    let error = get_error_message(PER_CLIENT_PARAMS, "time,visitor\n1,a\n1,b\n");
    assert!(
        error.contains("Set client_field. The file's fields are: time, visitor."),
        "{error}"
    );
}

#[test]
fn report_never_selects_duration_as_time() {
    let file_report = get_file_report("rate=1 burst=1", &read_fixture("time-is-duration.csv"));
    assert_eq!(file_report["refused"], 0);
    assert_eq!(file_report["fields"]["time"], "timestamp");
    let nested = "{\"time\":0.12,\"request\":{\"ts\":1801396800}}\n";
    assert_eq!(
        get_report("", nested)["file"]["fields"]["time"],
        "request.ts"
    );
    for ambiguous in [
        "logged,time\n2027-01-13T10:00:00Z,0.12\n",
        "date,time\n1/2/2027 10:00,0.12\n",
        "{\"when\":\"2027-01-13T10:00:00Z\",\"time\":120}\n",
    ] {
        let error = get_error_message("", ambiguous);
        assert!(
            error.contains("\"time\" may be a duration") && error.contains("time_field"),
            "{error}"
        );
    }
}

#[test]
fn field_parameters_override_detection() {
    let file_text = "logged,time,ip,Account ID,cost,tokens\n\
                     2027-01-13T10:00:00.5Z,9,x,a,0.01,2\n\
                     2027-01-13T10:00:00.6Z,1,x,b,0.02,3\n";
    let params = "per=client time_field=logged client_field=account_id";
    for (cost_field, expected_burst) in [("tokens", 3), ("none", 1)] {
        let report = get_report(&format!("{params} cost_field={cost_field}"), file_text);
        assert_eq!(
            [&report["file"]["clients"], &report["smallest_burst"]],
            [2, expected_burst]
        );
        assert_eq!(report["file"]["fields"]["client"], "Account ID");
    }
    let error = get_error_message(
        "time_field=logged client_field=acount cost_field=none",
        file_text,
    );
    assert!(
        error.starts_with("client_field is \"acount\"") && error.contains("Account ID"),
        "{error}"
    );
    let proxied = get_report("client_field=remote_addr", &read_fixture("xff-mapped.log"));
    assert_eq!(proxied["file"]["most_refused"][0]["client"], "10.0.0.5");
}

#[test]
fn report_warns_when_client_or_time_field_may_be_wrong() {
    let format_line = |forwarded| {
        format!(
            "198.51.100.1 - - [31/Jan/2027:12:00:00 +0000] \
             \"GET /\" 200 5 \"-\" \"-\" \"{forwarded}\"\n"
        )
    };
    let behind_cdn = format_line("192.0.2.1") + &format_line("192.0.2.2");
    for (file_text, expected) in [
        (behind_cdn.as_str(), "The only client is 198.51.100.1"),
        (&behind_cdn, "set client_field=x_forwarded_for"),
        (
            "time,client\n0.1,a\n0.2,b\n0.3,\n",
            "shared by 1 request with no client",
        ),
        ("time,client\n0.3,a\n0.1,b\n", "may be durations"),
        ("time,client\n1,a\n2,b\n", "stamps=exact or stamps=spread"),
    ] {
        assert!(
            get_warnings("per=client", file_text).contains(expected),
            "{expected}"
        );
    }
    assert_eq!(
        get_warnings("per=client client_field=x_forwarded_for", &behind_cdn),
        "[]"
    );
}

#[test]
fn reimport_job_parses_open_file_with_other_fields() {
    let mut analysis = import_analysis("time,ip,account\n0.5,x,a\n0.6,x,b\n");
    for (client_field, expected) in [("account", Some(2)), ("acount", None), ("", Some(1))] {
        let config = parse_config(&format!("client_field={client_field}"));
        assert!(analysis.get_recording(&config).is_err());
        let mut job = ReimportJob::new(&analysis, config.field_names.clone());
        job.run_to_completion();
        analysis = job.result.unwrap();
        let client_count = analysis
            .get_recording(&config)
            .ok()
            .map(|recording| recording.clients.get_named_count());
        assert_eq!(client_count, expected);
    }
}

/// Twelve lines, in which `{ip}` is one of three public addresses, `{lan}` one of three private
/// ones, and `{index}` the line's index in two digits. The templates alternate.
fn expand_templates(header: &str, templates: &[&str]) -> String {
    let format_line = |index: usize| {
        let line = templates[index % templates.len()]
            .replace("{ip}", &format!("203.0.113.{}", index % 3 + 1));
        let line = line.replace("{lan}", &format!("10.1.0.{}", index % 3 + 1));
        line.replace("{index}", &format!("{index:02}")) + "\n"
    };
    header.to_owned() + &(0..12).map(format_line).collect::<String>()
}

/// The header and the line templates of files with three clients.
const THREE_CLIENT_FORMATS: &[(&str, &[&str])] = &[
    // Caddy, with some requests signed in, and behind a proxy.
    (
        "",
        &[
            r#"{"ts":18013968{index}.5,"user_id":"admin","request":{"client_ip":"{ip}"}}"#,
            r#"{"ts":18013968{index}.5,"user_id":"","request":{"client_ip":"{ip}"}}"#,
        ],
    ),
    (
        "",
        &[
            r#"{"ts":18013968{index}.5,"request":{"client_ip":"10.0.0.1","headers":{"X-Forwarded-For":["{ip}"]}}}"#,
        ],
    ),
    // Squid.
    (
        "",
        &[
            r#"10.0.0.1 - - [31/Jan/2027:12:00:{index} +0000] "GET /" 200 5 "-" "-" "{ip}, unknown""#,
        ],
    ),
    // Istio.
    (
        "",
        &[
            r#"[2027-01-31T12:00:{index}.5Z] "GET /" 200 - via_upstream - "-" 0 135 4 4 "{ip}" "curl" "id" "192.0.2.9""#,
        ],
    ),
    // Apache, with X-Forwarded-For before or in place of the peer.
    (
        "",
        &[r#"{lan}, 10.0.0.1 - - [31/Jan/2027:12:00:{index} +0000] "GET /" 200 5"#],
    ),
    (
        "",
        &[r#"{lan} 10.0.0.1 - - [31/Jan/2027:12:00:{index} +0000] "GET /" 200 5"#],
    ),
    (
        "",
        &[
            r#"Jan 31 12:00:09 10.0.0.3 nginx: {lan} - - [31/Jan/2027:12:00:{index} +0000] "GET /" 200 5"#,
        ],
    ),
    (
        "",
        &[r#"{"timestamp":18013968{index}.5,"message":"{\"remote_addr\":\"{ip}\"}"}"#],
    ),
    (
        "",
        &[
            r#"{"time":18013968{index}.5,"client_ip":"{ip}"}"#,
            r#"{"ts":18013968{index}.5,"remote_addr":"{ip}"}"#,
        ],
    ),
    ("time,client_id,ip\n", &["18013968{index}.5,NULL,{ip}"]),
    ("date,time,client\n", &["2027-01-31,{index}.5,{ip}"]),
    // Kong.
    (
        "",
        &[
            r#"{"started_at":18013968{index}500,"client_ip":"{ip}","route":{"created_at":1700000000}}"#,
        ],
    ),
];

#[test]
fn report_separates_three_clients_in_each_format() {
    for &(header, templates) in THREE_CLIENT_FORMATS {
        let report = get_report(
            "rate=1 burst=1 per=client",
            &expand_templates(header, templates),
        );
        let counts = [
            &report["requests"],
            &report["file"]["clients"],
            &report["refused"],
        ];
        assert_eq!(counts, [12, 3, 0], "{templates:?}");
        assert_eq!(report["warnings"], json!([]), "{templates:?}");
    }
}

#[test]
fn report_prefers_a_wrapped_client_among_other_output() {
    let notice = r#"{"ip":"10.0.0.1","time":1801396800,"log":"reloading"}"#;
    let request =
        r#"{"ip":"10.0.0.1","time":1801396800,"log":"{\"ts\":1801396800,\"ip\":\"{ip}\"}"}"#;
    let report = get_report("per=client", &expand_templates("", &[notice, request]));
    assert_eq!([&report["requests"], &report["file"]["clients"]], [6, 3]);
}

#[test]
fn report_rejects_spreadsheet_serial_dates() {
    let file_text = "Timestamp\n46418.5\n46418.50001157\n";
    assert!(
        get_error_message("", file_text).contains("\"Timestamp\" may hold a spreadsheet's dates")
    );
    assert_eq!(get_report("time_field=Timestamp", file_text)["requests"], 2);
}

#[test]
fn report_names_the_alternative_fields_of_joined_logs() {
    let file_report = get_file_report("", "{\"ts\":1801396800.5}\n{\"time\":1801396801.5}\n");
    assert_eq!(file_report["fields"]["time"], "ts");
    assert_eq!(file_report["alternative_fields"], json!(["time"]));
}

#[test]
fn client_field_selects_the_first_hop_behind_a_cdn() {
    for (template, field) in [
        (
            r#"10.0.0.1 - - [31/Jan/2027:12:00:00 +0000] "GET /" 200 5 "-" "-" "{ip}, 198.51.100.1""#,
            "x_forwarded_for",
        ),
        (r#"{"ts":1801396800,"xff":"{ip}, 198.51.100.1"}"#, "xff"),
    ] {
        let file_text = expand_templates("", &[template]);
        let field_param = format!("client_field={field}.first");
        assert!(
            get_warnings("per=client", &file_text).contains(&field_param),
            "{template}"
        );
        let report = get_report(&format!("per=client {field_param}"), &file_text);
        assert_eq!(report["file"]["clients"], 3, "{template}");
        assert_eq!(report["warnings"], json!([]), "{template}");
    }
}

#[test]
fn report_rejects_time_field_contradicted_by_another() {
    for (header, templates, expected) in [
        (
            "time,created_at\n",
            &["{index}.5,2026-01-01T00:00:00Z"][..],
            "\"created_at\" may be the date of something else",
        ),
        (
            "",
            &[r#"{"at":"2027-01-31T12:00:{index}Z","user":{"created_at":1700000000}}"#],
            "and \"at\" the time",
        ),
        (
            "logged,time\n",
            &["18013968{index},0.3", "18013968{index},0.1"],
            "\"time\" may be a duration",
        ),
    ] {
        let error = get_error_message("", &expand_templates(header, templates));
        assert!(error.contains(expected), "{error}");
    }
}
