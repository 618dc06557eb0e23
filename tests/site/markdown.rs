//! A content directory as a source of posts.

use crate::{BUILD_SITE, Sandbox, assert_contains_all};

/// The header of a GIF of 3 by 2 pixels.
const GIF_HEADER: &[u8] = b"GIF89a\x03\x00\x02\x00\x00\x00\x00";

/// Builds a content directory with these `files`. Also returns the build's stderr.
fn build_from_files(files: &[(&str, &str)]) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    for (path, content) in files {
        sandbox.write_file(&format!("site/{path}"), content);
    }
    let stderr = sandbox.run_successfully(&BUILD_SITE).stderr;
    (sandbox, stderr)
}

#[test]
fn front_matter_variants_render_identical_page() {
    let render_page = |path: &str, content: &str| {
        build_from_files(&[(path, content)])
            .0
            .read_file("dist/blog/note/index.html")
    };
    let expected_page = render_page(
        "posts/note.md",
        "+++\ntitle = \"A: b\"\ndate = 2026-05-12\ntags = [\"x\", \"y\"]\nsummary = \"Short\"\n+++\nText\n",
    );
    assert_contains_all(
        &expected_page,
        &[">A: b</h1>", "12 May 2026", "/tags/y/", "Short"],
    );
    for (path, content) in [
        (
            "posts/note.md",
            "\u{feff}\r\n--- \r\nTitle: 'A: b'\r\ndate: 2026-05-12 23:00:00 -0800\r\ntags: x, y\r\ndescription: Short\r\n---\r\nText",
        ),
        (
            "posts/2026-05-12-note.markdown",
            "---\ntags:\n  - x\n  - y\nsummary: Short\ndraft: no\n---\n# A: b\n\nText\n",
        ),
        (
            "posts/2026/note/index.md",
            "+++\ntitle = 'A: b'\ndate = 'May 12, 2026'\nsummary = 'Short'\n[taxonomies]\ntags = ['x', 'y']\n+++\n# A: b\nText\n",
        ),
    ] {
        assert_eq!(render_page(path, content), expected_page, "{content}");
    }
}

#[test]
fn markdown_renders_tables_footnotes_tasks_alerts_and_code() {
    let text = "## Part\n\n| a |\n|--:|\n| 1 |\n\nOne[^n], two[^n].\n\n[^n]: The note.\n\n- [x] done\n\n> [!WARNING]\n> Hot\n\n```rust\nfn main() {}\n```\n";
    let (sandbox, stderr) = build_from_files(&[("posts/a.md", text)]);
    assert!(!stderr.contains("warning"), "{stderr}");
    let page = sandbox.read_file("dist/blog/a/index.html");
    assert_contains_all(
        &page,
        &[
            "href=\"#part\"",
            "text-align:right",
            "type=\"checkbox\" checked",
            "markdown-alert-warning",
            "<span class=\"keyword\">fn</span>",
        ],
    );
    assert_contains_all(
        &page,
        &[
            "id=\"fnref:1\"",
            "id=\"fnref:1:2\"",
            "href=\"#fnref:1:2\"",
            "<li id=\"fn:1\">",
        ],
    );
}

#[test]
fn linked_images_are_copied_and_markdown_links_use_slugs() {
    let sandbox = Sandbox::new();
    sandbox.write_file(
        "site/posts/a.md",
        "![x](<pics/a b.gif>) ![y](../static/logo.gif) [b](sub/b.md#part) [about](../pages/about.md)",
    );
    sandbox.write_file(
        "site/posts/sub/b.md",
        "---\nslug: renamed\n---\n## Part\n![x](../pics/a%20b.gif)",
    );
    sandbox.write_file("site/pages/about.md", "# About me\nHello");
    for path in ["posts/pics/a b.gif", "posts/unused.gif", "static/logo.gif"] {
        sandbox.write_file(&format!("site/{path}"), GIF_HEADER);
    }
    assert!(
        !sandbox
            .run_successfully(&[&BUILD_SITE[..], &["--base-url", "/sub/"]].concat())
            .stderr
            .contains("warning")
    );
    let expected = [
        "src=\"/sub/blog/a/pics/a%20b.gif\"",
        "width=\"3\" height=\"2\"",
        "src=\"/sub/logo.gif\"",
        "href=\"/sub/blog/renamed/#part\"",
        "href=\"/sub/about/\" dir=\"auto\">About me",
    ];
    assert_contains_all(&sandbox.read_file("dist/blog/a/index.html"), &expected);
    let image_paths: Vec<_> = sandbox
        .read_all_files("dist")
        .into_iter()
        .filter(|(_, bytes)| bytes == GIF_HEADER)
        .map(|(path, _)| path.display().to_string())
        .collect();
    assert_eq!(
        image_paths,
        [
            "blog/a/pics/a b.gif",
            "logo.gif",
            "media/posts/pics/a b.gif"
        ]
    );
}

