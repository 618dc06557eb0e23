//! Resolves the URLs in a post.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use url::{ParseError, Position, Url};

use crate::base_url::{BaseUrl, encode_path};
use crate::content::{Post, RouteIndex};
use crate::filesystem::paths::{normalize_path, path_to_route};
use crate::net::{get_site_key, remove_credentials};
use crate::registry::find_lab;

/// Resolves the link and media URLs of one post, and records what they refer to.
pub struct LinkResolver<'a> {
    pub base_url: &'a BaseUrl,
    route_index: &'a RouteIndex,
    post: &'a Post,
    pub references: References,
}

/// The files and routes that a post refers to.
#[derive(Default)]
pub struct References {
    /// Links from Markdown to this site, for the link check.
    pub internal_links: Vec<InternalLink>,
    /// Files outside `static/` that must be copied into the site.
    pub linked_files: Vec<LinkedFile>,
    /// Paths that Markdown refers to, whether or not they exist, for `serve` to watch.
    pub referenced_paths: Vec<PathBuf>,
    /// Media and downloads of a feed item that have no local copy.
    pub remote_files: Vec<RemoteFile>,
}

pub struct InternalLink {
    /// The URL as it appears in the source.
    pub href: String,
    /// The resolved route, with any query and fragment.
    pub target: String,
}

pub struct LinkedFile {
    pub route: String,
    pub path: PathBuf,
}

pub struct RemoteFile {
    pub url: Url,
    /// True for an image, audio, video or attachment, and false for a link target.
    pub is_embedded: bool,
    pub is_same_site: bool,
}

impl<'a> LinkResolver<'a> {
    pub fn new(base_url: &'a BaseUrl, route_index: &'a RouteIndex, post: &'a Post) -> Self {
        Self {
            base_url,
            route_index,
            post,
            references: References::default(),
        }
    }

    /// Links to labs, fragments and other posts resolve to this site. Other links keep their
    /// original target. Returns `None` if `href` is invalid or has an unsafe scheme.
    pub fn resolve_link(&mut self, href: &str) -> Option<String> {
        self.resolve_url(href.trim(), false)
    }

    pub fn resolve_media(&mut self, src: &str) -> Option<String> {
        self.resolve_url(src.trim(), true)
            .filter(|_| !src.trim().is_empty())
    }

    /// A URL in `srcset` may contain commas. Only whitespace or a trailing comma terminates it.
    pub fn resolve_srcset(&mut self, srcset: &str) -> Option<String> {
        let mut candidates = Vec::new();
        let mut remainder = srcset;
        loop {
            remainder = remainder.trim_start_matches(|character: char| {
                character == ',' || character.is_ascii_whitespace()
            });
            let (url, after) = remainder
                .split_once(|character: char| character.is_ascii_whitespace())
                .unwrap_or((remainder, ""));
            if url.is_empty() {
                return (!candidates.is_empty()).then(|| candidates.join(", "));
            }
            let (descriptor, after) = if url.ends_with(',') {
                ("", after)
            } else {
                after.split_once(',').unwrap_or((after, ""))
            };
            candidates.extend(
                self.resolve_media(url.trim_end_matches(','))
                    .map(|url| format!("{url} {}", descriptor.trim()).trim_end().to_owned()),
            );
            remainder = after;
        }
    }

    /// The dimensions of the local image at `resolved_url`, which prevent layout shift.
    pub fn read_image_size(&self, resolved_url: &str) -> Option<imagesize::ImageSize> {
        let route = percent_decode_str(resolved_url.strip_prefix(self.base_url.get_path())?)
            .decode_utf8_lossy();
        let linked_file = self
            .references
            .linked_files
            .iter()
            .rfind(|file| file.route == route);
        let path = linked_file
            .map(|file| &file.path)
            .or_else(|| self.route_index.static_files.get(route.as_ref()))?;
        imagesize::size(path).ok()
    }

