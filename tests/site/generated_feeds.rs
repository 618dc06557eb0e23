//! The generated feeds, the sitemap and the metadata for link previews.

use serde_json::{Value, json};

use crate::mock_server::{format_response, start_server_with};
use crate::{BUILD_SITE, Sandbox, assert_contains_all, create_feed};

const BASE_URL: &str = "https://new.example/notes/";

/// Builds from `source` twice, then from the generated feed. Asserts that the results are equal
/// and that feed-rs parses both feeds, and returns the items.
pub fn assert_round_trip(sandbox: &Sandbox, source: &[&str]) -> Vec<Value> {
    let run_build = |source: &[&str], output_path| {
        sandbox.run_successfully(
            &[
                &["build", "--base-url", BASE_URL, "--out", output_path],
                source,
            ]
            .concat(),
        )
    };
    run_build(source, "dist");
    run_build(source, "twice");
    assert!(
        sandbox.read_all_files("dist") == sandbox.read_all_files("twice"),
        "{source:?}"
    );
    run_build(&["--feed", "dist/feed.json"], "again");
    let [items, rebuilt_items] = ["dist", "again"].map(|output_path| {
        sandbox.read_json(&format!("{output_path}/feed.json"))["items"]
            .as_array()
            .unwrap()
            .clone()
    });
    assert_eq!(items.len(), rebuilt_items.len());
    for (item, rebuilt_item) in items.iter().zip(&rebuilt_items) {
        assert_eq!(item, rebuilt_item, "{source:?}");
    }
    assert_eq!(
        sandbox.list_directories("dist/blog"),
        sandbox.list_directories("again/blog")
    );
    let parse_entries = |file: &str| {
        feed_rs::parser::parse(sandbox.read_file(file).as_bytes())
            .unwrap()
            .entries
    };
    assert_eq!(
        parse_entries("dist/feed.json")
            .iter()
            .map(|entry| json!(entry.id))
            .collect::<Vec<_>>(),
        items
            .iter()
            .map(|item| item["id"].clone())
            .collect::<Vec<_>>()
    );
    assert_eq!(parse_entries("dist/atom.xml").len(), items.len().min(100));
    items
}

#[test]
fn json_feed_round_trip_retains_ids_and_renders_labs_as_links() {
    let sandbox = Sandbox::new();
    let html = "<h2>One</h2><table><tr><td><a href=/labs/latency>lab</a></table><h2>Two\u{b}</h2><a href=second>next</a><pre><code class=language-go>x := 1</code></pre>";
    let items = json!([
        { "id": "tag:example.org,2020:1", "url": "https://example.org/first", "title": "]]> &amp;amp;", "content_html": html, "date_published": "2020-01-01T23:00:00-08:00" },
        { "id": 2, "url": "https://example.org/second", "tags": ["C++"], "attachments": [{ "url": "/a.mp3" }] },
        { "id": "東京 x", "content_text": "note" },
    ]);
    sandbox.write_file("feed.json", create_feed(items).to_string());
    let items = assert_round_trip(&sandbox, &["--feed", "feed.json"]);
    assert_eq!(
        [
            &items[0]["id"],
            &items[1]["id"],
            &items[0]["date_published"]
        ],
        ["tag:example.org,2020:1", "2", "2020-01-01T23:00:00-08:00"]
    );
    let content = items[0]["content_html"].as_str().unwrap();
    assert_contains_all(
        content,
        &[
            &format!("href=\"{BASE_URL}blog/second/\""),
            &format!("href=\"{BASE_URL}labs/latency/\">Latency lab"),
        ],
    );
    assert!(
        !content.contains("<fieldlab-") && !content.contains("anchor"),
        "{content}"
    );
    assert_contains_all(
        &sandbox.read_file("again/blog/first/index.html"),
        &["<fieldlab-latency "],
    );
    assert_contains_all(
        &sandbox.read_file("dist/atom.xml"),
        &["<id>tag:example.org,2020:1</id>"],
    );
}

#[test]
fn bundled_posts_round_trip_retains_lab_settings() {
    let sandbox = Sandbox::new();
    assert_round_trip(&sandbox, &[]);
    assert_contains_all(
        &sandbox.read_file("again/blog/a-queue-is-a-slow-way-to-say-no/index.html"),
        &["preset=\"window-edge\" until=\"4.4\""],
    );
}

#[test]
fn base_url_applies_to_all_generated_metadata() {
    let sandbox = Sandbox::new();
    sandbox.run_successfully(&["build", "--base-url", BASE_URL.trim_end_matches('/')]);
    assert_contains_all(
        &sandbox.read_file("dist/sitemap.xml"),
        &[
            &format!("<loc>{BASE_URL}labs/latency/</loc>"),
            "<lastmod>2027-01-02</lastmod>",
        ],
    );
    assert_contains_all(
        &sandbox.read_file("dist/robots.txt"),
        &[&format!("Sitemap: {BASE_URL}sitemap.xml")],
    );
    assert_contains_all(
        &sandbox.read_file("dist/_headers"),
        &["/notes/assets/*\n  Access-Control-Allow-Origin: *"],
    );
    for lab in sandbox.list_directories("dist/labs") {
        let lab_url = format!("{BASE_URL}labs/{lab}/");
        let tags = [
            format!("rel=\"canonical\" href=\"{lab_url}\""),
            format!("og:image\" content=\"{lab_url}preview.png\""),
        ];
        assert_contains_all(
            &sandbox.read_file(&format!("dist/labs/{lab}/index.html")),
            &tags.each_ref().map(String::as_str),
        );
        assert!(
            std::fs::read(sandbox.get_path(&format!("dist/labs/{lab}/preview.png")))
                .unwrap()
                .starts_with(b"\x89PNG")
        );
        // A link to a run must not be replaced by the default run.
        for page in ["labs", "embed"] {
            assert!(
                !sandbox
                    .read_file(&format!("dist/{page}/{lab}/index.html"))
                    .contains("oembed"),
                "{page}/{lab}"
            );
        }
        let default_frame = sandbox.read_file(&format!("dist/embed/{lab}/default/index.html"));
        assert!(
            default_frame.contains(&format!("href=\"{lab_url}oembed.json\""))
                && !default_frame.contains("from-address")
        );
        let oembed = sandbox.read_json(&format!("dist/labs/{lab}/oembed.json"));
        assert!(oembed["type"] == "rich" && oembed["width"].is_u64() && oembed["height"].is_u64());
        assert_contains_all(
            oembed["html"].as_str().unwrap(),
            &[&format!("src=\"{BASE_URL}embed/{lab}/\"")],
        );
    }
    sandbox.assert_failure(
        &["build", "--base-url", "example.org"],
        &["must start with"],
    );
}

