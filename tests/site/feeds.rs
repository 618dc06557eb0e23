//! JSON Feed as a source of posts.

use serde_json::json;

use crate::mock_server::{format_response, start_server, start_server_with};
use crate::{Sandbox, assert_contains_all, create_feed};

#[test]
fn feed_build_lists_only_its_posts_newest_first_above_labs() {
    let (sandbox, _) = Sandbox::build_from_items(json!([
        { "id": "a", "url": "https://example.org/blog/older", "title": "Older", "date_published": "2024-03-01T23:30:00-08:00", "content_html": "<p>x</p>" },
        { "id": "b", "url": "https://example.org/blog/newer/", "title": "Newer", "date_published": "2025-01-01T00:00:00Z", "content_html": "<p>x</p>" },
    ]));
    assert_eq!(sandbox.list_directories("dist/blog"), ["newer", "older"]);
    let home = sandbox.read_file("dist/index.html");
    let offsets = [
        "<h1 dir=\"auto\">Field notes",
        "Newer",
        "1 March 2024",
        "Older",
        "class=\"cards\"",
    ]
    .map(|part| home.find(part).unwrap());
    assert!(offsets.is_sorted(), "{offsets:?}");
    assert!(
        !sandbox
            .read_file("dist/blog/older/index.html")
            .contains("embed.js")
    );
}

#[test]
fn feed_version_1_0_accepts_plain_text_without_title() {
    let sandbox = Sandbox::new();
    let items =
        json!([{ "id": 12345678901234567890_u64, "content_text": "One <b>\ntwo\n\nthree" }]);
    sandbox.write_file(
        "feed.json",
        json!({ "version": "https://jsonfeed.org/version/1", "title": "Notes", "items": items })
            .to_string(),
    );
    sandbox.run_successfully(&["build", "--feed", "feed.json"]);
    assert_contains_all(
        &sandbox.read_file("dist/blog/12345678901234567890/index.html"),
        &["<p>One &lt;b&gt;<br>two</p><p>three</p>"],
    );
}

#[test]
fn plain_text_fields_are_escaped() {
    let malicious_text = "</title>\"><script>alert(1)</script>";
    let sandbox = Sandbox::new();
    let items = json!([{ "id": "a", "title": malicious_text, "summary": malicious_text, "tags": [malicious_text], "language": malicious_text, "url": "javascript:alert(1)" }]);
    sandbox.write_file(
        "feed.json",
        json!({ "title": malicious_text, "description": malicious_text, "language": malicious_text, "items": items }).to_string(),
    );
    sandbox.run_successfully(&["build", "--feed", "feed.json"]);
    for (path, bytes) in sandbox
        .read_all_files("dist")
        .into_iter()
        .filter(|(path, _)| path.extension().is_none_or(|kind| kind != "json"))
    {
        let text = String::from_utf8_lossy(&bytes);
        assert!(
            !text.contains("<script>alert") && !text.contains("javascript:alert"),
            "{path:?}"
        );
    }
}

#[test]
fn invalid_item_or_field_is_skipped_with_warning() {
    let (sandbox, stderr) = Sandbox::build_from_items(json!([
        { "id": "good", "title": 7, "tags": ["kept", 3], "date_published": "soon", "content_html": "<p>first</p>" },
        { "id": " ", "content_html": "x" },
        "text",
        { "id": "good", "content_html": "second" },
        { "id": "deep", "content_html": "<div>".repeat(300) },
        { "id": "long", "content_html": "x".repeat(16_000_001) },
    ]));
    assert_eq!(
        (
            sandbox.list_directories("dist/blog"),
            sandbox.list_directories("dist/tags")
        ),
        (vec!["good".to_owned()], vec!["kept".to_owned()])
    );
    assert_contains_all(&sandbox.read_file("dist/blog/good/index.html"), &["first"]);
    assert_contains_all(
        &stderr,
        &[
            "item 1: date_published \"soon\"",
            "item 2: no usable id",
            "item 3: not a JSON object",
        ],
    );
    assert_contains_all(
        &stderr,
        &[
            "item 4: the id \"good\"",
            "item 5: HTML is nested",
            "item 6: larger than the 16 MB",
            "6 warnings",
        ],
    );
}

