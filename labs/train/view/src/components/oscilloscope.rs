use kit_model::Simulation;
use kit_view::{Button, Figure, Legend, RangeInput, Swatch, VIEWBOX_SIZE};
use leptos::ev::MouseEvent;
use leptos::prelude::*;
use leptos::web_sys::Element;
use train_model::oscilloscope::{FieldKind, Trigger};

use crate::state::{LabState, use_lab_state};
use crate::waveform::{Waveform, Zoom, clamp_bit_index, get_field_style};

const LEGEND_FIELDS: [FieldKind; 5] = [
    FieldKind::Preamble,
    FieldKind::Address,
    FieldKind::Instruction,
    FieldKind::ErrorDetection,
    FieldKind::Invalid,
];

/// The signal that the selected train receives, or the open recording, with its controls.
#[component]
pub fn Oscilloscope() -> impl IntoView {
    let state = use_lab_state();
    let signal_window = state.signal_window;
    let heading = move || {
        if state.get_simulation().has_file() {
            "Your recording. Close the file to return to the railway."
        } else {
            "What the locomotive hears. Tap a bit to corrupt it."
        }
    };
    let legend_entries = Vec::from(
        LEGEND_FIELDS
            .map(get_field_style)
            .map(|(color, name)| (Swatch::Area(color), name)),
    );
    let decode_result = move || {
        let mode = state.get_simulation().get_speed_step_mode();
        signal_window.with(|window| window.format_decode_result(mode))
    };
    let is_rejected = move || signal_window.read().is_packet_rejected();
    let can_corrupt = move || signal_window.read().can_corrupt();
    let bit_count = move || signal_window.read().count_packet_bits();
    let recorded_count = move || {
        let simulation = state.get_simulation();
        simulation
            .recording
            .as_ref()
            .map_or(0, |recording| recording.frames.len())
    };
    let recorded_index = move || signal_window.read().recorded_index.unwrap_or(0);
    view! {
        <div class="results">
            <p class="heading">{heading}</p>
            <OscilloscopeScreen />
            <Legend entries=legend_entries />
            <p class="decode-result" class:error=is_rejected>
                {decode_result}
            </p>
            <IndexSlider
                label="Bit"
                count=bit_count
                index=state.bit_index
                on_input=move |index: usize| state.bit_index.set(index)
            />
            <div class="packet-selector">
                <IndexSlider
                    label="Packet"
                    count=recorded_count
                    index=recorded_index
                    on_input=move |index: usize| state.recorded_index.set(Some(index))
                />
            </div>
            <div class="buttons">
                <ZoomButton zoom=Zoom::AllPackets label="Packets" />
                <ZoomButton zoom=Zoom::SinglePacket label="One packet" />
                <ZoomButton zoom=Zoom::Bits label="Bits" />
                <ZoomButton zoom=Zoom::HalfBits label="Half-bits, µs" />
                <TriggerButton trigger=Trigger::Speed label="Last speed" />
                <TriggerButton trigger=Trigger::Any label="Last of any" />
                <TriggerButton trigger=Trigger::Rejected label="Last refused" />
                <Button is_enabled=can_corrupt on_click=move || corrupt_selected_bit(state)>
                    "Corrupt this bit"
                </Button>
            </div>
        </div>
    }
}

/// The waveform. A click on a bit selects and corrupts it.
#[component]
pub fn OscilloscopeScreen() -> impl IntoView {
    let state = use_lab_state();
    let drawing = move || {
        let window = state.signal_window.read();
        Waveform::new(&window, state.zoom.get(), state.bit_index.get()).to_drawing()
    };
    let handle_click = move |event: MouseEvent| {
        let width = event_target::<Element>(&event).client_width().max(1);
        let x = event.offset_x() * VIEWBOX_SIZE / width;
        let clicked_index = state.signal_window.with(|window| {
            Waveform::new(window, state.zoom.get(), state.bit_index.get()).find_bit_index(x)
        });
        if let Some(bit_index) = clicked_index {
            state.bit_index.set(bit_index);
            corrupt_selected_bit(state);
        }
    };
    view! {
        <div class="oscilloscope" on:click=handle_click>
            <Figure drawing />
        </div>
    }
}

/// A slider that selects one of `count` items.
#[component]
fn IndexSlider(
    /// The kind of item.
    label: &'static str,
    /// The number of items.
    #[prop(into)]
    count: Signal<usize>,
    /// The selected item.
    #[prop(into)]
    index: Signal<usize>,
    /// Called with each new index during a drag.
    #[prop(into)]
    on_input: Callback<usize>,
) -> impl IntoView {
    let max = move || count.get().saturating_sub(1) as u64;
    let value = move || index.get() as u64;
    let value_text = move || index.get().to_string();
    let set_index = move |value: u64| on_input.run(value as usize);
    view! {
        <label class="slider">{label} <RangeInput max value value_text on_input=set_index /></label>
    }
}

#[component]
fn ZoomButton(
    /// The zoom level that a click selects.
    zoom: Zoom,
    /// The button's text.
    label: &'static str,
) -> impl IntoView {
    let selected_zoom = use_lab_state().zoom;
    let is_pressed = move || selected_zoom.get() == zoom;
    view! {
        <Button is_pressed on_click=move || selected_zoom.set(zoom)>
            {label}
        </Button>
    }
}

#[component]
fn TriggerButton(
    /// The trigger that a click selects.
    trigger: Trigger,
    /// The button's text.
    label: &'static str,
) -> impl IntoView {
    let state = use_lab_state();
    let is_overridden =
        move || state.recorded_index.get().is_some() && state.get_simulation().has_file();
    let is_pressed = move || state.trigger.get() == trigger && !is_overridden();
    let select_trigger = move || {
        state.trigger.set(trigger);
        state.recorded_index.set(None);
    };
    view! {
        <Button is_pressed on_click=select_trigger>
            {label}
        </Button>
    }
}

/// Pauses, and replays the selected packet with the bit under the cursor inverted.
fn corrupt_selected_bit(state: LabState) {
    let bit_index = state.bit_index.get_untracked();
    let corruption = state
        .signal_window
        .with_untracked(|window| window.plan_corruption(clamp_bit_index(window, bit_index)));
    if let Some(corruption) = corruption {
        state.player.set_playing(false);
        state.player.seek_to(corruption.start_time);
        state.player.record_action(corruption.action);
        state.player.seek_to(corruption.end_time);
    }
}
