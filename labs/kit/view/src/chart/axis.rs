use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;

/// A linear axis.
#[derive(Clone, Debug)]
pub struct Axis {
    pub range: Range<f64>,
    /// The value and label of each tick.
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    /// An axis without ticks.
    pub fn from_range(range: Range<f64>) -> Self {
        Self {
            range,
            ticks: Vec::new(),
        }
    }

    /// An axis from 0 to `max`, with up to `max_tick_count` ticks at round values.
    pub fn from_max(max: f64, max_tick_count: usize, format_label: impl Fn(f64) -> String) -> Self {
        let values = RangedCoordf64::from(0.0..max).key_points(max_tick_count);
        Self {
            range: 0.0..max,
            ticks: values
                .into_iter()
                .map(|value| (value, format_label(value)))
                .collect(),
        }
    }

    /// An axis with three ticks, from 0 to the next round number at or above `value`. The rounding
    /// keeps the axis stable while the data grows.
    pub fn from_rounded_max(value: u64, format_label: impl Fn(u64) -> String) -> Self {
        let magnitude = 10_u64.pow(value.max(1).ilog10());
        let max = [1, 2, 4, 6]
            .into_iter()
            .map(|digit| digit * magnitude)
            .find(|max| *max >= value.max(2))
            .unwrap_or(10 * magnitude);
        Self {
            range: 0.0..max as f64,
            ticks: [0, max / 2, max]
                .map(|tick| (tick as f64, format_label(tick)))
                .into(),
        }
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, pixel_range: (i32, i32)) -> i32 {
        RangedCoordf64::from(self.range()).map(value, pixel_range)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        // plotters asks for the minor grid lines separately, and these charts have none.
        if hint.weight().allow_light_points() {
            return Vec::new();
        }
        self.ticks.iter().map(|(value, _)| *value).collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        let tick = self
            .ticks
            .iter()
            .find(|(tick_value, _)| tick_value == value);
        tick.map(|(_, label)| label.clone()).unwrap_or_default()
    }
}
