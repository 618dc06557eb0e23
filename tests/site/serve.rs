//! `fieldlab serve`: its responses, and the changes that trigger a rebuild.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::symlink;
use std::process::Child;
use std::time::Duration;

use ureq::http::Response;
use ureq::{Agent, Body};

use crate::{Sandbox, wait_until};

/// Serves the content directory `site` under `/sub/`, and stops when dropped.
struct PreviewServer {
    process: Child,
    origin: String,
}

impl PreviewServer {
    /// The server's stderr goes to `serve.log`.
    fn start_process(sandbox: &Sandbox) -> Self {
        sandbox.write_file("site/site.toml", "labs = []\nbase_url = '/sub/'");
        let process = sandbox
            .create_command(&[
                "serve",
                "--content",
                "site",
                "--out",
                "site/dist",
                "--port",
                "0",
            ])
            .stderr(File::create(sandbox.get_path("serve.log")).unwrap())
            .spawn()
            .unwrap();
        let mut server = Self {
            process,
            origin: String::new(),
        };
        wait_until(|| sandbox.read_file("serve.log").contains("/sub/ (Ctrl-C"));
        let log = sandbox.read_file("serve.log");
        let (_, url) = log.split_once("Serving ").unwrap();
        server.origin = url.split("/sub/").next().unwrap().to_owned();
        server
    }

    fn send_request(&self, path: &str) -> Response<Body> {
        let config = Agent::config_builder()
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(Duration::from_secs(60)))
            .build();
        Agent::new_with_config(config)
            .get(format!("{}{path}", self.origin))
            .call()
            .unwrap()
    }

    #[track_caller]
    fn wait_for_text(&self, path: &str, expected: &str) {
        wait_until(|| {
            self.send_request(path)
                .into_body()
                .read_to_string()
                .unwrap()
                .contains(expected)
        });
    }
}

impl Drop for PreviewServer {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[test]
fn serve_redirects_directories_and_allows_cross_origin_loader_only() {
    let sandbox = Sandbox::new();
    sandbox.write_file("site/posts/a.md", "text");
    let server = PreviewServer::start_process(&sandbox);
    for (path, location) in [
        ("/", "/sub/"),
        ("/sub", "/sub/"),
        ("/sub/blog/a?b=1", "/sub/blog/a/?b=1"),
    ] {
        let response = server.send_request(path);
        assert_eq!(response.status(), 302, "{path}");
        assert_eq!(response.headers()["location"], location);
    }
    for (path, status, is_cross_origin) in [
        ("/sub/embed.js", 200, true),
        ("/sub/blog/a/", 200, false),
        ("/sub/missing/", 404, false),
    ] {
        let response = server.send_request(path);
        assert_eq!(response.status(), status, "{path}");
        assert_eq!(
            response
                .headers()
                .contains_key("access-control-allow-origin"),
            is_cross_origin,
            "{path}"
        );
    }
}

#[test]
fn serve_rebuilds_after_rename_new_directory_and_symlink_target_change() {
    let sandbox = Sandbox::new();
    sandbox.write_file("site/posts/a.md", "first");
    sandbox.write_file("site/notes/b.md", "first");
    symlink("../notes/b.md", sandbox.get_path("site/posts/b.md")).unwrap();
    let server = PreviewServer::start_process(&sandbox);

    sandbox.write_file("saved.md", "renamed ![chart](../images/new/chart.svg)");
    fs::rename(
        sandbox.get_path("saved.md"),
        sandbox.get_path("site/posts/a.md"),
    )
    .unwrap();
    server.wait_for_text("/sub/blog/a/", "renamed");
    sandbox.write_file("site/images/new/chart.svg", "chart data");
    server.wait_for_text("/sub/media/images/new/chart.svg", "chart data");
    sandbox.write_file("site/notes/b.md", "symlink target");
    server.wait_for_text("/sub/blog/b/", "symlink target");
    fs::remove_file(sandbox.get_path("site/notes/b.md")).unwrap();
    wait_until(|| server.send_request("/sub/blog/b/").status() == 404);
    sandbox.write_file("site/notes/b.md", "restored target");
    server.wait_for_text("/sub/blog/b/", "restored target");
    for text in ["page created", "page edited"] {
        sandbox.write_file("site/pages/nested/c.md", text);
        server.wait_for_text("/sub/c/", text);
    }
    sandbox.write_file("site/posts/a.md", "---\ndate: soon\n---\n");
    server.wait_for_text("/sub/blog/a/", "The build failed.");
}

#[test]
fn serve_sends_one_build_id_per_change_and_ignores_its_own_output() {
    let sandbox = Sandbox::new();
    sandbox.write_file("site/posts/a.md", "first");
    let server = PreviewServer::start_process(&sandbox);
    let stream = server
        .send_request("/.fieldlab-builds")
        .into_body()
        .into_reader();
    let mut build_ids = BufReader::new(stream)
        .lines()
        .filter_map(|line| Some(line.unwrap().strip_prefix("data: ")?.to_owned()));
    server.wait_for_text("/sub/", &build_ids.next().unwrap());

    sandbox.write_file("saved.md", "second");
    fs::rename(
        sandbox.get_path("saved.md"),
        sandbox.get_path("site/posts/a.md"),
    )
    .unwrap();
    server.wait_for_text("/sub/", &build_ids.next().unwrap());
    assert!(
        sandbox
            .read_file("site/dist/blog/a/index.html")
            .contains("second")
    );
    // Several debounce timeouts, in which a rebuild loop would log more builds.
    std::thread::sleep(Duration::from_secs(1));
    assert_eq!(sandbox.read_file("serve.log").matches("Built ").count(), 2);
}
