//! Embedding a lab in another site: its iframe pages, its oEmbed response and the embedding guide.

use std::sync::Arc;

use anyhow::Result;
use html_escape::encode_double_quoted_attribute;
use leptos::prelude::*;
use serde_json::json;

use super::components::StandaloneLab;
use super::layout::{PageKind, PageMetadata};
use super::post::{AdjacentPosts, render_article_page};
use super::renderer::{PageRenderer, RenderedPage};
use crate::content::{Post, markdown};
use crate::filesystem::text::{SizeLimit, read_file};
use crate::html::AutomaticLabs;
use crate::registry::RegisteredLab;
use crate::site::{Article, Site};

/// The initial iframe size in oEmbed. `dialogs.js` measures the rendered lab instead.
const FRAME_WIDTH_PX: u32 = 800;
const FRAME_HEIGHT_PX: u32 = 720;

/// The iframe page that reads its settings from its query string.
pub fn render_configurable_frame(
    renderer: &PageRenderer,
    lab: &'static RegisteredLab,
) -> RenderedPage {
    renderer.render_page(create_frame_metadata(lab), || {
        view! { <FramePage lab attributes=&[("from-address", "")] /> }
    })
}

/// The only page that advertises oEmbed. A static oEmbed response cannot depend on a query string,
/// so this page ignores its own.
pub fn render_default_frame(renderer: &PageRenderer, lab: &'static RegisteredLab) -> RenderedPage {
    let metadata = PageMetadata {
        route: format!("{}default/", get_frame_route(lab)),
        oembed_url: Some(renderer.site.base_url.resolve_url(&get_oembed_route(lab))),
        ..create_frame_metadata(lab)
    };
    renderer.render_page(metadata, || view! { <FramePage lab attributes=&[] /> })
}

fn create_frame_metadata(lab: &'static RegisteredLab) -> PageMetadata {
    PageMetadata {
        route: get_frame_route(lab),
        title: Some(lab.get_definition().title.to_owned()),
        language: Some("en".to_owned()),
        kind: PageKind::Frame,
        labs: vec![lab],
        ..PageMetadata::default()
    }
}

#[component]
fn FramePage(
    lab: &'static RegisteredLab,
    /// The attributes of the lab's element.
    attributes: &'static [(&'static str, &'static str)],
) -> impl IntoView {
    view! {
        <h1 class="visually-hidden">{lab.get_definition().question}</h1>
        <StandaloneLab lab attributes />
    }
}

fn get_frame_route(lab: &RegisteredLab) -> String {
    format!("embed/{}/", lab.get_name())
}

pub fn get_oembed_route(lab: &RegisteredLab) -> String {
    format!("{}oembed.json", lab.get_route())
}

/// The oEmbed response for `lab`, as JSON.
pub fn render_oembed(site: &Site, lab: &RegisteredLab) -> String {
    let title = lab.get_definition().title;
    let frame_url = site.base_url.resolve_url(&get_frame_route(lab));
    let iframe = format!(
        "<iframe src=\"{}\" title=\"{}\" width=\"{FRAME_WIDTH_PX}\" height=\"{FRAME_HEIGHT_PX}\" frameborder=\"0\" allow=\"clipboard-write\"></iframe>",
        encode_double_quoted_attribute(&frame_url),
        title
    );
    let response = json!({
        "version": "1.0",
        "type": "rich",
        "title": title,
        "provider_name": site.title,
        "provider_url": site.base_url.resolve_url(""),
        "html": iframe,
        "width": FRAME_WIDTH_PX,
        "height": FRAME_HEIGHT_PX,
    });
    format!("{response:#}\n")
}

/// The page at `/embed/`, whose examples use `example_lab`.
pub fn render_embedding_guide(
    renderer: &PageRenderer,
    example_lab: &RegisteredLab,
) -> Result<RenderedPage> {
    let site = &renderer.site;
    let base_path = site.base_url.get_path();
    let site_url = if site.base_url.has_origin() {
        site.base_url.resolve_url("")
    } else {
        format!("https://example.org{base_path}")
    };
    let example_preset = example_lab.get_definition().presets.first();
    let text = read_file(&site.bundled_content.join("embedding.md"), SizeLimit::POST)?
        .replace("{site}", &site_url)
        .replace(
            "{origin}",
            site_url.strip_suffix(base_path).unwrap_or(&site_url),
        )
        .replace("{lab}", example_lab.get_name())
        .replace("{preset}", example_preset.map_or("", |preset| preset.name));
    let (title, text) = markdown::split_title(&text, None);
    let post = Post {
        route: "embed/".to_owned(),
        title,
        language: Some("en".to_owned()),
        html: markdown::render_markdown(text)?,
        ..Post::default()
    };
    let article = Article::new(
        post,
        &site.base_url,
        &site.route_index,
        AutomaticLabs::default(),
    )?;
    Ok(render_article_page(
        renderer,
        &Arc::new(article),
        AdjacentPosts::default(),
    ))
}
