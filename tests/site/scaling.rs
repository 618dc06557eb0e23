//! The cost of a large input is proportional to its size, or the input is rejected.

use std::process::Command;

use serde_json::json;

use crate::{BUILD_SITE, Sandbox, assert_contains_all, create_feed, get_command_path};

#[test]
fn large_markdown_table_is_built_or_rejected_within_4_gb() {
    let sandbox = Sandbox::new();
    let build_table = |row: &str, row_count| {
        sandbox.write_file(
            "site/posts/a.md",
            "|a|b|\n|-|-|\n".to_owned() + &row.repeat(row_count),
        );
        let mut command = Command::new("sh");
        command
            .args([
                "-c",
                "ulimit -v 4000000; exec \"$@\"",
                "sh",
                &get_command_path(),
            ])
            .args(BUILD_SITE);
        let output = command
            .env("RAYON_NUM_THREADS", "2")
            .current_dir(sandbox.get_path(""))
            .output()
            .unwrap();
        (
            output.status.code(),
            String::from_utf8(output.stderr).unwrap(),
        )
    };
    let (code, message) = build_table("|a|b|\n", 2_500_000);
    assert_eq!(code, Some(1), "{message}");
    assert_contains_all(
        &message,
        &["a.md: post exceeds the limit of 500,000 HTML elements"],
    );
    assert_eq!(
        build_table("| 2026-05-12 | a few words |\n", 140_000).0,
        Some(0)
    );
    assert_eq!(
        sandbox
            .read_file("dist/blog/a/index.html")
            .matches("<td>")
            .count(),
        280_000
    );
}

#[test]
fn output_grows_in_proportion_to_the_number_of_pages() {
    let measure_output = |page_count| {
        let sandbox = Sandbox::new();
        sandbox.write_file("site/site.toml", "labs = []");
        for index in 0..page_count {
            sandbox.write_file(
                &format!("site/pages/p{index}.md"),
                format!("# Page {index}\ntext"),
            );
        }
        sandbox.run_successfully(&BUILD_SITE);
        (
            sandbox
                .read_all_files("dist")
                .iter()
                .map(|(_, bytes)| bytes.len())
                .sum::<usize>(),
            sandbox,
        )
    };
    let (small_size, _) = measure_output(50);
    let (large_size, sandbox) = measure_output(500);
    assert!(
        large_size < 11 * small_size,
        "{small_size} and {large_size} bytes"
    );
    assert_contains_all(
        &sandbox.read_file("dist/p7/index.html"),
        &["href=\"/pages/\""],
    );
    assert_eq!(
        sandbox
            .read_file("dist/pages/index.html")
            .matches("href=\"/p")
            .count(),
        500 + 1
    );
}

#[test]
fn oversized_field_is_rejected() {
    let (sandbox, stderr) = Sandbox::build_from_items(json!([
        { "id": "kept" },
        { "id": 2, "title": "x".repeat(17_000_000) },
        { "id": 3, "title": "x".repeat(20_001) },
        { "id": 4, "content_html": "<br>".repeat(500_001) },
    ]));
    assert_contains_all(
        &stderr,
        &[
            "item 2: larger than the 16 MB",
            "item 3: title is longer",
            "item 4: post exceeds the limit",
        ],
    );
    assert_eq!(sandbox.list_directories("dist/blog"), ["kept"]);
    let mut long_feed = create_feed(json!([]));
    long_feed["description"] = "x".repeat(20_001).into();
    sandbox.write_file("feed.json", long_feed.to_string());
    sandbox.assert_failure(
        &["build", "--feed", "feed.json"],
        &["description is longer than the limit of 20 kB"],
    );
}
