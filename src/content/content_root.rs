//! Which files of a content directory may be published.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use super::draft_scope::{is_draft_in_other_format, is_in_drafts_directory};
use crate::filesystem::paths::normalize_path;

/// The entries of a content directory that a build reads.
pub const SOURCE_NAMES: [&str; 5] = ["site.toml", "feed.json", "posts", "pages", "static"];
/// Dotfiles that exist to be served, or to configure a host.
const PUBLIC_DOTFILES: [&str; 4] = [".well-known", ".nojekyll", ".htaccess", ".domains"];
/// Version control and file manager data, which is skipped without a warning.
const METADATA_NAMES: [&str; 9] = [
    ".git",
    ".gitkeep",
    ".gitignore",
    ".svn",
    ".hg",
    "CVS",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
];
const EDITOR_SUFFIXES: [&str; 7] = ["~", ".swp", ".swo", ".kate-swp", ".bak", ".orig", ".tmp"];

#[derive(Default)]
pub struct ContentRoot {
    /// Absolute, with symbolic links unresolved.
    pub path: PathBuf,
    canonical_path: PathBuf,
    /// `include` in `site.toml`: paths that are published although hidden or linked from outside.
    included_paths: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileClass {
    Public,
    /// Markdown outside `static/`, `site.toml` or `feed.json`: read, but never copied.
    Source,
    /// A draft in a format that is not built, such as MDX.
    Draft,
    /// A file in a `_drafts` directory, which only a post in such a directory can publish.
    DraftAsset,
    /// A dotfile or an editor's backup.
    Hidden,
    Outside,
}

impl ContentRoot {
    pub fn new(directory: &Path, included_paths: &[PathBuf]) -> Result<Self> {
        let canonical_path = directory
            .canonicalize()
            .with_context(|| directory.display().to_string())?;
        let path = normalize_path(directory);
        let included_paths = included_paths
            .iter()
            .map(|included| normalize_path(&path.join(included)))
            .collect();
        Ok(Self {
            path,
            canonical_path,
            included_paths,
        })
    }

    /// Classifies `path` by both its own name and the target of its symbolic links.
    pub fn classify_path(&self, path: &Path) -> io::Result<FileClass> {
        let path = normalize_path(path);
        let Ok(relative_path) = path.strip_prefix(&self.path) else {
            return Ok(FileClass::Outside);
        };
        let included_suffixes = self
            .included_paths
            .iter()
            .filter_map(|included| path.strip_prefix(included).ok());
        let included_suffix = included_suffixes.min_by_key(|suffix| suffix.as_os_str().len());
        if has_hidden_name(included_suffix.unwrap_or(relative_path)) {
            return Ok(FileClass::Hidden);
        }
        let canonical_path = path.canonicalize()?;
        let target = match canonical_path.strip_prefix(&self.canonical_path) {
            _ if included_suffix.is_some() => relative_path,
            Ok(target) if has_hidden_name(target) => return Ok(FileClass::Hidden),
            Ok(target) => target,
            Err(_) => return Ok(FileClass::Outside),
        };
        Ok(if is_source(target) {
            FileClass::Source
        } else if relative_path.starts_with("static") {
            FileClass::Public
        } else if is_draft_in_other_format(&path) {
            FileClass::Draft
        } else if is_in_drafts_directory(relative_path) {
            FileClass::DraftAsset
        } else {
            FileClass::Public
        })
    }

    /// Whether a link from a post in `post_directory` publishes `file`. Both paths are normalized.
    pub fn can_publish_linked_file(&self, file: &Path, post_directory: &Path) -> bool {
        file.is_file()
            && match self.classify_path(file) {
                Ok(FileClass::Public) => true,
                Ok(FileClass::DraftAsset) => post_directory
                    .strip_prefix(&self.path)
                    .is_ok_and(is_in_drafts_directory),
                _ => false,
            }
    }

    /// The files under `directory` that `is_selected` accepts, in order of name, with their
    /// classes. Hidden files and broken symbolic links are skipped, with a warning.
    pub fn list_files(
        &self,
        directory: &Path,
        is_selected: fn(&Path) -> bool,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<(PathBuf, FileClass)>> {
        let mut files = Vec::new();
        if directory.symlink_metadata().is_err() {
            return Ok(files);
        }
        let mut entries = WalkDir::new(directory)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => match error
                    .path()
                    .filter(|path| path.is_symlink() && error.depth() > 0)
                {
                    Some(link) if !link.file_name().is_some_and(is_hidden_name) => {
                        warnings.push(format!(
                            "{}: a broken or circular symbolic link. Left out",
                            link.display()
                        ));
                        continue;
                    }
                    Some(_) => continue,
                    None => return Err(error.into()),
                },
            };
            let path = entry.path();
            let is_directory = entry.file_type().is_dir();
            if !is_directory && !(entry.file_type().is_file() && is_selected(path)) {
                continue;
            }
            match self
                .classify_path(path)
                .with_context(|| path.display().to_string())?
            {
                FileClass::Outside => bail!(
                    "{}: a symbolic link to outside the content directory. Remove it, or publish its target by adding \"{}\" to `include` in site.toml",
                    path.display(),
                    normalize_path(path).strip_prefix(&self.path)?.display()
                ),
                FileClass::Hidden if is_directory && self.has_included_descendant(path) => {}
                FileClass::Hidden => {
                    if is_selected(path)
                        && !METADATA_NAMES.iter().any(|name| entry.file_name() == *name)
                    {
                        let remedy = "`include` in site.toml publishes it";
                        warnings.push(format!(
                            "{}: a hidden or backup file ({remedy}). Left out",
                            path.display()
                        ));
                    }
                    if is_directory {
                        entries.skip_current_dir();
                    }
                }
                _ if is_directory => {}
                class => files.push((entry.into_path(), class)),
            }
        }
        Ok(files)
    }

    fn has_included_descendant(&self, directory: &Path) -> bool {
        self.included_paths
            .iter()
            .any(|included| included.starts_with(normalize_path(directory)))
    }
}

pub fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        ["md", "markdown"]
            .iter()
            .any(|name| extension.eq_ignore_ascii_case(name))
    })
}

fn is_source(relative_path: &Path) -> bool {
    is_markdown(relative_path) && !relative_path.starts_with("static")
        || SOURCE_NAMES
            .iter()
            .any(|name| relative_path.as_os_str().eq_ignore_ascii_case(name))
}

fn has_hidden_name(relative_path: &Path) -> bool {
    relative_path.iter().any(is_hidden_name)
}

fn is_hidden_name(name: &OsStr) -> bool {
    let name = &*name.to_string_lossy();
    name.starts_with('.') && !PUBLIC_DOTFILES.contains(&name)
        || METADATA_NAMES.contains(&name)
        || EDITOR_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
        // Emacs's auto-save files and Microsoft Office's lock files.
        || name.starts_with('#') && name.ends_with('#')
        || name.starts_with("~$")
}