#[test]
fn invalid_feed_fails_with_cause() {
    let sandbox = Sandbox::new();
    for (content, cause) in [
        ("{\n\"items\": [", "line 2"),
        ("<rss>", "not valid JSON"),
        ("[]", "not a JSON Feed"),
        ("{\"title\": \"x\"}", "no list of items"),
        ("{\"items\": [{}]}", "no usable id"),
        (
            &json!({ "items": [{ "id": 1, "content_html": "<b>".repeat(300) }] }).to_string(),
            "nested deeper",
        ),
    ] {
        sandbox.write_file("feed.json", content);
        sandbox.assert_failure(&["build", "--feed", "feed.json"], &["feed.json", cause]);
    }
    std::fs::File::create(sandbox.get_path("huge.json"))
        .unwrap()
        .set_len(512_000_001)
        .unwrap();
    sandbox.assert_failure(&["build", "--feed", "huge.json"], &["huge.json", "512 MB"]);
    sandbox.assert_failure(&["build", "--content", "nowhere"], &["nowhere"]);
    assert!(!sandbox.get_path("dist").exists());
}

#[test]
fn feed_with_byte_order_mark_or_utf_16_builds_identically() {
    let items = json!([{
        "id": "a",
        "title": "Café",
        "content_html": "<p>東京</p>",
        // Without a date, Atom uses the modification time of the feed file.
        "date_published": "2026-01-01",
    }]);
    let (sandbox, _) = Sandbox::build_from_items(items.clone());
    let text_with_bom = format!("\u{feff}{:#}", create_feed(items)).replace('\n', "\r\n");
    for bytes in [
        text_with_bom.clone().into_bytes(),
        text_with_bom
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
    ] {
        sandbox.write_file("feed.json", bytes);
        sandbox.run_successfully(&["build", "--feed", "feed.json", "--out", "again"]);
        assert!(sandbox.read_all_files("again") == sandbox.read_all_files("dist"));
    }
}

#[test]
fn slug_collision_favors_older_post_in_either_order() {
    let create_item = |year: u32| json!({ "id": year, "url": format!("https://example.org/{year}/note.html"), "title": year.to_string(), "date_published": format!("{year}-01-01") });
    let (forward, _) = Sandbox::build_from_items(json!([create_item(2020), create_item(2021)]));
    let (backward, _) = Sandbox::build_from_items(json!([create_item(2021), create_item(2020)]));
    assert_contains_all(
        &forward.read_file("dist/blog/note/index.html"),
        &["<title>2020"],
    );
    assert!(forward.read_all_files("dist") == backward.read_all_files("dist"));
}

#[test]
fn tag_slugs_ignore_case_and_distinguish_symbols() {
    let (sandbox, _) = Sandbox::build_from_items(
        json!([{ "id": "a", "tags": ["C", "C++", "C#", "!!!"] }, { "id": "b", "tags": ["c"] }]),
    );
    let tags = sandbox.list_directories("dist/tags");
    assert!(
        tags.len() == 4
            && ["c", "c-plus-plus", "c-sharp"]
                .iter()
                .all(|tag| tags.contains(&tag.to_string())),
        "{tags:?}"
    );
    assert_contains_all(&sandbox.read_file("dist/tags/c/index.html"), &["2 posts"]);
}

#[test]
fn feed_url_follows_redirects_and_pages_without_looping() {
    let create_page = |id: &str, next: &str| {
        format_response(
            "200 OK",
            &json!({ "items": [{ "id": id, "content_html": "<img src=a.png>" }], "next_url": next }).to_string(),
        )
    };
    let origin = start_server(&[
        (
            "/old",
            format_response("301 Moved\r\nLocation: /feeds/1", ""),
        ),
        ("/feeds/1", create_page("one", "2")),
        ("/feeds/2", create_page("two", "/feeds/2")),
        ("/local", create_page("three", "file:///etc/hostname")),
        (
            "/circle",
            format_response("302 Found\r\nLocation: /circle", ""),
        ),
        ("/broken", create_page("four", "/gone")),
    ]);
    let sandbox = Sandbox::new();
    sandbox.run_successfully(&["build", "--feed", &format!("{origin}/old")]);
    assert_eq!(sandbox.list_directories("dist/blog"), ["one", "two"]);
    assert_contains_all(
        &sandbox.read_file("dist/blog/one/index.html"),
        &[&format!("{origin}/feeds/a.png")],
    );
    sandbox.assert_failure(
        &["build", "--feed", &format!("{origin}/local")],
        &["next_url is not an HTTP URL"],
    );
    sandbox.assert_failure(
        &["build", "--feed", &format!("{origin}/broken")],
        &["/gone (page 2)", "404"],
    );
    sandbox.assert_failure(
        &["build", "--feed", &format!("{origin}/circle")],
        &["10 redirects"],
    );
    sandbox.assert_failure(
        &["build", "--feed", &format!("{origin}/gone")],
        &["/gone", "404"],
    );
}

