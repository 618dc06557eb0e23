//! One build, from sources to published files.

mod asset_directories;
mod bundle;
mod link_check;
mod minify;
mod output;
mod writer;

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use kit_model::format::format_plural;

use crate::content::{BuildOptions, SOURCE_NAMES, read_sources};
use crate::filesystem::paths::resolve_symlinks;
use crate::site::Site;
pub use asset_directories::AssetDirectories;
pub use bundle::Bundle;
pub(crate) use output::OutputDirectory;
pub(crate) use writer::write_site;

/// Further warnings are counted but not printed.
const MAX_PRINTED_WARNINGS: usize = 200;

/// Builds the site that `options` describes, and publishes it in `output_path`, all or nothing.
pub fn build_site(
    options: &BuildOptions,
    bundled_content: &Path,
    bundle: &Bundle,
    output_path: &Path,
) -> Result<()> {
    let output = lock_output_directory(options, bundled_content, output_path)?;
    let start_time = Instant::now();
    let (site, mut warnings) = load_site(options, bundled_content, bundle)?;
    warnings.extend(write_site(
        &site,
        bundle,
        &output.read_published_atom_feed(),
        &output,
    )?);
    output.publish_files()?;
    print_summary(&site, &warnings, start_time);
    if !site.base_url.has_origin() && !site.is_bundled {
        eprintln!(
            "Feed readers, sitemaps and link previews need full addresses: give --base-url before you publish."
        );
    }
    Ok(())
}

/// Reads and processes the sources. Also returns warnings about them.
pub(crate) fn load_site(
    options: &BuildOptions,
    bundled_content: &Path,
    bundle: &Bundle,
) -> Result<(Arc<Site>, Vec<String>)> {
    let sources = read_sources(options, bundled_content)?;
    let (site, warnings) = Site::new(
        sources,
        options,
        bundled_content,
        bundle.page_assets.clone(),
    )?;
    Ok((site.into(), warnings))
}

/// Call this before reading the sources, so that the later of two builds publishes the later
/// content.
pub(crate) fn lock_output_directory(
    options: &BuildOptions,
    bundled_content: &Path,
    output_path: &Path,
) -> Result<OutputDirectory> {
    let content = options
        .content_directory
        .as_deref()
        .unwrap_or(bundled_content);
    let sources = SOURCE_NAMES
        .iter()
        .map(|name| content.join(name))
        .chain([content.to_owned()]);
    let resolved_output = resolve_symlinks(output_path);
    for source in options.get_feed_file().into_iter().chain(sources.rev()) {
        let resolved_source = resolve_symlinks(&source);
        // An output directory next to the sources, as in "--content . --out dist", is never read.
        let is_inside_source = source != content && resolved_output.starts_with(&resolved_source);
        ensure!(
            !is_inside_source && !resolved_source.starts_with(&resolved_output),
            "--out {} overlaps the source {}, so a build would read its own output or publish drafts. Choose another --out",
            output_path.display(),
            source.display()
        );
    }
    OutputDirectory::acquire_lock(output_path)
}

pub(crate) fn print_summary(site: &Site, warnings: &[String], start_time: Instant) {
    for warning in warnings.iter().take(MAX_PRINTED_WARNINGS) {
        eprintln!("warning: {warning}");
    }
    let post_count_text = format_plural(site.posts.len() as u64, "post");
    let lab_count_text = format_plural(site.guides.len() as u64, "lab");
    let warning_suffix = if warnings.is_empty() {
        String::new()
    } else {
        format!(", with {}", format_plural(warnings.len() as u64, "warning"))
    };
    eprintln!(
        "Built {post_count_text} and {lab_count_text} in {:.2?}{warning_suffix}.",
        start_time.elapsed()
    );
}
