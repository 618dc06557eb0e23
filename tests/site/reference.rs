//! Third-party feeds from the corpus.

use serde_json::Value;

use crate::generated_feeds::assert_round_trip;
use crate::{Sandbox, assert_contains_all, get_corpus_path};

fn read_corpus_json(path: &str) -> Value {
    serde_json::from_slice(&std::fs::read(get_corpus_path(path)).unwrap()).unwrap()
}

#[test]
#[ignore = "needs FIELDLAB_CORPUS"]
fn reference_posts_keep_slug_date_and_anchors() {
    let sandbox = Sandbox::new();
    assert!(
        !sandbox
            .run_successfully(&["build", "--feed", &get_corpus_path("posts/feed.json")])
            .stderr
            .contains("warning")
    );
    assert_eq!(sandbox.list_directories("dist/blog").len(), 6);
    for item in read_corpus_json("posts/feed.json")["items"]
        .as_array()
        .unwrap()
    {
        let (_, slug) = item["url"].as_str().unwrap().split_once("/blog/").unwrap();
        let page = sandbox.read_file(&format!("dist/blog/{slug}/index.html"));
        let html = item["content_html"].as_str().unwrap();
        assert_contains_all(
            &page,
            &[&format!(
                "datetime=\"{}\"",
                &item["date_published"].as_str().unwrap()[..10]
            )],
        );
        for id in html
            .split(" id=\"")
            .skip(1)
            .filter_map(|rest| rest.split('"').next())
        {
            assert_contains_all(
                &page,
                &[&format!(" id=\"{id}\""), &format!("href=\"#{id}\"")],
            );
        }
        for markup in ["<table", "<video", "<img", "<pre", "font-weight:bold"] {
            assert!(
                page.matches(markup).count() >= html.matches(markup).count(),
                "{slug}: {markup}"
            );
        }
    }
}

#[test]
#[ignore = "needs FIELDLAB_CORPUS"]
fn public_feeds_build_valid_items_or_fail_with_cause() {
    for (name, expected) in read_corpus_json("feeds/expected.json").as_object().unwrap() {
        let sandbox = Sandbox::new();
        let path = get_corpus_path(&format!("feeds/samples/{name}"));
        match expected["items_with_usable_id"].as_u64().unwrap_or(0) {
            0 => sandbox.assert_failure(&["build", "--feed", &path], &[name]),
            item_count => {
                assert_eq!(
                    assert_round_trip(&sandbox, &["--feed", &path]).len() as u64,
                    item_count,
                    "{name}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs FIELDLAB_CORPUS"]
fn reference_feed_round_trip_keeps_every_post() {
    assert_eq!(
        assert_round_trip(
            &Sandbox::new(),
            &["--feed", &get_corpus_path("posts/feed.json")]
        )
        .len(),
        6
    );
}
