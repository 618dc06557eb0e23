//! Formats a rail's properties for display.

use kit_model::Decimal;
use kit_model::format::{format_count, format_wait};

use crate::amount::Rupiah;
use crate::calendar::format_time_of_day;
use crate::rail::{Charge, Delay, Hours, Price, Recourse, Tier};

/// `high` if the bounds are equal, and otherwise `up to high` or `low to high`.
fn format_range(low: String, high: String, is_low_zero: bool) -> String {
    if low == high {
        high
    } else if is_low_zero {
        format!("up to {high}")
    } else {
        format!("{low} to {high}")
    }
}

pub(crate) fn format_limit(amount: Rupiah) -> String {
    if amount == Rupiah::UNLIMITED {
        "No limit".to_owned()
    } else {
        amount.to_string()
    }
}

fn format_price(Price { basis_points, flat }: Price) -> String {
    let percent = Decimal::from_billionths(basis_points * (Decimal::SCALE / 100));
    if flat == Rupiah::ZERO {
        format!("{percent}%")
    } else if basis_points == 0 {
        flat.to_string()
    } else {
        format!("{percent}% + {flat}")
    }
}

/// `0.15% to 1%`.
pub(crate) fn format_charge(Charge { low, high }: Charge) -> String {
    let is_low_zero = low.basis_points == 0 && low.flat == Rupiah::ZERO;
    format_range(format_price(low), format_price(high), is_low_zero)
}

/// The range of fees on `amount`: `Rp 1,500 to Rp 10,000`.
pub(crate) fn format_fee_range(charge: Charge, amount: Rupiah) -> String {
    let low = charge.low.compute_fee(amount);
    let high = charge.high.compute_fee(amount);
    format_range(low.to_string(), high.to_string(), low == Rupiah::ZERO)
}

/// `Micro, up to Rp 500,000`, or `None` for a tier that matches every payment.
pub(crate) fn format_tier_conditions(tier: &Tier) -> Option<String> {
    let merchant = tier
        .merchant
        .map(|merchant| merchant.get_label().to_owned());
    let limit =
        (tier.max_amount != Rupiah::UNLIMITED).then(|| format!("up to {}", tier.max_amount));
    [merchant, limit]
        .into_iter()
        .flatten()
        .reduce(|first, second| format!("{first}, {second}"))
}

pub(crate) fn format_hours(hours: Hours) -> String {
    match hours {
        Hours::Always => "24/7".to_owned(),
        Hours::Business(hours) => {
            format!(
                "Business days, {} to {}",
                format_time_of_day(hours.opens_at),
                format_time_of_day(hours.closes_at)
            )
        }
    }
}

pub(crate) fn format_delay(delay: Delay) -> String {
    match delay {
        Delay::Elapsed { max, .. } if max.is_zero() => "Immediate".to_owned(),
        Delay::Elapsed { min, max } => {
            format_range(format_wait(min), format_wait(max), min.is_zero())
        }
        Delay::BusinessDays { min, max } => {
            format_range(format!("T+{min}"), format!("T+{max}"), false)
        }
        Delay::NotApplicable => "Does not apply".to_owned(),
    }
}

pub(crate) fn format_recourse(recourse: Recourse) -> String {
    match recourse {
        Recourse::WithinDays { min, max } => {
            let days = format_range(format_count(min), format_count(max), min == 0);
            format!("Within {days} days")
        }
        Recourse::Other(remedy) => remedy.get_label().to_owned(),
    }
}
