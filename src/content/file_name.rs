//! Derives a post's id, slug, date and language from the path of its Markdown file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::date::PostDate;
use crate::filesystem::paths::path_to_route;

/// Language codes that more often end a name such as `socket.io`.
const NON_LANGUAGE_SUFFIXES: [&str; 3] = ["io", "sh", "ts"];
const SCRIPT_SUBTAGS: [&str; 5] = ["arab", "cyrl", "hans", "hant", "latn"];

pub struct FileName {
    pub id: String,
    pub slug: String,
    pub date: Option<String>,
    pub language: Option<String>,
}

pub struct FileNameParser<'a> {
    directory: &'a Path,
    site_language: &'a str,
    /// The number of files for each path without its extension and language suffix.
    translation_counts: HashMap<PathBuf, usize>,
}

impl<'a> FileNameParser<'a> {
    /// `files` are all the Markdown files under `directory`.
    pub fn new(directory: &'a Path, files: &[PathBuf], site_language: &'a str) -> Self {
        let mut translation_counts = HashMap::new();
        for file in files {
            let (name, _) = split_language(file);
            *translation_counts.entry(name).or_default() += 1;
        }
        Self {
            directory,
            site_language,
            translation_counts,
        }
    }

    pub fn parse_path(&self, path: &Path) -> Result<FileName> {
        let full_name = path.with_extension("");
        let (name, language) = match split_language(path) {
            // Alone, `install.pl.md` is not a translation into Polish.
            (name, _) if !name.ends_with("index") && self.translation_counts[&name] == 1 => {
                (full_name.clone(), None)
            }
            translation => translation,
        };
        let id_path = get_bundle_directory(full_name.strip_prefix(self.directory)?);
        let name = name.strip_prefix(self.directory)?;
        let stem = get_bundle_directory(name)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let (date, stem) = match stem.split_at_checked("2026-05-12".len()) {
            Some((day, rest))
                if rest.len() > 1
                    && rest.starts_with(['-', '_'])
                    && PostDate::parse(day).is_some() =>
            {
                (Some(day.to_owned()), &rest[1..])
            }
            _ => (None, &*stem),
        };
        let slug = match &language {
            Some(language)
                if !(name.ends_with("index")
                    && language.eq_ignore_ascii_case(self.site_language)) =>
            {
                format!("{stem}-{language}")
            }
            _ => stem.to_owned(),
        };
        Ok(FileName {
            id: format!("posts/{}", path_to_route(id_path)),
            slug,
            date,
            language,
        })
    }
}

/// Hugo and Zola keep a section's settings in `_index.md`, or `_index.es.md`.
pub fn is_section_file(path: &Path) -> bool {
    path.file_prefix().is_some_and(|prefix| prefix == "_index")
}

/// Splits `harbour.pt-BR.md` into `harbour` and `pt-BR`.
pub fn split_language(path: &Path) -> (PathBuf, Option<String>) {
    let name = path.with_extension("");
    match name
        .extension()
        .and_then(|suffix| suffix.to_str())
        .filter(|suffix| is_language_tag(suffix))
    {
        Some(tag) => (name.with_extension(""), Some(tag.replace('_', "-"))),
        None => (name, None),
    }
}

/// An ISO 639-1 code, with any script and region.
fn is_language_tag(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let mut subtags = text.split(['-', '_']);
    let code = subtags.next().unwrap_or_default();
    isolang::Language::from_639_1(code).is_some()
        && !NON_LANGUAGE_SUFFIXES.contains(&code)
        && subtags.all(|subtag| subtag.len() == 2 || SCRIPT_SUBTAGS.contains(&subtag))
}

/// The parent of `name` if it is a page bundle's `index`, and otherwise `name`.
fn get_bundle_directory(name: &Path) -> &Path {
    name.parent()
        .filter(|parent| name.ends_with("index") && *parent != Path::new(""))
        .unwrap_or(name)
}
