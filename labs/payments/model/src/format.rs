//! Formats violations, losses, defences and contracts for display.

use kit_model::FlagSet;
use kit_model::format::format_count;

use crate::config::Config;
use crate::defence::Defence;
use crate::invariant::Invariant;
use crate::rupiah::Rupiah;
use crate::simulation::{Loss, LossKind, PaymentState};

/// Describes how `state` violates `invariant`.
pub fn format_violation(config: &Config, state: &PaymentState, invariant: Invariant) -> String {
    let pricing = config.pricing;
    let price = pricing.price;
    match invariant {
        Invariant::SingleDebit => format!("Charged twice: {price}"),
        Invariant::SinglePosting => {
            let record = state
                .posting_counts
                .iter()
                .position(|count| *count > 1)
                .unwrap_or(0);
            format!("Booked twice: {}", pricing.compute_gross(record).abs())
        }
        Invariant::BackedConfirmation if state.count_debits() > 0 && state.count_refunds() > 0 => {
            format!(
                "Shown as refunded, but not sent: {}",
                pricing.compute_refund()
            )
        }
        Invariant::BackedConfirmation => format!("Shown as paid, but not taken: {price}"),
        Invariant::NoStaleWrite => "Old news overwrote newer state".to_owned(),
        Invariant::RefundsWithinDebit => {
            let refunded_total: Rupiah = pricing.compute_refund() * state.count_refunds() as i64;
            format!("Refunded too much: {refunded_total}")
        }
        Invariant::LedgerMatchesStatement => {
            let difference =
                state.compute_ledger_total(pricing) - state.compute_statement_total(pricing);
            if difference == Rupiah::ZERO {
                "The ledger lists the wrong payments".to_owned()
            } else {
                format!("The ledger is out by {}", difference.abs())
            }
        }
        Invariant::DebitFulfilled => format!("Paid for nothing: {price}"),
        Invariant::NotBlocked => "The customer has the money, but cannot pay".to_owned(),
    }
}

/// A loss as a clause, such as `goods worth Rp 47,500 went out unpaid`.
pub fn format_loss(Loss { kind, amount }: Loss) -> String {
    match kind {
        LossKind::UnpaidDelivery => format!("goods worth {amount} went out unpaid"),
        LossKind::RefundOwed => format!("the customer is still owed a refund of {amount}"),
    }
}

/// The labels of `defences`, separated by semicolons.
pub fn format_defences(defences: FlagSet) -> String {
    Defence::iter_enabled(defences)
        .map(Defence::get_label)
        .collect::<Vec<_>>()
        .join("; ")
}

/// Describes the contract's terms, and which faults they make possible.
pub fn format_terms(config: &Config) -> String {
    let contract = &config.contract;
    let key_life = if contract.key_expires_at_midnight {
        "until midnight".to_owned()
    } else {
        format!("{} min", format_count(contract.key_life_minutes))
    };
    let repeat_response = if contract.replays_stored_reply {
        "a replay"
    } else {
        "a 409"
    };
    let failure_policy = if contract.stores_failures {
        "stored"
    } else {
        "forgotten"
    };
    let retry_qualifier = if contract.webhook_gaps_are_random {
        "a random time of up to "
    } else {
        ""
    };
    let retry_minutes_text = format_count(contract.webhook_gaps_minutes.iter().sum());
    let can_expire = if config.can_expire_key {
        "can"
    } else {
        "cannot"
    };
    let can_be_lost = if config.can_lose_webhook {
        "can"
    } else {
        "cannot"
    };
    format!(
        "Keys last {key_life}, a repeat gets {repeat_response}, and failures are {failure_policy}. \
         Webhooks are retried for {retry_qualifier}{retry_minutes_text} min. \
         So a key {can_expire} expire before a retry, and a webhook {can_be_lost} be lost."
    )
}
