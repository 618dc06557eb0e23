use agent_model::{PlanAnalysis, Replay, System, TaskPlan, Verbosity};
use agent_traces::serialize_log;
use kit_view::{Button, Chart, download_text};
use leptos::prelude::*;

use super::comparison::{BaselineButton, RunComparison};
use super::event_list::EventList;
use super::inspector::Inspector;
use super::interventions::Interventions;
use crate::charts::{create_context_rows, create_tool_rows, draw_context_chart, draw_tool_chart};
use crate::state::use_lab_state;

/// Everything below one run's scene: its log, a comparison with another run, and its charts.
#[component]
pub fn RunResults() -> impl IntoView {
    let state = use_lab_state();
    let save_log = move || {
        let log = untrack(|| state.get_log());
        download_text("agent-log.jsonl", &serialize_log(&log));
    };
    view! {
        <div class="mode-panel results">
            <RunNotes />
            <div class="log-viewer">
                <EventList />
                <Inspector />
            </div>
            <Interventions />
            <div class="actions">
                <Button on_click=save_log>"Save log"</Button>
                // A trace has this button in its status panel.
                <Show when=move || !state.run.read().is_trace()>
                    <BaselineButton />
                </Show>
            </div>
            <RunComparison />
            <RunCharts />
        </div>
    }
}

#[component]
fn RunNotes() -> impl IntoView {
    let state = use_lab_state();
    move || {
        let notes = get_notes(&state.run.read());
        if notes.is_empty() {
            return None;
        }
        let notes = notes.into_iter().map(|note| view! { <span>{note}</span> });
        Some(view! { <div class="notes">{notes.collect_view()}</div> })
    }
}

/// The analysis of a simulated queue's plan, or else the importer's notes.
fn get_notes(run: &Replay) -> Vec<String> {
    if run.get_system() != System::Queue || run.config.is_none() {
        return run.log.source.notes.clone();
    }
    match &run.imported_plan {
        Some(imported) => imported.analysis.format_findings(Verbosity::Detailed),
        None => PlanAnalysis::new(&TaskPlan::generate_sample()).format_findings(Verbosity::Brief),
    }
}

#[component]
fn RunCharts() -> impl IntoView {
    let frame = use_lab_state().player.throttled_frame;
    let tool_chart_title = move || {
        if frame.get().is_partial() {
            "Time by tool so far"
        } else {
            "Time by tool"
        }
    };
    view! {
        <div class="charts">
            <Chart
                title="Input tokens, call by call"
                drawing=move || draw_context_chart(&frame.get())
                rows=move || create_context_rows(&frame.get())
            />
            <Chart
                title=tool_chart_title
                drawing=move || draw_tool_chart(&frame.get())
                rows=move || create_tool_rows(&frame.get())
            />
        </div>
    }
}
