//! Renders a view as a complete HTML document.

use std::sync::Arc;

use html_escape::encode_double_quoted_attribute;
use leptos::prelude::*;

use super::components::{LabElementCache, render_to_html};
use super::layout::{Head, Layout, PageKind, PageMetadata};
use crate::site::Site;

pub struct RenderedPage {
    /// The file path, relative to the site root.
    pub path: String,
    pub html: String,
}

/// Holds the context that the components of every page share.
pub struct PageRenderer {
    pub site: Arc<Site>,
    lab_elements: LabElementCache,
}

impl PageRenderer {
    pub fn new(site: Arc<Site>) -> Self {
        Self {
            site,
            lab_elements: LabElementCache::default(),
        }
    }

    /// Renders the view from `create_content` inside the layout and the page shell.
    pub fn render_page<V: IntoView + 'static>(
        &self,
        metadata: PageMetadata,
        create_content: impl FnOnce() -> V,
    ) -> RenderedPage {
        let route = metadata.route.clone();
        let kind = metadata.kind;
        let path = if route.ends_with(".html") {
            route.clone()
        } else {
            format!("{route}index.html")
        };
        let language = metadata.language.as_ref().unwrap_or(&self.site.language);
        let class = if kind == PageKind::Frame {
            " class=\"is-framed\""
        } else {
            ""
        };
        let root_attributes = format!(
            "lang=\"{}\"{class}",
            encode_double_quoted_attribute(language)
        );
        let html = Owner::new().with(|| {
            provide_context(self.site.clone());
            provide_context(self.lab_elements.clone());
            let content = create_content();
            let head = render_to_html(view! { <Head metadata /> });
            let body = render_to_html(view! { <Layout route kind>{content}</Layout> });
            self.site
                .assets
                .shell
                .fill_slots(&root_attributes, &head, &body)
        });
        RenderedPage { path, html }
    }
}
