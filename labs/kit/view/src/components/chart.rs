use leptos::prelude::*;

use super::figure::Figure;
use super::legend::{Legend, Swatch};
use super::table::{Table, TableRows};
use crate::drawing::Drawing;
use crate::runtime::use_host;

/// A chart with its title, and its data as a collapsed table.
#[component]
pub fn Chart(
    /// The caption.
    #[prop(into)]
    title: Signal<String>,
    /// The entries of a [`Legend`] between the title and the chart.
    #[prop(into, optional)]
    legend: Signal<Vec<(Swatch, &'static str)>>,
    /// The result of [`draw_chart`](crate::draw_chart).
    #[prop(into)]
    drawing: Signal<Drawing>,
    /// The same data as text. It is read only while the table is open.
    #[prop(into)]
    rows: Signal<TableRows>,
    /// Content between the title and the legend.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    let host = use_host();
    let is_table_open = RwSignal::new(false);
    let legend = Memo::new(move |_| legend.get());
    view! {
        <figure class="chart">
            <figcaption>{title}</figcaption>
            {children.map(|children| children())}
            <Legend entries=legend />
            <div class="plot">
                <Figure drawing />
            </div>
            <details on:toggle:target=move |event| is_table_open.set(event.target().open())>
                <summary>"Show as a table"</summary>
                // A static render has no script to add the table later.
                <Show when=move || is_table_open.get() || !host.is_interactive>
                    <Table label="Chart data" rows />
                </Show>
            </details>
        </figure>
    }
    .into_any()
}
