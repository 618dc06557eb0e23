//! The chart of each lane's latency distribution, on a logarithmic axis.

use std::f64::consts::LN_10;

use enum_map::EnumMap;
use kit_model::Nanos;
use kit_model::format::{format_count, format_duration};
use kit_view::{Axis, ColorRole, Drawing, Swatch, TableRows, draw_chart};
use latency_model::{Run, Variant};

use super::common::{
    create_labeled_row, create_variant_axis, create_variant_header, draw_variant_labels,
    get_row_bottom,
};

const BARS_PER_DECADE: usize = 16;
/// The ratio of a bar's upper bound to its lower bound: the 16th root of 10.
const BAR_RATIO: f64 = 1.154_781_984_689_458_3;
const MARKED_PERCENTILES: [u64; 3] = [50, 95, 99];

/// Answered requests, counted in bars of equal logarithmic width.
struct Distribution {
    /// The bars cover 10^`min_exponent` to 10^`max_exponent` nanoseconds.
    min_exponent: u32,
    max_exponent: u32,
    bars: Vec<EnumMap<Variant, u64>>,
}

impl Distribution {
    fn from_run(run: &Run) -> Self {
        let get_exponent = |duration: Nanos| duration.0.max(1).ilog10();
        let max_latency = run
            .lanes
            .values()
            .filter_map(|lane| lane.metrics.latency.get_percentile(100))
            .max()
            .unwrap_or_default();
        let lean_service_time = run.lanes[Variant::Lean].costs.get_service_time();
        let min_exponent = get_exponent(lean_service_time / 4).max(3);
        let max_exponent = (min_exponent + 3).max(get_exponent(max_latency) + 1);
        let bar_count = (max_exponent - min_exponent) as usize * BARS_PER_DECADE;
        let mut bars: Vec<EnumMap<Variant, u64>> = vec![EnumMap::default(); bar_count];
        for (variant, lane) in &run.lanes {
            for (latency, count) in lane.metrics.latency.iter_buckets() {
                let decades = compute_log10(latency) - f64::from(min_exponent);
                let bar_index = (decades * BARS_PER_DECADE as f64) as usize;
                bars[bar_index.min(bar_count - 1)][variant] += count;
            }
        }
        Self {
            min_exponent,
            max_exponent,
            bars,
        }
    }

    /// The base-10 logarithm of the bar's lower bound.
    fn get_bar_start(&self, bar_index: usize) -> f64 {
        f64::from(self.min_exponent) + bar_index as f64 / BARS_PER_DECADE as f64
    }

    fn create_axis(&self) -> Axis {
        let tick_step = (self.max_exponent - self.min_exponent).div_ceil(4) as usize;
        let ticks = (self.min_exponent..=self.max_exponent)
            .step_by(tick_step)
            .map(|exponent| {
                (
                    f64::from(exponent),
                    format_duration(Nanos(10_u64.pow(exponent))),
                )
            })
            .collect();
        Axis {
            range: f64::from(self.min_exponent)..f64::from(self.max_exponent),
            ticks,
        }
    }
}

pub fn create_distribution_legend() -> Vec<(Swatch, &'static str)> {
    vec![
        (
            Swatch::Area(ColorRole::Succeeded),
            "answers, on a log scale",
        ),
        (Swatch::Line(ColorRole::Strong), "p50, p95, p99"),
    ]
}

pub fn draw_distribution_chart(run: &Run) -> Drawing {
    let distribution = Distribution::from_run(run);
    let x_axis = distribution.create_axis();
    let max_count = distribution
        .bars
        .iter()
        .flat_map(|counts| counts.values().copied())
        .fold(1, u64::max);
    draw_chart(&x_axis, &create_variant_axis(), |plot| {
        draw_variant_labels(plot, &x_axis);
        for (variant, lane) in &run.lanes {
            let bottom = get_row_bottom(variant);
            for (bar_index, counts) in distribution.bars.iter().enumerate() {
                if counts[variant] == 0 {
                    continue;
                }
                // The minimum height keeps a single answer in the tail visible.
                let top = bottom + 0.04 + 0.8 * counts[variant] as f64 / max_count as f64;
                let left = distribution.get_bar_start(bar_index);
                let right = distribution.get_bar_start(bar_index + 1) - 0.01;
                plot.draw_bar([(left, bottom), (right, top)], ColorRole::Succeeded);
            }
            for percent in MARKED_PERCENTILES {
                if let Some(latency) = lane.metrics.latency.get_percentile(percent) {
                    let x = compute_log10(latency);
                    plot.draw_line(vec![(x, bottom), (x, bottom + 0.8)], ColorRole::Strong);
                }
            }
        }
    })
}

pub fn list_distribution_rows(run: &Run) -> TableRows {
    let distribution = Distribution::from_run(run);
    let mut rows = vec![create_variant_header("Answers up to")];
    let mut upper_bound_ns = 10_u64.pow(distribution.min_exponent) as f64;
    for counts in &distribution.bars {
        upper_bound_ns *= BAR_RATIO;
        if counts.values().any(|count| *count > 0) {
            let upper_bound = format_duration(Nanos((upper_bound_ns + 0.5) as u64));
            rows.push(create_labeled_row(
                upper_bound,
                counts.values().copied().map(format_count),
            ));
        }
    }
    rows
}

/// Uses `libm`, so that the static render and wasm agree.
fn compute_log10(duration: Nanos) -> f64 {
    libm::log(duration.0.max(1) as f64) / LN_10
}
