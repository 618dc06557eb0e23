use kit_view::Button;
use leptos::prelude::*;
use train_model::params::HEARTBEAT;
use train_model::{ThrottleCommand, UserAction};

use crate::state::use_lab_state;

/// The train selector, and the buttons that control the railway and the network.
#[component]
pub fn ControlButtons() -> impl IntoView {
    let state = use_lab_state();
    let is_reverse = move || state.get_requested_setting().is_reverse;
    let is_headlight_on = move || {
        state
            .get_simulation()
            .is_headlight_on(state.train_index.get())
    };
    let is_loop_selected = move || state.get_simulation().is_loop_selected();
    let is_disconnected = move || state.get_simulation().network.is_disconnected();
    let has_heartbeat = move || state.host.get_param_text(&HEARTBEAT) == "on";

    let toggle_direction = move || {
        let mut setting = state.get_requested_setting();
        setting.is_reverse = !setting.is_reverse;
        state.record_action_and_advance(state.create_speed_action(setting));
    };
    let toggle_headlight = move || {
        state.send_command(ThrottleCommand::SetHeadlight {
            train_index: state.train_index.get(),
            is_on: !is_headlight_on(),
        });
    };
    let toggle_turnouts = move || {
        state.send_command(ThrottleCommand::SetTurnouts {
            is_thrown: !is_loop_selected(),
        });
    };
    let send_emergency_stop = move || state.send_command(ThrottleCommand::EmergencyStop);
    let toggle_network = move || {
        let action = if is_disconnected() {
            UserAction::ReconnectNetwork
        } else {
            UserAction::DisconnectNetwork
        };
        state.record_action_and_advance(action);
    };
    let toggle_heartbeat = move || {
        let value = if has_heartbeat() { "off" } else { "on" };
        state.host.set_param(&HEARTBEAT, value);
    };
    view! {
        <div class="buttons">
            <TrainButton train_index=0 label="Blue train" />
            <TrainButton train_index=1 label="Grey train" />
            <Button is_pressed=is_reverse on_click=toggle_direction>
                "Reverse"
            </Button>
            <Button is_pressed=is_headlight_on on_click=toggle_headlight>
                "Headlight"
            </Button>
            <Button is_pressed=is_loop_selected on_click=toggle_turnouts>
                "Points to loop"
            </Button>
            <Button on_click=send_emergency_stop>"Emergency stop"</Button>
            <Button is_pressed=is_disconnected on_click=toggle_network>
                "Cut network"
            </Button>
            <Button is_pressed=has_heartbeat on_click=toggle_heartbeat>
                "Heartbeat"
            </Button>
        </div>
    }
}

#[component]
fn TrainButton(
    /// The train that a click selects.
    train_index: usize,
    /// The button's text.
    label: &'static str,
) -> impl IntoView {
    let selected_index = use_lab_state().train_index;
    let is_pressed = move || selected_index.get() == train_index;
    view! {
        <Button is_pressed on_click=move || selected_index.set(train_index)>
            {label}
        </Button>
    }
}
