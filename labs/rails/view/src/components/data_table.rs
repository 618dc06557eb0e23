//! The table of rails, which follows the sortable table of the WAI-ARIA Authoring Practices.

use kit_view::{ScrollRegion, format_aria_bool, use_host};
use leptos::ev::MouseEvent;
use leptos::prelude::*;
use rails_model::params::{COMPARE, OPEN, SORT};
use rails_model::{Column, RAILS, Rail, SortOrder, toggle_compared_rail};

use super::rail_details::RailDetails;
use crate::state::use_rails_state;

const CAPTION: &str = "Payment rails. Press a column's button to sort by it, with Shift to add it \
                       as a further key.";

/// The displayed parts of a cell. Unlike its sort value, they rarely change with the amount.
#[derive(Clone, PartialEq)]
struct CellContent {
    text: String,
    is_missing: bool,
    is_unverified: bool,
}

#[component]
pub fn DataTable() -> impl IntoView {
    let table = use_rails_state().table;
    let columns = Memo::new(move |_| table.read().columns.clone());
    let rows = Memo::new(move |_| table.read().rows.clone());
    let sort_order = Memo::new(move |_| table.read().sort_order.clone());
    let compared_rails = Memo::new(move |_| table.read().compared_rails.clone());
    view! {
        <ScrollRegion class="data-table" label="Payment rails">
            <table>
                <caption class="visually-hidden">{CAPTION}</caption>
                <thead>
                    <tr>
                        <For each=move || columns.get() key=|column| *column let(column)>
                            <ColumnHeader column sort_order />
                        </For>
                    </tr>
                </thead>
                <For each=move || rows.get() key=|rail| rail.id let(rail)>
                    <RailRow rail columns compared_rails />
                </For>
            </table>
        </ScrollRegion>
    }
}

#[component]
fn ColumnHeader(
    /// The column that a click sorts by.
    column: Column,
    /// The table's current order.
    sort_order: Memo<SortOrder>,
) -> impl IntoView {
    let host = use_host();
    let is_sorted = move || sort_order.read().find_key_index(column).is_some();
    // Only one header may have `aria-sort`. The live region announces the other keys.
    let direction = move || {
        let first_key = sort_order.read().keys.first().copied();
        first_key
            .filter(|key| key.column == column)
            .map(|key| key.get_direction_name())
    };
    let sort_by_column = move |event: MouseEvent| {
        let previous = sort_order.get_untracked();
        let next = if event.shift_key() {
            previous.with_added_key(column)
        } else {
            previous.with_only_key(column)
        };
        host.set_param(&SORT, &next.to_param_value());
    };
    view! {
        <th scope="col" class=get_column_class(column) aria-sort=direction>
            <button type="button" on:click=sort_by_column>
                {column.get_label()}
                <span class="sort-indicator" class:is-sorted=is_sorted aria-hidden="true">
                    {move || format_sort_indicator(&sort_order.read(), column)}
                </span>
            </button>
        </th>
    }
}

/// A rail's row, and the expandable row of its details.
#[component]
fn RailRow(
    /// The rail to display.
    rail: &'static Rail,
    /// The displayed columns, starting with the name.
    columns: Memo<Vec<Column>>,
    /// The rails in the comparison.
    compared_rails: Memo<Vec<&'static Rail>>,
) -> impl IntoView {
    let host = use_host();
    let flag_index = RAILS
        .iter()
        .position(|other| other == rail)
        .expect("every row is in RAILS");
    let is_expanded = Memo::new(move |_| {
        host.get_settings()
            .read()
            .get_flags(&OPEN)
            .contains(flag_index)
    });
    let is_compared = move || compared_rails.read().contains(&rail);
    let toggle_comparison = move |_: MouseEvent| {
        let value = toggle_compared_rail(&compared_rails.get_untracked(), rail);
        host.set_param(&COMPARE, &value);
    };
    let data_columns = move || columns.get().split_off(1);
    let column_count = move || columns.read().len();
    view! {
        <tbody>
            <tr>
                <th scope="row">
                    <button
                        type="button"
                        class="compare-toggle"
                        aria-label=format!("Compare {}", rail.name)
                        aria-pressed=move || format_aria_bool(is_compared())
                        on:click=toggle_comparison
                    ></button>
                    <button
                        type="button"
                        aria-expanded=move || format_aria_bool(is_expanded.get())
                        on:click=move |_| host.toggle_flag(&OPEN, flag_index)
                    >
                        {rail.name}
                    </button>
                </th>
                <For each=data_columns key=|column| *column let(column)>
                    <DataCell rail column />
                </For>
            </tr>
            <tr hidden=move || !is_expanded.get()>
                <Show when=move || is_expanded.get()>
                    <td class="detail-cell" colspan=column_count>
                        <RailDetails rail />
                    </td>
                </Show>
            </tr>
        </tbody>
    }
}

#[component]
fn DataCell(
    /// The cell's row.
    rail: &'static Rail,
    /// The cell's column.
    column: Column,
) -> impl IntoView {
    let payment = use_rails_state().payment;
    let content = Memo::new(move |_| {
        // Only the fee depends on the payment.
        let payment = if column == Column::Fee {
            payment.get()
        } else {
            payment.get_untracked()
        };
        let cell = column.create_cell(rail, payment);
        CellContent {
            is_missing: cell.sort_value.is_none(),
            is_unverified: cell.provenance.is_unverified(),
            text: cell.text,
        }
    });
    view! {
        <td class=get_column_class(column)>
            <span class:muted=move || content.read().is_missing>{move || content.get().text}</span>
            <Show when=move || content.read().is_unverified>
                <span class="caveat">" unverified"</span>
            </Show>
        </td>
    }
}

fn get_column_class(column: Column) -> Option<&'static str> {
    matches!(column, Column::Fee | Column::Min | Column::Max).then_some("number")
}

/// An arrow, followed by the key's priority if there are several keys.
fn format_sort_indicator(sort_order: &SortOrder, column: Column) -> String {
    let Some(index) = sort_order.find_key_index(column) else {
        return "↕".to_owned();
    };
    let arrow = if sort_order.keys[index].is_descending {
        "↓"
    } else {
        "↑"
    };
    if sort_order.keys.len() > 1 {
        format!("{arrow}{}", index + 1)
    } else {
        arrow.to_owned()
    }
}
