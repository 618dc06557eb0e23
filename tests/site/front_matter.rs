//! Front matter and file names as authors write them.

use jiff::{Timestamp, ToSpan, tz::offset};
use serde_json::{Value, json};

use crate::{BUILD_SITE, Sandbox, assert_contains_all};

fn build_items(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.run_successfully(&BUILD_SITE);
    serde_json::from_value(sandbox.read_json("dist/feed.json")["items"].take()).unwrap()
}

#[test]
fn front_matter_error_fails_build_with_line_and_retains_output() {
    let sandbox = Sandbox::new();
    sandbox.write_file("site/posts/a.md", "---\ntitle: A\n---\ntext");
    sandbox.write_file("site/posts/b.md", "text");
    sandbox.run_successfully(&BUILD_SITE);
    let published = sandbox.read_all_files("dist");
    for (text, expected) in [
        ("---\ndate: 2026-01-01\ntitle: A: b\n---", "a.md: line 3: "),
        ("+++\na = 1\ntitle = \n+++", "a.md: line 3: "),
        ("\n{\n\"title\": A\n}", "a.md: line 3: "),
        (
            "---\ntitle: A\ndate: 01/02/2026\n---",
            "a.md: line 3: date \"01/02/2026\" is not a date",
        ),
        (
            "---\ntitle: [WIP]\n---",
            "a.md: line 2: title must be a single value",
        ),
        (
            "+++\n\ndraft = [true]\n+++",
            "a.md: line 3: draft must be a single value",
        ),
        (
            "---\ntitle: A\n",
            "a.md: line 1: the front matter has no closing ---",
        ),
        (
            "----\ndate: 2999-01-01\n---",
            "a.md: line 1: front matter must open with ---",
        ),
        (
            "---js\nconst draft = true;\n---",
            "a.md: line 1: front matter must open with ---",
        ),
        (
            "---\n---\ndraft: true\n---",
            "a.md: line 3: this marks a draft",
        ),
        (&"<div>".repeat(300), "a.md: HTML is nested deeper"),
    ] {
        sandbox.write_file("site/posts/a.md", text);
        sandbox.assert_failure(&BUILD_SITE, &[expected]);
        assert!(sandbox.read_all_files("dist") == published, "{text}");
    }
}

#[test]
fn invalid_utf_8_fails_build_with_offset() {
    let sandbox = Sandbox::from_fixture("cp1252");
    sandbox.assert_failure(
        &BUILD_SITE,
        &["posts/a.md: line 1: the byte 0xE9 at offset 5 is not UTF-8"],
    );
    sandbox.write_file(
        "site/posts/a.md",
        Vec::from_iter(
            "---\ndraft: true\n---"
                .encode_utf16()
                .flat_map(u16::to_le_bytes),
        ),
    );
    sandbox.assert_failure(&BUILD_SITE, &["posts/a.md: line 1: a NUL byte at offset 1"]);
    sandbox.write_file("feed.json", b"{\"items\": [{\"id\": \"caf\xe9\"}]}");
    sandbox.assert_failure(
        &["build", "--feed", "feed.json"],
        &["feed.json", "offset 22"],
    );
}

#[test]
fn numeric_scalars_retain_source_text() {
    let sandbox = Sandbox::from_fixture("yaml-numbers");
    for replacement in [
        None,
        Some("---\nx: é\ntitle: &t 1.10 # note\ntags:\n  - 3.10\n  - 007\nslug: !!str 010\n---\n"),
        Some("+++\ntitle = 1.10\ntags = [3.10, '007']\nslug = '010'\n+++\n"),
        Some("{\"title\": 1.10, \"tags\": [3.10, \"007\"], \"slug\": \"010\"}\n"),
    ] {
        if let Some(text) = replacement {
            sandbox.write_file("site/posts/a.md", text);
        }
        let item = &build_items(&sandbox)[0];
        assert_eq!(
            json!([item["title"], item["tags"], item["url"]]),
            json!(["1.10", ["3.10", "007"], "/blog/010/"])
        );
    }
}

#[test]
fn date_accepts_one_digit_hour() {
    let items = build_items(&Sandbox::from_fixture("one-digit-hour"));
    assert_eq!(
        (items.len(), &items[1]["date_published"]),
        (2, &json!("2018-09-14T08:30:00Z"))
    );
}

