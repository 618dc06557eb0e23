//! Path normalization.

use std::path::{Component, Path, PathBuf};

/// Makes `path` absolute and removes `.` and `..` lexically, without accessing the file system.
pub fn normalize_path(path: &Path) -> PathBuf {
    let mut normalized = PathBuf::new();
    for component in std::path::absolute(path).unwrap_or_default().components() {
        if component == Component::ParentDir {
            normalized.pop();
        } else {
            normalized.push(component);
        }
    }
    normalized
}

/// Like `canonicalize`, for a path whose last components may not exist yet.
pub fn resolve_symlinks(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_default();
    let resolve_ancestor = |ancestor: &Path| {
        Some(
            ancestor
                .canonicalize()
                .ok()?
                .join(path.strip_prefix(ancestor).ok()?),
        )
    };
    normalize_path(
        &path
            .ancestors()
            .find_map(resolve_ancestor)
            .unwrap_or_default(),
    )
}

/// Joins the components of a relative `path` with forward slashes.
pub fn path_to_route(path: &Path) -> String {
    path.iter()
        .map(|name| name.to_string_lossy())
        .collect::<Vec<_>>()
        .join("/")
}
