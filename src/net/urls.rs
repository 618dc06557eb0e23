//! Parsing, comparing and redacting URLs.

use url::Url;

/// Whether the scheme of `url` is HTTP or HTTPS.
pub fn is_web_url(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

/// `text` as an HTTP or HTTPS URL without credentials. Any other scheme gives `None`.
pub fn parse_web_url(text: &str, base: Option<&Url>) -> Option<Url> {
    Url::options()
        .base_url(base)
        .parse(text)
        .ok()
        .filter(is_web_url)
        .map(remove_credentials)
}

pub fn remove_credentials(mut url: Url) -> Url {
    // Both fail only for a URL that cannot have credentials.
    let _ = url.set_username("");
    let _ = url.set_password(None);
    url
}

/// A feed's `url` without credentials, query or fragment, safe to publish or log. A query may
/// contain a token.
pub fn redact_url(url: &Url) -> Url {
    let mut url = remove_credentials(url.clone());
    url.set_query(None);
    url.set_fragment(None);
    url
}

/// The host and port that identify a site, ignoring the scheme and a `www.` prefix.
pub fn get_site_key(url: &Url) -> (&str, Option<u16>) {
    (
        url.host_str()
            .unwrap_or_default()
            .trim_start_matches("www."),
        url.port(),
    )
}

/// A key that is equal for equivalent URLs of one page.
pub fn get_url_key(url: &Url) -> String {
    let (host, port) = get_site_key(url);
    let path = url
        .path()
        .trim_end_matches("index.html")
        .trim_end_matches('/');
    format!(
        "{host}:{}{path}?{}",
        port.unwrap_or(0),
        url.query().unwrap_or_default()
    )
}
