//! Post tags.

use std::collections::{BTreeMap, HashSet};

use super::post::Post;
use super::slug::{SlugAllocator, create_slug};

pub struct Tag {
    pub name: String,
    pub route: String,
    /// The indices of the posts with this tag, in ascending order.
    pub post_indices: Vec<usize>,
}

/// Groups `posts` by tag. The key is the lowercase name, so tags are case-insensitive.
pub fn collect_tags<'a>(posts: impl Iterator<Item = &'a Post>) -> BTreeMap<String, Tag> {
    let mut tags = BTreeMap::<String, Tag>::new();
    for (index, post) in posts.enumerate() {
        for name in &post.tags {
            let create_tag = || Tag {
                name: name.clone(),
                route: String::new(),
                post_indices: Vec::new(),
            };
            tags.entry(name.to_lowercase())
                .or_insert_with(create_tag)
                .post_indices
                .push(index);
        }
    }
    let mut slugs = SlugAllocator::default();
    let mut requests: Vec<_> = tags
        .iter_mut()
        .map(|(key, tag)| {
            (
                create_slug(&key.replace('+', " plus ").replace('#', " sharp ")),
                key,
                tag,
            )
        })
        .collect();
    // A tag whose key equals its slug has priority.
    requests.sort_by_key(|(slug, key, _)| slug != *key);
    for (slug, key, tag) in requests {
        tag.route = format!("tags/{}/", slugs.allocate_slug(&slug, key));
    }
    tags
}

/// Trims `tags`, and removes empty ones and case-insensitive duplicates.
pub fn normalize_tags(tags: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen_keys = HashSet::new();
    tags.into_iter()
        .map(|tag| tag.trim().to_owned())
        .filter(|tag| !tag.is_empty() && seen_keys.insert(tag.to_lowercase()))
        .collect()
}
