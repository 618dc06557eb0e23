//! Downloads the files that a feed's posts embed or link to.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Result, ensure};
use kit_model::format::format_plural;
use rayon::prelude::*;

use crate::base_url::BaseUrl;
use crate::content::{Post, RouteIndex, get_copy_route};
use crate::filesystem::lock::DirectoryLock;
use crate::html::{AutomaticLabs, RemoteFile};
use crate::net::Client;
use crate::progress::Progress;
use crate::site::Article;

const CONCURRENT_DOWNLOADS: usize = 4;
const MAX_FILE_BYTES: u64 = 4_000_000_000;
const MAX_PRINTED_URLS_PER_HOST: usize = 10;
/// A file with one of these routes or suffixes would replace one of the site's own, or run as part
/// of it.
const RESERVED_ROUTES: [&str; 9] = [
    "feed.json",
    "atom.xml",
    "sitemap.xml",
    "_headers",
    "_redirects",
    "cname",
    "netlify.toml",
    "vercel.json",
    "search/index.json",
];
const RESERVED_SUFFIXES: [&str; 6] = [".html", ".htm", ".xhtml", ".js", ".mjs", "/oembed.json"];

#[derive(Default)]
pub struct DownloadCounts {
    pub downloaded: u64,
    pub present: u64,
    pub skipped: u64,
    pub failed: u64,
}

enum DownloadOutcome {
    Downloaded,
    Present,
    Skipped(&'static str),
}

/// Downloads into `static_directory`, and prints each file that is not saved, with the reason.
pub fn download_media(
    posts: Vec<Post>,
    client: &Client,
    static_directory: &Path,
    lock: &DirectoryLock,
) -> Result<DownloadCounts> {
    let (files, third_party_files): (Vec<_>, Vec<_>) = find_remote_files(posts)
        .into_iter()
        .partition(|file| file.is_same_site || client.is_trusted(&file.url));
    let progress = Progress::new_visible("Downloading", files.len() as u64);
    let download_indexed_file = |(index, file)| {
        let outcome = download_file(
            file,
            client,
            static_directory,
            &lock.get_staging_directory().join(format!("{index}")),
        );
        progress.complete_item();
        outcome
    };
    let thread_pool = rayon::ThreadPoolBuilder::new()
        .num_threads(CONCURRENT_DOWNLOADS)
        .build()?;
    let outcomes: Vec<_> = thread_pool.install(|| {
        files
            .par_iter()
            .enumerate()
            .map(download_indexed_file)
            .collect()
    });
    drop(progress);

    print_third_party_files(&third_party_files);
    let mut counts = DownloadCounts {
        skipped: third_party_files.len() as u64,
        ..DownloadCounts::default()
    };
    for (RemoteFile { url, .. }, outcome) in files.iter().zip(outcomes) {
        match outcome {
            Ok(DownloadOutcome::Downloaded) => counts.downloaded += 1,
            Ok(DownloadOutcome::Present) => counts.present += 1,
            Ok(DownloadOutcome::Skipped(reason)) => {
                counts.skipped += 1;
                eprintln!("not saved: {url}: {reason}");
            }
            Err(error) => {
                counts.failed += 1;
                eprintln!("failed: {url}: {error:#}");
            }
        }
    }
    Ok(counts)
}

/// The remote files of `posts`, deduplicated by the route of their copy.
fn find_remote_files(posts: Vec<Post>) -> Vec<RemoteFile> {
    let mut route_index = RouteIndex::default();
    for post in &posts {
        route_index.add_post(post);
    }
    let articles = posts.into_par_iter().filter_map(|post| {
        Article::new(
            post,
            &BaseUrl::default(),
            &route_index,
            AutomaticLabs::default(),
        )
        .ok()
    });
    let mut files: Vec<RemoteFile> = articles
        .flat_map(|article| article.references.remote_files)
        .collect();
    let get_key = |file: &RemoteFile| {
        get_copy_route(&file.url, file.is_same_site).ok_or_else(|| file.url.clone())
    };
    files.sort_by_cached_key(|file| (get_key(file), !file.is_embedded, file.url.clone()));
    files.dedup_by_key(|file| get_key(file));
    files
}

fn print_third_party_files(files: &[RemoteFile]) {
    let mut files_by_origin = BTreeMap::<String, Vec<&RemoteFile>>::new();
    for file in files {
        files_by_origin
            .entry(file.url.origin().ascii_serialization())
            .or_default()
            .push(file);
    }
    for (origin, files) in files_by_origin {
        let file_count_text = format_plural(files.len() as u64, "file");
        eprintln!(
            "not saved: {file_count_text} on another host. If it is yours, add --media-host {origin}"
        );
        for file in files.iter().take(MAX_PRINTED_URLS_PER_HOST) {
            eprintln!("  {}", file.url);
        }
    }
}

fn download_file(
    file: &RemoteFile,
    client: &Client,
    static_directory: &Path,
    staged_path: &Path,
) -> Result<DownloadOutcome> {
    let Some(route) = get_copy_route(&file.url, file.is_same_site) else {
        return Ok(DownloadOutcome::Skipped("its path is not a safe file name"));
    };
    let lowercase_route = route.to_lowercase();
    if RESERVED_ROUTES.contains(&lowercase_route.as_str())
        || RESERVED_SUFFIXES
            .iter()
            .any(|suffix| lowercase_route.ends_with(suffix))
    {
        return Ok(DownloadOutcome::Skipped(
            "it could replace or run as part of the site. Copy it into static/ if you trust it",
        ));
    }
    let path = static_directory.join(&route);
    if fs::symlink_metadata(&path).is_ok() {
        return Ok(DownloadOutcome::Present);
    }
    let outcome = client.fetch_url(&file.url, "*/*", |response, _| {
        if response.body().mime_type() == Some("text/html") {
            // A link such as /posts/why-socket.io may only look like a file. For an image, this is
            // an error page.
            ensure!(!file.is_embedded, "the server sent a web page instead");
            return Ok(DownloadOutcome::Skipped("the server sent a web page"));
        }
        let mut body = response.into_body().into_reader().take(MAX_FILE_BYTES + 1);
        ensure!(
            io::copy(&mut body, &mut File::create(staged_path)?)? <= MAX_FILE_BYTES,
            "larger than the 4 GB limit"
        );
        if let Some(directory) = path.parent() {
            fs::create_dir_all(directory)?;
        }
        fs::rename(staged_path, &path)?;
        Ok(DownloadOutcome::Downloaded)
    });
    match outcome
        .as_ref()
        .err()
        .and_then(|error| error.downcast_ref())
    {
        Some(ureq::Error::StatusCode(404 | 410)) if !file.is_embedded => {
            Ok(DownloadOutcome::Skipped("the link is broken"))
        }
        _ => outcome,
    }
}
