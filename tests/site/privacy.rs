//! A build publishes only intended files, and contacts only public hosts or those that the user
//! named.

use std::os::unix::fs::symlink;

use serde_json::json;

use crate::mock_server::{format_response, start_server, start_server_with};
use crate::{BUILD_SITE, Sandbox, assert_contains_all};

fn format_json_response(value: serde_json::Value) -> String {
    format_response("200 OK", &value.to_string())
}

#[test]
fn feed_credentials_and_tokens_reach_no_file_and_no_message() {
    let server = start_server_with(|request| {
        // me:SECRET
        if !request.contains("Basic bWU6U0VDUkVU") {
            return format_response("401 Unauthorized", "");
        }
        let html = "<a href=other>a</a> <a href=''>b</a> <img src=a.png> <a href=http://me:SECRET@echo.example/>c</a>";
        match request.split([' ', '?']).nth(1).unwrap() {
            "/feed" => format_json_response(
                json!({ "items": [{ "id": 1, "content_text": "x" }, {}], "next_url": "2?token=SECRET" }),
            ),
            "/2" => {
                format_json_response(json!({ "items": [{ "id": 2, "content_html": html }, {}] }))
            }
            _ => format_response("200 OK", "picture"),
        }
    });
    let sandbox = Sandbox::new();
    let url = server.origin.replace("//", "//me:SECRET@") + "/feed?token=SECRET";
    let stderr = sandbox.run_successfully(&["build", "--feed", &url]).stderr;
    assert_contains_all(
        &sandbox.read_file("dist/blog/2/index.html"),
        &[&format!("href=\"{}/other\"", server.origin)],
    );
    sandbox.assert_no_file_contains("dist", "SECRET");

    let stderr = stderr
        + &sandbox
            .run_successfully(&["import", &url, "--content", "site"])
            .stderr;
    assert_eq!(
        sandbox.read_json("site/feed.json")["feed_url"],
        format!("{}/feed", server.origin)
    );
    assert_eq!(sandbox.read_file("site/static/a.png"), "picture");
    assert!(
        !sandbox.read_file("site/feed.json").contains("token") && !stderr.contains("SECRET"),
        "{stderr}"
    );
}

#[test]
fn build_drops_a_password_that_is_saved_in_feed_url() {
    let sandbox = Sandbox::new();
    let items =
        json!([{ "id": 1, "url": "one", "content_html": "<img src=a.png><a href=''>a</a>" }]);
    sandbox.write_file(
        "site/feed.json",
        json!({ "feed_url": "https://me:SECRET@example.org/f?t=SECRET", "items": items })
            .to_string(),
    );
    sandbox.run_successfully(&BUILD_SITE);
    sandbox.assert_no_file_contains("dist", "SECRET");
}

#[test]
fn feed_cannot_lead_to_a_private_address_on_another_origin() {
    let private =
        start_server_with(|_| format_json_response(json!({ "items": [{ "id": "SECRET" }] })));
    let localhost_origin = private.origin.replace("127.0.0.1", "localhost");
    let create_feed = |home: &str| json!({ "home_page_url": home, "items": [{ "id": 1, "image": "/data.json" }] });
    let origin = start_server(&[
        ("/home", format_json_response(create_feed(&private.origin))),
        (
            "/home-by-name",
            format_json_response(create_feed(&localhost_origin)),
        ),
        (
            "/next",
            format_json_response(json!({ "items": [{ "id": 1 }], "next_url": private.origin })),
        ),
        (
            "/redirect",
            format_response(&format!("302 Found\r\nLocation: {}", private.origin), ""),
        ),
        (
            "/media-redirect",
            format_json_response(json!({ "items": [{ "id": 1, "image": "/redirect" }] })),
        ),
    ]);
    for path in [
        "/home",
        "/home-by-name",
        "/next",
        "/redirect",
        "/media-redirect",
    ] {
        Sandbox::new().assert_failure(
            &["import", &format!("{origin}{path}"), "--content", "site"],
            &["a private address"],
        );
    }
    for path in ["/next", "/redirect"] {
        Sandbox::new().assert_failure(
            &["build", "--feed", &format!("{origin}{path}")],
            &["a private address"],
        );
    }
    assert_eq!(private.get_requests(), [""; 0]);
}

