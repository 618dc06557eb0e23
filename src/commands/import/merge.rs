//! Merges feeds, preserving the source text of every item.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};
use url::Url;

use crate::content::{FeedPage, get_item_id};
use crate::net::{get_url_key, parse_web_url, redact_url};

pub struct MergeCounts {
    pub added_count: usize,
    /// Items that both feeds contain, with different content.
    pub changed_count: usize,
}

#[derive(Serialize)]
pub struct FeedDocument {
    /// Every field except `items`.
    #[serde(flatten)]
    fields: BTreeMap<String, Box<RawValue>>,
    pub items: Vec<Box<RawValue>>,
}

impl FeedDocument {
    pub fn parse(text: &str) -> Result<Self> {
        let mut fields: BTreeMap<String, Box<RawValue>> =
            serde_json::from_str(text).context("not a JSON Feed")?;
        let items = fields
            .remove("items")
            .and_then(|items| serde_json::from_str(items.get()).ok());
        Ok(Self {
            fields,
            items: items.context("not a JSON Feed: it has no list of items")?,
        })
    }

    /// The first page's fields without their secrets, and the items of all pages.
    pub fn from_pages(pages: &[FeedPage]) -> Result<Self> {
        let (first_page, other_pages) = pages.split_first().context("the feed has no page")?;
        let mut feed = Self::parse(&first_page.text)?;
        for page in other_pages {
            feed.items.extend(Self::parse(&page.text)?.items);
        }
        // Relative URLs must keep resolving against the URL that the feed was fetched from.
        let feed_url = first_page
            .url
            .clone()
            .or_else(|| feed.get_url("feed_url", None));
        // A file's later pages were not read, so `next_url` is kept for builds to warn about.
        let next_url = feed
            .get_url("next_url", feed_url.as_ref())
            .filter(|_| first_page.url.is_none());
        for (name, url) in [("feed_url", feed_url), ("next_url", next_url)] {
            match url {
                Some(url) => feed
                    .fields
                    .insert(name.to_owned(), to_raw_value(redact_url(&url).as_str())?),
                None => feed.fields.remove(name),
            };
        }
        Ok(feed)
    }

    /// Prepends the items of `other` whose ids are new.
    pub fn add_new_items(&mut self, other: Self) -> Result<MergeCounts> {
        ensure!(
            self.get_home_url().as_ref().map(get_url_key)
                == other.get_home_url().as_ref().map(get_url_key),
            "contains the feed of another site, whose home_page_url differs. Choose another --content"
        );
        let get_key = |item: &RawValue| get_item_id(item).unwrap_or_else(|| item.get().to_owned());
        let parse_item = |item: &RawValue| serde_json::from_str::<Value>(item.get()).ok();
        let saved_items: HashMap<_, _> = self
            .items
            .iter()
            .rev()
            .map(|item| (get_key(item), item))
            .collect();
        let mut new_items = Vec::new();
        let mut changed_count = 0;
        for item in other.items {
            match saved_items.get(&get_key(&item)) {
                Some(saved_item) => {
                    changed_count += usize::from(parse_item(saved_item) != parse_item(&item))
                }
                None => new_items.push(item),
            }
        }
        let added_count = new_items.len();
        self.items.splice(0..0, new_items);
        self.fields.extend(
            other
                .fields
                .into_iter()
                .filter(|(name, _)| name == "feed_url"),
        );
        Ok(MergeCounts {
            added_count,
            changed_count,
        })
    }

    pub fn has_same_feed_url(&self, other: &Self) -> bool {
        let get_text = |feed: &Self| {
            feed.fields
                .get("feed_url")
                .map(|value| value.get().to_owned())
        };
        get_text(self) == get_text(other)
    }

    fn get_url(&self, name: &str, base: Option<&Url>) -> Option<Url> {
        parse_web_url(
            &serde_json::from_str::<String>(self.fields.get(name)?.get()).ok()?,
            base,
        )
    }

    fn get_home_url(&self) -> Option<Url> {
        let feed_url = self.get_url("feed_url", None);
        self.get_url("home_page_url", feed_url.as_ref())
            .or(feed_url)
    }
}
