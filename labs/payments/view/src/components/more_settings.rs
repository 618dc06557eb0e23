use kit_model::{Param, SEED, Settings};
use kit_view::{Disclosure, ParamGroup, use_host};
use leptos::prelude::*;
use payments_model::format::format_terms;
use payments_model::params::{
    AMOUNT, CONTRACT, CRASHES, DECLINES, DIALECT, DOWNTIME, EXPIRIES, FAILURES, FEE, FLOW,
    KEY_LIFE, LIMIT, OUTAGE, OUTAGES, PAYMENTS, PLAN, REFUND_FAILURES, REFUND_SHARE, REFUND_SIZE,
    REFUNDS, REPEAT, RETRIES, REVERSALS, ROUNDING, SILENT_RETRIES, SLOW_CALLS, TIMEOUT,
    WEBHOOK_GAPS,
};
use payments_model::{Config, Flow};

/// The controls that no mode's main panel has, in a collapsed section.
#[component]
pub fn MoreSettings() -> impl IntoView {
    view! {
        <Disclosure summary="More settings: contract, retries, money, fault rates">
            <ContractTerms />
            <div class="groups">
                <ParamGroup
                    title="Provider's contract"
                    params=[&CONTRACT, &KEY_LIFE, &REPEAT, &FAILURES, &WEBHOOK_GAPS]
                />
                <ParamGroup
                    title="Your integration"
                    params=[&FLOW, &DIALECT, &TIMEOUT, &RETRIES, &OUTAGE]
                />
                <ParamGroup
                    title="Money and scope"
                    params=[&AMOUNT, &FEE, &REFUND_SIZE, &PLAN, &REFUNDS, &LIMIT]
                />
                <ParamGroup
                    title="A day's orders"
                    params=[&PAYMENTS, &REFUND_SHARE, &ROUNDING, &SEED]
                />
                <ParamGroup
                    title="A day's calls (assumptions)"
                    params=[&SLOW_CALLS, &DOWNTIME, &SILENT_RETRIES, &CRASHES, &OUTAGES]
                />
                <ParamGroup
                    title="A day's outcomes (assumptions)"
                    params=[&DECLINES, &EXPIRIES, &REVERSALS, &REFUND_FAILURES]
                    is_applicable
                />
            </div>
        </Disclosure>
    }
}

/// The current contract's terms, and the faults that they make possible.
#[component]
pub fn ContractTerms() -> impl IntoView {
    let settings = use_host().get_settings();
    let terms = move || format_terms(&Config::from_settings(&settings.read()));
    view! { <span class="terms">{terms}</span> }
}

/// Whether `param` has any effect. An order can expire only while it awaits approval.
fn is_applicable(param: &Param, settings: &Settings) -> bool {
    *param != EXPIRIES || settings.get_choice::<Flow>(&FLOW) == Flow::Approval
}
