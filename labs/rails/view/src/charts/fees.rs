//! The chart of each rail's fee against the amount.

use kit_view::{Axis, ColorRole, Drawing, Plot, TableRows, TextAnchor, draw_chart};
use rails_model::{Band, Payment, Purpose, RAILS, Rail, Rupiah};

use super::log_scale::{create_log_axis, to_log_scale};

const MIN_CHART_AMOUNT: Rupiah = Rupiah(1_000);

struct FeeAxes {
    max_amount: Rupiah,
    x: Axis,
    y: Axis,
}

impl FeeAxes {
    fn new(purpose: Purpose) -> Self {
        let mut x_ticks = vec![(MIN_CHART_AMOUNT.0, "1,000"), (1_000_000, "1 million")];
        let (max_amount, y) = match purpose {
            Purpose::Transfer => {
                x_ticks.push((1_000_000_000, "1 billion"));
                let y_ticks = [(2_000, "2,000"), (10_000, "10,000"), (50_000, "50,000")];
                (
                    Rupiah(10_000_000_000),
                    create_log_axis(1_500, 50_000, &y_ticks),
                )
            }
            Purpose::Checkout => {
                x_ticks.push((30_000, "30,000"));
                let y_ticks = [
                    (0, "0"),
                    (100, "100"),
                    (10_000, "10,000"),
                    (1_000_000, "1 million"),
                ];
                (Rupiah(30_000_000), create_log_axis(0, 1_000_000, &y_ticks))
            }
        };
        Self {
            max_amount,
            x: create_log_axis(MIN_CHART_AMOUNT.0, max_amount.0, &x_ticks),
            y,
        }
    }

    /// The height of a label, in the units of `y`.
    fn get_label_height(&self) -> f64 {
        (self.y.range.end - self.y.range.start) / 20.0
    }
}

/// `bands` are the cheapest bands for the purpose and the merchant of `payment`.
pub fn draw_fee_chart(payment: Payment, bands: &[Band]) -> Drawing {
    let axes = FeeAxes::new(payment.purpose);
    draw_chart(&axes.x, &axes.y, |plot| {
        for rail in iter_rails(payment.purpose) {
            let points = sample_fee_curve(payment, rail, MIN_CHART_AMOUNT, axes.max_amount);
            let Some(&(start_x, start_y)) = points.first() else {
                continue;
            };
            // Percentage fees start too close together to be labelled, unlike flat fees.
            let has_band = bands.iter().any(|band| band.rail == Some(rail));
            if start_y > to_log_scale(MIN_CHART_AMOUNT.0) && !has_band {
                let position = (start_x, start_y - axes.get_label_height());
                plot.draw_label(position, TextAnchor::Start, rail.name);
            }
            plot.draw_line(points, ColorRole::Medium);
        }
        for band in bands {
            draw_band(plot, &axes, band, payment);
        }
    })
}

/// Highlights the curve of `band`'s rail, and marks the amount of `payment` if it is in `band`.
fn draw_band(plot: &mut Plot, axes: &FeeAxes, band: &Band, payment: Payment) {
    let Some(rail) = band.rail else { return };
    let min_amount = band.min_amount.max(MIN_CHART_AMOUNT);
    let max_amount = band.max_amount.min(axes.max_amount);
    let points = sample_fee_curve(payment, rail, min_amount, max_amount);
    let Some(&(start_x, start_y)) = points.first() else {
        return;
    };
    let (middle_x, middle_y) = points[points.len() / 2];
    let baseline_y = axes.y.range.start;
    let label_height = axes.get_label_height();
    // No curve is below the cheapest, so its label goes there, unless the curve is on the axis.
    let label_offset = if middle_y > start_y { 2.5 } else { 1.0 };
    let label_y = (middle_y - label_height * label_offset).max(baseline_y + label_height);
    plot.draw_label((middle_x, label_y), TextAnchor::Middle, rail.name);
    plot.draw_line(
        vec![(start_x, baseline_y), (start_x, start_y)],
        ColorRole::Faint,
    );
    plot.draw_line(points, ColorRole::Active);
    if (min_amount..=max_amount).contains(&payment.amount)
        && let Some((x, y)) = compute_point(payment, rail)
    {
        plot.draw_line(vec![(x, y), (x, y + label_height)], ColorRole::Strong);
    }
}

/// Points at geometrically increasing amounts, and on both sides of each tier's maximum.
fn sample_fee_curve(
    payment: Payment,
    rail: &Rail,
    min_amount: Rupiah,
    max_amount: Rupiah,
) -> Vec<(f64, f64)> {
    let limits = rail.get_amount_range();
    let max_amount = max_amount.min(*limits.end());
    let mut amount = min_amount.max(*limits.start());
    let mut points = Vec::new();
    while amount <= max_amount {
        points.extend(compute_point(payment.with_amount(amount), rail));
        let next_step = Rupiah(amount.0 + amount.0 / 2 + 1);
        amount = rail
            .fee
            .iter()
            .flat_map(|tier| [tier.max_amount, tier.max_amount.saturating_add(Rupiah::ONE)])
            .chain([max_amount])
            .filter(|boundary| *boundary > amount)
            .fold(next_step, Rupiah::min);
    }
    points
}

fn compute_point(payment: Payment, rail: &Rail) -> Option<(f64, f64)> {
    let fee = payment.compute_fee(rail)?;
    Some((to_log_scale(payment.amount.0), to_log_scale(fee.0)))
}

/// `Cheapest: BI-FAST from Rp 1; SKNBI from Rp 250,000,001.`
pub fn format_band_summary(payment: Payment, bands: &[Band]) -> String {
    let descriptions: Vec<_> = bands
        .iter()
        .map(|band| {
            format!(
                "{} from {}",
                band.format_rail_name(payment),
                band.min_amount
            )
        })
        .collect();
    format!("Cheapest: {}.", descriptions.join("; "))
}

/// Each rail's fee at the first amount of each band.
pub fn create_fee_rows(payment: Payment, bands: &[Band]) -> TableRows {
    let mut header = vec!["Fee on".to_owned()];
    header.extend(bands.iter().map(|band| band.min_amount.to_string()));
    let mut rows = vec![header];
    for rail in iter_rails(payment.purpose) {
        let mut row = vec![rail.name.to_owned()];
        for band in bands {
            row.push(format_fee(payment.with_amount(band.min_amount), rail));
        }
        rows.push(row);
    }
    rows
}

fn format_fee(payment: Payment, rail: &Rail) -> String {
    match payment.compute_fee(rail) {
        Some(fee) => {
            let charge = rail.find_charge(payment.amount, payment.merchant);
            format!("{fee}{}", charge.provenance.get_suffix())
        }
        None => "Cannot carry".to_owned(),
    }
}

fn iter_rails(purpose: Purpose) -> impl Iterator<Item = &'static Rail> {
    RAILS.iter().filter(move |rail| rail.purpose == purpose)
}
