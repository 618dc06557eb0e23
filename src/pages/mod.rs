//! Every page of the site, rendered by Leptos at build time.

mod components;
mod embed;
mod home;
mod labs;
mod layout;
mod lists;
mod not_found;
mod post;
mod renderer;

use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use crate::progress::Progress;
use crate::site::{Destination, Site};
use post::AdjacentPosts;
use renderer::{PageRenderer, RenderedPage};

/// Renders every page in parallel, and writes it to `destination`.
pub fn write_pages(site: &Arc<Site>, destination: &dyn Destination) -> Result<()> {
    let renderer = &PageRenderer::new(site.clone());
    let write_page = |page: RenderedPage| destination.write_file(&page.path, page.html.as_bytes());
    [
        home::render_home_page,
        lists::render_tag_index,
        labs::render_lab_index,
        not_found::render_not_found_page,
    ]
    .par_iter()
    .try_for_each(|render_page| write_page(render_page(renderer)))?;
    site.guides.par_iter().try_for_each(|guide| {
        let oembed = embed::render_oembed(site, guide.lab);
        destination.write_file(&embed::get_oembed_route(guide.lab), oembed.as_bytes())?;
        write_page(embed::render_default_frame(renderer, guide.lab))?;
        write_page(embed::render_configurable_frame(renderer, guide.lab))?;
        write_page(labs::render_lab_page(renderer, guide))
    })?;
    if let Some(lab) = site.iter_labs().next() {
        write_page(embed::render_embedding_guide(renderer, lab)?)?;
    }
    lists::render_blog_pages(renderer).try_for_each(write_page)?;
    site.tags
        .par_iter()
        .try_for_each(|(_, tag)| lists::render_tag_pages(renderer, tag).try_for_each(write_page))?;
    if let Some(route) = &site.page_index_route {
        write_page(lists::render_page_index(renderer, route))?;
    }
    site.iter_listed_pages().par_bridge().try_for_each(|page| {
        write_page(post::render_article_page(
            renderer,
            page,
            AdjacentPosts::default(),
        ))
    })?;
    let progress = Progress::new("Writing posts", site.posts.len());
    site.posts
        .par_iter()
        .enumerate()
        .try_for_each(|(index, article)| {
            let adjacent_posts = AdjacentPosts {
                older: site.posts.get(index + 1).cloned(),
                newer: site.posts[..index].last().cloned(),
            };
            progress.complete_item();
            write_page(post::render_article_page(renderer, article, adjacent_posts))
        })
}