#[test]
fn item_authors_fall_back_to_feed_authors_in_either_version() {
    let sandbox = Sandbox::new();
    let items = json!([
        { "id": "list", "authors": [{ "name": "Ana", "url": "mailto:ana@example.org" }], "author": { "name": "Ignored" } },
        { "id": "lone", "authors": { "name": "Budi", "url": "javascript:alert(1)" } },
        { "id": "old", "author": { "name": "Citra" } },
        { "id": "inherited" },
    ]);
    sandbox.write_file(
        "feed.json",
        json!({ "author": { "name": "Dewi" }, "expired": true, "_ext": {}, "items": items })
            .to_string(),
    );
    sandbox.run_successfully(&["build", "--feed", "feed.json"]);
    let authors: Vec<_> = (0..4)
        .map(|index| sandbox.read_json("dist/feed.json")["items"][index]["authors"].take())
        .collect();
    let create_authors = |name| json!([{ "name": name }]);
    assert_eq!(
        authors,
        [
            json!([{ "name": "Ana", "url": "mailto:ana@example.org" }]),
            create_authors("Budi"),
            create_authors("Citra"),
            create_authors("Dewi")
        ]
    );
    assert_contains_all(
        &sandbox.read_file("dist/blog/list/index.html"),
        &["<a href=\"mailto:ana@example.org\">Ana</a>"],
    );
}

#[test]
fn plain_text_decodes_entities_once_and_replaces_unpaired_surrogate() {
    let sandbox = Sandbox::new();
    sandbox.write_file(
        "feed.json",
        r#"{"items": [{"id": 1, "title": "Q&amp;A on <i> &amp;lt; &#8217;", "summary": "cut \ud83d"}, {"id": "1"}]}"#,
    );
    assert_contains_all(
        &sandbox
            .run_successfully(&["build", "--feed", "feed.json"])
            .stderr,
        &["the id \"1\" was used before"],
    );
    assert_contains_all(
        &sandbox.read_file("dist/blog/q-a-on-i-lt/index.html"),
        &["<title>Q&amp;A on &lt;i&gt; &amp;lt; ’", "cut \u{fffd}"],
    );
}

#[test]
fn images_render_once_and_attachment_formats_share_one_player() {
    let attachments = json!([
        { "url": "/a.mp3", "mime_type": "audio/mpeg", "title": "Episode", "size_in_bytes": 0, "duration_in_seconds": "600" },
        { "url": "/a.ogg", "title": "Episode", "size_in_bytes": 1500000.5 },
        { "url": "/notes.pdf", "mime_type": "application/pdf" },
        { "mime_type": "audio/mpeg" },
        { "url": "javascript:alert(1)", "mime_type": "video/mp4" },
    ]);
    let (sandbox, _) = Sandbox::build_from_items(json!([
        { "id": "a", "image": "/in.png", "banner_image": "/top.png", "content_html": "<img src=/in.png>", "attachments": attachments },
    ]));
    let page = sandbox.read_file("dist/blog/a/index.html");
    let count_matches = |part: &str| page.matches(part).count();
    assert_eq!(
        [
            "src=\"https://example.org/in.png",
            "src=\"https://example.org/top.png",
            "<audio",
            "<source",
            "<video"
        ]
        .map(count_matches),
        [1, 1, 1, 2, 0]
    );
    assert_contains_all(
        &page,
        &[
            "Download (audio/mpeg, 10 min)",
            "Download (audio/ogg, 1.50 MB)",
            "Download (application/pdf)",
        ],
    );
}

#[test]
fn post_links_resolve_locally_and_external_url_is_linked() {
    let links = "<a href='http://www.example.org/2020/first/#end'>a</a><a href=../first>b</a><a href=/2020/other>c</a>";
    let (sandbox, _) = Sandbox::build_from_items(json!([
        { "id": "1", "url": "https://example.org/2020/first", "content_text": "See https://news.example/a?b&c." },
        { "id": "2", "url": "https://example.org/2020/second/", "external_url": "https://news.example/story", "content_html": links },
    ]));
    let expected = [
        "\"/blog/first/#end\">a",
        "\"/blog/first/\">b",
        "\"https://example.org/2020/other\">c",
        "Read it at news.example",
    ];
    assert_contains_all(&sandbox.read_file("dist/blog/second/index.html"), &expected);
    assert_contains_all(
        &sandbox.read_file("dist/blog/first/index.html"),
        &["<a href=\"https://news.example/a?b&amp;c\">"],
    );
}