#[test]
fn credentials_do_not_follow_a_redirect_to_another_origin() {
    let media_host = start_server_with(|_| format_response("200 OK", "picture"));
    let origin = start_server(&[
        (
            "/feed",
            format_json_response(json!({ "items": [{ "id": 1, "image": "/a.png" }] })),
        ),
        (
            "/a.png",
            format_response(
                &format!("302 Found\r\nLocation: {}/a.png", media_host.origin),
                "",
            ),
        ),
    ]);
    let url = origin.replace("//", "//me:SECRET@") + "/feed";
    Sandbox::new().run_successfully(&[
        "import",
        &url,
        "--content",
        "site",
        "--media-host",
        &media_host.origin,
    ]);
    let requests = media_host.get_requests();
    assert!(
        requests.len() == 1 && !requests[0].to_lowercase().contains("authorization"),
        "{requests:?}"
    );
}

#[test]
fn static_directory_publishes_no_hidden_or_backup_file() {
    let sandbox = Sandbox::new();
    let private = [
        ".env",
        "a/.a.txt.swp",
        ".svn/entries",
        "a.txt~",
        "#a.txt#",
        ".tmpAb12Cd",
        ".well-known/.env",
        "a.bak",
    ];
    let public = [
        ".well-known/security.txt",
        ".nojekyll",
        "a/.htaccess",
        "README.md",
    ];
    for path in private {
        sandbox.write_file(&format!("site/static/{path}"), "SECRET");
    }
    for path in public {
        sandbox.write_file(&format!("site/static/{path}"), "public");
    }
    sandbox.write_file(
        "site/posts/a.md",
        "[a](../static/.env) [b](a.md~) [c](../static/README.md)",
    );
    sandbox.write_file("site/posts/a.md~", "SECRET");
    assert_contains_all(
        &sandbox.run_successfully(&BUILD_SITE).stderr,
        &["static/.env: a hidden or backup file"],
    );
    sandbox.assert_no_file_contains("dist", "SECRET");
    for path in public {
        assert_eq!(sandbox.read_file(&format!("dist/{path}")), "public");
    }

    sandbox.write_file("site/static/.svn/public", "public");
    sandbox.write_file(
        "site/site.toml",
        "include = ['static/a.bak', 'static/.svn/public']",
    );
    sandbox.run_successfully(&BUILD_SITE);
    assert_eq!(
        [
            sandbox.read_file("dist/a.bak"),
            sandbox.read_file("dist/.svn/public")
        ],
        ["SECRET", "public"]
    );
    assert!(!sandbox.get_path("dist/.svn/entries").exists());
}

#[test]
fn symlink_to_outside_fails_the_build_unless_it_is_included() {
    for (link, target) in [
        ("static/a.txt", "home/a.md"),
        ("static/all", "home"),
        ("posts/b.md", "home/a.md"),
        ("pages", "home"),
    ] {
        let sandbox = Sandbox::new();
        for path in ["home/a.md", "site/static/x", "site/posts/x.md"] {
            sandbox.write_file(path, "text");
        }
        sandbox.write_file("home/.env", "SECRET");
        symlink(
            sandbox.get_path(target),
            sandbox.get_path(&format!("site/{link}")),
        )
        .unwrap();
        sandbox.assert_failure(
            &BUILD_SITE,
            &[link, "outside the content directory", "include"],
        );
        sandbox.write_file("site/site.toml", format!("include = ['{link}']"));
        sandbox.run_successfully(&BUILD_SITE);
        sandbox.assert_no_file_contains("dist", "SECRET");
    }
}

