use leptos::either::Either;
use leptos::prelude::*;
use rails_model::{RAILS, Recommendation, evaluate_rails};

use crate::state::{NO_RECOMMENDATION_MESSAGE, use_rails_state};

/// The cheapest and the fastest rail for the payment.
#[component]
pub fn Recommendations() -> impl IntoView {
    let state = use_rails_state();
    let evaluation = Memo::new(move |_| evaluate_rails(state.payment.get(), RAILS));
    let cheapest = Memo::new(move |_| evaluation.read().cheapest.clone());
    let fastest = Memo::new(move |_| evaluation.read().fastest.clone());
    let is_invalid = Memo::new(move |_| state.has_invalid_payment());
    view! {
        <div class="recommendations" class:is-invalid=move || is_invalid.get()>
            <RecommendationCard title="Cheapest" recommendation=cheapest is_invalid />
            <RecommendationCard title="Fastest" recommendation=fastest is_invalid />
        </div>
    }
}

#[component]
fn RecommendationCard(
    /// The criterion.
    title: &'static str,
    /// `None` if no rail is known to accept the payment.
    recommendation: Memo<Option<Recommendation>>,
    /// Whether the amount or the time is invalid, in which case `recommendation` is stale.
    is_invalid: Memo<bool>,
) -> impl IntoView {
    let content = move || match recommendation.get() {
        Some(recommendation) if !is_invalid.get() => {
            Either::Left(render_recommendation(recommendation))
        }
        _ => {
            let message = if is_invalid.get() {
                "No answer until the entry is valid."
            } else {
                NO_RECOMMENDATION_MESSAGE
            };
            Either::Right(view! { <span>{message}</span> })
        }
    };
    view! {
        <div class="recommendation">
            <span class="muted">{title}</span>
            {content}
        </div>
    }
}

fn render_recommendation(recommendation: Recommendation) -> impl IntoView {
    let Recommendation {
        rail,
        value_label,
        reason,
        caveat,
    } = recommendation;
    let caveat = (!caveat.is_empty()).then(|| view! { <span class="caveat">{caveat}</span> });
    view! {
        <span class="recommended-rail">{rail.name}</span>
        <span class="heading">{value_label}</span>
        <span class="muted">{reason}</span>
        {caveat}
    }
}
