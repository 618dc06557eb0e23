//! A post or a page that is ready to publish.

use std::mem::take;

use anyhow::{Context, Result};

use crate::base_url::BaseUrl;
use crate::content::{Post, RouteIndex};
use crate::filesystem::text::check_field_length;
use crate::html::{AutomaticLabs, Body, LinkResolver, References, process_html};

/// A post or a page whose HTML is sanitized and whose URLs are resolved.
pub struct Article {
    /// Its `html` is empty. `body` replaces it.
    pub post: Post,
    pub body: Body,
    pub references: References,
}

impl Article {
    pub fn new(
        mut post: Post,
        base_url: &BaseUrl,
        route_index: &RouteIndex,
        labs: AutomaticLabs,
    ) -> Result<Self> {
        check_field_length("title", post.title.as_ref().map_or(0, String::len))
            .with_context(|| post.source.clone())?;
        let html = take(&mut post.html);
        let mut attachments = take(&mut post.attachments);
        let mut authors = take(&mut post.authors);
        let mut resolver = LinkResolver::new(base_url, route_index, &post);
        let body = process_html(&html, &mut resolver, labs).with_context(|| post.source.clone())?;
        let image = post
            .image
            .as_ref()
            .and_then(|url| resolver.resolve_media(url));
        let banner = post
            .banner
            .as_ref()
            .and_then(|url| resolver.resolve_media(url));
        for author in &mut authors {
            author.avatar = author
                .avatar
                .as_ref()
                .and_then(|url| resolver.resolve_media(url));
        }
        attachments.retain_mut(|attachment| {
            let Some(url) = resolver.resolve_media(&attachment.url) else {
                return false;
            };
            attachment.url = url;
            true
        });
        let references = resolver.references;
        Ok(Self {
            post: Post {
                image,
                banner,
                attachments,
                authors,
                ..post
            },
            body,
            references,
        })
    }

    /// The text for links and `<title>`: the title, or else the excerpt or the summary.
    pub fn get_display_title(&self) -> &str {
        let excerpt = Some(self.body.excerpt.as_str()).filter(|excerpt| !excerpt.is_empty());
        self.post
            .title
            .as_deref()
            .or(excerpt)
            .or(self.post.summary.as_deref())
            .unwrap_or("Untitled")
    }

    /// The summary, or else the excerpt.
    pub fn get_description(&self) -> Option<&str> {
        self.post
            .summary
            .as_deref()
            .or(Some(self.body.excerpt.as_str()))
            .filter(|text| !text.is_empty())
    }
}
