//! The table of rails, filtered and sorted according to the settings.

use kit_model::Settings;

use crate::column::Column;
use crate::config::{read_compared_rails, read_payment, read_sort_order};
use crate::data::RAILS;
use crate::params::{COLUMNS, FAMILY, FIND, NEEDS, Requirement};
use crate::payment::Payment;
use crate::rail::{Hours, Rail};
use crate::search::is_search_match;
use crate::sort_order::SortOrder;

/// The rows and columns that the settings select.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub payment: Payment,
    pub sort_order: SortOrder,
    /// [`Column::Name`], and then the selected columns.
    pub columns: Vec<Column>,
    pub rows: Vec<&'static Rail>,
    /// The filters do not apply to these.
    pub compared_rails: Vec<&'static Rail>,
}

impl Table {
    pub fn new(settings: &Settings) -> Self {
        let payment = read_payment(settings);
        let sort_order = read_sort_order(settings);
        let mut rows: Vec<_> = RAILS
            .iter()
            .filter(|rail| is_filter_match(rail, settings, payment))
            .collect();
        sort_order.sort_rails(&mut rows, payment);
        let selected_columns = settings.get_flags(&COLUMNS);
        let mut columns = vec![Column::Name];
        columns.extend(
            Column::OPTIONAL
                .iter()
                .filter(|column| selected_columns.contains(**column)),
        );
        Self {
            payment,
            sort_order,
            columns,
            rows,
            compared_rails: read_compared_rails(settings),
        }
    }

    /// The transposed table of `compared_rails`: one row per column, starting with its label.
    pub fn create_comparison_rows(&self) -> Vec<Vec<String>> {
        let create_row = |column: &Column| {
            let mut row = vec![column.get_label().to_owned()];
            for rail in &self.compared_rails {
                row.push(column.create_cell(rail, self.payment).to_plain_text());
            }
            row
        };
        self.columns.iter().map(create_row).collect()
    }

    /// `13 of 13 rails, sorted by time to credit, ascending.`
    pub fn format_summary(&self) -> String {
        format!(
            "{} of {} rails, sorted by {}.",
            self.rows.len(),
            RAILS.len(),
            self.sort_order.format_description()
        )
    }
}

fn is_filter_match(rail: &Rail, settings: &Settings, payment: Payment) -> bool {
    let requirements = settings.get_flags(&NEEDS);
    let is_always_open = matches!(rail.hours.value, Some(Hours::Always));
    settings.get_flags(&FAMILY).contains(rail.family)
        && (is_always_open || !requirements.contains(Requirement::AlwaysOpen))
        && (rail.is_refundable() || !requirements.contains(Requirement::Refundable))
        && is_search_match(rail, settings.get_text(&FIND), payment)
}
