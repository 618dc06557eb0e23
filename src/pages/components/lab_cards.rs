//! The cards that link to the labs.

use leptos::prelude::*;

use super::base::{HeadingLevel, ItemHeading, use_site};
use super::lab_element::render_poster;
use crate::registry::RegisteredLab;

/// A card for each enabled lab.
#[component]
pub fn LabCards(heading_level: HeadingLevel) -> impl IntoView {
    let cards = use_site()
        .iter_labs()
        .map(|lab| view! { <LabCard lab heading_level /> })
        .collect_view();
    view! { <ul class="cards" lang="en">{cards}</ul> }
}

#[component]
fn LabCard(lab: &'static RegisteredLab, heading_level: HeadingLevel) -> impl IntoView {
    let definition = lab.get_definition();
    let href = use_site().base_url.resolve_path(&lab.get_route());
    view! {
        <li>
            <div class="card-preview" aria-hidden="true" inert inner_html=render_poster(lab)></div>
            <div>
                <p class="section-label">{definition.title}</p>
                <ItemHeading level=heading_level>
                    <a href=href>{definition.question}</a>
                </ItemHeading>
                <p>{lab.get_definition().tagline}</p>
            </div>
        </li>
    }
}
