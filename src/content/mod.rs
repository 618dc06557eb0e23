//! Reads posts from a JSON Feed, a content directory, or both.

mod config;
mod content_root;
mod date;
mod directory;
mod draft_scope;
mod feed;
mod file_name;
mod front_matter;
pub(crate) mod markdown;
mod options;
mod post;
mod post_file;
mod route_index;
mod slug;
mod sources;
mod tags;

use std::path::Path;

use anyhow::Result;

pub(crate) use config::{NavLink, SiteConfig};
pub(crate) use content_root::SOURCE_NAMES;
pub use date::PostDate;
pub(crate) use directory::fail_on_errors;
pub use feed::FeedLocation;
pub(crate) use feed::{EXTENSION_KEY, FeedPage, LITERAL_TEXT_KEY, get_item_id, read_feed};
pub use options::BuildOptions;
pub(crate) use post::{
    Attachment, Author, HOME_ROUTE, NOT_FOUND_ROUTE, Post, assign_post_routes, sort_newest_first,
};
pub(crate) use route_index::{RouteIndex, get_copy_route};
pub(crate) use slug::{SlugAllocator, create_slug};
pub(crate) use sources::Sources;
pub(crate) use tags::{Tag, collect_tags};

/// Reads the sources that `options` names, or `bundled_content` if it names none.
pub(crate) fn read_sources(options: &BuildOptions, bundled_content: &Path) -> Result<Sources> {
    let mut sources = Sources::default();
    let mut feeds = Vec::from_iter(options.feed.clone());
    let default_directory = options.is_bundled_site().then_some(bundled_content);
    if let Some(directory) = options.content_directory.as_deref().or(default_directory) {
        // The bundled posts are published regardless of the system clock.
        let include_drafts = options.include_drafts || options.is_bundled_site();
        directory::read_directory(directory, include_drafts, &mut sources)?;
        let feed_path = directory.join("feed.json");
        if feed_path.exists() {
            feeds.push(FeedLocation::File(feed_path));
        }
    }
    for feed in feeds {
        read_feed(&feed, &mut sources, |_| {})?;
    }
    Ok(sources)
}
