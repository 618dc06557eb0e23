//! Maps original URLs and source files to the routes of the site.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use url::{Position, Url};
use xxhash_rust::xxh3::xxh3_64;

use super::content_root::ContentRoot;
use super::post::Post;
use crate::filesystem::paths::normalize_path;
use crate::net::get_url_key;
use crate::registry::find_lab;

#[derive(Default)]
pub struct RouteIndex {
    /// The value is `None` if several posts have the same URL.
    routes_by_url: HashMap<String, Option<String>>,
    routes_by_file: HashMap<PathBuf, String>,
    /// The files of `static/`, by route.
    pub static_files: BTreeMap<String, PathBuf>,
    /// Maps a path in `static/` to its route, where the two differ.
    rebased_routes: HashMap<String, String>,
    post_routes: HashSet<String>,
    pub content_root: ContentRoot,
    /// The names of registered labs that `site.toml` excludes.
    pub disabled_labs: Vec<&'static str>,
}

impl RouteIndex {
    pub fn add_post(&mut self, post: &Post) {
        if let Some(url) = &post.url {
            self.routes_by_url
                .entry(get_url_key(url))
                .and_modify(|route| *route = None)
                .or_insert_with(|| Some(post.route.clone()));
        }
        self.post_routes.insert(post.route.clone());
        if let Some(file) = &post.file {
            self.routes_by_file
                .insert(normalize_path(file), post.route.clone());
        }
    }

    /// The route of the post whose original URL is `url`.
    pub fn find_post_by_url(&self, url: &Url) -> Option<&str> {
        self.routes_by_url.get(&get_url_key(url))?.as_deref()
    }

    pub fn find_post_by_file(&self, file: &Path) -> Option<&str> {
        self.routes_by_file.get(file).map(String::as_str)
    }

    /// Whether `route` is a post, a file in a post's directory, a static file, or a generated page.
    pub fn has_route(&self, route: &str) -> bool {
        let segments: Vec<&str> = route
            .split('/')
            .filter(|name| !matches!(*name, "" | "index.html"))
            .collect();
        let is_generated = match segments[..] {
            ["blog" | "embed" | "labs" | "tags"]
            | ["tags", _]
            | ["blog", "page", _]
            | ["tags", _, "page", _] => true,
            ["embed" | "labs", name, ..] => find_lab(name).is_some(),
            _ => false,
        };
        let is_in_post = (1..=segments.len().min(2)).any(|count| {
            self.post_routes
                .contains(&(segments[..count].join("/") + "/"))
        });
        is_generated || is_in_post || self.static_files.contains_key(route)
    }

    /// An import saves `/notes/a.png` as `static/notes/a.png`. If the site is served under
    /// `/notes/`, that file keeps its URL only with the route `a.png`.
    pub fn rebase_static_files(&mut self, base_path: &str) {
        let prefix = percent_decode_str(base_path.trim_start_matches('/')).decode_utf8_lossy();
        if prefix.is_empty() {
            return;
        }
        let mut paths: Vec<String> = self
            .static_files
            .keys()
            .filter(|path| path.starts_with(&*prefix) && !path.ends_with(".html"))
            .cloned()
            .collect();
        // A shorter path may free the route that a longer one needs.
        paths.sort_by_key(String::len);
        for path in paths {
            let route = path[prefix.len()..].to_owned();
            if !self.static_files.contains_key(&route)
                && let Some(file) = self.static_files.remove(&path)
            {
                self.static_files.insert(route.clone(), file);
                self.rebased_routes.insert(path, route);
            }
        }
    }

    pub fn get_rebased_route(&self, path: &str) -> Option<&str> {
        self.rebased_routes.get(path).map(String::as_str)
    }

    /// The route of the file at `path` in `static/`, if it is published.
    pub fn get_static_route(&self, path: &str) -> Option<&str> {
        let get_original_route = || {
            let (route, file) = self.static_files.get_key_value(path)?;
            file.ends_with(Path::new("static").join(path))
                .then_some(route.as_str())
        };
        self.get_rebased_route(path).or_else(get_original_route)
    }

    /// The route of the imported copy of `url`.
    pub fn find_local_copy(&self, url: &Url, is_same_site: bool) -> Option<&str> {
        if self.static_files.is_empty() {
            return None;
        }
        let mut url_without_query = url.clone();
        url_without_query.set_query(None);
        [url, &url_without_query]
            .into_iter()
            .find_map(|url| self.get_static_route(&get_copy_route(url, is_same_site)?))
    }
}

/// The path in `static/` for a copy of `url`, or `None` if it is not a safe file name on every
/// system. URLs that differ only in their query get different paths. Other hosts' files go under
/// `media/HOST/`.
pub fn get_copy_route(url: &Url, is_same_site: bool) -> Option<String> {
    let is_safe = |name: &str| {
        !name.is_empty()
            && !name.starts_with('.')
            && !name.contains(|character: char| {
                character.is_control() || r#"/\:*?"<>|"#.contains(character)
            })
    };
    let segments = url.path_segments()?.map(|name| {
        percent_decode_str(name)
            .decode_utf8()
            .ok()
            .filter(|name| is_safe(name))
    });
    let mut path = segments.collect::<Option<Vec<_>>>()?.join("/");
    if !is_same_site {
        let host = url[Position::BeforeHost..Position::AfterPort].replace(':', "-");
        path = is_safe(&host).then(|| format!("media/{host}/{path}"))?;
    }
    let Some(query) = url.query() else {
        return Some(path);
    };
    let (stem, extension) = path.split_at(
        path.rfind('.')
            .filter(|dot| !path[*dot..].contains('/'))
            .unwrap_or(path.len()),
    );
    Some(format!(
        "{stem}-{:08x}{extension}",
        xxh3_64(query.as_bytes()) as u32
    ))
}
