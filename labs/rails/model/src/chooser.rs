//! Determines which rails accept a payment, and which are the cheapest and the fastest.

use kit_model::Nanos;
use kit_model::format::format_wait;
use serde::Serialize;
use thiserror::Error;

use crate::amount::Rupiah;
use crate::arrival::{Arrival, format_posting_delay};
use crate::enums::Purpose;
use crate::format::format_fee_range;
use crate::payment::Payment;
use crate::rail::{Charge, Rail, get_verification_suffix, round_scaled_fee};

/// The highest minimum known on a retail rail. An unknown minimum is assumed not to exceed it.
const MAX_RETAIL_MINIMUM: Rupiah = Rupiah(10_000);
const NO_RUNNER_UP_MESSAGE: &str = "No other rail is known to do it.";

/// A property of a rail that an [`Eligibility`] depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Property {
    Minimum,
    Maximum,
    Fee,
    Hours,
    Timing,
}

/// Why a rail does not accept a payment.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum Rejection {
    #[error("For transfers between accounts, not for a checkout.")]
    TransfersOnly,
    #[error("For paying merchants, not for a transfer.")]
    CheckoutsOnly,
    #[error("It starts at {0}.")]
    BelowMinimum(Rupiah),
    #[error("It stops at {0}.")]
    AboveMaximum(Rupiah),
}

/// The outcome of a payment on one rail.
#[derive(Clone, Debug, PartialEq)]
pub struct Eligibility {
    pub rail: &'static Rail,
    pub rejection: Option<Rejection>,
    /// `None` if the payment is rejected or the charge is unknown.
    pub charge: Option<Charge>,
    /// `None` if the payment is rejected or the timing is unknown.
    pub arrival: Option<Arrival>,
    /// The properties that the outcome depends on and that are unverified or unknown.
    pub unverified: Vec<Property>,
}

/// The best rail by one criterion.
#[derive(Clone, Debug, PartialEq)]
pub struct Recommendation {
    pub rail: &'static Rail,
    /// The fee or the arrival time.
    pub value_label: String,
    /// A comparison with the second-best rail.
    pub reason: String,
    /// Qualifications of `value_label`. It may be empty.
    pub caveat: String,
}

/// The outcome of a payment on every rail.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    /// In the order of the rails.
    pub eligibilities: Vec<Eligibility>,
    pub cheapest: Option<Recommendation>,
    pub fastest: Option<Recommendation>,
}

impl Eligibility {
    pub fn new(rail: &'static Rail, payment: Payment) -> Self {
        let rejection = find_rejection(rail, payment);
        let relevant_properties: &[Property] = match rejection {
            Some(Rejection::TransfersOnly | Rejection::CheckoutsOnly) => &[],
            Some(Rejection::BelowMinimum(_)) => &[Property::Minimum],
            Some(Rejection::AboveMaximum(_)) => &[Property::Maximum],
            None => &[
                Property::Minimum,
                Property::Maximum,
                Property::Fee,
                Property::Hours,
                Property::Timing,
            ],
        };
        let unverified = relevant_properties
            .iter()
            .copied()
            .filter(|property| is_unverified(*property, rail, payment))
            .collect();
        if rejection.is_some() {
            return Self {
                rail,
                rejection,
                charge: None,
                arrival: None,
                unverified,
            };
        }
        Self {
            rail,
            rejection,
            charge: rail.find_charge(payment.amount, payment.merchant).value,
            arrival: Arrival::from_rail(rail, payment.sent_at),
            unverified,
        }
    }

    /// The fee on `amount`, or its range.
    pub fn format_fee(&self, amount: Rupiah) -> String {
        match self.charge {
            Some(charge) => format_fee_range(charge, amount),
            None => "Fee unknown".to_owned(),
        }
    }

    /// Warnings about unverified or missing data. The text is empty if there are none.
    pub fn format_caveat(&self) -> String {
        let mut caveat = String::new();
        if !self.unverified.is_empty() {
            let names: Vec<_> = self.unverified.iter().map(Property::to_string).collect();
            caveat = format!("Unverified: {}. ", names.join(", "));
        }
        if self
            .arrival
            .as_ref()
            .is_some_and(|arrival| arrival.is_uncertain)
        {
            caveat += "Uncertain: that year's holidays are not known.";
        }
        caveat
    }
}

