use kit_view::{LabShell, Poster, PresetPicker, use_host};
use leptos::either::Either;
use leptos::prelude::*;

use super::chart_section::ChartSection;
use super::eligibility_list::EligibilityList;
use super::payment_form::{AmountForm, PaymentOptions};
use super::recommendations::Recommendations;
use super::table_section::TableSection;
use crate::state::RailsState;

/// The root component, which provides the [`RailsState`].
#[component]
pub fn RailsLab() -> impl IntoView {
    let host = use_host();
    let state = RailsState::new(host);
    provide_context(state);
    if host.is_poster() {
        let summary = state.payment.get_untracked().format_summary();
        return Either::Left(view! {
            <Poster>
                <span class="heading">{summary}</span>
                <EligibilityList />
            </Poster>
        });
    }
    host.attach_session(state);
    let details = || {
        view! {
            <PresetPicker />
            <TableSection />
            <ChartSection />
        }
    };
    Either::Right(view! {
        <LabShell details>
            <div class="chooser">
                <AmountForm />
                <Recommendations />
                <PaymentOptions />
                <EligibilityList />
            </div>
        </LabShell>
    })
}
