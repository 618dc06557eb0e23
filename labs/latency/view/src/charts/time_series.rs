//! The charts of mean latency and of attempts over time.

use std::mem;

use kit_model::format::{format_count, format_duration};
use kit_model::{Nanos, SECOND, Simulation};
use kit_view::{Axis, ColorRole, Drawing, Plot, Swatch, TableRows, draw_chart};
use latency_model::format::format_optional_duration;
use latency_model::{BIN_COUNT, Run, TimeBin, Variant};

use super::common::{
    Series, create_duration_axis, create_labeled_row, create_legend, create_variant_header,
    stack_values,
};

/// A latency line is broken after this many consecutive bins without an answer. A line across a
/// longer gap would suggest answers that did not occur.
const LINE_BREAK_BIN_COUNT: usize = 4;

/// In the order of [`list_attempt_counts`].
const ATTEMPT_SERIES: [Series; 3] = [
    Series::new("admitted", ColorRole::Active),
    Series::new("retry admitted", ColorRole::Retry),
    Series::new("refused", ColorRole::Failed),
];

pub fn create_latency_legend() -> Vec<(Swatch, &'static str)> {
    Variant::ALL
        .iter()
        .map(|&variant| {
            (
                Swatch::Line(get_variant_color(variant)),
                variant.get_value(),
            )
        })
        .collect()
}

pub fn draw_latency_chart(run: &Run) -> Drawing {
    let min_axis_max = run.lanes[Variant::Chatty].costs.get_service_time() * 2;
    let max_latency = Variant::ALL
        .iter()
        .flat_map(|&variant| get_started_bins(run, variant))
        .filter_map(TimeBin::get_mean_latency)
        .fold(min_axis_max, Nanos::max);
    draw_chart(
        &create_time_axis(run),
        &create_duration_axis(max_latency),
        |plot| {
            for &variant in Variant::ALL {
                draw_latency_line(plot, run, variant);
            }
        },
    )
}

pub fn list_latency_rows(run: &Run) -> TableRows {
    let mut rows = vec![create_variant_header("From")];
    for index in 0..get_started_bins(run, Variant::Chatty).len() {
        let start = format_duration(get_bin_start(run, index));
        let means = run
            .lanes
            .values()
            .map(|lane| format_optional_duration(lane.metrics.bins[index].get_mean_latency()));
        rows.push(create_labeled_row(start, means));
    }
    rows
}

pub fn create_attempt_legend() -> Vec<(Swatch, &'static str)> {
    create_legend(&ATTEMPT_SERIES)
}

pub fn draw_attempt_chart(run: &Run) -> Drawing {
    let bins = get_started_bins(run, Variant::Chatty);
    let bin_width = get_bin_duration(run).as_f64();
    let bins_per_second = SECOND.as_f64() / bin_width;
    let peak_count = bins
        .iter()
        .map(|bin| list_attempt_counts(bin).iter().sum::<u64>())
        .max()
        .unwrap_or(0);
    let peak_rate = (peak_count as f64 * bins_per_second).ceil() as u64;
    let y_axis = Axis::from_rounded_max(peak_rate.max(2 * run.config.load.floor()), format_count);
    draw_chart(&create_time_axis(run), &y_axis, |plot| {
        for (index, bin) in bins.iter().enumerate() {
            let left = get_bin_start(run, index).as_f64();
            let right = left + bin_width * 0.8;
            for (counts, color) in stack_values(&list_attempt_counts(bin), &ATTEMPT_SERIES) {
                let bottom = counts.start * bins_per_second;
                let top = counts.end * bins_per_second;
                plot.draw_bar([(left, bottom), (right, top)], color);
            }
        }
    })
}

pub fn list_attempt_rows(run: &Run) -> TableRows {
    let first_header = format!("Count in {} from", format_duration(get_bin_duration(run)));
    let mut rows = vec![create_labeled_row(
        first_header,
        ATTEMPT_SERIES.map(|series| series.label),
    )];
    for (index, bin) in get_started_bins(run, Variant::Chatty).iter().enumerate() {
        let start = format_duration(get_bin_start(run, index));
        rows.push(create_labeled_row(
            start,
            list_attempt_counts(bin).map(format_count),
        ));
    }
    rows
}

fn draw_latency_line(plot: &mut Plot, run: &Run, variant: Variant) {
    let color = get_variant_color(variant);
    let mut points = Vec::new();
    let mut empty_bin_count = 0;
    for (index, bin) in get_started_bins(run, variant).iter().enumerate() {
        if let Some(mean) = bin.get_mean_latency() {
            let center_time = get_bin_start(run, index) + get_bin_duration(run) / 2;
            points.push((center_time.as_f64(), mean.as_f64()));
            empty_bin_count = 0;
        } else {
            empty_bin_count += 1;
        }
        if empty_bin_count == LINE_BREAK_BIN_COUNT {
            plot.draw_line(mem::take(&mut points), color);
        }
    }
    plot.draw_line(points, color);
}

fn get_variant_color(variant: Variant) -> ColorRole {
    match variant {
        Variant::Chatty => ColorRole::Strong,
        Variant::Batched => ColorRole::Medium,
        Variant::Lean => ColorRole::Active,
    }
}

fn list_attempt_counts(bin: &TimeBin) -> [u64; 3] {
    [
        bin.admitted_first_attempt_count,
        bin.admitted_retry_count,
        bin.refused_count,
    ]
}

/// An axis in nanoseconds over the entire run, with at most five ticks at round times.
fn create_time_axis(run: &Run) -> Axis {
    let end_time = run.get_end_time();
    let magnitude = Nanos(10_u64.pow((end_time.0 / 5).max(1).ilog10()));
    let tick_interval = [magnitude, magnitude * 2, magnitude * 5]
        .into_iter()
        .find(|interval| *interval * 5 > end_time)
        .unwrap_or(magnitude * 10);
    let last_tick_index: u64 = end_time / tick_interval;
    let ticks = (0..=last_tick_index)
        .map(|index| tick_interval * index)
        .map(|time| (time.as_f64(), format!("{} s", time.to_decimal_secs())))
        .collect();
    Axis {
        range: 0.0..end_time.as_f64(),
        ticks,
    }
}

/// The bins that start before the current time.
fn get_started_bins(run: &Run, variant: Variant) -> &[TimeBin] {
    let started_count = run.get_time().div_ceil(get_bin_duration(run)) as usize;
    &run.lanes[variant].metrics.bins[..started_count.min(BIN_COUNT)]
}

/// The same in every lane.
fn get_bin_duration(run: &Run) -> Nanos {
    run.lanes[Variant::Chatty].metrics.bin_duration
}

fn get_bin_start(run: &Run, index: usize) -> Nanos {
    get_bin_duration(run) * index as u64
}