#[test]
fn drafts_and_future_posts_are_reported_and_not_published() {
    let (sandbox, stderr) = build_from_files(&[
        ("posts/secret.md", "---\ndraft: Yes\n---\nembargoed"),
        ("posts/later.md", "+++\ndate = 2999-01-01\n+++\nembargoed"),
        (
            "posts/open.md",
            "[a](secret.md) [b](../../outside.txt) [c](.env)",
        ),
        ("posts/.env", "embargoed"),
        ("../outside.txt", "embargoed"),
    ]);
    assert_contains_all(
        &stderr,
        &[
            "secret.md: a draft",
            "later.md: dated in the future, 1 January 2999",
        ],
    );
    assert!(
        sandbox
            .read_all_files("dist")
            .iter()
            .all(|(_, bytes)| !String::from_utf8_lossy(bytes).contains("embargoed"))
    );
    sandbox.run_successfully(&[&BUILD_SITE[..], &["--drafts"]].concat());
    assert_eq!(
        sandbox.list_directories("dist/blog"),
        ["later", "open", "secret"]
    );
}

#[test]
fn link_and_lab_warnings_have_file_and_line() {
    let text = "---\ntitle: x\n---\n[ok](data.md)\n[bad](a.md)\n\n[anchor](data.md#nope) [ok](/labs/latency)\n![](gone.png)\n\n\
                <fieldlab-latency rate=\"fast\"\n  rat=2></fieldlab-latency>\n\n<fieldlab-nope></fieldlab-nope>\n\n`<fieldlab-code>`";
    let (_, stderr) = build_from_files(&[("posts/p.md", text), ("posts/data.md", "")]);
    assert_contains_all(
        &stderr,
        &[
            "p.md:5: the link \"a.md\"",
            "p.md:7: the link \"data.md#nope\" leads to an anchor",
            "p.md:8: the link \"gone.png\"",
        ],
    );
    assert_contains_all(
        &stderr,
        &[
            "p.md:10: rate must be",
            "not \"rat\"",
            "p.md:13: there is no lab named \"nope\"",
        ],
    );
    assert_contains_all(&stderr, &["6 warnings"]);
}

#[test]
fn site_toml_sets_navigation_labs_and_lab_tags() {
    let config = "title = 'Mine'\nbase_url = 'https://me.example/x/'\nlanguage = 'id'\nlabs = ['latency']\n\
                  nav = [{ name = 'Code', url = 'https://code.example/' }, { name = 'Now', url = '/now/' }]\n[lab_tags]\nlatency = ['Speed']";
    let (sandbox, _) = build_from_files(&[
        ("site.toml", config),
        ("posts/a.md", "---\ntags: [speed]\n---"),
        ("static/.well-known/me", "raw\r\n"),
        ("static/robots.txt", "mine"),
    ]);
    assert_contains_all(
        &sandbox.read_file("dist/blog/a/index.html"),
        &[
            "lang=\"id\"",
            "· Mine",
            "https://me.example/x/blog/a/",
            "href=\"/x/now/\"",
            "<fieldlab-latency ",
        ],
    );
    assert_eq!(sandbox.list_directories("dist/labs"), ["latency"]);
    assert_eq!(
        [
            sandbox.read_file("dist/.well-known/me"),
            sandbox.read_file("dist/robots.txt")
        ],
        ["raw\r\n", "mine"]
    );

    sandbox.write_file("site/site.toml", "labs = []");
    sandbox.run_successfully(&BUILD_SITE);
    assert!(
        sandbox
            .read_all_files("dist")
            .iter()
            .all(|(path, _)| path.extension().is_none_or(|extension| extension != "wasm"))
    );
    for (config, cause) in [
        ("titel = 'x'", "titel"),
        ("labs = ['boats']", "no lab named"),
        ("nav = [{ name = 'x', url = 'javascript:x' }]", "nav url"),
    ] {
        sandbox.write_file("site/site.toml", config);
        sandbox.assert_failure(&BUILD_SITE, &["site.toml", cause]);
    }
}

