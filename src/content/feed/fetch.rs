//! Reads the pages of a feed from a file or over HTTP.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};
use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use ureq::http::header;
use url::Url;

use super::reader::{FeedPage, FeedReader};
use crate::content::sources::Sources;
use crate::filesystem::text::{self, SizeLimit};
use crate::net::{Client, Credentials, is_web_url, redact_url, remove_credentials};

const MAX_PAGES: usize = 1_000;
const ACCEPTED_TYPES: &str = "application/feed+json, application/json;q=0.9, */*;q=0.1";

/// The path or URL of a feed, from the command line.
#[derive(Clone)]
pub enum FeedLocation {
    File(PathBuf),
    /// May contain credentials.
    Url(Url),
    /// Reported on use, because an argument error would print the password.
    InvalidUrl,
}

impl FromStr for FeedLocation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(match Url::parse(text).ok().filter(is_web_url) {
            Some(url) => Self::Url(url),
            None if text.starts_with("http://") || text.starts_with("https://") => Self::InvalidUrl,
            None => Self::File(text.into()),
        })
    }
}

impl FeedLocation {
    pub fn as_file(&self) -> Option<&Path> {
        if let Self::File(path) = self {
            Some(path)
        } else {
            None
        }
    }

    pub fn as_url(&self) -> Option<&Url> {
        if let Self::Url(url) = self {
            Some(url)
        } else {
            None
        }
    }
}

/// Adds the posts of the feed at `location`, and passes each page to `on_page`. Fails if any page
/// cannot be read, since a build without that page would unpublish its posts.
pub fn read_feed(
    location: &FeedLocation,
    sources: &mut Sources,
    on_page: impl FnMut(FeedPage),
) -> Result<()> {
    match location {
        FeedLocation::File(path) => read_feed_file(path, sources, on_page),
        FeedLocation::Url(url) => read_feed_url(url, sources, on_page),
        FeedLocation::InvalidUrl => {
            bail!("the feed's URL is not valid. In a password, percent-encode #, / and ?")
        }
    }
}

fn read_feed_file(
    path: &Path,
    sources: &mut Sources,
    mut on_page: impl FnMut(FeedPage),
) -> Result<()> {
    let mut reader = FeedReader::new(sources);
    let name = path.display().to_string();
    let page = FeedPage {
        text: text::read_file(path, SizeLimit::FEED)?,
        url: None,
        modified: text::get_modification_time(path),
    };
    // Building from a file never uses the network.
    if let Some(next_url) = reader.read_page(&page, &name).context(name.clone())? {
        let next_url =
            next_url.map_or_else(|_| "its next_url".to_owned(), |url| redact_url(&url).into());
        reader.add_warning(format!(
            "{name}: more posts are at {next_url}. Give --feed the feed's URL to include them"
        ));
    }
    on_page(page);
    reader.finish_feed(&name)
}

fn read_feed_url(
    first_url: &Url,
    sources: &mut Sources,
    mut on_page: impl FnMut(FeedPage),
) -> Result<()> {
    let mut reader = FeedReader::new(sources);
    let client = Client::new([first_url]);
    let feed_name = redact_url(first_url);
    let credentials = Credentials::from_url(first_url);
    let mut visited_urls = HashSet::new();
    let mut page_count = 0;
    let mut byte_count = 0;
    let mut next_url = Some(remove_credentials(first_url.clone()));
    while let Some(url) = next_url
        .take()
        .filter(|url| visited_urls.insert(url.clone()))
    {
        page_count += 1;
        ensure!(
            page_count <= MAX_PAGES,
            "{feed_name}: more than the limit of {MAX_PAGES} pages"
        );
        let name = if page_count == 1 {
            feed_name.to_string()
        } else {
            format!("{} (page {page_count})", redact_url(&url))
        };
        let mut page = fetch_page(&client, &url).context(name.clone())?;
        page.text = credentials.remove_from_text(page.text);
        byte_count += page.text.len() as u64;
        SizeLimit::FEED
            .check_size(byte_count)
            .context(feed_name.clone())?;
        // A pagination loop may return to the final URL of a redirect.
        visited_urls.extend(page.url.clone());
        next_url = reader
            .read_page(&page, &name)
            .and_then(Option::transpose)
            .context(name)?;
        on_page(page);
    }
    reader.finish_feed(feed_name.as_str())
}

fn fetch_page(client: &Client, url: &Url) -> Result<FeedPage> {
    client.fetch_url(url, ACCEPTED_TYPES, |response, final_url| {
        let last_modified = response.headers().get(header::LAST_MODIFIED);
        let modified = last_modified
            .and_then(|value| DateTimeParser::new().parse_timestamp(value.as_bytes()).ok());
        let length = response.body().content_length().unwrap_or(0);
        let text = text::read_text(response.into_body().into_reader(), length, SizeLimit::FEED)?;
        Ok(FeedPage {
            text,
            url: Some(final_url),
            modified: modified.unwrap_or_else(Timestamp::now),
        })
    })
}