#[test]
fn no_search_omits_index_and_button() {
    let sandbox = Sandbox::new();
    sandbox.run_successfully(&["build", "--no-search"]);
    assert!(
        !sandbox.get_path("dist/search").exists()
            && !sandbox.read_file("dist/index.html").contains("data-index")
    );
}

fn build_atom_ids(sandbox: &Sandbox, base_url: &str, output_path: &str) -> Vec<String> {
    sandbox.run_successfully(
        &[
            &BUILD_SITE[..],
            &["--base-url", base_url, "--out", output_path],
        ]
        .concat(),
    );
    let atom = feed_rs::parser::parse(
        sandbox
            .read_file(&format!("{output_path}/atom.xml"))
            .as_bytes(),
    )
    .unwrap();
    atom.entries.into_iter().map(|entry| entry.id).collect()
}

#[test]
fn atom_ids_differ_between_sites_and_are_stable_within_one() {
    let sandbox = Sandbox::new();
    sandbox.write_file("site/posts/hello.md", "text");
    let ids = [
        "https://a.example/",
        "http://www.a.example",
        "https://b.example/",
        "https://a.example/ana/",
    ]
    .map(|base_url| build_atom_ids(&sandbox, base_url, "dist").remove(0));
    assert!(
        ids[0] == ids[1] && ids[0] != ids[2] && ids[0] != ids[3],
        "{ids:?}"
    );
}

#[test]
fn atom_ids_that_are_already_published_are_retained() {
    let sandbox = Sandbox::new();
    sandbox.write_file("site/posts/2026-01-01-old.md", "text");
    sandbox.write_file("site/posts/2026-06-01-new.md", "text");
    let scoped_ids = build_atom_ids(&sandbox, BASE_URL, "dist");
    let published_id = "urn:fieldlab:posts%2F2026%2D01%2D01%2Dold";
    assert_ne!(scoped_ids[1], published_id);
    sandbox.write_file(
        "dist/atom.xml",
        sandbox
            .read_file("dist/atom.xml")
            .replace(&scoped_ids[1], published_id),
    );
    for _ in 0..2 {
        assert_eq!(
            build_atom_ids(&sandbox, BASE_URL, "dist"),
            [&scoped_ids[0], published_id]
        );
    }
    sandbox.write_file("site/site.toml", "unscoped_atom_ids_until = 2026-01-01");
    assert_eq!(
        build_atom_ids(&sandbox, BASE_URL, "empty"),
        [&scoped_ids[0], published_id]
    );
}

#[test]
fn undated_post_has_its_files_modification_time_in_atom() {
    let sandbox = Sandbox::new();
    sandbox.write_file("site/posts/a.md", "text");
    let modified = "2025-03-04T05:06:07.5Z".parse::<jiff::Timestamp>().unwrap();
    std::fs::File::open(sandbox.get_path("site/posts/a.md"))
        .unwrap()
        .set_modified(modified.try_into().unwrap())
        .unwrap();
    sandbox.run_successfully(&BUILD_SITE);
    assert_eq!(
        sandbox
            .read_file("dist/atom.xml")
            .matches("<updated>2025-03-04T05:06:07+00:00</updated>")
            .count(),
        2
    );
}

#[test]
fn json_feed_retains_entities_in_plain_text() {
    let sandbox = Sandbox::new();
    sandbox.write_file(
        "site/posts/a.md",
        "---\ntitle: Why &amp; breaks\ntags: ['&lt;']\nauthor: A &amp; B\n---\n",
    );
    let item = &assert_round_trip(&sandbox, &["--content", "site"])[0];
    assert_eq!(
        json!([item["title"], item["tags"][0], item["authors"][0]["name"]]),
        json!(["Why &amp; breaks", "&lt;", "A &amp; B"])
    );
}

#[test]
fn atom_id_is_stable_when_an_item_moves_to_another_page() {
    let mut pages = [
        json!([{ "id": 1 }]),
        json!([]),
        json!([]),
        json!([{ "id": 1 }]),
    ]
    .into_iter();
    let server = start_server_with(move |_| {
        format_response(
            "200 OK",
            &json!({ "items": pages.next(), "next_url": "/2" }).to_string(),
        )
    });
    let sandbox = Sandbox::new();
    let ids = ["first", "second"].map(|output_path| {
        sandbox.run_successfully(&[
            "build",
            "--feed",
            &format!("{}/1", server.origin),
            "--out",
            output_path,
        ]);
        feed_rs::parser::parse(
            sandbox
                .read_file(&format!("{output_path}/atom.xml"))
                .as_bytes(),
        )
        .unwrap()
        .entries
        .remove(0)
        .id
    });
    assert_eq!(ids[0], ids[1]);
}
