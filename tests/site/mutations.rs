//! Mutated feeds, front matter, Markdown and HTML, through a complete build.

use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::sandbox::CommandOutput;
use crate::{Sandbox, assert_contains_all, create_feed};
use kit_test_support::{check_property, mutate_samples};

const ITEM_COUNT: u64 = 60;
const MARKDOWN_FILE_COUNT: usize = 40;

const HTML_SAMPLES: [&str; 6] = [
    "<h2 id=a>One &amp; two</h2><p>See <a href='/labs/rails/?amount=5jt#x'>this</a><sup><a href=#fn:1>1</a></sup></p><h3>B</h3>",
    "<table><caption>c</caption><tr><td colspan=2><b><i>x</b></i><td><a class=fieldlab-lab href=/labs/rails/>lab</a></table>",
    "<pre style='background-color:#fff;color:rgb(1,2,3)'><code class=language-rust><span style='color:#a0b'>fn</span> a() {}<br></code></pre>",
    "<figure><img src=a.png srcset='a.png 1x, b%20.png 2x' width=10 onerror=alert(1)><video poster=p.png><source src=v.mp4></video></figure>",
    "<iframe src='https://www.youtube.com/embed/x' title=t></iframe><svg><style>a</style></svg><script>alert(1)</script><!-- c -->",
    "<ul><li><fieldlab-rails amount='1,5 juta' chrome=full>x</fieldlab-rails></ul><div class=footnotes><ol><li id=fn:1>n</ol></div><math><mi>x</math>",
];

const MARKDOWN_SAMPLES: [&str; 3] = [
    "+++\ntitle = \"One\"\ndate = 2020-05-12T08:00:00+07:00\nslug = 'one'\n[taxonomies]\ntags = [\"a\", \"C++\"]\n+++\n# One\n\nText[^n] and [a link](../two.md#b).\n\n[^n]: A note[^n].\n",
    "---\ntitle: &t Two\nsummary: *t\ndate: May 12, 2020\nlastmod: 2021-01-01 10:00 -0800\ntags: [y, no]\nauthor: A, B\nlang: id\nimage: a.png\n---\n## B {#b .c}\n\n```rust\nfn a() {}\n```\n\n> [!NOTE]\n> - [x] done\n",
    "# Three\n\n<fieldlab-rails amount=\"5jt\"></fieldlab-rails>\n\n| a | b |\n|---|--:|\n| ![c](d.png) | `/labs/rails/` |\n",
];

fn create_item(id: u64, html: &str) -> Value {
    json!({
        "id": id, "url": "https://example.org/2020/a%20b.html", "external_url": "//other.example/", "title": "A &amp; B",
        "summary": "s", "content_html": html, "date_published": "2020-05-12T08:00:00+07:00", "tags": ["a", "C#"],
        "language": "en-GB", "image": "/i.png", "authors": [{ "name": "N", "url": "mailto:n@example.org" }],
        "attachments": [{ "url": "a.mp3", "size_in_bytes": 1e3, "duration_in_seconds": "61" }],
    })
}

/// An item with mutated HTML, whose JSON is then mutated too if the result is still valid JSON.
fn generate_mutated_item(id: u64) -> impl Strategy<Value = Value> {
    mutate_samples(&HTML_SAMPLES).prop_flat_map(move |html| {
        let item = create_item(id, &html);
        mutate_samples(&[item.to_string()])
            .prop_map(move |json| serde_json::from_str(&json).unwrap_or_else(|_| item.clone()))
    })
}