#[test]
fn symlink_does_not_publish_a_private_file_under_another_name() {
    let sandbox = Sandbox::new();
    sandbox.write_file(
        "site/posts/a.md",
        "![a](outside.png) [b](draft.txt) ![c](inside.png)",
    );
    sandbox.write_file("site/posts/draft.md", "---\ndraft: true\n---\nSECRET");
    sandbox.write_file("outside.png", "SECRET");
    sandbox.write_file("site/.env", "SECRET");
    sandbox.write_file("site/static/logo.png", "logo");
    for (link, target) in [
        ("posts/outside.png", "../../outside.png"),
        ("posts/draft.txt", "draft.md"),
        ("posts/inside.png", "../static/logo.png"),
        ("static/draft.txt", "../posts/draft.md"),
        ("static/env.txt", "../.env"),
    ] {
        symlink(target, sandbox.get_path(&format!("site/{link}"))).unwrap();
    }
    sandbox.run_successfully(&BUILD_SITE);
    sandbox.assert_no_file_contains("dist", "SECRET");
    assert_eq!(sandbox.read_file("dist/blog/a/inside.png"), "logo");
}

#[test]
fn broken_symlink_is_skipped_with_warning() {
    let sandbox = Sandbox::new();
    sandbox.write_file("site/posts/a.md", "text");
    sandbox.write_file("site/static/a.txt", "text");
    for (link, target) in [
        ("posts/.#a.md", "me@host.123"),
        ("static/gone.png", "nowhere"),
        ("static/loop", "."),
        ("posts/notes", "moved"),
    ] {
        symlink(target, sandbox.get_path(&format!("site/{link}"))).unwrap();
    }
    assert_contains_all(
        &sandbox.run_successfully(&BUILD_SITE).stderr,
        &[
            "gone.png: a broken",
            "Built 1 post",
            "posts/notes: a broken",
            "3 warnings",
        ],
    );
}

#[test]
fn link_does_not_publish_draft_or_site_toml() {
    let sandbox = Sandbox::from_fixture("draft-link");
    assert_contains_all(
        &sandbox.run_successfully(&BUILD_SITE).stderr,
        &["the link \"next.markdown\"", "the link \"../site.toml\""],
    );
    sandbox.assert_no_file_contains("dist", "SECRET");
}

#[test]
fn draft_is_excluded_for_every_marking_convention() {
    let sandbox = Sandbox::from_fixture("draft-unread");
    for (path, text) in [
        ("_drafts/b.md", "SECRET"),
        ("expired.md", "---\nexpiryDate: 2020-01-01\n---\nSECRET"),
        ("eleventy.md", "---json\n{\"draft\": true}\n---\nSECRET"),
        ("dots.md", "---\npublished: false\n...\nSECRET"),
        ("zola/_index.md", "+++\ndraft = true\n+++"),
        ("zola/c.md", "SECRET"),
        ("hugo/_index.md", "---\ncascade:\n  draft: true\n---"),
        ("hugo/deep/d.md", "SECRET"),
        ("unexpired.md", "---\nexpiryDate: 2999-01-01\n---\ntext"),
        (
            "about-drafts.md",
            "Write this:\n\n```yaml\ndraft: true\n```\n",
        ),
    ] {
        sandbox.write_file(&format!("site/posts/{path}"), text);
    }
    assert_contains_all(
        &sandbox.run_successfully(&BUILD_SITE).stderr,
        &["expired.md: expired on 1 January 2020", "b.md: a draft"],
    );
    assert_eq!(
        sandbox.list_directories("dist/blog"),
        ["a", "about-drafts", "unexpired"]
    );
    sandbox.assert_no_file_contains("dist", "SECRET");
    assert_contains_all(
        &sandbox
            .run_successfully(&[&BUILD_SITE[..], &["--drafts"]].concat())
            .stderr,
        &["Built 11 posts"],
    );

    sandbox.write_file(
        "site/posts/typo.md",
        "title: x\n\ndraft: 'true' # wip\n---\nSECRET",
    );
    sandbox.assert_failure(&BUILD_SITE, &["typo.md: line 3: this marks a draft"]);
}

