use leptos::prelude::*;

use super::containers::ScrollRegion;

/// Text cells. The first row holds the column headers, and each other row starts with its header.
pub type TableRows = Vec<Vec<String>>;

/// Creates a row of [`TableRows`].
pub fn create_row(cells: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    cells.into_iter().map(Into::into).collect()
}

/// A table of numbers, in a region that scrolls if the table does not fit.
#[component]
pub fn Table(
    /// The accessible name.
    label: &'static str,
    /// The cells.
    #[prop(into)]
    rows: Signal<TableRows>,
) -> impl IntoView {
    let rows = Memo::new(move |_| rows.get());
    let header_row = move || rows.read().first().cloned().map(render_header_row);
    let body_rows = move || {
        rows.get()
            .into_iter()
            .skip(1)
            .map(render_body_row)
            .collect_view()
    };
    view! {
        <ScrollRegion class="table" label>
            <table>
                <thead>{header_row}</thead>
                <tbody>{body_rows}</tbody>
            </table>
        </ScrollRegion>
    }
}

fn render_header_row(cells: Vec<String>) -> impl IntoView {
    let headers = cells
        .into_iter()
        .map(|text| view! { <th scope="col">{text}</th> });
    view! { <tr>{headers.collect_view()}</tr> }
}

fn render_body_row(cells: Vec<String>) -> impl IntoView {
    let mut cells = cells.into_iter();
    let header = cells.next();
    let data_cells = cells.map(|text| view! { <td>{text}</td> }).collect_view();
    view! {
        <tr>
            <th scope="row">{header}</th>
            {data_cells}
        </tr>
    }
}
