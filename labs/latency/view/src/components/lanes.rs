use kit_view::{ColorRole, Figure, Legend, Marker, Swatch, use_player};
use latency_model::{Readout, Run, Variant};
use leptos::prelude::*;

use crate::scene::{LaneLabels, draw_lane};

/// The scene: one lane for each variant.
#[component]
pub fn LaneList() -> impl IntoView {
    Variant::ALL
        .iter()
        .map(|&variant| view! { <LaneFigure variant /> })
        .collect_view()
}

#[component]
fn LaneFigure(variant: Variant) -> impl IntoView {
    let player = use_player::<Run>();
    let drawing = move || draw_lane(&player.frame.get(), variant);
    view! {
        <div class="lane">
            <LaneCaption variant />
            <Figure drawing />
        </div>
    }
}

/// A lane's name and readout, and its figure's text alternative.
#[component]
fn LaneCaption(variant: Variant) -> impl IntoView {
    let frame = use_player::<Run>().throttled_frame;
    let readout = Memo::new(move |_| Readout::new(&frame.get(), variant));
    let text_alternative = move || {
        let labels = LaneLabels::new(&frame.get(), variant);
        format!("{}, {}, {}", labels.limiter, labels.queue, labels.workers)
    };
    view! {
        <div class="caption">
            <span class="variant-name">{variant.get_value()}</span>
            <span class="variant-description">{variant.get_label()}</span>
            <div class="readout">
                <span class="readout-label">{move || readout.get().label}</span>
                <span class="readout-value" class:is-failure=move || readout.read().is_failure>
                    {move || readout.get().value}
                </span>
                <span class="readout-detail">{move || readout.get().detail}</span>
            </div>
            <span class="visually-hidden">{text_alternative}</span>
        </div>
    }
}

/// The meaning of the scene's markers and track colors.
#[component]
pub fn SceneLegend() -> impl IntoView {
    let entries = vec![
        (Swatch::Marker(Marker::Active), "request"),
        (Swatch::Marker(Marker::Waiting), "waiting"),
        (Swatch::Marker(Marker::Succeeded), "answered"),
        (Swatch::Marker(Marker::Failed), "refused or late"),
        (Swatch::Marker(Marker::Retry), "retry"),
        (Swatch::Marker(Marker::Abandoned), "abandoned"),
        (Swatch::Area(ColorRole::Medium), "serialising"),
        (Swatch::Area(ColorRole::Strong), "downstream trip"),
        (Swatch::Area(ColorRole::Soft), "useful work"),
    ];
    view! { <Legend entries /> }
}
