use agent_model::{FileImporter, ImportedFile, Replay, System};
use kit_model::format::format_plural;
use kit_view::FileInput;
use leptos::prelude::*;

use crate::state::{LabState, use_lab_state};

const PROMPT: &str = "A Claude Code or Codex session, an OTLP, Jaeger, ATIF or Langfuse trace, a \
                      saved log, a TASKS.md, or a test runner's output.";

/// Opens the user's own trace, task table or test output.
#[component]
pub fn FileSection() -> impl IntoView {
    let state = use_lab_state();
    // Stays set after the file is closed, so that the section does not collapse around the focus.
    let has_opened_file = RwSignal::new(false);
    let on_import = move |file: ImportedFile| {
        has_opened_file.set(true);
        open_imported_file(state, file)
    };
    let is_open = move || state.tab_system.get() == System::Trace || has_opened_file.get();
    let title = move || match state.tab_system.get() {
        System::Queue => "Open your own TASKS.md",
        System::Pipeline => "Try the parser on your own test output",
        System::Durable | System::Trace => "Open your own trace, or a saved log",
    };
    view! {
        <details class="disclosure" open=is_open>
            <summary>{title}</summary>
            <FileInput prompt=PROMPT create_importer=FileImporter::default on_import />
        </details>
    }
}

/// Displays `file` in the tab for its type, and returns its summary.
fn open_imported_file(state: LabState, file: ImportedFile) -> String {
    match file {
        ImportedFile::TestSummary(summary) => {
            state.open_file(System::Pipeline, None);
            summary.format_message()
        }
        ImportedFile::Log(log) => {
            let event_count_text = format_plural(log.len() as u64, "event");
            let skipped = format_skipped_suffix(log.source.skipped_count);
            let summary = format!(
                "{event_count_text}, read as {}.{skipped}",
                log.source.format
            );
            state.open_file(System::Trace, Some(Replay::from_log(log.into())));
            summary
        }
        ImportedFile::TaskPlan(plan) => {
            let task_count_text = format_plural(plan.tasks.len() as u64, "task");
            let skipped = format_skipped_suffix(plan.skipped_row_count);
            let replay = Replay::from_plan(&state.get_settings(), plan);
            state.open_file(System::Queue, Some(replay));
            format!("{task_count_text}.{skipped}")
        }
    }
}

fn format_skipped_suffix(skipped_count: u64) -> String {
    if skipped_count == 0 {
        String::new()
    } else {
        format!(" Skipped {skipped_count} that could not be read.")
    }
}
