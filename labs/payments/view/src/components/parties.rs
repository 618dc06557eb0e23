//! The three views of one payment: the customer's phone, our ledger and the provider's statement.

use kit_model::format::format_count;
use kit_view::Icon;
use leptos::prelude::*;
use payments_model::{PaymentState, Pricing, RECORD_IDS, Rupiah, Screen, Status};

use crate::state::use_lab_state;

const TICK_PATH: &str = "M4 13l6 6L21 6";
const CROSS_PATH: &str = "M5 5l14 14M19 5L5 19";
const CIRCLE_PATH: &str = "M4 12a8 8 0 1 0 16 0a8 8 0 1 0-16 0";

/// Each party's state at the displayed step.
#[component]
pub fn Parties(
    /// Selects the narrow layout that lists the line items and omits the phone.
    #[prop(optional)]
    is_itemised: bool,
) -> impl IntoView {
    let state = use_lab_state();
    let parties = move || {
        let playback = state.playback.get();
        let payment = playback.get_step().state;
        let pricing = playback.run.config.pricing;
        view! {
            <CustomerPhone screen=payment.get_screen() price=pricing.price />
            <LedgerCard payment pricing />
            <StatementCard payment pricing />
        }
    };
    view! {
        <div class="parties" class:itemised=is_itemised>
            {parties}
        </div>
    }
}

#[component]
fn CustomerPhone(screen: Screen, price: Rupiah) -> impl IntoView {
    let (class, path) = match screen {
        Screen::Paid | Screen::Refunded => ("screen succeeded", TICK_PATH),
        Screen::Failed | Screen::Error | Screen::Expired | Screen::RefundFailed => {
            ("screen failed", CROSS_PATH)
        }
        Screen::Paying | Screen::Checking | Screen::Pending | Screen::Refunding => {
            ("screen waiting", CIRCLE_PATH)
        }
    };
    view! {
        <div class="party phone">
            <span class="name">"Customer"</span>
            <div class=class>
                <span class="price">{price.to_string()}</span>
                <Icon path view_box="0 0 24 24" />
                <span class="screen-label">{screen.get_label()}</span>
            </div>
        </div>
    }
}

/// One line of a [`BalanceCard`].
pub struct LineItem {
    label: String,
    amount: String,
}

#[component]
fn LedgerCard(payment: PaymentState, pricing: Pricing) -> impl IntoView {
    let items: Vec<_> = payment
        .compute_balances(pricing)
        .into_iter()
        .filter(|(_, balance)| *balance != Rupiah::ZERO)
        .map(|(account, balance)| {
            let side = if balance > Rupiah::ZERO { "Dr" } else { "Cr" };
            LineItem {
                label: account.get_label().to_owned(),
                amount: format!("{} {side}", format_count(balance.unsigned_abs())),
            }
        })
        .collect();
    let total = payment.compute_ledger_total(pricing);
    let is_incorrect = total > pricing.price
        || (payment.is_closed && total != payment.compute_statement_total(pricing));
    view! { <BalanceCard title="Our ledger" total is_incorrect items /> }
}

#[component]
fn StatementCard(payment: PaymentState, pricing: Pricing) -> impl IntoView {
    let items: Vec<_> = payment
        .statement
        .iter()
        .enumerate()
        .filter(|(_, status)| **status != Status::Absent)
        .map(|(record, status)| {
            let gross = pricing.compute_gross(record);
            let record_type = if gross > Rupiah::ZERO {
                "Charge"
            } else {
                "Refund"
            };
            LineItem {
                label: format!(
                    "{record_type} {}, {}",
                    RECORD_IDS[record],
                    status.get_name()
                ),
                amount: format_count(gross.unsigned_abs()),
            }
        })
        .collect();
    let total = payment.compute_statement_total(pricing);
    let is_incorrect = payment.count_debits() > 1 || total < Rupiah::ZERO;
    view! { <BalanceCard title="Provider" total is_incorrect items /> }
}

/// A party's total, above its line items.
#[component]
fn BalanceCard(
    /// The party's name.
    title: &'static str,
    /// The net amount that the party records as paid.
    total: Rupiah,
    /// Whether `total` is highlighted as an error.
    is_incorrect: bool,
    /// The lines below `total`.
    items: Vec<LineItem>,
) -> impl IntoView {
    let render_item = |item: LineItem| {
        view! {
            <div class="item">
                <span>{item.label}</span>
                <span>{item.amount}</span>
            </div>
        }
    };
    let total_class = if is_incorrect {
        "total is-incorrect"
    } else {
        "total"
    };
    view! {
        <div class="party">
            <span class="name">{title}</span>
            <div class="balance-card">
                <span class=total_class>{total.to_string()}</span>
                <div class="items">{items.into_iter().map(render_item).collect_view()}</div>
            </div>
        </div>
    }
}
