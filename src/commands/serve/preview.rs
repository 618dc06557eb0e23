//! A built site in memory.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use crate::site::{Destination, Site};

enum FileContent {
    Generated(Vec<u8>),
    /// Read from this path on each request.
    Copied(PathBuf),
}

/// The default has no files and an empty `base_path`.
#[derive(Default)]
pub struct Preview {
    files: Mutex<HashMap<String, FileContent>>,
    pub base_path: String,
    /// The paths that the site's Markdown refers to, whether or not they exist.
    pub referenced_paths: BTreeSet<PathBuf>,
}

impl Preview {
    /// Creates an empty destination for `site`.
    pub fn new(site: &Site) -> Self {
        Self {
            files: Mutex::default(),
            base_path: site.base_url.get_path().to_owned(),
            referenced_paths: site
                .iter_articles()
                .flat_map(|article| article.references.referenced_paths.clone())
                .collect(),
        }
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.lock_files().contains_key(path)
    }

    pub fn read_file(&self, path: &str) -> Option<Vec<u8>> {
        match self.lock_files().get(path)? {
            FileContent::Generated(bytes) => Some(bytes.clone()),
            FileContent::Copied(source) => std::fs::read(source).ok(),
        }
    }

    pub fn copy_files_to(&self, destination: &dyn Destination) -> Result<()> {
        for (path, content) in self.lock_files().iter() {
            match content {
                FileContent::Generated(bytes) => destination.write_file(path, bytes)?,
                FileContent::Copied(source) => destination.copy_file(path, source)?,
            }
        }
        Ok(())
    }

    fn lock_files(&self) -> MutexGuard<'_, HashMap<String, FileContent>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Destination for Preview {
    fn write_file(&self, path: &str, bytes: &[u8]) -> Result<()> {
        self.lock_files()
            .insert(path.to_owned(), FileContent::Generated(bytes.to_vec()));
        Ok(())
    }

    fn copy_file(&self, path: &str, source: &Path) -> Result<()> {
        self.lock_files()
            .insert(path.to_owned(), FileContent::Copied(source.to_owned()));
        Ok(())
    }
}
