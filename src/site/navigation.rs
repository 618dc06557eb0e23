//! The default navigation, for a site whose `site.toml` has no `nav`.

use std::sync::Arc;

use super::article::Article;
use crate::content::{NavLink, SiteConfig, SlugAllocator};

/// Every page has the navigation, so a longer list would make the output quadratic.
const MAX_PAGES_IN_NAVIGATION: usize = 8;

/// Returns a route for a page index if the default navigation cannot list all `pages`.
pub fn choose_page_index_route(config: &SiteConfig, pages: &[Arc<Article>]) -> Option<String> {
    let slugs_in_use: Vec<_> = pages
        .iter()
        .filter_map(|page| page.post.route.strip_suffix('/'))
        .collect();
    (config.nav.is_none() && slugs_in_use.len() > MAX_PAGES_IN_NAVIGATION)
        .then(|| SlugAllocator::with_reserved(slugs_in_use).allocate_slug("pages", "pages") + "/")
}

pub fn create_default_links(
    pages: &[Arc<Article>],
    page_index_route: Option<&str>,
    has_labs: bool,
    has_tags: bool,
) -> Vec<NavLink> {
    let create_link = |name: &str, route: &str| NavLink {
        name: name.to_owned(),
        url: format!("/{route}"),
    };
    let mut links = vec![create_link("Posts", "blog/")];
    if has_labs {
        links.push(create_link("Labs", "labs/"));
    }
    if has_tags {
        links.push(create_link("Tags", "tags/"));
    }
    if let Some(route) = page_index_route {
        links.push(create_link("Pages", route));
    } else {
        let listed_pages = pages.iter().filter(|page| page.post.has_own_directory());
        links.extend(
            listed_pages.map(|page| create_link(page.get_display_title(), &page.post.route)),
        );
    }
    links
}
