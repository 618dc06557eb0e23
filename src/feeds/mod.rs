//! Machine-readable files: the feeds, the sitemap and the hosting configuration.

mod atom;
mod atom_id;
mod hosting;
mod json_feed;
mod sitemap;
mod xml;

use anyhow::Result;

use crate::site::{Destination, Site};
pub use atom::ATOM_ROUTE;

/// `previous_atom_feed` is the text of the published `atom.xml`, or empty. Its ids are preserved.
pub fn write_feeds(
    site: &Site,
    previous_atom_feed: &str,
    destination: &dyn Destination,
) -> Result<()> {
    let (json_result, atom_result) = rayon::join(
        || json_feed::write_json_feed(site, destination),
        || atom::write_atom_feed(site, previous_atom_feed, destination),
    );
    json_result.and(atom_result)?;
    sitemap::write_sitemap(site, destination)?;
    hosting::write_robots_file(site, destination)?;
    hosting::write_headers_file(site, destination)
}
