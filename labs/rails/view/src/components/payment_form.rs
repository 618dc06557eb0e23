//! The controls that describe a payment.

use kit_model::format::format_count;
use kit_view::{Button, RangeInput, Select, SelectOption, use_host};
use leptos::prelude::*;
use rails_model::params::{AMOUNT, MERCHANT, PURPOSE, SENT_AT};
use rails_model::{Merchant, Purpose, Rupiah, WibTimestamp};

use super::param_field::ParamField;
use crate::state::use_rails_state;

/// The slider steps through these, times each power of ten, from Rp 1,000 to Rp 10 billion.
const SLIDER_MANTISSAS: [u64; 8] = [100, 150, 200, 250, 300, 400, 500, 750];
const STEPS_PER_DECADE: u64 = SLIDER_MANTISSAS.len() as u64;
const MAX_SLIDER_STEP: u64 = 7 * STEPS_PER_DECADE;

/// The controls for the amount and the purpose.
#[component]
pub fn AmountForm() -> impl IntoView {
    let host = use_host();
    let state = use_rails_state();
    let render_purpose_button = move |&purpose: &Purpose| {
        let is_pressed = move || state.purpose.get() == purpose;
        let on_click = move || host.set_param(&PURPOSE, purpose.get_value());
        view! {
            <Button is_pressed on_click>
                {purpose.get_label()}
            </Button>
        }
    };
    view! {
        <div class="amount-form">
            <ParamField param=&AMOUNT value=move || host.get_param_text(&AMOUNT) />
            <AmountSlider />
            <div class="purpose-toggles">
                {Purpose::ALL.iter().map(render_purpose_button).collect_view()}
            </div>
        </div>
    }
}

#[component]
fn AmountSlider() -> impl IntoView {
    let host = use_host();
    let state = use_rails_state();
    let set_step = move |step: u64| {
        let amount = compute_step_amount(step.min(MAX_SLIDER_STEP));
        host.set_param(&AMOUNT, &format!("Rp {}", format_count(amount.0)));
    };
    view! {
        <RangeInput
            label="Amount, in steps"
            max=MAX_SLIDER_STEP
            value=move || find_slider_step(state.payment.get().amount)
            value_text=move || host.get_param_text(&AMOUNT)
            on_input=set_step
        />
    }
}

fn compute_step_amount(step: u64) -> Rupiah {
    let mantissa = SLIDER_MANTISSAS[(step % STEPS_PER_DECADE) as usize];
    Rupiah(mantissa * 10_u64.pow((step / STEPS_PER_DECADE) as u32 + 1))
}

/// The first step whose amount is at least `amount`, or else the last step.
fn find_slider_step(amount: Rupiah) -> u64 {
    (0..MAX_SLIDER_STEP)
        .find(|step| compute_step_amount(*step) >= amount)
        .unwrap_or(MAX_SLIDER_STEP)
}

/// The controls for the time and the merchant's class.
#[component]
pub fn PaymentOptions() -> impl IntoView {
    let host = use_host();
    let state = use_rails_state();
    let set_current_time = move || {
        let unix_secs = (js_sys::Date::now() / 1_000.0) as i64;
        if let Some(now) = WibTimestamp::from_unix_secs(unix_secs) {
            host.set_param(&SENT_AT, &now.to_input_value());
        }
    };
    // The class does not affect a transfer, but a non-default one still sets fees in the table.
    let is_merchant_relevant = move || {
        state.purpose.get() == Purpose::Checkout || state.merchant.get() != Merchant::Regular
    };
    view! {
        <div class="payment-options">
            <ParamField
                param=&SENT_AT
                input_type="datetime-local"
                value=move || state.payment.get().sent_at.to_input_value()
            />
            <Button on_click=set_current_time>"Now"</Button>
            <div class="merchant">
                <Show when=is_merchant_relevant>
                    <span class="muted">{MERCHANT.label}</span>
                    <MerchantSelect />
                </Show>
            </div>
        </div>
    }
}

/// Each option's value is its label.
#[component]
fn MerchantSelect() -> impl IntoView {
    let host = use_host();
    let state = use_rails_state();
    let options: Vec<_> = Merchant::CHOICES
        .iter()
        .map(|choice| SelectOption::new(choice.label, choice.label))
        .collect();
    let on_change = move |label: String| {
        if let Some(choice) = Merchant::CHOICES
            .iter()
            .find(|choice| choice.label == label)
        {
            host.set_param(&MERCHANT, choice.value);
        }
    };
    view! {
        <Select
            label=MERCHANT.label
            options
            value=move || state.merchant.get().get_label().to_owned()
            on_change
        />
    }
}
