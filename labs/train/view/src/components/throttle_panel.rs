use kit_view::RangeInput;
use leptos::prelude::*;
use train_model::status::format_connection_status;
use train_model::{MAX_THROTTLE_STEP, ThrottleSetting};

use crate::state::use_lab_state;

/// The selected train's speed at each stage of the control path, and the slider that sets it.
#[component]
pub fn ThrottlePanel() -> impl IntoView {
    let state = use_lab_state();
    let train_index = state.train_index;
    let requested_step = move || state.get_frame().throttle.requested[train_index.get()].step;
    let acknowledged_step = move || state.get_frame().throttle.acknowledged[train_index.get()].step;
    let actual_step = move || {
        state.get_frame().trains[train_index.get()]
            .decoder
            .get_speed_step()
    };
    let max_step = u64::from(MAX_THROTTLE_STEP);
    let slider_step = move || u64::from(state.get_requested_setting().step);
    let set_step = move |step: u64| {
        let setting = ThrottleSetting {
            step: step.min(max_step) as u8,
            ..state.get_requested_setting()
        };
        state.record_action(state.create_speed_action(setting));
    };
    view! {
        <div class="throttle-panel">
            <div class="readouts">
                <SpeedReadout label="Asked" step=requested_step />
                <SpeedReadout label="Acknowledged" step=acknowledged_step />
                <SpeedReadout label="Actual" step=actual_step />
            </div>
            <label class="slider">
                "Throttle"
                <RangeInput
                    max=max_step
                    value=slider_step
                    value_text=move || format!("step {} of {max_step}", slider_step())
                    on_input=set_step
                />
            </label>
            <p class="connection-status">
                {move || format_connection_status(&state.get_simulation())}
            </p>
        </div>
    }
}

#[component]
fn SpeedReadout(
    /// The stage of the control path.
    label: &'static str,
    /// The speed step, out of 126.
    #[prop(into)]
    step: Signal<u8>,
) -> impl IntoView {
    view! {
        <div class="readout">
            <p class="name">{label}</p>
            <p class="heading">{move || step.get()}</p>
        </div>
    }
}
