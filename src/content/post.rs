//! The source-independent representation of a post.

use std::cmp::Reverse;
use std::path::PathBuf;

use jiff::Timestamp;
use url::Url;

use super::date::PostDate;
use super::slug::SlugAllocator;

/// The routes of `pages/index.md` and `pages/404.md`.
pub const HOME_ROUTE: &str = "";
pub const NOT_FOUND_ROUTE: &str = "404.html";

/// A post or a page from any source. Only `html` is markup. It and the URLs of images and
/// attachments are untrusted until the post is converted to an `Article`.
#[derive(Debug, Default)]
pub struct Post {
    pub id: String,
    /// The file and position that the post was read from, for messages.
    pub source: String,
    /// The requested slug. `route` has the allocated one.
    pub slug: String,
    pub route: String,
    pub title: Option<String>,
    pub summary: Option<String>,
    pub date: Option<PostDate>,
    pub modified: Option<PostDate>,
    /// The modification time of the source file or feed.
    pub source_modified: Timestamp,
    pub tags: Vec<String>,
    pub authors: Vec<Author>,
    pub language: Option<String>,
    pub html: String,
    pub image: Option<String>,
    pub banner: Option<String>,
    pub attachments: Vec<Attachment>,
    /// The target of a link post.
    pub external_url: Option<Url>,
    /// The original URL of a feed item.
    pub url: Option<Url>,
    /// The home page of the site that published the feed.
    pub home_url: Option<Url>,
    /// The Markdown source file. `None` for a feed item.
    pub file: Option<PathBuf>,
}

impl Post {
    /// False for the home page and the 404 page, which no menu or sitemap lists.
    pub fn has_own_directory(&self) -> bool {
        self.route.ends_with('/')
    }
}

#[derive(Clone, Debug, Default)]
pub struct Author {
    pub name: Option<String>,
    pub url: Option<String>,
    pub avatar: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Attachment {
    pub url: String,
    pub mime_type: String,
    /// Attachments with the same title are alternative formats of one resource.
    pub title: Option<String>,
    pub size_bytes: Option<u64>,
    pub duration_seconds: Option<u64>,
}

/// Assigns a unique route to each post. On a slug collision Markdown has priority, since its author
/// chose the slug. Otherwise the older post has, so that a new post never changes an existing URL.
pub fn assign_post_routes(posts: &mut [Post]) {
    let get_priority = |post: &Post| (post.file.is_none(), post.date.is_none(), post.date);
    let mut posts: Vec<&mut Post> = posts.iter_mut().collect();
    posts.sort_by(|left, right| {
        get_priority(left)
            .cmp(&get_priority(right))
            .then_with(|| left.id.cmp(&right.id))
    });
    let mut slugs = SlugAllocator::default();
    for post in posts {
        post.route = format!("blog/{}/", slugs.allocate_slug(&post.slug, &post.id));
    }
}

/// Undated posts go last. The sort is stable.
pub fn sort_newest_first(posts: &mut [Post]) {
    posts.sort_by_key(|post| Reverse(post.date.map(|date| date.timestamp)));
}