#[test]
fn root_relative_link_retains_a_route_that_starts_like_the_base_path() {
    let sandbox = Sandbox::new();
    sandbox.write_file(
        "site/posts/a.md",
        "[a](/blog/b/#top) [b](/blog/blog/b/) [c](/blog/) [d](/blog/about/) [e](/about/) [f](/blog/labs/)",
    );
    sandbox.write_file("site/posts/b.md", "text");
    sandbox.write_file("site/pages/about.md", "text");
    let stderr = sandbox
        .run_successfully(
            &[
                &BUILD_SITE[..],
                &["--base-url", "https://example.org/blog/"],
            ]
            .concat(),
        )
        .stderr;
    assert!(!stderr.contains("warning"), "{stderr}");
    assert_contains_all(
        &sandbox.read_file("dist/blog/a/index.html"),
        &[
            "\"/blog/blog/b/#top\">a",
            "\"/blog/blog/b/\">b",
            "\"/blog/blog/\">c",
            "\"/blog/about/\">d",
            "\"/blog/about/\">e",
            "\"/blog/labs/\">f",
        ],
    );
}

#[test]
fn excerpt_and_contents_omit_footnotes_and_tables() {
    let text = "One[^n], H<sub>2</sub>O.\n\n| cell |\n|-|\n| cell |\n\n## Head[^n]\n## B\n## C\n\n[^n]: Note.";
    let (sandbox, _) = build_from_files(&[
        ("posts/a.md", text),
        ("posts/b.md", "# Title[^n]\n\n[^n]: Note."),
    ]);
    assert_contains_all(
        &sandbox.read_file("dist/blog/a/index.html"),
        &[
            "name=\"description\" content=\"One, H2O. Head B C\"",
            "<a href=\"#head1\">Head</a>",
        ],
    );
    assert_contains_all(
        &sandbox.read_file("dist/blog/b/index.html"),
        &["<title>Title ·", "Note."],
    );
}

#[test]
fn bare_url_becomes_link_except_in_code_and_links() {
    let text = "See https://a.example/x_y--z?a=1&b=2. \"https://b.example\" (https://c.example/Diffie–Hellman)[^n]\n\n\
                `https://code.example` [https://text.example](https://d.example) <a href=https://e.example>https://text.example</a>\n\n\
                ```\nhttps://code.example\n```\n\nhttps://cut.example/__init__.py\n\n[^n]: https://f.example/";
    let page = build_from_files(&[("posts/a.md", text)])
        .0
        .read_file("dist/blog/a/index.html");
    let links: Vec<_> = page
        .split("href=\"https://")
        .skip(1)
        .map(|rest| rest.split('"').next().unwrap())
        .collect();
    assert_eq!(
        links,
        [
            "a.example/x_y--z?a=1&amp;b=2",
            "b.example/",
            "c.example/Diffie%E2%80%93Hellman",
            "d.example/",
            "e.example/",
            "f.example/"
        ]
    );
}

#[test]
fn index_and_404_pages_become_the_home_page_and_the_404_page() {
    let (sandbox, stderr) = build_from_files(&[
        (
            "pages/index.md",
            "# Welcome\nI write about tides. ![me](me.png)",
        ),
        ("pages/me.png", "picture"),
        ("pages/404.md", "# Adrift\nGo [home](index.md)."),
        ("posts/a.md", "# First post"),
    ]);
    assert!(!stderr.contains("warning"), "{stderr}");
    assert_contains_all(
        &sandbox.read_file("dist/index.html"),
        &[
            ">Welcome</h1>",
            "about tides",
            "/media/pages/me.png",
            "First post",
        ],
    );
    assert_contains_all(
        &sandbox.read_file("dist/404.html"),
        &[">Adrift</h1>", "<a href=\"/\">home", "noindex"],
    );
    assert!(!sandbox.get_path("dist/index").exists() && !sandbox.get_path("dist/404").exists());
    assert!(
        !sandbox.read_file("dist/sitemap.xml").contains("404")
            && !sandbox.read_file("dist/index.html").contains("Adrift")
    );
}

#[test]
fn build_without_options_prints_its_source() {
    let sandbox = Sandbox::new();
    assert_contains_all(
        &sandbox.run_successfully(&["build"]).stderr,
        &["Building the bundled posts"],
    );
    sandbox.write_file("posts/mine.md", "text");
    assert_contains_all(
        &sandbox.run_successfully(&["build"]).stderr,
        &["the current directory"],
    );
    assert_eq!(sandbox.list_directories("dist/blog"), ["mine"]);
}
