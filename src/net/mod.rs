//! HTTP access for feeds and media, and the handling of credentials in URLs.

mod client;
mod credentials;
mod urls;

pub(crate) use client::Client;
pub(crate) use credentials::Credentials;
pub use urls::is_web_url;
pub(crate) use urls::{get_site_key, get_url_key, parse_web_url, redact_url, remove_credentials};