    pub fn is_lab_disabled(&self, name: &str) -> bool {
        self.route_index.disabled_labs.contains(&name)
    }

    fn resolve_url(&mut self, href: &str, is_media: bool) -> Option<String> {
        if href.starts_with('#') {
            self.record_internal_link(href, format!("{}{href}", self.post.route));
            return Some(href.to_owned());
        }
        let original_base = self.post.url.as_ref().or(self.post.home_url.as_ref());
        let route = match Url::options().base_url(original_base).parse(href) {
            Ok(url) if !matches!(url.scheme(), "http" | "https" | "mailto" | "tel") => return None,
            Ok(url) => {
                // A private feed may repeat the subscriber's password in its links.
                let url = if self.post.file.is_some() {
                    url
                } else {
                    remove_credentials(url)
                };
                let Some(route) = self.find_route_for_url(href, &url, is_media) else {
                    return Some(url.into());
                };
                route
            }
            Err(ParseError::RelativeUrlWithoutBase) if href.starts_with("//") => {
                return self.resolve_url(&format!("https:{href}"), is_media);
            }
            Err(ParseError::RelativeUrlWithoutBase) => self.resolve_local_path(href)?,
            Err(_) => return None,
        };
        self.record_internal_link(href, route.clone());
        Some(self.base_url.resolve_path(&route))
    }

    /// The route of this site's equivalent of `url`, which is `href` made absolute.
    fn find_route_for_url(&mut self, href: &str, url: &Url, is_media: bool) -> Option<String> {
        let fragment = &url[Position::AfterQuery..];
        if let Some(route) = self.route_index.find_post_by_url(url).filter(|_| !is_media) {
            return Some(format!("{route}{fragment}"));
        }
        // A post's own URL may be a tracking redirect, so it is only a fallback for the home page.
        let home_url = self.post.home_url.as_ref().or(self.post.url.as_ref())?;
        let is_relative = Url::parse(href).is_err() && !href.starts_with("//");
        let is_same_site = is_relative || get_site_key(home_url) == get_site_key(url);
        if let Some(route) = self.route_index.find_local_copy(url, is_same_site) {
            return Some(format!("{}{fragment}", encode_path(route)));
        }
        let path = url
            .path()
            .strip_prefix(home_url.path())
            .unwrap_or(url.path())
            .trim_start_matches('/');
        let lab = parse_lab_route(path)
            .filter(|lab| is_same_site && !is_media && !self.is_lab_disabled(lab));
        // An absolute URL may name any page of the original site, so it must match a registered
        // lab.
        if let Some(lab) = lab.filter(|lab| is_relative || find_lab(lab).is_some()) {
            return Some(format_lab_route(lab) + &url[Position::AfterPath..]);
        }
        if is_media || is_download(url) {
            let mut url = url.clone();
            url.set_fragment(None);
            self.references.remote_files.push(RemoteFile {
                url,
                is_embedded: is_media,
                is_same_site,
            });
        }
        None
    }

    /// Resolves a relative `href` in Markdown, or in a feed that has no base URL.
    fn resolve_local_path(&mut self, href: &str) -> Option<String> {
        let (path, suffix) = href.split_at(href.find(['?', '#']).unwrap_or(href.len()));
        if let Some(route) = self
            .post
            .file
            .as_ref()
            .and_then(|file| self.find_route_for_file(file, path))
        {
            return Some(route + suffix);
        }
        let decoded_path = percent_decode_str(path).decode_utf8_lossy();
        if let Some(route) = decoded_path
            .strip_prefix('/')
            .and_then(|path| self.route_index.get_rebased_route(path))
        {
            return Some(encode_path(route) + suffix);
        }
        // A link may start with the base path. But under the base /blog/, `/blog/b/` is still the
        // post b.
        let is_route = || self.route_index.has_route(&decoded_path[1..]);
        let route = href
            .strip_prefix(self.base_url.get_path())
            .filter(|_| !is_route());
        let unprefixed_href = route.map_or(href.to_owned(), |route| format!("/{route}"));
        let url = Url::parse("http://site/")
            .ok()?
            .join(&self.post.route)
            .ok()?
            .join(&unprefixed_href)
            .ok()?;
        let path = url.path().trim_start_matches('/');
        Some(
            parse_lab_route(path).map_or_else(|| path.to_owned(), format_lab_route)
                + &url[Position::AfterPath..],
        )
    }

