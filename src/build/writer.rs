//! Writes every file of a site to a destination.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::bundle::Bundle;
use super::link_check::find_broken_links;
use crate::feeds::write_feeds;
use crate::pages::write_pages;
use crate::search::write_search_index;
use crate::site::{Destination, Site};

/// Returns warnings about overridden pages and broken links. `previous_atom_feed` is the text of
/// the published `atom.xml`, or empty.
pub fn write_site(
    site: &Arc<Site>,
    bundle: &Bundle,
    previous_atom_feed: &str,
    destination: &dyn Destination,
) -> Result<Vec<String>> {
    let static_files = &site.route_index.static_files;
    static_files
        .par_iter()
        .try_for_each(|(route, path)| destination.copy_file(route, path))?;

    let writer = GeneratedFileWriter {
        static_files,
        destination,
        paths: Mutex::default(),
    };
    site.list_linked_files()
        .into_par_iter()
        .try_for_each(|(route, path)| writer.copy_file(route, path))?;
    write_assets(site, bundle, &writer)?;
    let (pages_result, (feeds_result, search_result)) = rayon::join(
        || write_pages(site, &writer),
        || {
            rayon::join(
                || write_feeds(site, previous_atom_feed, &writer),
                || {
                    if site.has_search {
                        write_search_index(site, &writer)
                    } else {
                        Ok(())
                    }
                },
            )
        },
    );
    pages_result.and(feeds_result).and(search_result)?;

    let mut paths = writer.paths.into_inner().unwrap_or_default();
    let mut warnings: Vec<_> = static_files
        .keys()
        .filter(|route| route.ends_with(".html") && paths.contains(*route))
        .map(|route| format!("static/{route} overrides the generated page"))
        .collect();
    paths.extend(static_files.keys().cloned());
    warnings.extend(find_broken_links(site, &paths));
    Ok(warnings)
}

/// Writes the bundle, the loader and the preview images, for the enabled labs only.
fn write_assets(site: &Site, bundle: &Bundle, destination: &dyn Destination) -> Result<()> {
    for file in bundle.iter_files() {
        if file
            .lab_name
            .is_none_or(|name| site.find_lab(name).is_some())
        {
            destination.write_file(&file.route, &file.bytes)?;
        }
    }
    let loader = bundle.render_loader(site.iter_labs(), "import.meta.url");
    destination.write_file("embed.js", loader.as_bytes())?;
    for lab in site.iter_labs() {
        let preview_path = site
            .bundled_content
            .join(format!("labs/{}.png", lab.get_name()));
        if preview_path.exists() {
            destination.copy_file(&lab.get_preview_route(), &preview_path)?;
        }
    }
    Ok(())
}

/// Forwards files to `destination`, except those that a file in `static/` overrides.
struct GeneratedFileWriter<'a> {
    static_files: &'a BTreeMap<String, PathBuf>,
    destination: &'a dyn Destination,
    /// Every path received, including the overridden ones.
    paths: Mutex<HashSet<String>>,
}

impl GeneratedFileWriter<'_> {
    /// Fails if `path` is already registered.
    fn register_path(&self, path: &str) -> Result<()> {
        let mut paths = self.paths.lock().unwrap_or_else(PoisonError::into_inner);
        ensure!(
            paths.insert(path.to_owned()),
            "two files would be written to {path}"
        );
        Ok(())
    }
}

impl Destination for GeneratedFileWriter<'_> {
    fn write_file(&self, path: &str, bytes: &[u8]) -> Result<()> {
        self.register_path(path)?;
        if self.static_files.contains_key(path) {
            return Ok(());
        }
        self.destination.write_file(path, bytes)
    }

    fn copy_file(&self, path: &str, source: &Path) -> Result<()> {
        self.register_path(path)?;
        if self.static_files.contains_key(path) {
            return Ok(());
        }
        self.destination.copy_file(path, source)
    }
}
