//! A content directory: `site.toml`, `posts/`, `pages/` and `static/`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use kit_model::format::format_plural;
use rayon::prelude::*;

use super::config::SiteConfig;
use super::content_root::{ContentRoot, FileClass, SOURCE_NAMES, is_markdown};
use super::file_name::is_section_file;
use super::post::{HOME_ROUTE, NOT_FOUND_ROUTE, Post};
use super::post_file::{PostReader, ReadOutcome};
use super::slug::SlugAllocator;
use super::sources::Sources;
use crate::filesystem::paths::path_to_route;

/// The generated top-level directories, which no page may use as its slug.
const RESERVED_SLUGS: [&str; 7] = ["assets", "blog", "embed", "labs", "media", "search", "tags"];
const MAX_REPORTED_ERRORS: usize = 20;

pub fn read_directory(
    content_directory: &Path,
    include_drafts: bool,
    sources: &mut Sources,
) -> Result<()> {
    let paths = SOURCE_NAMES.map(|name| content_directory.join(name));
    ensure!(
        paths.iter().any(|path| path.exists()),
        "{}: there is no site.toml, feed.json, posts/, pages/ or static/ there",
        content_directory.display()
    );
    let [
        config_file,
        _,
        posts_directory,
        pages_directory,
        static_directory,
    ] = paths;
    if config_file.exists() {
        sources.config = SiteConfig::from_file(&config_file)?;
    }
    let Sources {
        config,
        route_index,
        warnings,
        posts,
        pages,
    } = sources;
    route_index.content_root = ContentRoot::new(content_directory, &config.include)?;
    for (file, class) in
        route_index
            .content_root
            .list_files(&static_directory, |_| true, warnings)?
    {
        if class == FileClass::Public {
            route_index
                .static_files
                .insert(path_to_route(file.strip_prefix(&static_directory)?), file);
        } else {
            warnings.push(format!(
                "{}: a symbolic link to a source file. Left out",
                file.display()
            ));
        }
    }
    let mut errors = Vec::new();
    for (directory, posts) in [
        (&posts_directory, &mut *posts),
        (&pages_directory, &mut *pages),
    ] {
        let files = route_index
            .content_root
            .list_files(directory, is_markdown, warnings)?;
        let files: Vec<PathBuf> = files.into_iter().map(|(file, _)| file).collect();
        let reader = PostReader::new(directory, &files, config, include_drafts);
        let post_files = files.par_iter().filter(|file| !is_section_file(file));
        for outcome in post_files
            .map(|file| reader.read_post(file))
            .collect::<Vec<_>>()
        {
            match outcome {
                Ok(ReadOutcome::Published(post, post_warnings)) => {
                    posts.push(*post);
                    warnings.extend(post_warnings);
                }
                Ok(ReadOutcome::Excluded(warning)) => warnings.push(warning),
                Err(error) => errors.push(format!("{error:#}")),
            }
        }
    }
    // An error in a section file is repeated for each post under it.
    errors.dedup();
    fail_on_errors(&errors)?;
    assign_page_routes(pages, &pages_directory, warnings);
    Ok(())
}

/// Fails if `errors` is not empty. Skipping an invalid Markdown file would unpublish its post.
pub fn fail_on_errors(errors: &[String]) -> Result<()> {
    match errors {
        [] => Ok(()),
        [error] => bail!("{error}"),
        _ => {
            let messages = errors[..errors.len().min(MAX_REPORTED_ERRORS)].join("\n  ");
            bail!(
                "{} could not be read:\n  {messages}",
                format_plural(errors.len() as u64, "file")
            )
        }
    }
}

fn assign_page_routes(pages: &mut [Post], directory: &Path, warnings: &mut Vec<String>) {
    let mut slugs = SlugAllocator::with_reserved(RESERVED_SLUGS);
    for page in pages {
        let slug = slugs.allocate_slug(&page.slug, &page.id);
        if slug != page.slug {
            warnings.push(format!(
                "{}: /{}/ is taken, so this page is at /{slug}/",
                page.source, page.slug
            ));
        }
        let is_top_level = page.file.as_deref().and_then(Path::parent) == Some(directory);
        page.route = match slug.as_str() {
            "index" if is_top_level => HOME_ROUTE.to_owned(),
            "404" if is_top_level => NOT_FOUND_ROUTE.to_owned(),
            _ => format!("{slug}/"),
        };
    }
}
