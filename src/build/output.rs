//! Publishes a site atomically into a directory that may contain a previous build and other files.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;

use crate::feeds::ATOM_ROUTE;
use crate::filesystem::lock::DirectoryLock;
use crate::filesystem::signals::defer_signals;
use crate::site::Destination;

/// Lists the files of the previous build, which are the only ones that a build may replace or
/// delete.
const MANIFEST_FILE: &str = ".fieldlab-files";

/// Holds the directory's lock and stages files. The directory changes only if
/// [`Self::publish_files`] succeeds.
pub struct OutputDirectory {
    root: PathBuf,
    staged_site: PathBuf,
    paths: Mutex<BTreeSet<String>>,
    lock: DirectoryLock,
}

/// One step of publishing. Swapping its paths undoes it.
struct Rename {
    from: PathBuf,
    to: PathBuf,
}

impl OutputDirectory {
    pub fn acquire_lock(root: &Path) -> Result<Self> {
        let lock = DirectoryLock::acquire_lock(root)?;
        let staged_site = lock.get_staging_directory().join("site");
        Ok(Self {
            root: root.to_owned(),
            staged_site,
            paths: Mutex::default(),
            lock,
        })
    }

    /// The text of the previous build's Atom feed, or empty.
    pub fn read_published_atom_feed(&self) -> String {
        self.read_published_file(ATOM_ROUTE)
    }

    fn read_published_file(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap_or_default()
    }

    /// Creates the file that will become `path`, with default permissions regardless of its source.
    fn create_staged_file(&self, path: &str) -> Result<File> {
        ensure!(is_inside_site(path), "{path} would be outside the site");
        self.paths
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(path.to_owned());
        // Otherwise this could recreate the staging directory while a signal removes it.
        let _signal_guard = defer_signals();
        let staged = self.staged_site.join(path);
        let create_file = || {
            staged
                .parent()
                .map_or(Ok(()), fs::create_dir_all)
                .and_then(|()| File::create(&staged))
        };
        create_file().with_context(|| self.root.join(path).display().to_string())
    }

