//! Publishing into the output directory.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::{BUILD_SITE, Sandbox, assert_contains_all, create_feed, get_command_path, wait_until};

const BUILD_FEED: [&str; 3] = ["build", "--feed", "feed.json"];

#[test]
fn rebuild_removes_only_its_own_stale_files() {
    let (sandbox, _) = Sandbox::build_from_items(json!([{ "id": "gone" }, { "id": "annotated" }]));
    sandbox.write_file("dist/CNAME", "example.org");
    sandbox.write_file("dist/blog/annotated/notes.txt", "mine");
    sandbox.write_file(
        "feed.json",
        create_feed(json!([{ "id": "new" }])).to_string(),
    );
    sandbox.run_successfully(&BUILD_FEED);
    assert_eq!(sandbox.list_directories("dist/blog"), ["annotated", "new"]);
    assert_eq!(
        [
            sandbox.read_file("dist/CNAME"),
            sandbox.read_file("dist/blog/annotated/notes.txt")
        ],
        ["example.org", "mine"]
    );
    assert!(!sandbox.get_path("dist/blog/annotated/index.html").exists());
}

#[test]
fn failed_build_leaves_previous_output_unchanged() {
    let (sandbox, _) = Sandbox::build_from_items(json!([{ "id": "first" }]));
    sandbox.write_file("dist/blog/second/index.html", "someone else's");
    let before = sandbox.read_all_files("dist");
    for (content, cause) in [
        ("{".to_owned(), "not valid JSON"),
        (
            create_feed(json!([{ "id": "second" }])).to_string(),
            "already exists",
        ),
    ] {
        sandbox.write_file("feed.json", content);
        sandbox.assert_failure(&BUILD_FEED, &[cause]);
        assert!(sandbox.read_all_files("dist") == before);
    }
}

#[test]
#[cfg(unix)]
fn build_writes_nothing_outside_output_directory() {
    let (sandbox, _) = Sandbox::build_from_items(
        json!([{ "id": "../../escape" }, { "id": "b", "url": "https://example.org/%2e%2e%2f%2e%2e%2fout", "tags": ["../.."] }]),
    );
    assert_eq!(
        (
            sandbox.list_directories(""),
            sandbox.list_directories("dist/blog")
        ),
        (
            vec!["dist".to_owned()],
            vec!["escape".to_owned(), "out".to_owned()]
        )
    );

    sandbox.write_file("elsewhere/precious", "x");
    std::os::unix::fs::symlink(sandbox.get_path("elsewhere"), sandbox.get_path("dist/link"))
        .unwrap();
    sandbox.write_file(
        "dist/.fieldlab-files",
        sandbox.read_file("dist/.fieldlab-files") + "../elsewhere/precious\nlink/precious\n",
    );
    sandbox.run_successfully(&BUILD_FEED);
    std::fs::remove_dir_all(sandbox.get_path("dist/blog")).unwrap();
    std::os::unix::fs::symlink(sandbox.get_path("elsewhere"), sandbox.get_path("dist/blog"))
        .unwrap();
    sandbox.assert_failure(&BUILD_FEED, &["blog already exists"]);
    assert_eq!(
        sandbox.read_all_files("elsewhere"),
        [("precious".into(), b"x".to_vec())]
    );
}

/// Writes `NAME.json` with `post_count` posts, and returns the files that it builds into `NAME`.
fn prepare_feed(
    sandbox: &Sandbox,
    name: &str,
    post_count: usize,
) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let items = (0..post_count)
        .map(|id| json!({ "id": id, "content_text": name, "date_published": "2026-01-01" }));
    sandbox.write_file(
        &format!("{name}.json"),
        create_feed(items.collect()).to_string(),
    );
    sandbox.run_successfully(&["build", "--feed", &format!("{name}.json"), "--out", name]);
    sandbox.read_all_files(name)
}

#[test]
fn concurrent_builds_both_succeed_and_publish_one_complete_site() {
    let sandbox = Sandbox::new();
    let expected_sites = [
        prepare_feed(&sandbox, "a", 300),
        prepare_feed(&sandbox, "b", 200),
    ];
    for round in 0..4 {
        let mut first_build = sandbox
            .create_command(&["build", "--feed", "a.json"])
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        if round > 0 {
            wait_until(|| {
                sandbox.get_path("dist/.fieldlab-staging").exists()
                    || first_build.try_wait().unwrap().is_some()
            });
        }
        sandbox.run_successfully(&["build", "--feed", "b.json"]);
        assert!(first_build.wait().unwrap().success());
        // The build that started second publishes last.
        assert!(
            expected_sites[round.min(1)..].contains(&sandbox.read_all_files("dist")),
            "round {round}"
        );
    }
}

