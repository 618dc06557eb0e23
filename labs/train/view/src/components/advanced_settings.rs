use kit_model::SEED;
use kit_view::{Disclosure, ParamGroup};
use leptos::prelude::*;
use train_model::params::{
    CV3, CV4, CV11, DELAY, DROPOUT_RATE, DURATION, EXTRA_DELAY, EXTRA_LOCO_COUNT, INITIAL_SPEED,
    JITTER, LOSS, PRIORITY, SEQUENCE_NUMBERS, SPEED_STEP_MODE, STALL_DURATION, STALL_RATE,
};

/// A control for each parameter that has none elsewhere.
#[component]
pub fn AdvancedSettings() -> impl IntoView {
    view! {
        <Disclosure summary="More settings: network, station, signal, decoders">
            <div class="groups">
                <ParamGroup title="Network" params=[&DELAY, &EXTRA_DELAY, &LOSS] />
                <ParamGroup
                    title="Station"
                    params=[&SEQUENCE_NUMBERS, &PRIORITY, &EXTRA_LOCO_COUNT, &SPEED_STEP_MODE]
                />
                <ParamGroup
                    title="Signal"
                    params=[&JITTER, &STALL_RATE, &STALL_DURATION, &DROPOUT_RATE]
                />
                <ParamGroup title="Decoders" params=[&CV3, &CV4, &CV11] />
                <ParamGroup title="Run" params=[&INITIAL_SPEED, &DURATION, &SEED] />
            </div>
        </Disclosure>
    }
}