#[test]
fn repeated_key_takes_its_last_value() {
    let sandbox = Sandbox::from_fixture("repeated-key");
    assert_eq!(build_items(&sandbox).len(), 2);
    sandbox.write_file(
        "site/posts/2020-01-01-new.md",
        "---\ntitle: First\ntitle: Last\n---\n",
    );
    assert_eq!(build_items(&sandbox)[0]["title"], "Last");
}

#[test]
fn tags_are_split_at_spaces_unless_they_have_commas() {
    let sandbox = Sandbox::from_fixture("spaced-tags");
    sandbox.write_file(
        "site/posts/other.md",
        "---\ntags: rye bread, weekend\nauthor: Ana Lim\n---\n",
    );
    sandbox.write_file("site/posts/quoted.md", "---\ntags: 'rye bread'\n---\n");
    let items = build_items(&sandbox);
    assert_eq!(items[2]["tags"], json!(["rye bread"]));
    assert_eq!(items[0]["tags"], json!(["baking", "sourdough", "weekend"]));
    assert_eq!(
        json!([items[1]["tags"], items[1]["authors"]]),
        json!([["rye bread", "weekend"], [{ "name": "Ana Lim" }]])
    );
}

#[test]
fn translation_takes_its_name_from_its_directory_and_its_language_from_its_suffix() {
    let sandbox = Sandbox::from_fixture("translations");
    for name in [
        "pier.md",
        "pier.pt-BR.md",
        "pier.io.md",
        "pier.no-entry.md",
        "install.pl.md",
    ] {
        sandbox.write_file(&format!("site/posts/{name}"), "x");
    }
    let describe_item = |item: &Value| {
        format!(
            "{} {}",
            item["url"].as_str().unwrap(),
            item["language"].as_str().unwrap()
        )
    };
    let mut posts: Vec<_> = build_items(&sandbox).iter().map(describe_item).collect();
    posts.sort();
    assert_eq!(
        posts,
        [
            "/blog/harbour-es/ es",
            "/blog/harbour/ en",
            "/blog/install-pl/ en",
            "/blog/market-es/ es",
            "/blog/market/ en",
            "/blog/pier-io/ en",
            "/blog/pier-no-entry/ en",
            "/blog/pier-pt-br/ pt-BR",
            "/blog/pier/ en",
        ]
    );
}

#[test]
fn date_without_a_zone_is_compared_in_the_authors_zone() {
    let sandbox = Sandbox::new();
    for (name, hours) in [("past", -1), ("future", 1)] {
        let local_time = offset(7)
            .to_datetime(Timestamp::now() + hours.hours())
            .strftime("%F %H:%M");
        sandbox.write_file(
            &format!("site/posts/{name}.md"),
            format!("---\ndate: {local_time}\n---\n"),
        );
    }
    let build_in_zone = |zone| {
        assert!(
            sandbox
                .create_command(&BUILD_SITE)
                .env("TZ", zone)
                .output()
                .unwrap()
                .status
                .success()
        );
        sandbox.list_directories("dist/blog")
    };
    assert_eq!(build_in_zone("Asia/Jakarta"), ["past"]);
    sandbox.write_file("site/site.toml", "timezone = 'Asia/Jakarta'");
    assert_eq!(build_in_zone("UTC"), ["past"]);
    assert_contains_all(&sandbox.read_file("dist/feed.json"), &[":00+07:00"]);
    sandbox.write_file("site/site.toml", "timezone = 'Jakarta'");
    sandbox.assert_failure(&BUILD_SITE, &["site.toml", "Jakarta"]);
}

#[test]
fn unusual_but_valid_front_matter_is_published() {
    let sandbox = Sandbox::new();
    let texts = [
        "---\ndescription: []\nlanguage: [rust, go]\npublished: [Medium]\nrender: {math: true}\n---\ntext",
        "---\nexpiryDate: 9999-12-31\nupdated: false\n---\ntext",
        "---\nexpiryDate: 0001-01-01T00:00:00Z\ncommit: 12e45678\nx: .inf\nfoo: {{bar}}\n---\ntext",
        "<!-- comment -->\n\n---\n\ntext",
        "<pre>\ndraft: true\n</pre>\n\ntext",
        "{\"text\": 1} is JSON.",
    ];
    for (index, text) in texts.iter().enumerate() {
        sandbox.write_file(&format!("site/posts/{index}.md"), text);
    }
    sandbox.write_file("site/posts/never.md", "---\ndate: 9999-12-31\n---\ntext");
    let items = build_items(&sandbox);
    assert_eq!(items.len(), texts.len());
    for item in items {
        assert_contains_all(item["content_html"].as_str().unwrap(), &["text"]);
    }
}
