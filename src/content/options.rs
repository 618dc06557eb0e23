//! The inputs of a build.

use std::path::{Path, PathBuf};

use super::feed::FeedLocation;
use crate::base_url::BaseUrl;

/// What to build. The default is the bundled site, served at `/`.
#[derive(Clone, Default)]
pub struct BuildOptions {
    /// A JSON Feed to read posts from.
    pub feed: Option<FeedLocation>,
    /// A directory with any of `site.toml`, `feed.json`, `posts/`, `pages/` and `static/`.
    pub content_directory: Option<PathBuf>,
    /// Overrides `base_url` in `site.toml`.
    pub base_url: Option<BaseUrl>,
    /// Also publishes drafts, future posts and expired posts.
    pub include_drafts: bool,
    pub skip_search_index: bool,
}

impl BuildOptions {
    /// The path of `feed`, if it is a local file.
    pub fn get_feed_file(&self) -> Option<PathBuf> {
        self.feed.as_ref()?.as_file().map(Path::to_owned)
    }

    /// Whether no source is given, so that the bundled content is built.
    pub fn is_bundled_site(&self) -> bool {
        self.feed.is_none() && self.content_directory.is_none()
    }
}
