//! End-to-end tests of the `fieldlab` command. They need the bundle, which `./dev test` builds
//! first.

mod command;
mod feeds;
mod front_matter;
mod generated_feeds;
mod import;
mod markdown;
mod mock_server;
mod mutations;
mod nginx;
mod output;
mod privacy;
mod reference;
mod released;
mod sandbox;
mod scaling;
mod serve;

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use sandbox::Sandbox;

/// The arguments that build the content directory `site`.
const BUILD_SITE: [&str; 3] = ["build", "--content", "site"];

/// `FIELDLAB` names another build of the command, as in the browser tests.
fn get_command_path() -> String {
    std::env::var("FIELDLAB").unwrap_or_else(|_| env!("CARGO_BIN_EXE_fieldlab").to_owned())
}

fn create_feed(items: Value) -> Value {
    json!({
        "version": "https://jsonfeed.org/version/1.1",
        "title": "Field notes",
        "home_page_url": "https://example.org/",
        "items": items,
    })
}

#[track_caller]
fn assert_contains_all(text: &str, expected: &[&str]) {
    for part in expected {
        assert!(text.contains(part), "{part:?} is not in:\n{text:.3000}");
    }
}

#[track_caller]
fn wait_until(mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline, "timed out");
        std::thread::sleep(Duration::from_millis(1));
    }
}

fn get_corpus_path(path: &str) -> String {
    format!("{}/{path}", std::env::var("FIELDLAB_CORPUS").unwrap())
}
