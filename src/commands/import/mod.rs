//! `fieldlab import`: saves a feed and its media, so that the original site is no longer needed.

mod media;
mod merge;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use kit_model::format::format_plural;
use url::Url;

use crate::content::{FeedLocation, Sources, read_feed};
use crate::filesystem::lock::DirectoryLock;
use crate::filesystem::text::{self, SizeLimit};
use crate::net::Client;
use merge::{FeedDocument, MergeCounts};

/// Every file is staged and then renamed, so an interrupted import leaves no partial file, and
/// running it again completes it. `media_hosts` are additional origins whose files are saved.
pub fn import_feed(
    location: &FeedLocation,
    media_hosts: &[Url],
    content_directory: &Path,
) -> Result<()> {
    let fetched_feed = fetch_feed_document(location)?;
    let lock = DirectoryLock::acquire_lock(content_directory)?;
    let feed_path = content_directory.join("feed.json");
    let added_count = save_feed(fetched_feed, &feed_path, &lock)
        .with_context(|| feed_path.display().to_string())?;
    let mut saved_sources = Sources::default();
    read_feed(&FeedLocation::File(feed_path), &mut saved_sources, |_| {})?;
    let post_count = saved_sources.posts.len() as u64;

    let client = Client::new(media_hosts.iter().chain(location.as_url()));
    let counts = media::download_media(
        saved_sources.posts,
        &client,
        &content_directory.join("static"),
        &lock,
    )?;
    eprintln!(
        "Imported {} ({added_count} new) into {}: {} downloaded, {} already there, {} not saved, {} failed.",
        format_plural(post_count, "post"),
        content_directory.display(),
        format_plural(counts.downloaded, "file"),
        counts.present,
        counts.skipped,
        counts.failed
    );
    ensure!(
        counts.failed == 0,
        "the import is incomplete. Run it again to fetch only what is missing"
    );
    Ok(())
}

fn fetch_feed_document(location: &FeedLocation) -> Result<FeedDocument> {
    let mut sources = Sources::default();
    let mut pages = Vec::new();
    read_feed(location, &mut sources, |page| pages.push(page))?;
    for warning in &sources.warnings {
        eprintln!("warning: {warning}");
    }
    FeedDocument::from_pages(&pages)
}

/// Adds the items that `path` lacks, and returns their number.
fn save_feed(fetched_feed: FeedDocument, path: &Path, lock: &DirectoryLock) -> Result<usize> {
    let (feed, added_count) = if path.exists() {
        let mut saved_feed =
            FeedDocument::parse(&text::read_text(fs::File::open(path)?, 0, SizeLimit::FEED)?)?;
        // A saved `feed_url` that differs may contain a password.
        let has_same_feed_url = saved_feed.has_same_feed_url(&fetched_feed);
        let MergeCounts {
            added_count,
            changed_count,
        } = saved_feed.add_new_items(fetched_feed)?;
        if changed_count > 0 {
            let changed_count_text = format_plural(changed_count as u64, "post");
            eprintln!(
                "warning: {}: kept the saved version of {changed_count_text} that the feed has differently",
                path.display()
            );
        }
        if added_count == 0 && has_same_feed_url {
            return Ok(0);
        }
        (saved_feed, added_count)
    } else {
        let item_count = fetched_feed.items.len();
        (fetched_feed, item_count)
    };
    let staged_path = lock.get_staging_directory().join("feed.json");
    fs::write(&staged_path, serde_json::to_string_pretty(&feed)? + "\n")?;
    fs::rename(staged_path, path)?;
    Ok(added_count)
}
