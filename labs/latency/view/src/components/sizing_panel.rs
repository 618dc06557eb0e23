use std::sync::Arc;

use kit_model::Importer;
use kit_view::{Button, Disclosure, FileInput, ParamControl, use_host, use_player};
use latency_model::params::{CLIENT_FIELD, COST_FIELD, TIME_FIELD};
use latency_model::{AnalysisImporter, FieldNames, Run, SizingAnalysis, generate_sample_log};
use leptos::prelude::*;

use super::sizing_results::SizingResults;
use crate::state::provide_sizing_state;

const FILE_PROMPT: &str = "An nginx or Apache access log, JSON Lines, or a CSV with a time column.";

/// Imports the user's log, and shows the effect of the limiter on it.
#[component]
pub fn SizingPanel() -> impl IntoView {
    let host = use_host();
    let player = use_player::<Run>();
    let state = provide_sizing_state();
    let create_importer = move || AnalysisImporter::new(untrack(|| state.get_config()).field_names);
    let open_file = move |analysis: SizingAnalysis| {
        state.open_analysis(Arc::new(analysis));
        "open in place of the generated traffic.".to_owned()
    };
    let open_sample_log = move || {
        // `SizingState` then applies any field names, and reports a field that the sample lacks.
        let importer = AnalysisImporter::new(FieldNames::default());
        if let Ok(analysis) = importer.import_text(&generate_sample_log()) {
            host.set_file_status(format!("A made-up log: {}", open_file(analysis)));
        }
    };
    view! {
        <div class="sizing-panel">
            <span class="heading">"Size a limiter from your own traffic"</span>
            <FileInput prompt=FILE_PROMPT create_importer on_import=open_file />
            <Button on_click=open_sample_log>"Try a made-up log"</Button>
            <Disclosure summary="Choose the time, client and cost fields">
                <div class="group">
                    <ParamControl param=&TIME_FIELD />
                    <ParamControl param=&CLIENT_FIELD />
                    <ParamControl param=&COST_FIELD />
                </div>
            </Disclosure>
            <div class="sizing-results">
                <Show when=move || player.has_file()>
                    <SizingResults />
                </Show>
            </div>
        </div>
    }
}