#[test]
fn terminated_build_leaves_one_complete_site() {
    let sandbox = Sandbox::new();
    let expected_sites = [
        prepare_feed(&sandbox, "a", 2_000),
        prepare_feed(&sandbox, "b", 1_999),
    ];
    let get_manifest_inode = || {
        fs::metadata(sandbox.get_path("a/.fieldlab-files"))
            .map(|metadata| metadata.ino())
            .ok()
    };
    let previous_inode = get_manifest_inode();
    // The manifest is the first file to be replaced.
    let is_publishing = || get_manifest_inode() != previous_inode;
    let is_staging = || sandbox.get_path("a/.fieldlab-staging/site/blog").exists();
    for has_reached_phase in [&is_staging as &dyn Fn() -> bool, &is_publishing] {
        let arguments = ["build", "--feed", "b.json", "--out", "a"];
        let mut build = sandbox
            .create_command(&arguments)
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        wait_until(|| has_reached_phase() || build.try_wait().unwrap().is_some());
        if build.try_wait().unwrap().is_none() {
            Command::new("sh")
                .args(["-c", &format!("kill {}", build.id())])
                .status()
                .unwrap();
        }
        build.wait().unwrap();
        assert!(expected_sites.contains(&sandbox.read_all_files("a")));
    }
}

#[test]
fn read_only_directory_fails_the_build_by_name_and_changes_nothing() {
    let sandbox = Sandbox::new();
    let published = prepare_feed(&sandbox, "a", 30);
    prepare_feed(&sandbox, "b", 20);
    // One post is to be replaced, and the other removed.
    for directory in ["a/blog/7", "a/blog/25"] {
        fs::set_permissions(sandbox.get_path(directory), Permissions::from_mode(0o555)).unwrap();
        // Root ignores permissions unless it gives up this capability.
        let is_root = fs::metadata(sandbox.get_path("")).unwrap().uid() == 0;
        let mut command = Command::new(if is_root { "setpriv" } else { "env" });
        command
            .args(is_root.then_some("--bounding-set=-dac_override"))
            .arg(get_command_path());
        let output = command
            .args(["build", "--feed", "b.json", "--out", "a"])
            .current_dir(sandbox.get_path(""))
            .output()
            .unwrap();
        fs::set_permissions(sandbox.get_path(directory), Permissions::from_mode(0o755)).unwrap();
        assert!(
            !output.status.success() && sandbox.read_all_files("a") == published,
            "{directory}"
        );
        assert_contains_all(
            &String::from_utf8_lossy(&output.stderr),
            &[&format!("cannot write {directory}/index.html")],
        );
    }
}

#[test]
fn output_directory_must_not_overlap_the_sources() {
    let sandbox = Sandbox::new();
    sandbox.write_file("site/posts/a.md", "text");
    sandbox.write_file("feeds/feed.json", create_feed(json!([])).to_string());
    std::os::unix::fs::symlink("site/posts", sandbox.get_path("alias")).unwrap();
    let before = sandbox.read_all_files("");
    for output_path in [
        "site",
        "site/",
        "site/static/dist",
        "site/pages",
        "site/x/../posts/out",
        "alias/out",
        ".",
    ] {
        sandbox.assert_failure(
            &[&BUILD_SITE[..], &["--out", output_path]].concat(),
            &["overlaps the source"],
        );
    }
    sandbox.assert_failure(
        &["build", "--feed", "feeds/feed.json", "--out", "feeds"],
        &["overlaps the source feeds/feed.json"],
    );
    assert!(sandbox.read_all_files("") == before);
    sandbox.run_successfully(&[&BUILD_SITE[..], &["--out", "site/dist"]].concat());
}

#[test]
fn copied_file_gets_the_permissions_of_a_generated_one() {
    let sandbox = Sandbox::new();
    sandbox.write_file("site/posts/a.md", "![a](a.png)");
    for path in ["site/static/a.txt", "site/posts/a.png"] {
        sandbox.write_file(path, "x");
        fs::set_permissions(sandbox.get_path(path), Permissions::from_mode(0o400)).unwrap();
    }
    sandbox.run_successfully(&BUILD_SITE);
    let get_mode = |path: &str| fs::metadata(sandbox.get_path(path)).unwrap().mode();
    assert_eq!(
        ["dist/a.txt", "dist/blog/a/a.png"].map(get_mode),
        [get_mode("dist/index.html"); 2]
    );
}
