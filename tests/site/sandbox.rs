//! A temporary working directory for the command.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::{assert_contains_all, create_feed, get_command_path};

/// Paths given to its methods are relative to the directory, unless absolute.
pub struct Sandbox(TempDir);

pub struct CommandOutput {
    pub is_success: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Builds a feed with these `items` into `dist`. Also returns the build's stderr.
    pub fn build_from_items(items: Value) -> (Self, String) {
        let sandbox = Self::new();
        sandbox.write_file("feed.json", create_feed(items).to_string());
        let stderr = sandbox
            .run_successfully(&["build", "--feed", "feed.json"])
            .stderr;
        (sandbox, stderr)
    }

    /// Copies `fixtures/NAME` to `site`.
    pub fn from_fixture(name: &str) -> Self {
        let sandbox = Self::new();
        for (path, bytes) in sandbox.read_all_files(&format!(
            "{}/tests/site/fixtures/{name}",
            env!("CARGO_MANIFEST_DIR")
        )) {
            sandbox.write_file(&format!("site/{}", path.display()), bytes);
        }
        sandbox
    }

    pub fn get_path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write_file(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.get_path(path).parent().unwrap()).unwrap();
        fs::write(self.get_path(path), content).unwrap();
    }

    pub fn read_file(&self, path: &str) -> String {
        fs::read_to_string(self.get_path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// The sorted names of the subdirectories of `path`.
    pub fn list_directories(&self, path: &str) -> Vec<String> {
        let entries = fs::read_dir(self.get_path(path))
            .unwrap()
            .map(Result::unwrap)
            .filter(|entry| entry.path().is_dir());
        let mut names: Vec<_> = entries
            .map(|entry| entry.file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    pub fn read_json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read_file(path)).unwrap()
    }

    /// The relative path and the content of every file under `path`, sorted by path.
    pub fn read_all_files(&self, path: &str) -> Vec<(PathBuf, Vec<u8>)> {
        let root = self.get_path(path);
        let mut files: Vec<_> = WalkDir::new(&root)
            .follow_links(true)
            .into_iter()
            .map(|entry| entry.unwrap().into_path())
            .filter(|path| !path.is_dir())
            .map(|file| {
                (
                    file.strip_prefix(&root).unwrap().into(),
                    fs::read(file).unwrap(),
                )
            })
            .collect();
        files.sort();
        files
    }

    #[track_caller]
    pub fn assert_no_file_contains(&self, directory: &str, text: &str) {
        for (path, bytes) in self.read_all_files(directory) {
            assert!(
                !String::from_utf8_lossy(&bytes).contains(text),
                "{path:?} contains {text}"
            );
        }
    }

    pub fn create_command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(get_command_path());
        command.args(arguments).current_dir(self.0.path());
        command
    }

    pub fn run_command(&self, arguments: &[&str]) -> CommandOutput {
        let output = self.create_command(arguments).output().unwrap();
        let decode_text = |bytes| String::from_utf8(bytes).unwrap();
        CommandOutput {
            is_success: output.status.success(),
            stdout: decode_text(output.stdout),
            stderr: decode_text(output.stderr),
        }
    }

    pub fn run_successfully(&self, arguments: &[&str]) -> CommandOutput {
        let output = self.run_command(arguments);
        assert!(output.is_success, "{arguments:?}: {}", output.stderr);
        output
    }

    /// Asserts that the command fails, and that its stderr contains each of `expected`.
    #[track_caller]
    pub fn assert_failure(&self, arguments: &[&str], expected: &[&str]) {
        let output = self.run_command(arguments);
        assert!(
            !output.is_success && output.stdout.is_empty(),
            "{arguments:?}"
        );
        assert_contains_all(&output.stderr, expected);
    }
}
