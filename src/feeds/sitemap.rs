//! `sitemap.xml`.

use anyhow::Result;
use html_escape::encode_double_quoted_attribute;

use super::xml::remove_invalid_xml_characters;
use crate::site::{Destination, Site};

/// The sitemap protocol's limit for one file.
const MAX_URLS_PER_FILE: usize = 50_000;

/// Writes one sitemap, or several and an index if the site exceeds [`MAX_URLS_PER_FILE`].
pub fn write_sitemap(site: &Site, destination: &dyn Destination) -> Result<()> {
    let mut entries: Vec<_> = list_section_routes(site)
        .iter()
        .map(|route| format!("<url>{}</url>\n", format_location(site, route)))
        .collect();
    for article in site.posts.iter().chain(site.iter_listed_pages()) {
        let post = &article.post;
        let location = format_location(site, &post.route);
        let last_modified = post
            .modified
            .or(post.date)
            .map(|date| format!("<lastmod>{}</lastmod>", date.get_day()))
            .unwrap_or_default();
        entries.push(format!("<url>{location}{last_modified}</url>\n"));
    }
    if entries.len() <= MAX_URLS_PER_FILE {
        return destination.write_file(
            "sitemap.xml",
            format_document("urlset", &entries).as_bytes(),
        );
    }
    let mut index_entries = Vec::new();
    for (number, chunk) in (1..).zip(entries.chunks(MAX_URLS_PER_FILE)) {
        let route = format!("sitemap-{number}.xml");
        destination.write_file(&route, format_document("urlset", chunk).as_bytes())?;
        index_entries.push(format!(
            "<sitemap>{}</sitemap>\n",
            format_location(site, &route)
        ));
    }
    destination.write_file(
        "sitemap.xml",
        format_document("sitemapindex", &index_entries).as_bytes(),
    )
}

/// The routes to list, other than those of posts and pages.
fn list_section_routes(site: &Site) -> Vec<String> {
    let mut routes = ["", "blog/", "labs/", "tags/"].map(String::from).to_vec();
    routes.extend(site.page_index_route.clone());
    routes.extend(site.iter_labs().map(|lab| lab.get_route()));
    routes.extend(site.tags.values().map(|tag| tag.route.clone()));
    routes
}

fn format_location(site: &Site, route: &str) -> String {
    let url = remove_invalid_xml_characters(&site.base_url.resolve_url(route));
    format!("<loc>{}</loc>", encode_double_quoted_attribute(&url))
}

fn format_document(root: &str, entries: &[String]) -> String {
    let entries = entries.concat();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<{root} xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n{entries}</{root}>\n"
    )
}