/// Builds `source`, and asserts that each of its inputs is a script-free post or has a warning.
fn assert_published_or_reported(sandbox: &Sandbox, source: &[&str], input_count: usize) {
    let stderr = sandbox
        .run_successfully(&[&["build", "--base-url", "https://new.example/"], source].concat())
        .stderr;
    let items = sandbox.read_json("dist/feed.json")["items"]
        .as_array()
        .unwrap()
        .clone();
    assert!(items.len() > input_count / 3, "{stderr}");
    assert_eq!(
        items.len() + stderr.matches(". Left out").count(),
        input_count,
        "{stderr}"
    );
    for file in ["dist/feed.json", "dist/atom.xml"] {
        assert_eq!(
            feed_rs::parser::parse(sandbox.read_file(file).as_bytes())
                .unwrap()
                .entries
                .len(),
            items.len(),
            "{file}"
        );
    }
    for html in items
        .iter()
        .filter_map(|item| item["content_html"].as_str())
    {
        let tags = html
            .split('<')
            .skip(1)
            .map(|tag| tag.split('>').next().unwrap());
        for tag_without_values in tags.map(|tag| tag.split('"').step_by(2).collect::<String>()) {
            assert!(
                !tag_without_values.starts_with("script") && !tag_without_values.contains(" on"),
                "{html}"
            );
        }
    }
}

#[test]
fn mutated_item_does_not_affect_other_items() {
    let items: Vec<_> = (0..ITEM_COUNT).map(generate_mutated_item).collect();
    check_property(2, items, |items| {
        let sandbox = Sandbox::new();
        sandbox.write_file("feed.json", create_feed(items.into()).to_string());
        assert_published_or_reported(&sandbox, &["--feed", "feed.json"], ITEM_COUNT as usize);
    });
}

#[test]
fn mutated_markdown_is_built_or_rejected_by_file_name() {
    check_property(
        2,
        vec(mutate_samples(&MARKDOWN_SAMPLES), MARKDOWN_FILE_COUNT),
        |texts| {
            let sandbox = Sandbox::new();
            let mut paths: Vec<_> = (0..texts.len())
                .map(|index| format!("content/posts/{index}.md"))
                .collect();
            for (path, text) in paths.iter().zip(texts) {
                sandbox.write_file(path, text);
            }
            while let CommandOutput {
                is_success: false,
                stderr,
                ..
            } = sandbox.run_command(&["build", "--content", "content"])
            {
                let rejected_paths: Vec<_> = paths
                    .extract_if(.., |path| stderr.contains(&format!("{path}: line ")))
                    .collect();
                assert!(!rejected_paths.is_empty(), "{stderr}");
                for path in rejected_paths {
                    std::fs::remove_file(sandbox.get_path(&path)).unwrap();
                }
            }
            assert!(paths.len() > MARKDOWN_FILE_COUNT / 3);
            assert_published_or_reported(&sandbox, &["--content", "content"], paths.len());
        },
    );
}

#[test]
fn mutated_feed_is_built_or_rejected_by_file_name() {
    let feed =
        create_feed(json!([{ "id": 1, "content_text": "See https://example.org/a.\n\nMore" }]));
    check_property(10, mutate_samples(&[feed.to_string()]), |text| {
        let sandbox = Sandbox::new();
        sandbox.write_file("feed.json", text);
        let output = sandbox.run_command(&["build", "--feed", "feed.json"]);
        assert_contains_all(
            &output.stderr,
            if output.is_success {
                &["Built "]
            } else {
                &["error: feed.json"]
            },
        );
    });
}

#[test]
fn many_errors_produce_bounded_stderr() {
    let sandbox = Sandbox::new();
    let long_text = "x".repeat(100_000);
    sandbox.write_file("content/posts/name.md", format!("<fieldlab-{long_text}>"));
    sandbox.write_file(
        "content/posts/tags.md",
        "<fieldlab-x></fieldlab-x>\n\n".repeat(5_000),
    );
    let stderr = sandbox
        .run_successfully(&["build", "--content", "content"])
        .stderr;
    assert_contains_all(
        &stderr,
        &["name.md:1: ", "tags.md:99: ", "with 51 warnings"],
    );
    assert!(stderr.len() < 10_000, "{stderr:.3000}");
    for index in 0..100 {
        sandbox.write_file(
            &format!("content/posts/{index}.md"),
            format!("---\ndate: {long_text}\n---\n"),
        );
    }
    let stderr = sandbox
        .run_command(&["build", "--content", "content"])
        .stderr;
    assert_contains_all(
        &stderr,
        &["100 files could not be read", "0.md: line 2: date \"xxx"],
    );
    assert!(stderr.len() < 10_000, "{stderr:.3000}");
}
