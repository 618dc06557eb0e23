//! Finds the amounts at which the cheapest rail changes.

use std::collections::BTreeSet;

use crate::amount::{MAX_AMOUNT, Rupiah};
use crate::chooser::{Eligibility, Property};
use crate::payment::Payment;
use crate::rail::{FEE_SCALE, Price, Rail, get_verification_suffix};

/// An inclusive range of amounts over which one rail is the cheapest.
#[derive(Clone, Debug, PartialEq)]
pub struct Band {
    pub min_amount: Rupiah,
    pub max_amount: Rupiah,
    /// `None` if no rail with a known fee accepts these amounts.
    pub rail: Option<&'static Rail>,
}

impl Band {
    /// The rail's name, with a suffix if its fee or its maximum is unverified at `max_amount`.
    pub fn format_rail_name(&self, payment: Payment) -> String {
        let Some(rail) = self.rail else {
            return "none".to_owned();
        };
        let unverified = Eligibility::new(rail, payment.with_amount(self.max_amount)).unverified;
        let is_unverified =
            unverified.contains(&Property::Fee) || unverified.contains(&Property::Maximum);
        format!("{}{}", rail.name, get_verification_suffix(is_unverified))
    }
}

/// Partitions the amounts from Rp 1 to [`MAX_AMOUNT`] by their cheapest rail, exactly. Only the
/// purpose and the merchant of `payment` affect the result.
pub fn find_cheapest_bands(payment: Payment, rails: &'static [Rail]) -> Vec<Band> {
    let mut bands: Vec<Band> = Vec::new();
    for &amount in list_breakpoints(rails).range(Rupiah::ONE..=MAX_AMOUNT) {
        let rail = find_cheapest_rail(payment.with_amount(amount), rails);
        if let Some(previous) = bands.last_mut() {
            if previous.rail == rail {
                continue;
            }
            previous.max_amount = Rupiah(amount.0 - 1);
        }
        bands.push(Band {
            min_amount: amount,
            max_amount: MAX_AMOUNT,
            rail,
        });
    }
    bands
}

fn find_cheapest_rail(payment: Payment, rails: &'static [Rail]) -> Option<&'static Rail> {
    rails
        .iter()
        .filter_map(|rail| {
            Some((
                payment.find_price(rail)?.compute_scaled_fee(payment.amount),
                rail,
            ))
        })
        .min_by_key(|(scaled_fee, _)| *scaled_fee)
        .map(|(_, rail)| rail)
}

/// The amounts at which the order of the fees may change. Fees are linear in the amount, so these
/// are at or just after a limit, a tier's maximum, or the intersection of two prices.
fn list_breakpoints(rails: &[Rail]) -> BTreeSet<Rupiah> {
    let mut amounts = vec![Rupiah::ONE];
    let mut prices: Vec<Price> = Vec::new();
    for rail in rails {
        amounts.extend(rail.min.value);
        amounts.extend(rail.max.value);
        for tier in rail.fee {
            amounts.push(tier.max_amount);
            if let Some(charge) = tier.charge.value {
                amounts.extend(
                    prices
                        .iter()
                        .filter_map(|other| find_intersection(charge.high, *other)),
                );
                prices.push(charge.high);
            }
        }
    }
    amounts
        .into_iter()
        .flat_map(|amount| [amount, amount.saturating_add(Rupiah::ONE)])
        .collect()
}

/// The magnitude of the amount at which two prices give equal fees, rounded down.
fn find_intersection(first: Price, second: Price) -> Option<Rupiah> {
    let slope = first.basis_points.abs_diff(second.basis_points);
    (first.flat.0.abs_diff(second.flat.0) * FEE_SCALE)
        .checked_div(slope)
        .map(Rupiah)
}
