//! Data saved by the released version still loads completely. That version created the fixtures.

use serde_json::Value;

use crate::{Sandbox, assert_contains_all};

const SHARE_LINKS: &str = include_str!("fixtures/released/share-links.jsonl");
/// The `.fieldlab-files` and `atom.xml` of a build of `content` with one more post, `withdrawn`.
const OUTPUT_MANIFEST: &str = include_str!("fixtures/released/output-manifest.txt");
const OUTPUT_ATOM_FEED: &str = include_str!("fixtures/released/output-atom.xml");
const BUILD_RELEASED_CONTENT: [&str; 3] = ["build", "--content", "site/content"];

/// A report may have gained keys since, but no value may differ.
#[track_caller]
fn assert_contains_values(actual: &Value, expected: &Value, path: &str) {
    match expected {
        Value::Object(fields) => {
            for (key, value) in fields {
                assert_contains_values(&actual[key], value, &format!("{path}.{key}"));
            }
        }
        Value::Array(values) => {
            assert_eq!(
                actual.as_array().map(Vec::len),
                Some(values.len()),
                "{path}"
            );
            for (index, value) in values.iter().enumerate() {
                assert_contains_values(&actual[index], value, &format!("{path}[{index}]"));
            }
        }
        Value::Number(number) => assert_eq!(actual.as_f64(), number.as_f64(), "{path}"),
        _ => assert_eq!(actual, expected, "{path}"),
    }
}

#[test]
fn released_share_links_give_their_reports() {
    for link in SHARE_LINKS
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
    {
        let lab = link["lab"].as_str().unwrap();
        let query = link["query"].as_str().unwrap();
        let pairs: Vec<_> = url::form_urlencoded::parse(query.as_bytes())
            .map(|(name, value)| format!("{name}={value}"))
            .collect();
        let arguments: Vec<_> = ["run", lab]
            .into_iter()
            .chain(pairs.iter().map(String::as_str))
            .collect();
        let report =
            serde_json::from_str(&Sandbox::new().run_successfully(&arguments).stdout).unwrap();
        assert_contains_values(&report, &link["report"], lab);
    }
}

#[test]
fn released_agent_log_gives_its_report() {
    let sandbox = Sandbox::from_fixture("released");
    let report = serde_json::from_str(
        &sandbox
            .run_successfully(&["run", "agent", "site/agent-log.jsonl"])
            .stdout,
    )
    .unwrap();
    assert_contains_values(
        &report,
        &sandbox.read_json("site/agent-log-report.json"),
        "agent",
    );
}

#[test]
fn released_content_directory_builds_completely() {
    let sandbox = Sandbox::from_fixture("released");
    let stderr = sandbox.run_successfully(&BUILD_RELEASED_CONTENT).stderr;
    assert!(!stderr.contains("warning"), "{stderr}");
    assert_eq!(
        sandbox.list_directories("dist/blog"),
        ["2", "ferry-queue", "reading-the-gauge"]
    );
    assert_eq!(sandbox.list_directories("dist/labs"), ["latency"]);
    assert_contains_all(
        &sandbox.read_file("dist/blog/reading-the-gauge/index.html"),
        &[
            "Reading the gauge · Tide notes",
            "1 March 2024",
            "Ana",
            "src=\"/notes/img/gauge.gif\"",
            "width=\"3\" height=\"2\"",
            "href=\"/notes/blog/2/\">wait for slack water",
            "href=\"/notes/tags/tides/\"",
        ],
    );
    assert_contains_all(
        &sandbox.read_file("dist/blog/2/index.html"),
        &["twelve minutes"],
    );
    assert_contains_all(
        &sandbox.read_file("dist/blog/ferry-queue/index.html"),
        &["5 April 2024", "Cars arrive faster", "<fieldlab-latency "],
    );
    assert_contains_all(
        &sandbox.read_file("dist/about/index.html"),
        &["from a harbour"],
    );
    assert_eq!(
        sandbox.read_all_files("dist/img"),
        sandbox.read_all_files("site/content/static/img")
    );
}

#[test]
fn released_output_directory_is_replaced_and_retains_its_atom_ids() {
    let sandbox = Sandbox::from_fixture("released");
    for path in OUTPUT_MANIFEST.lines() {
        sandbox.write_file(&format!("dist/{path}"), "PREVIOUS BUILD");
    }
    sandbox.write_file("dist/.fieldlab-files", OUTPUT_MANIFEST);
    sandbox.write_file("dist/atom.xml", OUTPUT_ATOM_FEED);
    sandbox.write_file("dist/CNAME", "tides.example");
    sandbox.run_successfully(&BUILD_RELEASED_CONTENT);

    sandbox.assert_no_file_contains("dist", "PREVIOUS BUILD");
    assert!(!sandbox.get_path("dist/blog/withdrawn").exists());
    assert_eq!(sandbox.read_file("dist/CNAME"), "tides.example");
    let parse_ids = |xml: &str| -> Vec<String> {
        let feed = feed_rs::parser::parse(xml.as_bytes()).unwrap();
        let entry_ids = feed.entries.into_iter().map(|entry| entry.id);
        entry_ids
            .chain([feed.id])
            .filter(|id| !id.ends_with("withdrawn"))
            .collect()
    };
    assert_eq!(
        parse_ids(&sandbox.read_file("dist/atom.xml")),
        parse_ids(OUTPUT_ATOM_FEED)
    );
}
