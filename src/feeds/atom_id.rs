//! Atom's ids, which must be URIs, unique across all sites, and never change (RFC 4287, section
//! 4.2.6).

use std::cell::Cell;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;
use xxhash_rust::xxh3::xxh3_64;

use crate::content::Post;
use crate::net::get_site_key;
use crate::site::Site;

/// An id that is a URI is kept exactly. Any other is scoped by a hash of its site, unless it has
/// already been published without one.
pub struct AtomIdFormatter<'a> {
    site: &'a Site,
    previous_feed: &'a str,
    /// Whether some id is unscoped only because `previous_feed` contains it unscoped.
    has_inherited_ids: Cell<bool>,
}

impl<'a> AtomIdFormatter<'a> {
    pub fn new(site: &'a Site, previous_feed: &'a str) -> Self {
        Self {
            site,
            previous_feed,
            has_inherited_ids: Cell::new(false),
        }
    }

    pub fn format_feed_id(&self) -> String {
        self.format_id(
            &self.site.base_url.resolve_url(""),
            None,
            self.site.unscoped_atom_ids_until.is_some(),
        )
    }

    pub fn format_entry_id(&self, post: &Post) -> String {
        let is_covered = |last_day| post.date.is_none_or(|date| date.get_day() <= last_day);
        self.format_id(
            &post.id,
            post.home_url.as_ref(),
            self.site.unscoped_atom_ids_until.is_some_and(is_covered),
        )
    }

    pub fn report_inherited_ids(&self) {
        if self.has_inherited_ids.get() {
            eprintln!(
                "Kept the Atom ids of the previous build. To keep them in an empty --out too, set unscoped_atom_ids_until in site.toml."
            );
        }
    }

    /// `home_url` is the original site of a feed item, which does not depend on this site's base
    /// URL.
    fn format_id(&self, id: &str, home_url: Option<&Url>, is_unscoped: bool) -> String {
        if Url::parse(id).is_ok() && !id.contains(char::is_whitespace) {
            return id.to_owned();
        }
        let encoded_id = utf8_percent_encode(id, NON_ALPHANUMERIC);
        let unscoped_id = format!("urn:fieldlab:{encoded_id}");
        let is_inherited = !is_unscoped
            && self
                .previous_feed
                .contains(&format!("<id>{unscoped_id}</id>"));
        self.has_inherited_ids
            .update(|has_inherited_ids| has_inherited_ids || is_inherited);
        if is_unscoped || is_inherited {
            return unscoped_id;
        }
        let scope = match home_url
            .cloned()
            .or_else(|| Url::parse(&self.site.base_url.resolve_url("")).ok())
        {
            Some(url) => {
                let (host, port) = get_site_key(&url);
                format!(
                    "{host}:{}{}",
                    port.unwrap_or(0),
                    url.path().trim_end_matches('/')
                )
            }
            None => self.site.title.clone(),
        };
        format!(
            "urn:fieldlab:{:016x}:{encoded_id}",
            xxh3_64(scope.as_bytes())
        )
    }
}
