use leptos::prelude::*;

use crate::drawing::{ColorRole, Marker};

/// The symbol of a legend entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Swatch {
    Marker(Marker),
    Area(ColorRole),
    Line(ColorRole),
}

#[component]
pub fn Legend(
    /// Each entry's symbol and label. If there are none, the legend is hidden.
    #[prop(into)]
    entries: Signal<Vec<(Swatch, &'static str)>>,
) -> impl IntoView {
    view! {
        <ul class="legend" hidden=move || entries.read().is_empty()>
            <For each=move || entries.get() key=|(_, label)| *label let((swatch, label))>
                <LegendEntry swatch label />
            </For>
        </ul>
    }
}

#[component]
fn LegendEntry(swatch: Swatch, label: &'static str) -> impl IntoView {
    let (class, path_data) = match swatch {
        Swatch::Marker(marker) => (marker.to_css_class().to_owned(), marker.to_path_data()),
        Swatch::Area(color) => (
            format!("area {}", color.to_css_class()),
            "M-50-35h100v70h-100z",
        ),
        Swatch::Line(color) => (format!("line {}", color.to_css_class()), "M-70 0h140"),
    };
    view! {
        <li>
            <svg viewBox="-60 -50 120 100" aria-hidden="true">
                <path class=class d=path_data />
            </svg>
            {label}
        </li>
    }
}
