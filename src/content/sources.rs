//! The combined result of reading every source.

use super::config::SiteConfig;
use super::post::Post;
use super::route_index::RouteIndex;

#[derive(Default)]
pub struct Sources {
    pub config: SiteConfig,
    pub posts: Vec<Post>,
    pub pages: Vec<Post>,
    pub route_index: RouteIndex,
    /// Messages about input that was skipped or corrected.
    pub warnings: Vec<String>,
}
