//! The URL at which a site is served.

use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use url::Url;

/// The base path of the site, with its origin if known. Every page and asset URL is built from it.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct BaseUrl {
    origin: Option<String>,
    /// Starts and ends with a slash.
    path: String,
}

impl Default for BaseUrl {
    fn default() -> Self {
        Self {
            origin: None,
            path: "/".to_owned(),
        }
    }
}

impl FromStr for BaseUrl {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_path = is_root_relative(text);
        let absolute_url = if is_path {
            format!("http://host{text}")
        } else {
            text.to_owned()
        };
        let url = Url::parse(&absolute_url)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .context("it must start with https://, http:// or /")?;
        ensure!(
            url.query().is_none() && url.fragment().is_none(),
            "it cannot have a ? or a #"
        );
        let origin = (!is_path).then(|| url.origin().ascii_serialization());
        Ok(Self {
            origin,
            path: format!("{}/", url.path().trim_end_matches('/')),
        })
    }
}

impl TryFrom<String> for BaseUrl {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl BaseUrl {
    /// The base path, which starts and ends with a slash.
    pub fn get_path(&self) -> &str {
        &self.path
    }

    /// The root-relative URL of `route`, such as `blog/`.
    pub fn resolve_path(&self, route: &str) -> String {
        format!("{}{route}", self.path)
    }

    /// The absolute URL of `route` if the origin is known, and otherwise its root-relative URL.
    /// Non-ASCII characters of `route` are percent-encoded.
    pub fn resolve_url(&self, route: &str) -> String {
        let mut path = self.path.clone();
        for character in route.chars() {
            if character.is_ascii() {
                path.push(character);
            } else {
                path += &encode_path(&character.to_string());
            }
        }
        self.prepend_origin(&path)
    }

    /// Returns `url` unchanged unless it is root-relative and the origin is known.
    pub fn prepend_origin(&self, url: &str) -> String {
        match &self.origin {
            Some(origin) if is_root_relative(url) => format!("{origin}{url}"),
            _ => url.to_owned(),
        }
    }

    pub fn has_origin(&self) -> bool {
        self.origin.is_some()
    }
}

/// Percent-encodes a file path for use in a URL.
pub fn encode_path(path: &str) -> String {
    const ENCODED_BYTES: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'.')
        .remove(b'-')
        .remove(b'_');
    utf8_percent_encode(path, ENCODED_BYTES).to_string()
}

fn is_root_relative(url: &str) -> bool {
    url.starts_with('/') && !url.starts_with("//")
}
