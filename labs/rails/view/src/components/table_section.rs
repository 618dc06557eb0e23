//! The data table with its filters, exports and comparison.

use kit_model::{Choice, Param, ParamKind};
use kit_view::{Button, Table, download_text, use_host};
use leptos::prelude::*;
use rails_model::params::{COLUMNS, FAMILY, FIND, NEEDS, SORT};
use rails_model::{COMPILED_DATE, Column, ExportFormat, export_table};

use super::data_table::DataTable;
use super::param_field::ParamField;
use crate::state::use_rails_state;

const SORT_PLACEHOLDER: &str = "Then sort by…";

#[component]
pub fn TableSection() -> impl IntoView {
    let host = use_host();
    let table = use_rails_state().table;
    let disclaimer = format!(
        "As of {COMPILED_DATE}. These are public estimates, not a contract. Press a name for its \
         sources."
    );
    let status = move || {
        let table = table.read();
        let summary = table.format_summary();
        format!("{summary} Fees are ranked on {}.", table.payment.amount)
    };
    view! {
        <div class="results table-section">
            <div class="section-header">
                <span class="heading">"Every rail, side by side"</span>
                <span class="muted">{disclaimer}</span>
            </div>
            <div class="filters">
                <ParamField param=&FIND value=move || host.get_param_text(&FIND) />
                <FlagToggles param=&NEEDS />
            </div>
            <details>
                <summary>"Families and columns"</summary>
                <div>
                    <FlagToggles param=&FAMILY />
                    <FlagToggles param=&COLUMNS />
                </div>
            </details>
            <div class="table-status">
                <span class="muted">{status}</span>
                <SortKeySelect />
            </div>
            <div class="table-content">
                <DataTable />
                <Show when=move || table.read().rows.is_empty()>
                    <span>"No rail passes these filters."</span>
                </Show>
                <ExportButtons />
                <RailComparison />
            </div>
        </div>
    }
}

/// A toggle button for each flag of a parameter.
#[component]
fn FlagToggles(
    /// A [`ParamKind::Flags`] parameter.
    param: &'static Param,
) -> impl IntoView {
    let host = use_host();
    let ParamKind::Flags(choices) = param.kind else {
        panic!("parameter {} is not a flag set", param.name)
    };
    let flags = Memo::new(move |_| host.get_settings().read().get_flags(param));
    let render_toggle = move |(index, choice): (usize, &'static Choice)| {
        let is_pressed = move || flags.get().contains(index);
        let on_click = move || host.toggle_flag(param, index);
        view! {
            <Button is_pressed on_click>
                {choice.label}
            </Button>
        }
    };
    view! {
        <div class="flag-toggles">
            <span class="muted">{param.label}</span>
            {choices.iter().enumerate().map(render_toggle).collect_view()}
        </div>
    }
}

/// A menu that adds a sort key, for touch screens, which have no Shift key. It returns to its
/// placeholder after each selection.
#[component]
fn SortKeySelect() -> impl IntoView {
    let host = use_host();
    let table = use_rails_state().table;
    let columns = Memo::new(move |_| table.read().columns.clone());
    let add_sort_key = move |label: &str| {
        if let Some(&column) = Column::ALL
            .iter()
            .find(|column| column.get_label() == label)
        {
            let sort_order = table.get_untracked().sort_order.with_added_key(column);
            host.set_param(&SORT, &sort_order.to_param_value());
        }
    };
    view! {
        <select
            aria-label="Then sort by"
            on:change:target=move |event| {
                let select = event.target();
                add_sort_key(&select.value());
                select.set_value(SORT_PLACEHOLDER);
            }
        >
            <option selected=true>{SORT_PLACEHOLDER}</option>
            <For each=move || columns.get() key=|column| *column let(column)>
                <option>{column.get_label()}</option>
            </For>
        </select>
    }
}

#[component]
fn ExportButtons() -> impl IntoView {
    let table = use_rails_state().table;
    let render_button = move |&format: &ExportFormat| {
        let download_table = move || {
            let text = export_table(&table.get_untracked(), format);
            download_text(&format!("rails.{}", format.get_value()), &text);
        };
        view! { <Button on_click=download_table>{format.get_label()}</Button> }
    };
    view! {
        <div class="exports">
            <span class="muted">"Export"</span>
            {ExportFormat::ALL.iter().map(render_button).collect_view()}
        </div>
    }
}

/// The compared rails, side by side.
#[component]
fn RailComparison() -> impl IntoView {
    let table = use_rails_state().table;
    let can_compare = move || table.read().compared_rails.len() >= 2;
    let rows = move || table.read().create_comparison_rows();
    let render_hint =
        || view! { <span class="muted">"Tick two or three rails to compare them."</span> };
    view! {
        <Show when=can_compare fallback=render_hint>
            <div class="comparison">
                <Table label="Comparison" rows />
            </div>
        </Show>
    }
}
