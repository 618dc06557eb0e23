use leptos::prelude::*;
use rails_model::{Cell, DetailItem, Rail, Source, list_detail_items};

use crate::state::use_rails_state;

/// Every property of a rail, with its note and sources.
#[component]
pub fn RailDetails(
    /// The rail whose row is expanded.
    rail: &'static Rail,
) -> impl IntoView {
    // The payment affects only sort values, which are not displayed.
    let payment = use_rails_state().payment.get_untracked();
    let entries = list_detail_items(rail, payment)
        .into_iter()
        .map(|item| view! { <DetailEntry item /> })
        .collect_view();
    view! {
        <div class="rail-details">
            <span class="rail-description">{rail.about}</span>
            {entries}
        </div>
    }
}

#[component]
fn DetailEntry(
    /// A property, or a difference from the cheatsheet.
    item: DetailItem,
) -> impl IntoView {
    let DetailItem { heading, cell } = item;
    let Cell {
        text, provenance, ..
    } = cell;
    let is_difference = text.is_empty();
    let value = (!is_difference).then(|| view! { <span class="heading">{text}</span> });
    let note = (!provenance.note.is_empty()).then(|| view! { <span>{provenance.note}</span> });
    let citations = provenance
        .sources
        .iter()
        .map(|&source| view! { <Citation source /> })
        .collect_view();
    view! {
        <div class="detail-item" class:is-difference=is_difference>
            <span class="muted">{heading}</span>
            {value}
            {note}
            {citations}
        </div>
    }
}

#[component]
fn Citation(
    /// The source to name. It is linked if it has a URL.
    source: &'static Source,
) -> impl IntoView {
    let href = (!source.url.is_empty()).then_some(source.url);
    let date = if source.date.is_empty() {
        "undated"
    } else {
        source.date
    };
    let metadata = format!(" · {date} · {}", source.confidence.get_label());
    view! {
        <div class="source">
            <a href=href rel="noreferrer">
                {source.name}
            </a>
            <span>{metadata}</span>
        </div>
    }
}
