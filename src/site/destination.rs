//! The interface between the renderers and the output.

use std::path::Path;

use anyhow::Result;

/// Receives the files of a build. A `path` is relative to the site root, with forward slashes.
pub trait Destination: Sync {
    fn write_file(&self, path: &str, bytes: &[u8]) -> Result<()>;
    fn copy_file(&self, path: &str, source: &Path) -> Result<()>;
}
