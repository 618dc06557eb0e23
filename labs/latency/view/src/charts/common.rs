//! Helpers shared by the charts.

use std::ops::Range;

use kit_model::Nanos;
use kit_model::format::format_duration;
use kit_view::{Axis, ColorRole, Plot, Swatch, TextAnchor};
use latency_model::Variant;

/// One series of a stacked bar chart.
pub struct Series {
    pub label: &'static str,
    pub color: ColorRole,
}

impl Series {
    pub const fn new(label: &'static str, color: ColorRole) -> Self {
        Self { label, color }
    }
}

pub fn create_legend(series: &[Series]) -> Vec<(Swatch, &'static str)> {
    series
        .iter()
        .map(|series| (Swatch::Area(series.color), series.label))
        .collect()
}

/// The range and the color of each non-zero item of `values`, stacked from 0.
pub fn stack_values(values: &[u64], series: &[Series]) -> Vec<(Range<f64>, ColorRole)> {
    let mut segments = Vec::new();
    let mut total = 0_u64;
    for (&value, series) in values.iter().zip(series) {
        if value > 0 {
            segments.push((total as f64..(total + value) as f64, series.color));
        }
        total += value;
    }
    segments
}

/// An axis in nanoseconds, from 0 to at least `max_duration`.
pub fn create_duration_axis(max_duration: Nanos) -> Axis {
    Axis::from_rounded_max(max_duration.0, |nanos| format_duration(Nanos(nanos)))
}

/// A y axis with one row of height 1 for each variant.
pub fn create_variant_axis() -> Axis {
    Axis::from_range(0.0..Variant::ALL.len() as f64)
}

/// The bottom of the row for `variant` on [`create_variant_axis`]. The first variant is at the top.
pub fn get_row_bottom(variant: Variant) -> f64 {
    (Variant::ALL.len() - 1 - usize::from(variant)) as f64
}

pub fn draw_variant_labels(plot: &mut Plot, x_axis: &Axis) {
    for &variant in Variant::ALL {
        let position = (x_axis.range.start, get_row_bottom(variant) + 0.4);
        plot.draw_label(position, TextAnchor::End, variant.get_value());
    }
}

/// A table row: `header`, then `cells`.
pub fn create_labeled_row(
    header: impl Into<String>,
    cells: impl IntoIterator<Item = impl Into<String>>,
) -> Vec<String> {
    let mut row: Vec<String> = vec![header.into()];
    for cell in cells {
        row.push(cell.into());
    }
    row
}

/// The header row of a table with a column for each variant.
pub fn create_variant_header(first_header: &str) -> Vec<String> {
    create_labeled_row(
        first_header,
        Variant::ALL.iter().map(|variant| variant.get_value()),
    )
}
