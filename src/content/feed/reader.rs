//! Adds the pages of one feed to the sources.

use std::collections::HashSet;

use anyhow::{Context, Result, anyhow, ensure};
use jiff::Timestamp;
use kit_model::format::format_excerpt;
use rayon::prelude::*;
use serde_json::value::RawValue;
use url::Url;

use super::item::read_item;
use super::object::JsonObject;
use crate::content::post::Post;
use crate::content::sources::Sources;
use crate::filesystem::text::check_field_length;
use crate::net::{parse_web_url, redact_url};

/// The extension object of a generated feed. If its `LITERAL_TEXT_KEY` is true, entities in
/// plain-text fields are not decoded.
pub const EXTENSION_KEY: &str = "_fieldlab";
pub const LITERAL_TEXT_KEY: &str = "literal_text";

pub struct FeedPage {
    pub text: String,
    /// The final URL after redirects. Its query may contain a secret.
    pub url: Option<Url>,
    pub modified: Timestamp,
}

pub struct FeedReader<'a> {
    sources: &'a mut Sources,
    ids: HashSet<String>,
    item_count: usize,
    valid_item_count: usize,
    first_error: Option<String>,
    /// The fallback for a missing `home_page_url`, on every page.
    first_page_url: Option<Url>,
}

impl<'a> FeedReader<'a> {
    pub fn new(sources: &'a mut Sources) -> Self {
        let ids = sources.posts.iter().map(|post| post.id.clone()).collect();
        Self {
            sources,
            ids,
            item_count: 0,
            valid_item_count: 0,
            first_error: None,
            first_page_url: None,
        }
    }

    /// Returns the page's `next_url`, if it has one.
    pub fn read_page(&mut self, page: &FeedPage, name: &str) -> Result<Option<Result<Url>>> {
        let mut feed: JsonObject = serde_json::from_str(&page.text).map_err(|error| {
            if error.is_data() {
                anyhow!("not a JSON Feed: it is not an object")
            } else {
                anyhow!("not valid JSON: {error}")
            }
        })?;
        let items: Vec<&RawValue> = feed
            .get_field("items")
            .context("not a JSON Feed: it has no list of items")?;
        feed.has_literal_text = feed
            .get_field::<JsonObject>(EXTENSION_KEY)
            .and_then(|extension| extension.get_field(LITERAL_TEXT_KEY))
            == Some(true);
        // These are repeated in every page or every post.
        for field in [
            "title",
            "description",
            "language",
            "author",
            "authors",
            "home_page_url",
            "feed_url",
        ] {
            check_field_length(field, feed.get_field_length(field))?;
        }
        let page_url = page
            .url
            .clone()
            .or_else(|| feed.get_url("feed_url", None))
            .as_ref()
            .map(redact_url);
        self.first_page_url = self.first_page_url.take().or_else(|| page_url.clone());
        let home_url = feed
            .get_url("home_page_url", page_url.as_ref())
            .or_else(|| self.first_page_url.clone());

        let config = &mut self.sources.config;
        let get_host = || home_url.as_ref().and_then(Url::host_str).map(str::to_owned);
        config.title = config
            .title
            .take()
            .or_else(|| feed.get_plain_text("title"))
            .or_else(get_host);
        config.description = config
            .description
            .take()
            .or_else(|| feed.get_plain_text("description"));
        config.language = config.language.take().or_else(|| feed.get_text("language"));

        let read_indexed_item = |(index, item): (usize, &&RawValue)| {
            let source = format!("{name}, item {}", index + 1);
            read_item(item, &source, &feed, home_url.as_ref())
                .map_err(|error| anyhow!("{source}: {error}"))
        };
        self.item_count += items.len();
        for result in items
            .par_iter()
            .enumerate()
            .map(read_indexed_item)
            .collect::<Vec<_>>()
        {
            match result {
                Ok((post, warnings)) => self.add_post(
                    Post {
                        source_modified: page.modified,
                        ..post
                    },
                    warnings,
                ),
                Err(error) => {
                    self.add_warning(format!("{error}. Left out"));
                    self.first_error.get_or_insert_with(|| error.to_string());
                }
            }
        }
        let base = page.url.as_ref().or(page_url.as_ref());
        Ok(feed
            .get_text("next_url")
            .map(|text| parse_web_url(&text, base).context("its next_url is not an HTTP URL")))
    }

    fn add_post(&mut self, post: Post, warnings: Vec<String>) {
        self.valid_item_count += 1;
        if !self.ids.insert(post.id.clone()) {
            return self.add_warning(format!(
                "{}: the id \"{}\" was used before. Left out",
                post.source,
                format_excerpt(&post.id)
            ));
        }
        self.sources.warnings.extend(warnings);
        self.sources.posts.push(post);
    }

    pub fn add_warning(&mut self, warning: String) {
        self.sources.warnings.push(warning);
    }

    /// Fails if the feed has items but none is valid.
    pub fn finish_feed(self, name: &str) -> Result<()> {
        let cause = self.first_error.unwrap_or_default();
        ensure!(
            self.valid_item_count > 0 || self.item_count == 0,
            "{name}: none of its {} items is usable. {cause}",
            self.item_count
        );
        Ok(())
    }
}
