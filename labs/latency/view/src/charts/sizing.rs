//! The charts of a sizing result: refusals over time, and a heat map of other buckets' refusals.

use kit_model::SECOND;
use kit_model::format::{format_count, format_percent_adaptive};
use kit_view::{Axis, ColorRole, Drawing, Swatch, TableRows, TextAnchor, create_row, draw_chart};
use latency_model::format::{format_axis_time, format_file_time};
use latency_model::sizing::{GRID_SIZE, SizingResult};

use super::common::create_labeled_row;

pub fn format_refusal_title(result: &SizingResult) -> String {
    let bin_duration_secs_text = format_count(result.bin_duration / SECOND);
    format!("When: requests in each {bin_duration_secs_text} s")
}

pub fn create_refusal_legend() -> Vec<(Swatch, &'static str)> {
    vec![
        (Swatch::Area(ColorRole::Active), "admitted"),
        (Swatch::Area(ColorRole::Failed), "refused"),
    ]
}

pub fn draw_refusal_chart(result: &SizingResult) -> Drawing {
    let bin_count = result.bins.len() as u64;
    let create_tick = |bin_index: u64| {
        let time = result.start_time + result.bin_duration * bin_index;
        (
            bin_index as f64,
            format_axis_time(time, result.bin_duration * bin_count),
        )
    };
    let x_axis = Axis {
        range: 0.0..bin_count as f64,
        ticks: vec![
            create_tick(0),
            create_tick(bin_count / 2),
            create_tick(bin_count),
        ],
    };
    let peak_count = result
        .bins
        .iter()
        .map(|bin| bin.request_count)
        .max()
        .unwrap_or(0);
    let y_axis = Axis::from_rounded_max(u64::from(peak_count), format_count);
    // The minimum height keeps a single refusal visible.
    let min_refusal_height = f64::from(peak_count) / 60.0;
    draw_chart(&x_axis, &y_axis, |plot| {
        for (index, bin) in result.bins.iter().enumerate() {
            let left = index as f64;
            let right = left + 0.8;
            let total = f64::from(bin.request_count);
            let admitted = f64::from(bin.request_count - bin.refused_count);
            plot.draw_bar([(left, 0.0), (right, admitted)], ColorRole::Active);
            if bin.refused_count > 0 {
                let bottom = admitted.min(total - min_refusal_height).max(0.0);
                plot.draw_bar([(left, bottom), (right, total)], ColorRole::Failed);
            }
        }
    })
}

pub fn list_refusal_rows(result: &SizingResult) -> TableRows {
    let mut rows = vec![create_row(["From", "Requests", "Refused"])];
    for (index, bin) in (0_u64..).zip(&result.bins) {
        rows.push(vec![
            format_file_time(result.start_time + result.bin_duration * index),
            format_count(u64::from(bin.request_count)),
            format_count(u64::from(bin.refused_count)),
        ]);
    }
    rows
}

pub fn format_grid_title(result: &SizingResult) -> String {
    let qualifier = if result.is_sized_for_worst_case() {
        " at worst"
    } else {
        ""
    };
    format!("Share refused{qualifier}, by rate and bucket size")
}

pub fn create_grid_legend() -> Vec<(Swatch, &'static str)> {
    vec![
        (Swatch::Area(ColorRole::Succeeded), "none"),
        (Swatch::Area(ColorRole::Medium), "refused"),
    ]
}

pub fn draw_grid_chart(result: &SizingResult) -> Drawing {
    let grid = &result.grid;
    let request_count = u64::from(result.totals.request_count);
    let axis = Axis::from_range(0.0..GRID_SIZE as f64);
    draw_chart(&axis, &axis, |plot| {
        for (row_index, refused_counts) in grid.refused_counts.iter().enumerate() {
            let y = row_index as f64;
            let rate_label = format!("{}/s", grid.rates[row_index]);
            plot.draw_label((0.0, y + 0.5), TextAnchor::End, rate_label);
            // The grid is square, so the row's index also selects a column to label.
            let burst_label = format_count(grid.bursts[row_index]);
            plot.draw_label((y + 0.5, -0.4), TextAnchor::Middle, burst_label);
            for (column_index, &refused_count) in refused_counts.iter().enumerate() {
                let x = column_index as f64;
                let color = get_cell_color(refused_count, request_count);
                let percent = format_percent_adaptive(refused_count, request_count);
                plot.draw_bar([(x + 0.02, y + 0.04), (x + 0.98, y + 0.96)], color);
                plot.draw_label((x + 0.5, y + 0.5), TextAnchor::Middle, percent);
            }
        }
    })
}

pub fn list_grid_rows(result: &SizingResult) -> TableRows {
    let grid = &result.grid;
    let mut rows = vec![create_labeled_row(
        "Refused with a bucket of",
        grid.bursts.map(format_count),
    )];
    for (rate, refused_counts) in grid.rates.iter().zip(grid.refused_counts) {
        rows.push(create_labeled_row(
            format!("{rate}/s"),
            refused_counts.map(format_count),
        ));
    }
    rows
}

/// `latency.css` maps the grey roles to a scale of red.
fn get_cell_color(refused_count: u64, request_count: u64) -> ColorRole {
    if refused_count == 0 {
        return ColorRole::Succeeded;
    }
    let refused_permille = refused_count * 1_000 / request_count;
    match refused_permille {
        0..10 => ColorRole::Faint,
        10..100 => ColorRole::Soft,
        100..300 => ColorRole::Medium,
        _ => ColorRole::Strong,
    }
}
