//! The lab index, and each lab's own page.

use leptos::prelude::*;

use super::components::{BodyContent, HeadingLevel, LabCards, PageHeader, StandaloneLab};
use super::layout::{PageKind, PageMetadata};
use super::renderer::{PageRenderer, RenderedPage};
use crate::html::Segment;
use crate::registry::{RegisteredLab, format_allowed_values};
use crate::site::LabGuide;

const INDEX_SUMMARY: &str = "Simulations to break, mend and put in your own pages.";

pub fn render_lab_index(renderer: &PageRenderer) -> RenderedPage {
    let metadata = PageMetadata {
        route: "labs/".to_owned(),
        title: Some("Labs".to_owned()),
        description: Some(INDEX_SUMMARY.to_owned()),
        labs: renderer.site.iter_labs().collect(),
        ..PageMetadata::default()
    };
    renderer.render_page(metadata, || {
        view! {
            <PageHeader title="Labs">{INDEX_SUMMARY}</PageHeader>
            <LabCards heading_level=HeadingLevel::H2 />
        }
    })
}

pub fn render_lab_page(renderer: &PageRenderer, guide: &LabGuide) -> RenderedPage {
    let lab = guide.lab;
    let definition = lab.get_definition();
    let metadata = PageMetadata {
        route: lab.get_route(),
        title: Some(definition.title.to_owned()),
        description: Some(format!("{} {}", definition.question, definition.tagline)),
        language: Some("en".to_owned()),
        kind: PageKind::Lab,
        labs: vec![lab],
        ..PageMetadata::default()
    };
    let guide_segments = guide.body.segments.clone();
    renderer.render_page(metadata, || view! { <LabPage lab guide_segments /> })
}

#[component]
fn LabPage(lab: &'static RegisteredLab, guide_segments: Vec<Segment>) -> impl IntoView {
    let definition = lab.get_definition();
    view! {
        <article class="lab-page">
            <header>
                <h1>{definition.question}</h1>
                <p>{definition.tagline}</p>
            </header>
            <StandaloneLab lab attributes=&[("chrome", "page"), ("from-address", "")] />
            <div class="prose">
                <BodyContent segments=guide_segments />
                <ParameterReference lab />
            </div>
        </article>
    }
}

/// The last section of every guide, generated from the lab's definition.
#[component]
fn ParameterReference(lab: &'static RegisteredLab) -> impl IntoView {
    let definition = lab.get_definition();
    let rows = definition.params.iter().map(|param| {
        view! {
            <tr>
                <th scope="row"><code>{param.name}</code></th>
                <td>{param.default}</td>
                <td>{format_allowed_values(&param.kind)}</td>
                <td>{param.help}</td>
            </tr>
        }
    });
    let presets = definition.presets.iter().map(|preset| {
        let href = format!("?preset={}", preset.name);
        view! { <li><a href=href><code>{preset.name}</code></a> ": " {preset.description}</li> }
    });
    view! {
        <h2 id="parameters">"Parameters"</h2>
        <p>
            "Each works in this page's address, as an attribute of "
            <code>{format!("<{}>", lab.get_tag_name())}</code> ", and after "
            <code>{format!("fieldlab run {}", lab.get_name())}</code> "."
        </p>
        <div class="scroll wide" tabindex="0">
            <table>
                <thead>
                    <tr><th>"Name"</th> <th>"Default"</th> <th>"Values"</th> <th>"Meaning"</th></tr>
                </thead>
                <tbody>{rows.collect_view()}</tbody>
            </table>
        </div>
        <p><code>"preset"</code> " sets several at once. Any parameter given beside it wins."</p>
        <ul>{presets.collect_view()}</ul>
    }
}
