//! Files that configure crawlers and static hosts.

use anyhow::Result;

use crate::site::{Destination, Site};

pub fn write_robots_file(site: &Site, destination: &dyn Destination) -> Result<()> {
    let mut text = String::from("User-agent: *\nAllow: /\n");
    if site.base_url.has_origin() {
        text += &format!("\nSitemap: {}\n", site.base_url.resolve_url("sitemap.xml"));
    }
    destination.write_file("robots.txt", text.as_bytes())
}

/// Writes the response headers for Netlify and Cloudflare Pages. They allow cross-origin loading of
/// the labs, and cache the loader briefly and the content-hashed assets for a year.
pub fn write_headers_file(site: &Site, destination: &dyn Destination) -> Result<()> {
    let rules = [
        ("embed.js", "max-age=300"),
        ("assets/*", "max-age=31536000, immutable"),
        ("labs/*/oembed.json", "max-age=3600"),
    ];
    let format_rule = |(route, cache_control)| {
        format!(
            "{}\n  Access-Control-Allow-Origin: *\n  Cache-Control: public, {cache_control}\n",
            site.base_url.resolve_path(route)
        )
    };
    destination.write_file("_headers", rules.map(format_rule).concat().as_bytes())
}
