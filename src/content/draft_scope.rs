//! Drafts that are marked by a directory or by another file, not by their own front matter.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Error, Result, anyhow};

use super::file_name::{is_section_file, split_language};
use super::front_matter::FrontMatter;
use super::markdown::read_markdown;

/// The `_index.md` and `index.md` files of `posts/` or `pages/`, by directory.
pub struct DraftScopes<'a> {
    root: &'a Path,
    index_files: HashMap<&'a Path, Vec<IndexFile<'a>>>,
}

struct IndexFile<'a> {
    path: &'a Path,
    /// If set, the file applies only to posts in this language.
    language: Option<String>,
    /// Read on first use, since most bundles have no other Markdown.
    is_draft: OnceLock<Result<bool, Error>>,
}

impl<'a> DraftScopes<'a> {
    pub fn new(root: &'a Path, files: &'a [PathBuf]) -> Self {
        let mut index_files = HashMap::<_, Vec<_>>::new();
        for path in files {
            let (name, language) = split_language(path);
            let directory = path.parent().unwrap_or(root);
            if is_section_file(path) || name.ends_with("index") && directory != root {
                index_files.entry(directory).or_default().push(IndexFile {
                    path,
                    language,
                    is_draft: OnceLock::new(),
                });
            }
        }
        Self { root, index_files }
    }

    /// The section or bundle file that makes `path` a draft, if any.
    pub fn find_marking_file(&self, path: &Path) -> Result<Option<&Path>> {
        let (name, language) = split_language(path);
        for index_file in path
            .ancestors()
            .skip(1)
            .filter_map(|directory| self.index_files.get(directory))
            .flatten()
        {
            // A bundle's own index files are translations of each other, and each has its own flag.
            let is_peer = split_language(index_file.path).0 == name;
            if is_peer || index_file.language.is_some() && index_file.language != language {
                continue;
            }
            match index_file
                .is_draft
                .get_or_init(|| self.read_draft_flag(index_file.path))
            {
                Ok(true) => return Ok(Some(index_file.path)),
                Ok(false) => {}
                Err(error) => return Err(anyhow!("{error:#}")),
            }
        }
        Ok(None)
    }

    fn read_draft_flag(&self, path: &Path) -> Result<bool> {
        let parse_draft_flag = |text: &str| {
            let (front_matter, _) = FrontMatter::split_document(text)?;
            if !is_section_file(path) {
                return front_matter.is_draft();
            }
            // Hugo's section template sets `draft`, which at the root hides only the section's own
            // page.
            let is_root_section = path.parent() == Some(self.root);
            Ok(front_matter.has_draft_cascade()?
                || !is_root_section && front_matter.get_draft_flag()? == Some(true))
        };
        parse_draft_flag(&read_markdown(path)?).with_context(|| path.display().to_string())
    }
}

/// Jekyll's convention. `relative_path` starts inside the content directory.
pub fn is_in_drafts_directory(relative_path: &Path) -> bool {
    relative_path
        .iter()
        .any(|name| name.eq_ignore_ascii_case("_drafts"))
}

/// Whether `path` is the source of a draft in a format that is not built, such as MDX or R
/// Markdown.
pub fn is_draft_in_other_format(path: &Path) -> bool {
    let has_extension = |expected| {
        path.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case(expected))
    };
    let is_draft = || {
        FrontMatter::split_document(&read_markdown(path)?)?
            .0
            .is_draft()
    };
    ["mdx", "rmd", "qmd", "mdown", "mkd"]
        .into_iter()
        .any(has_extension)
        && is_draft().unwrap_or(true)
}
