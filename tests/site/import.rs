//! `fieldlab import`.

use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;

use crate::mock_server::{format_response, start_server, start_server_with, stop_server};
use crate::{BUILD_SITE, Sandbox, assert_contains_all, wait_until};

#[test]
fn imported_site_builds_without_original_server() {
    let html = "<img src=a.png srcset='/i?w=1 1x, /i?w=2 2x'><video src=/v.mp4 poster='/p%20q.jpg'></video><a href=/paper.pdf>x</a>";
    let first_page = json!({ "items": [{ "id": 1, "url": "/posts/one/", "content_html": html, "image": "/lead.png" }], "next_url": "/2" });
    let second_page = r#"{"items": [{"id": 123456789012345678901234567890, "attachments": [{"url": "/e.mp3"}]}]}"#;
    let media = [
        "/posts/one/a.png",
        "/i?w=1",
        "/i?w=2",
        "/v.mp4",
        "/p%20q.jpg",
        "/paper.pdf",
        "/lead.png",
        "/e.mp3",
    ];
    let mut responses = vec![
        ("/feed", format_response("200 OK", &first_page.to_string())),
        ("/2", format_response("200 OK", second_page)),
    ];
    responses.extend(media.map(|path| (path, format_response("200 OK", path))));
    let origin = start_server(&responses);
    let sandbox = Sandbox::new();
    assert_contains_all(
        &sandbox
            .run_successfully(&["import", &format!("{origin}/feed"), "--content", "site"])
            .stderr,
        &["2 posts", "8 files downloaded", "0 failed"],
    );
    stop_server(&origin);

    sandbox.run_successfully(&["build", "--content", "site", "--base-url", "/sub/"]);
    let pages = sandbox.read_file("dist/blog/one/index.html")
        + &sandbox.read_file("dist/blog/123456789012345678901234567890/index.html");
    assert_eq!(
        pages.matches(&origin).count(),
        1,
        "only the link to the original URL"
    );
    let files = sandbox.read_all_files("dist");
    for media_path in media {
        let (path, _) = files
            .iter()
            .find(|(_, bytes)| bytes == media_path.as_bytes())
            .unwrap();
        assert_contains_all(
            &pages,
            &[&format!("/sub/{}", path.display()).replace(' ', "%20")],
        );
    }
}

#[test]
fn import_lists_failures_and_overwrites_nothing() {
    let other_origin = start_server(&[("/theirs.png", format_response("200 OK", "theirs"))]);
    let html = format!(
        "<img src=/kept.png><img src=/gone.png><img src=/soft.png><img src=/..%2f..%2fout.png><img src=/embed.js><a href=www.example.com>a</a><img src={other_origin}/theirs.png>"
    );
    let origin = start_server(&[
        (
            "/feed",
            format_response(
                "200 OK",
                &json!({ "items": [{ "id": 1, "content_html": html }] }).to_string(),
            ),
        ),
        ("/kept.png", format_response("200 OK", "new")),
        ("/embed.js", format_response("200 OK", "alert(1)")),
        (
            "/soft.png",
            format_response("200 OK\r\nContent-Type: text/html", "Not found"),
        ),
    ]);
    let sandbox = Sandbox::new();
    sandbox.write_file("site/static/kept.png", "mine");
    sandbox.write_file("site/feed.json", "mine");
    let before = sandbox.read_all_files("");
    let arguments = ["import", &format!("{origin}/feed"), "--content", "site"];
    sandbox.assert_failure(&arguments, &["feed.json: not a JSON Feed"]);
    assert_eq!(sandbox.read_all_files(""), before);
    sandbox.write_file(
        "site/feed.json",
        json!({ "home_page_url": format!("{origin}/other/"), "items": [] }).to_string(),
    );
    sandbox.assert_failure(&arguments, &["the feed of another site"]);

    std::fs::remove_file(sandbox.get_path("site/feed.json")).unwrap();
    sandbox.assert_failure(
        &arguments,
        &[
            "gone.png: http status: 404",
            "soft.png: the server sent a web page",
            "not a safe file name",
            "embed.js: it could replace",
            &format!("add --media-host {other_origin}\n  {other_origin}/theirs.png"),
            "1 already there, 4 not saved, 2 failed",
        ],
    );
    assert_eq!(
        sandbox.read_all_files("site/static"),
        [("kept.png".into(), b"mine".to_vec())]
    );
}

