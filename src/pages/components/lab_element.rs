//! Labs in pages: the custom element that embedders use, containing a static render.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use html_escape::encode_double_quoted_attribute;
use kit_model::{PRESET_PARAM_NAME, Settings};
use kit_view::{DisplayMode, render_static_html};
use leptos::either::Either;
use leptos::prelude::*;

use super::base::{RawHtml, use_site};
use crate::html::{Body, Segment};
use crate::registry::RegisteredLab;
use crate::site::Site;

/// Rendered elements by start tag, since many posts may contain the same simulation run.
#[derive(Clone, Default)]
pub struct LabElementCache(Arc<Mutex<HashMap<String, String>>>);

impl LabElementCache {
    fn lock_entries(&self) -> MutexGuard<'_, HashMap<String, String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A lab's custom element. Its tag name and attributes are data, so they are formatted as text.
#[component]
fn LabElement(
    lab: &'static RegisteredLab,
    /// `chrome` defaults to `compact`, and `class` is ignored.
    attributes: Vec<(String, String)>,
) -> impl IntoView {
    let attributes: Vec<_> = attributes
        .iter()
        .map(|(name, value)| (name.as_str(), value.as_str()))
        .collect();
    let chrome = attributes
        .iter()
        .find(|(name, _)| *name == "chrome")
        .map_or("compact", |(_, value)| value);
    let tag_name = lab.get_tag_name();
    let other_attributes = attributes
        .iter()
        .filter(|(name, _)| !matches!(*name, "chrome" | "class"));
    let attribute_html: String = [("class", "lab-host"), ("chrome", chrome)]
        .iter()
        .chain(other_attributes)
        .map(|(name, value)| format!(" {name}=\"{}\"", encode_double_quoted_attribute(value)))
        .collect();
    let start_tag = format!("<{tag_name}{attribute_html}>");

    let cache = expect_context::<LabElementCache>();
    let cached_html = cache.lock_entries().get(&start_tag).cloned();
    let html = cached_html.unwrap_or_else(|| {
        let pairs: Vec<_> = attributes
            .iter()
            .copied()
            .filter(|(name, _)| lab.get_definition().has_param(name))
            .collect();
        let page_url = use_site().base_url.resolve_path(&lab.get_route());
        let content = render_lab(lab, &pairs, DisplayMode::from_attribute(chrome), &page_url);
        let html = format!("{start_tag}{content}</{tag_name}>");
        cache.lock_entries().insert(start_tag, html.clone());
        html
    });
    view! { <RawHtml html /> }
}

/// Renders only the scene of `lab`, for its card.
pub fn render_poster(lab: &RegisteredLab) -> String {
    let pairs = Vec::from_iter(
        lab.view
            .poster_preset
            .map(|preset| (PRESET_PARAM_NAME, preset)),
    );
    render_lab(lab, &pairs, DisplayMode::Poster, "")
}

/// Runs `lab` with the settings in `pairs`, skipping invalid ones, and renders it to static HTML.
fn render_lab(
    lab: &RegisteredLab,
    pairs: &[(&str, &str)],
    mode: DisplayMode,
    page_url: &str,
) -> String {
    let (settings, _) = Settings::parse_lenient(lab.get_definition(), pairs);
    render_static_html(*lab.view, settings, mode, page_url)
}

#[component]
fn NoScriptNotice() -> impl IntoView {
    view! {
        <noscript>
            <small class="no-script" lang="en">
                "This is a static picture of a real run. Its controls need JavaScript."
            </small>
        </noscript>
    }
}

/// A lab that is the main content of its page.
#[component]
pub fn StandaloneLab(
    lab: &'static RegisteredLab,
    /// The attributes of its element.
    attributes: &'static [(&'static str, &'static str)],
) -> impl IntoView {
    let attributes = attributes
        .iter()
        .map(|(name, value)| (name.to_string(), value.to_string()))
        .collect();
    view! {
        <div class="lab-container"><LabElement lab attributes /></div>
        <div><NoScriptNotice /></div>
    }
}

/// The HTML of a body, with its labs.
#[component]
pub fn BodyContent(segments: Vec<Segment>) -> impl IntoView {
    let site = use_site();
    let render_segment = |segment| match segment {
        Segment::Html(html) => Some(Either::Left(view! { <RawHtml html /> })),
        Segment::Lab(tag) => site.find_lab(&tag.name).map(|lab| {
            Either::Right(view! {
                <LabElement lab attributes=tag.attributes />
                <NoScriptNotice />
            })
        }),
    };
    segments
        .into_iter()
        .filter_map(render_segment)
        .collect_view()
}

/// The distinct enabled labs in `body`, in order of first appearance.
pub fn list_body_labs(site: &Site, body: &Body) -> Vec<&'static RegisteredLab> {
    let mut labs: Vec<&RegisteredLab> = Vec::new();
    for tag in body.iter_lab_tags() {
        if labs.iter().all(|lab| lab.get_name() != tag.name) {
            labs.extend(site.find_lab(&tag.name));
        }
    }
    labs
}
