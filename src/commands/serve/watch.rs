//! Detects changes to the files that a build reads.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use anyhow::{Context, Result};
use notify_debouncer_full::notify::{Event, RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{DebounceEventResult, Debouncer, RecommendedCache, new_debouncer};
use walkdir::WalkDir;

use crate::filesystem::paths::{normalize_path, resolve_symlinks};

/// Long enough to merge the several events of one save in an editor.
const DEBOUNCE_TIMEOUT: Duration = Duration::from_millis(100);

/// Watches paths that need not exist. A path is watched through its nearest existing ancestor,
/// which also detects an editor replacing it by a rename. Create a new watcher after each change,
/// since the set of existing directories and symbolic links may differ.
pub struct ChangeWatcher {
    debouncer: Debouncer<RecommendedWatcher, RecommendedCache>,
    events: Receiver<DebounceEventResult>,
    /// Paths whose descendants are watched too.
    trees: HashSet<PathBuf>,
    /// Every watched path and its ancestors, whose creation or removal also affects it.
    paths: HashSet<PathBuf>,
    /// Directories that are registered with `debouncer`.
    registered_directories: HashSet<PathBuf>,
}

impl ChangeWatcher {
    pub fn new() -> Result<Self> {
        let (sender, events) = channel();
        Ok(Self {
            debouncer: new_debouncer(DEBOUNCE_TIMEOUT, None, sender)
                .context("cannot watch for file changes")?,
            events,
            trees: HashSet::new(),
            paths: HashSet::new(),
            registered_directories: HashSet::new(),
        })
    }

    /// Watches `roots` and their descendants, following symbolic links.
    pub fn watch_trees(&mut self, roots: &[PathBuf]) {
        let symlinks = roots
            .iter()
            .flat_map(|root| WalkDir::new(root).follow_links(true))
            .filter_map(|entry| match entry {
                Ok(entry) => entry.path_is_symlink().then(|| entry.into_path()),
                // A broken link, whose target may be created later.
                Err(error) => error.path().map(Path::to_owned),
            });
        let paths: BTreeSet<_> = roots.iter().cloned().chain(symlinks).collect();
        // In sorted order, a tree is registered before its subtrees, which are then skipped.
        let targets: BTreeSet<_> = paths.iter().map(|path| resolve_symlinks(path)).collect();
        for target in targets {
            if target.is_dir() {
                self.register_directory(&target, RecursiveMode::Recursive);
            }
            self.trees.insert(target);
        }
        self.watch_files(&paths);
    }

    /// Watches `paths` and the targets of their symbolic links, but not their descendants.
    pub fn watch_files(&mut self, paths: &BTreeSet<PathBuf>) {
        for path in paths {
            let path = normalize_path(path);
            if let (Some(parent), Some(name)) = (path.parent(), path.file_name()) {
                let parent = resolve_symlinks(parent);
                self.watch_resolved_path(&parent.join(name));
                // `resolve_symlinks` does not follow a broken link.
                if let Ok(target) = path.read_link() {
                    self.watch_resolved_path(&resolve_symlinks(&parent.join(target)));
                }
            }
            self.watch_resolved_path(&resolve_symlinks(&path));
        }
    }

    /// Blocks until a watched path is created, modified or removed.
    pub fn wait_for_change(&self) -> Result<()> {
        loop {
            match self.events.recv().context("the file watcher stopped")? {
                Ok(events) if events.iter().any(|event| self.is_relevant_event(event)) => {
                    return Ok(());
                }
                Ok(_) => {}
                Err(errors) => {
                    for error in errors {
                        eprintln!("warning: cannot watch for file changes: {error}");
                    }
                }
            }
        }
    }

    fn watch_resolved_path(&mut self, path: &Path) {
        self.paths.extend(path.ancestors().map(Path::to_owned));
        if let Some(directory) = path.ancestors().skip(1).find(|ancestor| ancestor.is_dir()) {
            self.register_directory(directory, RecursiveMode::NonRecursive);
        }
    }

    fn register_directory(&mut self, directory: &Path, mode: RecursiveMode) {
        if self.is_in_tree(directory) || !self.registered_directories.insert(directory.to_owned()) {
            return;
        }
        if let Err(error) = self.debouncer.watch(directory, mode) {
            eprintln!("warning: cannot watch {}: {error}", directory.display());
        }
    }

    fn is_in_tree(&self, path: &Path) -> bool {
        path.ancestors()
            .any(|ancestor| self.trees.contains(ancestor))
    }

    /// Access events are ignored, since a build causes them itself.
    fn is_relevant_event(&self, event: &Event) -> bool {
        let is_watched = |path: &PathBuf| self.paths.contains(path) || self.is_in_tree(path);
        event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(is_watched)
    }
}
