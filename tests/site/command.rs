//! `fieldlab run`, the bundled site and the installed layout.

use serde_json::Value;

use crate::{Sandbox, assert_contains_all};

#[test]
fn run_reports_on_arrivals_file() {
    let sandbox = Sandbox::new();
    let times: String = (0..=10)
        .map(|step| format!("{}.{:02}\n", step * 15 / 100, step * 15 % 100))
        .collect();
    sandbox.write_file("rate=2.csv", format!("time\n{times}"));
    let report: Value = serde_json::from_str(
        &sandbox
            .run_successfully(&["run", "latency", "rate=2", "burst=5", "./rate=2.csv"])
            .stdout,
    )
    .unwrap();
    assert_eq!(
        (report["admitted"].as_u64(), report["refused"].as_u64()),
        (Some(8), Some(3))
    );
    for (variant, name) in report["variants"]
        .as_array()
        .unwrap()
        .iter()
        .zip(["chatty", "batched", "lean"])
    {
        assert_eq!(variant["name"], name);
        assert!(
            ["mean_ms", "p50_ms", "p95_ms", "p99_ms"]
                .iter()
                .all(|metric| variant[metric].as_f64().unwrap() > 0.0)
        );
    }
}

#[test]
fn run_reports_cause_of_each_error() {
    let sandbox = Sandbox::new();
    sandbox.write_file("bad.csv", "time\nnoon\n");
    std::fs::File::create(sandbox.get_path("huge.csv"))
        .unwrap()
        .set_len(256_000_001)
        .unwrap();
    sandbox.assert_failure(&["run", "latencyy"], &["no lab named", "latency"]);
    sandbox.assert_failure(
        &["run", "latency", "rate=fast"],
        &["rate must be a number", "fast"],
    );
    sandbox.assert_failure(&["run", "latency", "rat=2"], &["\"rat\"", "rate"]);
    sandbox.assert_failure(&["run", "latency", "missing.csv"], &["missing.csv"]);
    sandbox.assert_failure(&["run", "latency", "bad.csv"], &["bad.csv: line 2", "noon"]);
    sandbox.assert_failure(&["run", "latency", "huge.csv"], &["huge.csv", "256 MB"]);
}

#[test]
fn bundled_site_builds_without_warnings_and_lists_labs_first() {
    let sandbox = Sandbox::new();
    assert!(
        !sandbox
            .run_successfully(&["build"])
            .stderr
            .contains("warning")
    );
    let home = sandbox.read_file("dist/index.html");
    assert!(home.find("class=\"cards\"").unwrap() < home.find("class=\"post-list\"").unwrap());
    for page in [
        "404.html",
        "blog/index.html",
        "tags/index.html",
        "tags/latency/index.html",
        "labs/index.html",
    ] {
        assert_contains_all(
            &sandbox.read_file(&format!("dist/{page}")),
            &["<!doctype html>", "<h1"],
        );
    }
}

#[test]
fn bundled_site_has_guide_and_post_for_every_lab() {
    let sandbox = Sandbox::new();
    sandbox.run_successfully(&["build"]);
    let posts: Vec<_> = sandbox
        .list_directories("dist/blog")
        .iter()
        .map(|slug| sandbox.read_file(&format!("dist/blog/{slug}/index.html")))
        .collect();
    for lab in
        serde_json::from_str::<Vec<Value>>(&sandbox.run_successfully(&["labs"]).stdout).unwrap()
    {
        let name = lab["name"].as_str().unwrap();
        let page = sandbox.read_file(&format!("dist/labs/{name}/index.html"));
        assert_contains_all(&page, &["id=\"what-this-leaves-out\"", "id=\"sources\""]);
        for param in lab["params"].as_array().unwrap() {
            assert_contains_all(
                &page,
                &[&format!("<code>{}</code>", param["name"].as_str().unwrap())],
            );
        }
        assert!(
            posts
                .iter()
                .any(|post| post.matches(&format!("<fieldlab-{name} ")).count() >= 3),
            "{name}"
        );
    }
}

#[test]
fn installed_command_uses_its_share_directory() {
    let sandbox = Sandbox::new();
    let checkout = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    sandbox.write_file("prefix/bin/fieldlab", "");
    std::fs::copy(
        env!("CARGO_BIN_EXE_fieldlab"),
        sandbox.get_path("prefix/bin/fieldlab"),
    )
    .unwrap();
    // Through a shell, so that no other test's child can still hold the new file open for writing.
    let run_build = || {
        std::process::Command::new("sh")
            .args(["-c", "sleep 1; prefix/bin/fieldlab build"])
            .current_dir(sandbox.get_path(""))
            .env_remove("FIELDLAB_ASSETS")
            .output()
            .unwrap()
    };
    assert_contains_all(
        &String::from_utf8_lossy(&run_build().stderr),
        &["./dev install", "FIELDLAB_ASSETS"],
    );
    for (from, to) in [("target/site/_bundle", "bundle"), ("content", "content")] {
        for (path, bytes) in sandbox.read_all_files(checkout.join(from).to_str().unwrap()) {
            sandbox.write_file(
                &format!("prefix/share/fieldlab/{to}/{}", path.display()),
                bytes,
            );
        }
    }
    assert!(run_build().status.success());

    // The loader keeps its URL and a changed asset gets a new one, so a cache cannot mix versions.
    let loader = sandbox.read_file("dist/embed.js");
    let assets = sandbox.read_all_files("dist/assets");
    let glue = "prefix/share/fieldlab/bundle/latency.js";
    sandbox.write_file(
        glue,
        sandbox.read_file(glue) + "\nexport const changed = 1;",
    );
    assert!(run_build().status.success());
    let new_assets: Vec<_> = sandbox
        .read_all_files("dist/assets")
        .into_iter()
        .filter(|file| !assets.contains(file))
        .collect();
    let name = new_assets[0].0.to_str().unwrap();
    assert!(
        new_assets.len() == 1
            && !loader.contains(name)
            && sandbox.read_file("dist/embed.js").contains(name)
    );
}

#[test]
fn documented_pages_workflow_runs_on_node_24_and_uploads_dotfiles() {
    let guide = include_str!("../../docs/publishing.md");
    let workflow = guide
        .split("```yaml")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let workflow: Value = serde_saphyr::from_str(workflow).unwrap();
    let steps = workflow["jobs"]["publish"]["steps"].as_array().unwrap();
    // The first major version of each action that does not run on Node.js 20.
    for (action, minimum) in [
        ("checkout", 5),
        ("configure-pages", 6),
        ("upload-pages-artifact", 5),
        ("deploy-pages", 5),
    ] {
        let get_version = |step: &Value| {
            step["uses"]
                .as_str()?
                .strip_prefix(&format!("actions/{action}@v"))?
                .parse::<u32>()
                .ok()
        };
        assert!(
            steps.iter().find_map(get_version) >= Some(minimum),
            "{action}"
        );
    }
    assert!(
        steps
            .iter()
            .any(|step| step["with"]["include-hidden-files"] == true)
    );
}