fn find_rejection(rail: &Rail, payment: Payment) -> Option<Rejection> {
    if rail.purpose != payment.purpose {
        return Some(match rail.purpose {
            Purpose::Transfer => Rejection::TransfersOnly,
            Purpose::Checkout => Rejection::CheckoutsOnly,
        });
    }
    match (rail.min.value, rail.max.value) {
        (Some(min), _) if payment.amount < min => Some(Rejection::BelowMinimum(min)),
        (_, Some(max)) if payment.amount > max => Some(Rejection::AboveMaximum(max)),
        _ => None,
    }
}

fn is_unverified(property: Property, rail: &Rail, payment: Payment) -> bool {
    match property {
        Property::Minimum => {
            rail.min.provenance.is_unverified()
                || rail.min.value.is_none() && payment.amount < MAX_RETAIL_MINIMUM
        }
        Property::Maximum => rail.max.provenance.is_unverified() || rail.max.value.is_none(),
        Property::Fee => rail
            .find_charge(payment.amount, payment.merchant)
            .provenance
            .is_unverified(),
        Property::Hours => rail.hours.provenance.is_unverified(),
        Property::Timing => rail.get_payout_delay().provenance.is_unverified(),
    }
}

/// Evaluates `payment` on each of `rails`. A rail whose fee or timing is unknown is never
/// recommended for it, and a tie goes to the first rail.
pub fn evaluate_rails(payment: Payment, rails: &'static [Rail]) -> Evaluation {
    let eligibilities: Vec<_> = rails
        .iter()
        .map(|rail| Eligibility::new(rail, payment))
        .collect();
    Evaluation {
        cheapest: recommend_cheapest(&eligibilities, payment),
        fastest: recommend_fastest(&eligibilities, payment),
        eligibilities,
    }
}

fn recommend_cheapest(eligibilities: &[Eligibility], payment: Payment) -> Option<Recommendation> {
    let ranking = rank_by_cost(eligibilities, |eligibility| {
        Some(eligibility.charge?.high.compute_scaled_fee(payment.amount))
    });
    let &(best_fee, best) = ranking.first()?;
    let reason = match ranking.get(1) {
        Some(&(fee, runner_up)) => {
            let saving = round_scaled_fee(fee - best_fee);
            let margin = (saving > Rupiah::ZERO).then(|| format!("{saving} less than"));
            format_comparison(margin, runner_up, Property::Fee)
        }
        None => NO_RUNNER_UP_MESSAGE.to_owned(),
    };
    Some(Recommendation {
        rail: best.rail,
        value_label: best.format_fee(payment.amount),
        reason,
        caveat: best.format_caveat(),
    })
}

fn recommend_fastest(eligibilities: &[Eligibility], payment: Payment) -> Option<Recommendation> {
    let ranking = rank_by_cost(eligibilities, |eligibility| {
        Some(
            eligibility
                .arrival
                .as_ref()?
                .credited_by
                .abs_diff(payment.sent_at),
        )
    });
    let &(best_wait, best) = ranking.first()?;
    let reason = match ranking.get(1) {
        Some(&(wait, runner_up)) => {
            let saving = wait - best_wait;
            let margin =
                (saving > Nanos::ZERO).then(|| format!("{} ahead of", format_wait(saving)));
            format_comparison(margin, runner_up, Property::Timing)
        }
        None => NO_RUNNER_UP_MESSAGE.to_owned(),
    };
    let arrival = best.arrival.as_ref()?;
    Some(Recommendation {
        rail: best.rail,
        value_label: arrival.time_label.clone(),
        reason,
        caveat: format_posting_delay(arrival.get_posting_delay()) + &best.format_caveat(),
    })
}

/// The eligibilities whose cost is known, stably sorted by that cost.
fn rank_by_cost<Cost: Copy + Ord>(
    eligibilities: &[Eligibility],
    compute_cost: impl Fn(&Eligibility) -> Option<Cost>,
) -> Vec<(Cost, &Eligibility)> {
    let mut ranking: Vec<_> = eligibilities
        .iter()
        .filter_map(|eligibility| Some((compute_cost(eligibility)?, eligibility)))
        .collect();
    ranking.sort_by_key(|(cost, _)| *cost);
    ranking
}

/// `margin` is `None` for a tie. `criterion` is the property that was compared.
fn format_comparison(
    margin: Option<String>,
    runner_up: &Eligibility,
    criterion: Property,
) -> String {
    let margin = margin.as_deref().unwrap_or("Level with");
    let suffix = get_verification_suffix(runner_up.unverified.contains(&criterion));
    format!("{margin} {}{suffix}.", runner_up.rail.name)
}
