//! `feed.json`, with every post. Building from it reproduces the same posts.

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::content::{EXTENSION_KEY, LITERAL_TEXT_KEY};
use crate::html::render_feed_html;
use crate::site::{Article, Destination, Site};

/// Items are serialized in parallel, in batches of this size to bound memory.
const BATCH_SIZE: usize = 256;

pub fn write_json_feed(site: &Site, destination: &dyn Destination) -> Result<()> {
    let feed = remove_empty_fields(json!({
        "version": "https://jsonfeed.org/version/1.1",
        "title": site.title,
        "description": site.description,
        "language": site.language,
        "home_page_url": site.base_url.resolve_url(""),
        "feed_url": site.base_url.resolve_url("feed.json"),
        EXTENSION_KEY: { LITERAL_TEXT_KEY: true },
    }));
    // Replaces the closing brace with the items, one per line.
    let mut bytes = serde_json::to_vec(&feed)?;
    bytes.pop();
    bytes.extend(b",\"items\":[");
    let mut separator = "\n";
    for batch in site.posts.chunks(BATCH_SIZE) {
        for item in batch
            .par_iter()
            .map(|article| serde_json::to_vec(&create_item(site, article)))
            .collect::<Vec<_>>()
        {
            bytes.extend(std::mem::replace(&mut separator, ",\n").bytes());
            bytes.extend_from_slice(&item?);
        }
    }
    bytes.extend(b"\n]}\n");
    destination.write_file("feed.json", &bytes)
}

fn create_item(site: &Site, Article { post, body, .. }: &Article) -> Value {
    let make_absolute = |url: &String| site.base_url.prepend_origin(url);
    let authors = post.authors.iter().map(|author| {
        remove_empty_fields(json!({
            "name": author.name,
            "url": author.url,
            "avatar": author.avatar.as_ref().map(make_absolute),
        }))
    });
    let attachments = post.attachments.iter().map(|attachment| {
        remove_empty_fields(json!({
            "url": make_absolute(&attachment.url),
            "mime_type": attachment.mime_type,
            "title": attachment.title,
            "size_in_bytes": attachment.size_bytes,
            "duration_in_seconds": attachment.duration_seconds,
        }))
    });
    let mut item = remove_empty_fields(json!({
        "id": post.id,
        "url": site.base_url.resolve_url(&post.route),
        "external_url": post.external_url.as_ref().map(url::Url::as_str),
        "title": post.title,
        "summary": post.summary,
        "image": post.image.as_ref().map(make_absolute),
        "banner_image": post.banner.as_ref().map(make_absolute),
        "date_published": post.date.map(|date| date.to_string()),
        "date_modified": post.modified.map(|date| date.to_string()),
        "authors": Value::from_iter(authors),
        "tags": post.tags,
        "language": post.language.as_ref().unwrap_or(&site.language),
        "attachments": Value::from_iter(attachments),
    }));
    item["content_html"] = render_feed_html(body, &site.base_url).into();
    item
}

fn remove_empty_fields(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| {
            !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty())
        });
    }
    object
}
