//! Finds the links in Markdown whose target does not exist on the built site.

use std::collections::{HashMap, HashSet};

use percent_encoding::percent_decode_str;

use crate::filesystem::text::{self, SizeLimit};
use crate::html::Body;
use crate::site::Site;

const MAX_REPORTED_LINKS_PER_FILE: usize = 200;

/// Returns a warning for each broken link. `paths` are all the files of the site.
pub fn find_broken_links(site: &Site, paths: &HashSet<String>) -> Vec<String> {
    let bodies: HashMap<_, _> = site
        .iter_articles()
        .map(|article| (article.post.route.as_str(), &article.body))
        .collect();
    let mut warnings = Vec::new();
    for article in site.iter_articles() {
        let broken_links: Vec<_> = article
            .references
            .internal_links
            .iter()
            .filter_map(|link| Some((&link.href, diagnose_target(&link.target, paths, &bodies)?)))
            .take(MAX_REPORTED_LINKS_PER_FILE)
            .collect();
        let Some(file) = article
            .post
            .file
            .as_ref()
            .filter(|_| !broken_links.is_empty())
        else {
            continue;
        };
        let source = text::read_file(file, SizeLimit::POST).unwrap_or_default();
        let mut search_offsets = HashMap::new();
        for (href, diagnosis) in broken_links {
            let offset = search_offsets.entry(href).or_insert(0);
            *offset = find_link_end(&source, href, *offset).unwrap_or(*offset);
            let line = text::get_line_number(&source, *offset);
            warnings.push(format!(
                "{}:{line}: the link \"{href}\" leads to {diagnosis}",
                article.post.source
            ));
        }
    }
    warnings
}

/// Describes why `target` does not resolve, or returns `None` if it does. `bodies` is keyed by
/// route.
fn diagnose_target(
    target: &str,
    paths: &HashSet<String>,
    bodies: &HashMap<&str, &Body>,
) -> Option<&'static str> {
    let target = percent_decode_str(target).decode_utf8_lossy();
    let (route, fragment) = target.split_once('#').unwrap_or((&target, ""));
    let route = route.split('?').next().unwrap_or_default();
    let directory = format!(
        "{}/",
        route.trim_end_matches('/').trim_end_matches("/index.html")
    );
    if !paths.contains(route)
        && !paths.contains(format!("{directory}index.html").trim_start_matches('/'))
    {
        return Some("nothing on this site");
    }
    let is_fragment_missing = !matches!(fragment, "" | "top")
        && !bodies
            .get(directory.as_str())?
            .element_ids
            .contains(fragment);
    is_fragment_missing.then_some("an anchor that its page lacks")
}

/// The end offset of the first delimited occurrence of `href` in `source`, from `offset` onward.
/// If there is none, the percent-decoded form of `href` is tried.
fn find_link_end(source: &str, href: &str, offset: usize) -> Option<usize> {
    let is_delimiter =
        |character: char| character.is_whitespace() || "()<>\"'=".contains(character);
    [href, &percent_decode_str(href).decode_utf8_lossy()]
        .into_iter()
        .find_map(|pattern| {
            source[offset..]
                .match_indices(pattern)
                .find_map(|(index, _)| {
                    let start = offset + index;
                    let end = start + pattern.len();
                    let is_delimited = source[..start].ends_with(is_delimiter)
                        && source[end..].chars().next().is_none_or(is_delimiter);
                    is_delimited.then_some(end)
                })
        })
}
