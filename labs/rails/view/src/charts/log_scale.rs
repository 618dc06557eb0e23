use kit_view::Axis;

/// `log10(value + 1)`, so that zero has a position on the axis.
pub fn to_log_scale(value: u64) -> f64 {
    (value as f64 + 1.0).log10()
}

/// An axis from `min` to `max`, in the units of [`to_log_scale`].
pub fn create_log_axis(min: u64, max: u64, ticks: &[(u64, &str)]) -> Axis {
    Axis {
        range: to_log_scale(min)..to_log_scale(max),
        ticks: ticks
            .iter()
            .map(|&(value, label)| (to_log_scale(value), label.to_owned()))
            .collect(),
    }
}
