use kit_model::{Nanos, SECOND};
use leptos::prelude::*;
use rails_model::{Eligibility, Payment, RAILS, Rail};

use crate::state::use_rails_state;

/// A wait of two weeks fills its bar.
const MAX_BAR_WAIT_SECS: u64 = 14 * 86_400;

/// The outcome of the payment on each rail.
#[component]
pub fn EligibilityList() -> impl IntoView {
    let state = use_rails_state();
    let caption = move || {
        let summary = state.payment.get().format_summary();
        format!("{summary}. Bars show the wait, on a log scale.")
    };
    let rails = move || {
        let purpose = state.purpose.get();
        RAILS
            .iter()
            .filter(|rail| rail.purpose == purpose)
            .collect::<Vec<_>>()
    };
    let other_rails_message = Memo::new(move |_| format_other_rails(state.payment.get()));
    view! {
        <div class="eligibility-list">
            <span class="caption">{caption}</span>
            <For each=rails key=|rail| rail.id let(rail)>
                <EligibilityRow rail />
            </For>
            <span class="other-rails">{move || other_rails_message.get()}</span>
        </div>
    }
}

#[component]
fn EligibilityRow(
    /// A rail for the payment's purpose.
    rail: &'static Rail,
) -> impl IntoView {
    let payment = use_rails_state().payment;
    let eligibility = Memo::new(move |_| Eligibility::new(rail, payment.get()));
    let arrival = Memo::new(move |_| eligibility.read().arrival.clone());
    let is_rejected = move || eligibility.read().rejection.is_some();
    let is_deferred = move || arrival.get().is_some_and(|arrival| arrival.is_deferred);
    let fee = move || {
        let amount = payment.get().amount;
        eligibility.read().format_fee(amount)
    };
    let arrival_view = move || {
        arrival.get().map(|arrival| {
            let wait = arrival.settles_at.abs_diff(payment.get().sent_at);
            let width = format!("{}%", compute_bar_percent(wait));
            view! {
                <svg class="wait-bar" aria-hidden="true">
                    <rect width=width />
                </svg>
                <span class="arrival-time">{arrival.time_label}</span>
            }
        })
    };
    let explanation = move || format!("{} ", format_explanation(&eligibility.read()));
    let caveat = move || {
        let caveat = eligibility.read().format_caveat();
        (!caveat.is_empty()).then(|| view! { <span class="caveat">{caveat}</span> })
    };
    view! {
        <div class="eligibility" class:is-rejected=is_rejected class:is-deferred=is_deferred>
            <span class="rail-name">{rail.name}</span>
            <Show when=is_rejected fallback=move || view! { <span class="fee">{fee}</span> }>
                <span class="visually-hidden">"cannot carry it."</span>
            </Show>
            {arrival_view}
            <div class="explanation">
                <span>{explanation}</span>
                {caveat}
            </div>
        </div>
    }
}

/// The bar's width for `wait` on a log scale, from 1 to 100.
fn compute_bar_percent(wait: Nanos) -> u64 {
    let fraction = ((wait / SECOND + 1) as f64).log10() / (MAX_BAR_WAIT_SECS as f64).log10();
    ((fraction * 100.0) as u64).clamp(1, 100)
}

fn format_explanation(eligibility: &Eligibility) -> String {
    match (&eligibility.rejection, &eligibility.arrival) {
        (Some(rejection), _) => rejection.to_string(),
        (None, Some(arrival)) => arrival.explanation.clone(),
        (None, None) => "Arrival unknown.".to_owned(),
    }
}

/// The names of the rails that serve the other purpose, and why they reject `payment`.
fn format_other_rails(payment: Payment) -> String {
    let rails: Vec<&'static Rail> = RAILS
        .iter()
        .filter(|rail| rail.purpose != payment.purpose)
        .collect();
    let names: Vec<_> = rails.iter().map(|rail| rail.name).collect();
    let explanation = rails
        .first()
        .map(|&rail| format_explanation(&Eligibility::new(rail, payment)));
    format!("{}. {}", names.join(", "), explanation.unwrap_or_default())
}