#[test]
fn item_language_overrides_feed_and_date_falls_back_to_modified() {
    let sandbox = Sandbox::new();
    let items = json!([{ "id": "undated" }, { "id": "fa", "language": "fa", "date_modified": "Tue, 12 May 2026 23:00:00 -0800" }]);
    sandbox.write_file(
        "feed.json",
        json!({ "language": "de", "items": items }).to_string(),
    );
    sandbox.run_successfully(&["build", "--feed", "feed.json"]);
    assert_contains_all(
        &sandbox.read_file("dist/blog/fa/index.html"),
        &[
            "<html lang=\"fa\">",
            "12 May 2026",
            "rel=\"prev\" href=\"/blog/undated/\"",
        ],
    );
    assert!(
        sandbox
            .read_file("dist/blog/undated/index.html")
            .contains("<html lang=\"de\">")
            && !sandbox
                .read_file("dist/blog/undated/index.html")
                .contains("<time")
    );
}

#[test]
fn large_build_paginates_lists_and_prints_progress() {
    let (sandbox, stderr) = Sandbox::build_from_items(
        (0..510)
            .map(|id| json!({ "id": id, "tags": ["all"] }))
            .collect(),
    );
    assert_contains_all(&stderr, &["Writing posts: 255 of 510"]);
    for list in ["blog", "tags/all"] {
        assert_eq!(
            sandbox.list_directories(&format!("dist/{list}/page")).len(),
            20
        );
        assert_eq!(
            sandbox
                .read_file(&format!("dist/{list}/page/21/index.html"))
                .matches("class=\"is-untitled\"")
                .count(),
            10
        );
    }
    assert_eq!(
        sandbox.read_json("dist/feed.json")["items"]
            .as_array()
            .unwrap()
            .len(),
        510
    );
}

#[test]
fn feed_may_be_empty_but_not_exceed_page_or_size_limit() {
    assert_contains_all(
        &Sandbox::build_from_items(json!([]))
            .0
            .read_file("dist/index.html"),
        &["no posts yet"],
    );
    let paths: Vec<_> = (0..=1_000).map(|page| format!("/{page}")).collect();
    let create_page = |number: usize| {
        format_response(
            "200 OK",
            &json!({ "items": [], "next_url": (number + 1).to_string() }).to_string(),
        )
    };
    let origin = start_server(
        &paths
            .iter()
            .enumerate()
            .map(|(number, path)| (path.as_str(), create_page(number)))
            .collect::<Vec<_>>(),
    );
    Sandbox::new().assert_failure(
        &["build", "--feed", &format!("{origin}/0")],
        &["1000 pages"],
    );
    let huge = start_server(&[(
        "/",
        "HTTP/1.1 200 OK\r\nContent-Length: 600000000\r\n\r\n".to_owned(),
    )]);
    Sandbox::new().assert_failure(&["build", "--feed", &huge], &["512 MB"]);
}

#[test]
fn failed_page_is_retried_and_then_fails_the_build_with_the_output_intact() {
    let mut page_two_statuses = ["503 Unavailable", "200 OK"].into_iter();
    let server = start_server_with(move |request| match request.split(' ').nth(1) {
        Some("/1") => format_response("200 OK", r#"{"items": [{"id": "one"}], "next_url": "2"}"#),
        _ => format_response(
            page_two_statuses.next().unwrap_or("503 Unavailable"),
            r#"{"items": [{"id": "two"}]}"#,
        ),
    });
    let sandbox = Sandbox::new();
    let url = format!("{}/1", server.origin);
    sandbox.run_successfully(&["build", "--feed", &url]);
    assert_eq!(sandbox.list_directories("dist/blog"), ["one", "two"]);
    let published = sandbox.read_all_files("dist");
    sandbox.assert_failure(&["build", "--feed", &url], &["/2 (page 2)", "503"]);
    assert!(sandbox.read_all_files("dist") == published);
    assert_eq!(
        server
            .get_requests()
            .iter()
            .filter(|request| request.starts_with("GET /2"))
            .count(),
        2 + 3
    );
}

#[test]
fn data_url_is_retained_only_as_the_source_of_an_image() {
    let html = "<img src='data:image/png;base64,AAAA'><a href='data:image/svg+xml,a'>a</a><img src='data:text/html,b'>\
                <iframe src='data:image/svg+xml,c'></iframe><video src='data:image/svg+xml,d'></video>";
    let page = Sandbox::build_from_items(json!([{ "id": "a", "content_html": html }]))
        .0
        .read_file("dist/blog/a/index.html");
    assert_contains_all(&page, &["<img src=\"data:image/png;base64,AAAA\""]);
    assert_eq!(page.matches("data:").count(), 1);
}
