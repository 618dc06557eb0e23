//! The chart of each rail's time to credit. It is the same for every payment.

use kit_model::SECOND;
use kit_view::{Axis, ColorRole, Drawing, TableRows, TextAnchor, create_row, draw_chart};
use rails_model::{Column, Delay, Payment, RAILS, Rail, SortOrder};

use super::log_scale::{create_log_axis, to_log_scale};

/// In decades. A single value would otherwise have no width.
const MIN_BAR_WIDTH: f64 = 0.1;
/// In rows.
const BAR_HALF_HEIGHT: f64 = 0.22;

pub fn draw_time_chart(payment: Payment) -> Drawing {
    let ticks = [(1, "1 s"), (60, "1 min"), (3_600, "1 h"), (86_400, "T+1")];
    let x_axis = create_log_axis(0, 7 * 86_400, &ticks);
    let y_axis = Axis::from_range(0.0..RAILS.len() as f64);
    draw_chart(&x_axis, &y_axis, |plot| {
        for (index, rail) in list_rails_by_credit_time(payment).into_iter().enumerate() {
            let y = (RAILS.len() - index) as f64 - 0.5;
            plot.draw_label((0.0, y), TextAnchor::End, rail.name);
            let Some(range) = rail.credit.value.and_then(Delay::to_duration_range) else {
                plot.draw_label((0.0, y), TextAnchor::Start, "unknown");
                continue;
            };
            let right = to_log_scale(*range.end() / SECOND);
            let left = to_log_scale(*range.start() / SECOND).min(right - MIN_BAR_WIDTH);
            let color = if rail.credit.provenance.is_unverified() {
                ColorRole::Medium
            } else {
                ColorRole::Active
            };
            plot.draw_bar(
                [(left, y + BAR_HALF_HEIGHT), (right, y - BAR_HALF_HEIGHT)],
                color,
            );
        }
    })
}

pub fn create_time_rows(payment: Payment) -> TableRows {
    let columns = [Column::Name, Column::Credit];
    let mut rows = vec![create_row(columns.map(Column::get_label))];
    for rail in list_rails_by_credit_time(payment) {
        rows.push(create_row(
            columns.map(|column| column.create_cell(rail, payment).to_plain_text()),
        ));
    }
    rows
}

fn list_rails_by_credit_time(payment: Payment) -> Vec<&'static Rail> {
    let mut rails: Vec<_> = RAILS.iter().collect();
    SortOrder::from_column(Column::Credit).sort_rails(&mut rails, payment);
    rails
}
