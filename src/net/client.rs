//! The HTTP client for feeds and media. It trusts only the origins given on the command line. No
//! other origin receives credentials or may resolve to a private address, even through a redirect.

use std::collections::HashMap;
use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Error, Result, bail};
use backon::{BlockingRetryable, ExponentialBuilder};
use ip_network::IpNetwork;
use ureq::config::Config;
use ureq::http::{Response, Uri, header};
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};
use ureq::{Agent, Body};
use url::{Origin, Url};

use super::credentials::Credentials;
use super::urls::{parse_web_url, remove_credentials};

const RESPONSE_TIMEOUT: Duration = Duration::from_secs(30);
const BODY_TIMEOUT: Duration = Duration::from_secs(300);
const MAX_REDIRECTS: usize = 10;
/// Three attempts, 0.5 s and then 2 s apart.
const BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(500))
    .with_factor(4.0)
    .with_max_times(2);

pub struct Client {
    trusted_origins: HashMap<Origin, Credentials>,
    trusted_agent: Agent,
    public_agent: Agent,
}

impl Client {
    /// `user_urls` are the URLs from the command line.
    pub fn new<'a>(user_urls: impl IntoIterator<Item = &'a Url>) -> Self {
        let config = Config::builder()
            .max_redirects(0)
            .timeout_connect(Some(RESPONSE_TIMEOUT))
            .timeout_recv_response(Some(RESPONSE_TIMEOUT))
            .timeout_global(Some(BODY_TIMEOUT))
            .build();
        Self {
            trusted_origins: user_urls
                .into_iter()
                .map(|url| (url.origin(), Credentials::from_url(url)))
                .collect(),
            trusted_agent: Agent::new_with_config(config.clone()),
            public_agent: Agent::with_parts(config, DefaultConnector::new(), PublicResolver),
        }
    }

    pub fn is_trusted(&self, url: &Url) -> bool {
        self.trusted_origins.contains_key(&url.origin())
    }

    /// Passes the response and its final URL to `read_body`. A transient failure of either step is
    /// retried.
    pub fn fetch_url<T>(
        &self,
        url: &Url,
        accept: &str,
        read_body: impl Fn(Response<Body>, Url) -> Result<T>,
    ) -> Result<T> {
        let attempt_fetch = || {
            self.follow_redirects(url, accept)
                .and_then(|(response, url)| read_body(response, url))
        };
        attempt_fetch.retry(BACKOFF).when(is_transient).call()
    }

    fn follow_redirects(&self, url: &Url, accept: &str) -> Result<(Response<Body>, Url)> {
        let mut url = remove_credentials(url.clone());
        for _ in 0..=MAX_REDIRECTS {
            let response = self.send_request(&url, accept)?;
            if !response.status().is_redirection() {
                return Ok((response, url));
            }
            let location = response
                .headers()
                .get(header::LOCATION)
                .context("a redirect has no Location header")?;
            url = parse_web_url(&String::from_utf8_lossy(location.as_bytes()), Some(&url))
                .context("a redirect's Location is not an HTTP URL")?;
        }
        bail!("more than the limit of {MAX_REDIRECTS} redirects")
    }

    fn send_request(&self, url: &Url, accept: &str) -> Result<Response<Body>> {
        let request = match self.trusted_origins.get(&url.origin()) {
            Some(credentials) => {
                let mut request = self
                    .trusted_agent
                    .get(credentials.add_tokens(url.clone()).as_str());
                if let Some(authorization) = credentials.format_authorization_header() {
                    request = request.header(header::AUTHORIZATION, authorization);
                }
                request
            }
            None => {
                // A proxy resolves the host itself, so `PublicResolver` never sees it.
                if self.public_agent.config().proxy().is_some() {
                    require_public_addresses(&url.socket_addrs(|| None).unwrap_or_default())?;
                }
                self.public_agent.get(url.as_str())
            }
        };
        Ok(request.header(header::ACCEPT, accept).call()?)
    }
}

/// Validates the addresses that are connected to, which prevents DNS rebinding.
#[derive(Debug)]
struct PublicResolver;

impl Resolver for PublicResolver {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let addresses = DefaultResolver::default().resolve(uri, config, timeout)?;
        if config.proxy().is_none_or(|proxy| proxy.uri() != uri) {
            require_public_addresses(&addresses)?;
        }
        Ok(addresses)
    }
}

fn require_public_addresses(addresses: &[SocketAddr]) -> io::Result<()> {
    match addresses
        .iter()
        .find(|address| !IpNetwork::from(address.ip().to_canonical()).is_global())
    {
        Some(address) => Err(io::Error::new(
            io::ErrorKind::PermissionDenied,
            format!(
                "refused to connect to {address}, a private address on an origin that you did not name"
            ),
        )),
        None => Ok(()),
    }
}

fn is_transient(error: &Error) -> bool {
    let is_transient_io = |error: &io::Error| error.kind() != io::ErrorKind::PermissionDenied;
    match error.downcast_ref() {
        Some(ureq::Error::StatusCode(status)) => matches!(status, 408 | 429 | 500..),
        Some(ureq::Error::Io(error)) => is_transient_io(error),
        Some(
            ureq::Error::Timeout(_) | ureq::Error::ConnectionFailed | ureq::Error::HostNotFound,
        ) => true,
        Some(_) => false,
        None => error.downcast_ref().is_some_and(is_transient_io),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn require_public_addresses_refuses_every_private_range() {
        let is_allowed = |ip: &str| {
            require_public_addresses(&[SocketAddr::new(ip.parse().unwrap(), 80)]).is_ok()
        };
        let private_ipv4 = [
            "127.0.0.2",
            "0.0.0.0",
            "10.1.2.3",
            "172.31.0.1",
            "192.168.0.1",
            "169.254.0.1",
            "100.64.0.1",
        ];
        let private_ipv6 = ["::1", "::", "fd00::1", "fe80::1", "::ffff:10.0.0.5"];
        for ip in private_ipv4.into_iter().chain(private_ipv6) {
            assert!(!is_allowed(ip), "{ip}");
        }
        for ip in ["172.32.0.1", "100.128.0.1", "2600::1", "::ffff:172.32.0.1"] {
            assert!(is_allowed(ip), "{ip}");
        }
    }
}