#[test]
fn secrets_that_the_feed_repeats_are_sent_to_its_origin_but_never_saved() {
    let server = start_server_with(|request| {
        let host = request
            .lines()
            .find_map(|line| line.strip_prefix("host: "))
            .unwrap();
        let html = "<img src='/a.png?token=SECRET&amp;w=1'><img src='/a.png?w=2&amp;token=SECRET'>";
        let item = json!({ "id": format!("http://me:SECRET@{host}/1"), "image": "/a.png?token=SECRET", "content_html": html });
        match request.split([' ', '?']).nth(1).unwrap() {
            _ if !request.contains("token=SECRET") => format_response("403 Forbidden", ""),
            "/feed" => format_json_response(
                json!({ "home_page_url": format!("http://me:SECRET@{host}/"), "items": [item] }),
            ),
            _ => format_response("200 OK", "picture"),
        }
    });
    let sandbox = Sandbox::new();
    let url = server.origin.replace("//", "//me:SECRET@") + "/feed?token=SECRET";
    sandbox.run_successfully(&["build", "--feed", &url]);
    assert_contains_all(
        &sandbox.read_file("dist/blog/1/index.html"),
        &["/a.png?w=1\"", "/a.png?w=2\"", "/a.png\""],
    );
    assert_contains_all(
        &sandbox
            .run_successfully(&["import", &url, "--content", "site"])
            .stderr,
        &["3 files downloaded"],
    );
    sandbox.assert_no_file_contains("", "SECRET");

    let mut saved_feed = sandbox.read_json("site/feed.json");
    saved_feed["feed_url"] = url.clone().into();
    sandbox.write_file("site/feed.json", saved_feed.to_string());
    sandbox.run_successfully(&["import", &url, "--content", "site"]);
    sandbox.assert_no_file_contains("site", "SECRET");
    let message = sandbox
        .run_command(&["build", "--feed", &url.replace("me:SECRET", "me:SE#CRET")])
        .stderr;
    assert!(
        message.contains("percent-encode") && !message.contains("CRET"),
        "{message}"
    );
}

#[test]
fn section_or_bundle_marks_posts_as_drafts_unless_overridden() {
    let sandbox = Sandbox::new();
    for (path, text) in [
        ("_index.md", "---\ndraft: true\n---"),
        ("top.md", "[a](_drafts/plan.txt) [b](b.mdx) [c](c.Rmd)"),
        ("_drafts/plan.txt", "SECRET"),
        ("_drafts/_index.md", "---\nbroken"),
        ("b.mdx", "---\ndraft: true\n---\nSECRET"),
        ("c.Rmd", "---\ntitle: Code\n---\n"),
        ("list/_index.md", "+++\n[[cascade]]\ndraft = true\n+++"),
        ("list/a.md", "SECRET"),
        ("list/ready.md", "---\ndraft: false\n---"),
        ("language/_index.es.md", "---\ncascade: {draft: true}\n---"),
        ("language/english.md", "text"),
        ("language/english.es.md", "SECRET"),
        ("bundle/index.md", "---\nheadless: true\n---\nSECRET"),
        ("bundle/part.md", "SECRET"),
        ("unrendered.md", "---\nbuild: {render: never}\n---\nSECRET"),
        ("eleventy.md", "---\npermalink: false\n---\nSECRET"),
    ] {
        sandbox.write_file(&format!("site/posts/{path}"), text);
    }
    assert_contains_all(
        &sandbox.run_successfully(&BUILD_SITE).stderr,
        &["a.md: a draft, because of site/posts/list/_index.md"],
    );
    assert_eq!(
        sandbox.list_directories("dist/blog"),
        ["english", "ready", "top"]
    );
    assert!(sandbox.get_path("dist/blog/top/c.Rmd").exists());
    sandbox.assert_no_file_contains("dist", "SECRET");
}

#[test]
fn drafts_directory_file_is_published_from_static_or_by_included_draft() {
    let sandbox = Sandbox::new();
    sandbox.write_file("site/static/_drafts/a.txt", "static");
    sandbox.write_file("site/posts/_drafts/b.md", "[plan](plan.txt)");
    sandbox.write_file("site/posts/_drafts/plan.txt", "plan");
    sandbox.run_successfully(&[&BUILD_SITE[..], &["--drafts"]].concat());
    assert_eq!(sandbox.read_file("dist/_drafts/a.txt"), "static");
    assert_eq!(sandbox.read_file("dist/blog/b/plan.txt"), "plan");
}