    /// Moves the staged files in, and removes those that only the previous build wrote.
    pub fn publish_files(self) -> Result<()> {
        let paths = std::mem::take(&mut *self.paths.lock().unwrap_or_else(PoisonError::into_inner));
        let paths: BTreeSet<&str> = paths.iter().map(String::as_str).collect();
        let previous_manifest = self.read_published_file(MANIFEST_FILE);
        let previous_paths: BTreeSet<&str> = previous_manifest
            .lines()
            .filter(|path| is_inside_site(path))
            .collect();
        paths
            .par_iter()
            .try_for_each(|path| self.check_writable(path, previous_paths.contains(path)))?;
        let is_removable =
            |path: &&&str| self.check_writable(path, true).is_ok() && self.root.join(path).exists();
        let stale_paths: Vec<&str> = previous_paths
            .difference(&paths)
            .filter(is_removable)
            .copied()
            .collect();

        // If the process is killed part of the way, the manifest must list the files of both
        // builds.
        let combined_manifest = self.stage_manifest("combined", previous_paths.union(&paths))?;
        let mut renames = Vec::new();
        self.plan_replacement(
            combined_manifest,
            self.root.join(MANIFEST_FILE),
            &mut renames,
        );
        self.plan_merge(&self.staged_site, &self.root, &mut renames)?;
        for path in &stale_paths {
            self.plan_removal(self.root.join(path), &mut renames);
        }
        self.plan_removal(self.root.join(MANIFEST_FILE), &mut renames);
        renames.push(Rename {
            from: self.stage_manifest("final", paths.iter())?,
            to: self.root.join(MANIFEST_FILE),
        });
        let _signal_guard = defer_signals();
        self.apply_renames(&renames)?;
        for path in stale_paths {
            for directory in get_ancestors(path) {
                // This fails at the first directory that is not empty.
                if fs::remove_dir(self.root.join(directory)).is_err() {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Fails if `path` passes through a symbolic link, which may lead outside the directory, or if
    /// it would replace a directory or a file that is not in the manifest.
    fn check_writable(&self, path: &str, is_in_manifest: bool) -> Result<()> {
        let get_file_type = |path: &Path| {
            fs::symlink_metadata(self.root.join(path))
                .ok()
                .map(|metadata| metadata.file_type())
        };
        let conflicting_ancestor = get_ancestors(path).find(|directory| {
            get_file_type(directory).is_some_and(|file_type| !file_type.is_dir())
        });
        let path = Path::new(path);
        let has_conflict =
            get_file_type(path).is_some_and(|file_type| !is_in_manifest || file_type.is_dir());
        if let Some(conflict) = conflicting_ancestor.or(has_conflict.then_some(path)) {
            bail!(
                "{} already exists, and no fieldlab build wrote it. Move it, or choose another --out",
                self.root.join(conflict).display()
            );
        }
        Ok(())
    }

    fn stage_manifest<'a>(
        &self,
        name: &str,
        paths: impl Iterator<Item = &'a &'a str>,
    ) -> Result<PathBuf> {
        let staged = self.lock.get_staging_directory().join(name);
        fs::write(
            &staged,
            paths.flat_map(|path| [*path, "\n"]).collect::<String>(),
        )?;
        Ok(staged)
    }

    /// A directory that `target` lacks is moved in one rename.
    fn plan_merge(
        &self,
        source: &Path,
        target: &Path,
        renames: &mut Vec<Rename>,
    ) -> io::Result<()> {
        for entry in fs::read_dir(source)? {
            let entry = entry?;
            let target = target.join(entry.file_name());
            if entry.file_type()?.is_dir() && target.is_dir() {
                self.plan_merge(&entry.path(), &target, renames)?;
            } else {
                self.plan_replacement(entry.path(), target, renames);
            }
        }
        Ok(())
    }

    fn plan_replacement(&self, from: PathBuf, to: PathBuf, renames: &mut Vec<Rename>) {
        if fs::symlink_metadata(&to).is_ok() {
            self.plan_removal(to.clone(), renames);
        }
        renames.push(Rename { from, to });
    }

    /// The file goes to the staging directory, from where a rollback can restore it.
    fn plan_removal(&self, from: PathBuf, renames: &mut Vec<Rename>) {
        renames.push(Rename {
            from,
            to: self
                .lock
                .get_staging_directory()
                .join(renames.len().to_string()),
        });
    }

    /// Applies all of `renames`, or undoes those that it has applied.
    fn apply_renames(&self, renames: &[Rename]) -> Result<()> {
        for (index, Rename { from, to }) in renames.iter().enumerate() {
            let Err(error) = fs::rename(from, to) else {
                continue;
            };
            let published_path = if from.starts_with(self.lock.get_staging_directory()) {
                to
            } else {
                from
            };
            let message = format!("cannot write {}: {error}", published_path.display());
            for Rename { from, to } in renames[..index].iter().rev() {
                fs::rename(to, from)
                    .with_context(|| format!("{message}; the rollback failed too"))?;
            }
            bail!("{message}. The previous build is unchanged");
        }
        Ok(())
    }
}

impl Destination for OutputDirectory {
    fn write_file(&self, path: &str, bytes: &[u8]) -> Result<()> {
        self.create_staged_file(path)?
            .write_all(bytes)
            .with_context(|| self.root.join(path).display().to_string())
    }

    fn copy_file(&self, path: &str, source: &Path) -> Result<()> {
        let mut staged_file = self.create_staged_file(path)?;
        File::open(source)
            .and_then(|mut file| io::copy(&mut file, &mut staged_file))
            .with_context(|| source.display().to_string())?;
        Ok(())
    }
}

fn is_inside_site(path: &str) -> bool {
    !path.is_empty()
        && !path.contains(['\n', '\r'])
        && Path::new(path)
            .components()
            .all(|part| matches!(part, Component::Normal(_)))
}

/// Deepest first, without the root.
fn get_ancestors(path: &str) -> impl Iterator<Item = &Path> {
    Path::new(path)
        .ancestors()
        .skip(1)
        .filter(|directory| !directory.as_os_str().is_empty())
}
