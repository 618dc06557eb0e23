//! The secrets in a URL from the command line: user name, password and query tokens.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use url::Url;

/// A query parameter whose name contains one of these is a secret, and so is any long value.
const SECRET_NAME_PARTS: [&str; 6] = ["auth", "key", "pass", "secret", "sig", "token"];
const MIN_SECRET_LENGTH: usize = 4;
const LONG_VALUE_LENGTH: usize = 24;
/// `&` as escaped in HTML, as escaped in JSON, and unescaped.
const QUERY_SEPARATORS: [&str; 3] = ["&amp;", "\\u0026", "&"];

pub struct Credentials {
    /// `name:password`, percent-encoded.
    user_info: Option<String>,
    /// Each `name=value`, percent-encoded.
    query_pairs: Vec<String>,
}

impl Credentials {
    pub fn from_url(url: &Url) -> Self {
        let is_secret = |pair: &&str| {
            let (name, value) = pair.split_once('=').unwrap_or_default();
            let has_secret_name = SECRET_NAME_PARTS
                .iter()
                .any(|part| name.to_ascii_lowercase().contains(part));
            value.len()
                >= if has_secret_name {
                    MIN_SECRET_LENGTH
                } else {
                    LONG_VALUE_LENGTH
                }
        };
        let user_info = format!("{}:{}", url.username(), url.password().unwrap_or_default());
        Self {
            user_info: Some(user_info).filter(|user_info| user_info != ":"),
            query_pairs: url
                .query()
                .unwrap_or_default()
                .split('&')
                .filter(is_secret)
                .map(str::to_owned)
                .collect(),
        }
    }

    pub fn format_authorization_header(&self) -> Option<String> {
        let user_info = Vec::from_iter(percent_decode_str(self.user_info.as_ref()?));
        Some(format!("Basic {}", BASE64_STANDARD.encode(user_info)))
    }

    /// Adds the tokens that `url` lacks, which [`Self::remove_from_text`] may have removed.
    pub fn add_tokens(&self, mut url: Url) -> Url {
        for pair in &self.query_pairs {
            let query = url.query().unwrap_or_default();
            let name = pair.split_inclusive('=').next().unwrap_or_default();
            if !query.split('&').any(|existing| existing.starts_with(name)) {
                url.set_query(Some(format!("{query}&{pair}").trim_start_matches('&')));
            }
        }
        url
    }

    /// Removes every secret from `text`. A private feed may repeat them in any URL or id.
    pub fn remove_from_text(&self, mut text: String) -> String {
        let mut patterns = Vec::from_iter(
            self.user_info
                .iter()
                .map(|user_info| format!("{user_info}@")),
        );
        for pair in &self.query_pairs {
            patterns.extend(QUERY_SEPARATORS.map(|separator| format!("{separator}{pair}")));
            patterns.extend(QUERY_SEPARATORS.map(|separator| format!("{pair}{separator}")));
            patterns.extend([format!("?{pair}"), pair.clone()]);
        }
        for pattern in patterns {
            text = text.replace(&pattern, "");
        }
        text
    }
}
