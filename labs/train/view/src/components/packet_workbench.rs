use std::sync::Arc;

use kit_model::Simulation;
use kit_view::{Button, FileInput, ParamControl, download_text};
use leptos::prelude::*;
use train_model::format::describe_packet;
use train_model::params::PACKET;
use train_model::recording::{Recording, VcdImporter, format_vcd};
use train_model::{RailwaySimulation, ThrottleCommand};

use crate::state::use_lab_state;

/// Decodes and sends a typed packet, and imports and exports VCD files.
#[component]
pub fn PacketWorkbench() -> impl IntoView {
    let state = use_lab_state();
    let decode_result = move || {
        let simulation = state.get_simulation();
        let packet = simulation.workbench_packet;
        let description = describe_packet(packet, simulation.get_speed_step_mode());
        format!("{packet}: {description}")
    };
    let send_packet = move || {
        let packet = state.get_simulation().workbench_packet;
        state.send_command(ThrottleCommand::SendPacket(packet));
    };
    // The export is the simulated signal, which is not displayed while a recording is open.
    let can_export = move || !state.player.has_file();
    let export_signal = move || {
        let half_bits = state
            .get_simulation()
            .collect_received_half_bits(state.train_index.get());
        download_text("train.vcd", &format_vcd(&half_bits));
    };
    let open_recording = move |recording: Recording| {
        let summary = recording.format_summary();
        let first_damaged_index = recording
            .frames
            .iter()
            .position(|recorded| recorded.frame.error.is_some());
        state
            .recorded_index
            .set(Some(first_damaged_index.unwrap_or(0)));
        let settings = state.host.get_settings().get_untracked();
        let mut simulation = RailwaySimulation::from_settings(&settings);
        simulation.recording = Some(Arc::new(recording));
        state.player.open_file(simulation);
        summary
    };
    view! {
        <div class="results workbench">
            <p class="heading">"Packet workbench"</p>
            <ParamControl param=&PACKET />
            <p class="decode-result">{decode_result}</p>
            <div class="buttons">
                <Button on_click=send_packet>"Send to the rails"</Button>
                <Button is_enabled=can_export on_click=export_signal>
                    "Export VCD"
                </Button>
            </div>
            <FileInput
                prompt="Decode a logic analyser's VCD file."
                create_importer=VcdImporter::default
                on_import=open_recording
            />
        </div>
    }
}