    /// The route of the post or file at `path`, which is relative to the Markdown `file`.
    fn find_route_for_file(&mut self, file: &Path, path: &str) -> Option<String> {
        let directory = normalize_path(file.parent()?);
        let decoded = percent_decode_str(path).decode_utf8_lossy();
        let content_root = &self.route_index.content_root;
        let target = match decoded.strip_prefix('/') {
            Some(path) => normalize_path(&content_root.path.join(path)),
            None => normalize_path(&directory.join(&*decoded)),
        };
        if let Some(route) = self.route_index.find_post_by_file(&target) {
            return Some(route.to_owned());
        }
        let content_path = target.strip_prefix(&content_root.path).ok()?;
        // `/robots.txt` is a route of the site, not a file next to site.toml.
        if content_path.parent() == Some(Path::new("")) && path.starts_with('/') {
            return None;
        }
        if let Ok(static_path) = content_path.strip_prefix("static") {
            return self
                .route_index
                .get_static_route(&path_to_route(static_path))
                .map(encode_path);
        }
        self.references.referenced_paths.push(target.clone());
        if !content_root.can_publish_linked_file(&target, &directory) {
            return None;
        }
        let route = match target.strip_prefix(&directory) {
            Ok(relative_path) if self.post.has_own_directory() => {
                format!("{}{}", self.post.route, path_to_route(relative_path))
            }
            _ => format!("media/{}", path_to_route(content_path)),
        };
        self.references.linked_files.push(LinkedFile {
            route: route.clone(),
            path: target,
        });
        Some(encode_path(&route))
    }

    fn record_internal_link(&mut self, href: &str, target: String) {
        if self.post.file.is_some() {
            self.references.internal_links.push(InternalLink {
                href: href.to_owned(),
                target,
            });
        }
    }
}

/// The lab name in a route such as `labs/train`. For the lab index, the name is empty.
fn parse_lab_route(route: &str) -> Option<&str> {
    let name = route.trim_end_matches('/').strip_prefix("labs")?;
    if name.is_empty() {
        Some(name)
    } else {
        name.strip_prefix('/')
            .filter(|name| !name.contains(['/', '.']))
    }
}

fn format_lab_route(lab: &str) -> String {
    if lab.is_empty() {
        "labs/".to_owned()
    } else {
        format!("labs/{lab}/")
    }
}

/// Whether `url` names a downloadable file, as opposed to a page or a feed.
fn is_download(url: &Url) -> bool {
    const PAGE_EXTENSIONS: [&str; 11] = [
        "asp", "aspx", "atom", "cfm", "cgi", "htm", "html", "jsp", "php", "rss", "shtml",
    ];
    const FEED_NAMES: [&str; 6] = [
        "atom.xml",
        "feed.json",
        "feed.xml",
        "index.xml",
        "rss.xml",
        "sitemap.xml",
    ];
    let name = url
        .path_segments()
        .and_then(|mut names| names.next_back())
        .unwrap_or_default()
        .to_ascii_lowercase();
    let is_file_extension = |extension: &str| {
        extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && extension.bytes().any(|byte| byte.is_ascii_alphabetic())
            && !PAGE_EXTENSIONS.contains(&extension)
    };
    name.rsplit_once('.')
        .is_some_and(|(_, extension)| is_file_extension(extension))
        && !FEED_NAMES.contains(&name.as_str())
}
