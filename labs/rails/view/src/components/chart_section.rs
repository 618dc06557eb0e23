use kit_view::{Chart, ColorRole, Swatch};
use leptos::prelude::*;
use rails_model::{Payment, RAILS, find_cheapest_bands};

use crate::charts::{
    create_fee_rows, create_time_rows, draw_fee_chart, draw_time_chart, format_band_summary,
};
use crate::state::use_rails_state;

/// The charts of the time to credit and of the fee.
#[component]
pub fn ChartSection() -> impl IntoView {
    view! {
        <div class="results charts">
            <TimeChart />
            <FeeChart />
        </div>
    }
}

#[component]
fn TimeChart() -> impl IntoView {
    let payment = use_rails_state().payment.get_untracked();
    let drawing = draw_time_chart(payment);
    let rows = create_time_rows(payment);
    let legend = vec![
        (Swatch::Area(ColorRole::Active), "sourced"),
        (Swatch::Area(ColorRole::Medium), "unverified"),
    ];
    view! {
        <div class="time-chart">
            <Chart title="Time to credit, on a log scale" legend drawing rows />
        </div>
    }
}

/// Has the markup of a [`Chart`], plus a summary of the cheapest bands above the legend.
#[component]
fn FeeChart() -> impl IntoView {
    let state = use_rails_state();
    // The bands, their summary and the table do not depend on the amount or the time.
    let base_payment = move || Payment {
        purpose: state.purpose.get(),
        merchant: state.merchant.get(),
        ..state.payment.get_untracked()
    };
    let bands = Memo::new(move |_| find_cheapest_bands(base_payment(), RAILS));
    let summary = move || format_band_summary(base_payment(), &bands.get());
    let rows = move || create_fee_rows(base_payment(), &bands.get());
    let drawing = move || draw_fee_chart(state.payment.get(), &bands.get());
    let legend = vec![
        (Swatch::Line(ColorRole::Active), "cheapest"),
        (Swatch::Line(ColorRole::Medium), "dearer"),
        (Swatch::Line(ColorRole::Strong), "your amount"),
    ];
    view! {
        <div class="fee-chart">
            <Chart title="Fee against amount, on log scales" legend drawing rows>
                <span class="band-summary">{summary}</span>
            </Chart>
        </div>
    }
}