#[test]
fn import_resumes_after_a_failed_page_and_after_being_killed() {
    let is_page_up = Arc::new(AtomicBool::new(false));
    let is_media_up = Arc::new(AtomicBool::new(false));
    let flags = [is_page_up.clone(), is_media_up.clone()];
    let server = start_server_with(move |request| {
        let [is_page_up, is_media_up] = flags.each_ref().map(|flag| flag.load(Ordering::SeqCst));
        match request.split(' ').nth(1).unwrap() {
            "/1" => format_response(
                "200 OK",
                r#"{"items": [{"id": 1, "image": "/a.png"}], "next_url": "2"}"#,
            ),
            "/2" if is_page_up => format_response(
                "200 OK",
                r#"{"items": [{"id": 2, "image": "/b.png"}, {"id": 3}]}"#,
            ),
            "/2" => format_response("503 Unavailable", ""),
            "/b.png" if !is_media_up => {
                "HTTP/1.1 200 OK\r\nContent-Length: 1000\r\n\r\nPARTIAL".to_owned()
            }
            path => format_response("200 OK", path),
        }
    });
    let sandbox = Sandbox::new();
    let arguments = [
        "import",
        &format!("{}/1", server.origin),
        "--content",
        "site",
    ];
    sandbox.assert_failure(&arguments, &["page 2", "503"]);
    assert!(!sandbox.get_path("site").exists());

    is_page_up.store(true, Ordering::SeqCst);
    let mut import = sandbox
        .create_command(&arguments)
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let has_partial_file = || {
        sandbox
            .read_all_files("site")
            .iter()
            .any(|(_, bytes)| bytes == b"PARTIAL")
    };
    wait_until(|| sandbox.get_path("site/static/a.png").exists() && has_partial_file());
    import.kill().unwrap();
    import.wait().unwrap();
    sandbox.run_successfully(&BUILD_SITE);
    sandbox.assert_no_file_contains("dist", "PARTIAL");

    is_media_up.store(true, Ordering::SeqCst);
    assert_contains_all(
        &sandbox.run_successfully(&arguments).stderr,
        &["3 posts", "1 file downloaded, 1 already there"],
    );
    let uninterrupted = Sandbox::new();
    uninterrupted.run_successfully(&arguments);
    assert_eq!(
        sandbox.read_all_files("site"),
        uninterrupted.read_all_files("site")
    );
    assert_eq!(sandbox.read_file("site/static/b.png"), "/b.png");
}

#[test]
fn import_adds_new_posts_and_retains_local_edits() {
    let mut versions = [
        json!([{ "id": 1, "title": "Old" }]),
        json!([{ "id": 2, "title": "New" }, { "id": 1, "title": "Old" }]),
    ]
    .into_iter();
    let server = start_server_with(move |_| {
        format_response("200 OK", &json!({ "items": versions.next() }).to_string())
    });
    let sandbox = Sandbox::new();
    let arguments = ["import", &server.origin, "--content", "site"];
    sandbox.run_successfully(&arguments);
    sandbox.write_file(
        "site/feed.json",
        sandbox.read_file("site/feed.json").replace("Old", "Edited"),
    );
    assert_contains_all(
        &sandbox.run_successfully(&arguments).stderr,
        &["kept the saved version of 1 post", "2 posts (1 new)"],
    );
    assert_eq!(
        sandbox.read_json("site/feed.json")["items"],
        json!([{ "id": 2, "title": "New" }, { "id": 1, "title": "Edited" }])
    );
}

#[test]
fn import_saves_linked_files_of_any_type_and_media_on_a_named_host() {
    let media_host = start_server(&[("/a.png", format_response("200 OK", "second host"))]);
    let files = [
        "a.docx", "a.xlsx", "a.pptx", "a.json", "a.sh", "a.gpx", "a.ipynb", "a.png",
    ];
    let links: String = files
        .iter()
        .chain(&["about.html", "rss.xml", "v1.2"])
        .map(|name| format!("<a href=/{name}>x</a>"))
        .collect();
    let feed = json!({ "items": [{ "id": 1, "content_html": format!("{links}<img src={media_host}/a.png>") }] });
    let server = start_server_with(move |request| match request.split(' ').nth(1).unwrap() {
        "/feed" => format_response("200 OK", &feed.to_string()),
        path => format_response("200 OK", path),
    });
    let sandbox = Sandbox::new();
    let url = format!("{}/feed", server.origin);
    let stderr = sandbox
        .run_successfully(&[
            "import",
            &url,
            "--content",
            "site",
            "--media-host",
            &media_host,
        ])
        .stderr;
    assert_contains_all(&stderr, &["9 files downloaded"]);
    sandbox.run_successfully(&BUILD_SITE);
    let page = sandbox.read_file("dist/blog/1/index.html");
    for name in files {
        assert_eq!(
            sandbox.read_file(&format!("dist/{name}")),
            format!("/{name}")
        );
        assert_contains_all(&page, &[&format!("href=\"/{name}\"")]);
    }
    let route = format!(
        "media/{}/a.png",
        media_host.trim_start_matches("http://").replace(':', "-")
    );
    assert_eq!(sandbox.read_file(&format!("dist/{route}")), "second host");
    assert_contains_all(&page, &[&format!("src=\"/{route}\"")]);
}

#[test]
fn imported_media_retains_its_url_under_base_path() {
    let feed = json!({ "home_page_url": "/notes/", "items": [{ "id": 1, "content_html": "<img src=/notes/img/s.png>" }] });
    let origin = start_server(&[
        ("/notes/feed", format_response("200 OK", &feed.to_string())),
        ("/notes/img/s.png", format_response("200 OK", "s")),
    ]);
    let sandbox = Sandbox::new();
    sandbox.run_successfully(&[
        "import",
        &format!("{origin}/notes/feed"),
        "--content",
        "site",
    ]);
    sandbox.write_file("site/posts/a.md", "![a](/notes/img/s.png)");
    for (base, file) in [("/notes/", "dist/img/s.png"), ("/", "dist/notes/img/s.png")] {
        sandbox.run_successfully(&[&BUILD_SITE[..], &["--base-url", base]].concat());
        assert_contains_all(
            &sandbox.read_file("dist/blog/1/index.html"),
            &["src=\"/notes/img/s.png\""],
        );
        assert_contains_all(
            &sandbox.read_file("dist/blog/a/index.html"),
            &["src=\"/notes/img/s.png\""],
        );
        assert_eq!(sandbox.read_file(file), "s");
    }
}
