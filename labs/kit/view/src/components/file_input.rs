use std::rc::Rc;

use gloo_file::Blob;
use kit_model::{Importer, Job};
use leptos::ev::DragEvent;
use leptos::html::Input;
use leptos::prelude::*;
use web_sys::FileList;

use crate::runtime::{FileError, FileImport, JobRunner, use_host};

const PASTE_LABEL: &str = "Or paste its text";

/// Imports a file that is dropped, picked or pasted, with progress and Cancel. The file never
/// leaves the browser, and an invalid file changes nothing.
#[component]
pub fn FileInput<I: Importer + 'static>(
    /// A sentence that names the accepted formats.
    prompt: &'static str,
    /// Called once for each file.
    create_importer: impl Fn() -> I + 'static,
    /// Called with an imported file. Returns the summary that follows the file's name.
    on_import: impl Fn(I::Output) -> String + 'static,
) -> impl IntoView {
    let host = use_host();
    let runner = JobRunner::<FileImport<I>>::default();
    let picker_ref = NodeRef::<Input>::new();
    let error_message = RwSignal::new(String::new());
    Effect::new(move || {
        host.file_status.track();
        error_message.set(String::new());
    });

    let show_error = move |file_name: &str, error: FileError<I::Error>| {
        error_message.try_set(format!("{file_name}: {error}"));
    };
    let on_import = Rc::new(on_import);
    let start_import = UnsyncCallback::new(move |(file_name, file): (String, Blob)| {
        error_message.set(String::new());
        let on_finish = {
            let file_name = file_name.clone();
            let on_import = Rc::clone(&on_import);
            move |result| match result {
                Ok(output) => host.set_file_status(format!("{file_name}: {}", on_import(output))),
                Err(error) => show_error(&file_name, error),
            }
        };
        match FileImport::new(file, create_importer(), on_finish) {
            Ok(job) => runner.start_job(job),
            Err(error) => show_error(&file_name, error),
        }
    });
    let import_first_file = move |files: Option<FileList>| {
        let file = files?.get(0)?;
        start_import.run((file.name(), file.into()));
        Some(())
    };
    let handle_drop = move |event: DragEvent| {
        if import_first_file(event.data_transfer().and_then(|data| data.files())).is_some() {
            event.prevent_default();
        }
    };
    let import_text = move |text: String| {
        if !text.trim().is_empty() {
            start_import.run(("Pasted text".to_owned(), Blob::new(text.as_str())));
        }
    };
    let close_file = move |_| {
        // The button is about to be hidden, so the focus moves to the picker.
        if let Some(picker) = picker_ref.get() {
            _ = picker.focus();
        }
        host.close_file();
    };

    view! {
        <div class="file-input" on:dragover=|event| event.prevent_default() on:drop=handle_drop>
            <label>
                {format!("{prompt} Drop it here or choose it. It stays in your browser.")}
                <input
                    type="file"
                    node_ref=picker_ref
                    on:change:target=move |event| {
                        import_first_file(event.target().files());
                        // Without this, picking the same path again would fire no event.
                        event.target().set_value("");
                    }
                />
            </label>
            <textarea
                rows="2"
                aria-label=PASTE_LABEL
                placeholder=PASTE_LABEL
                spellcheck="false"
                on:paste:target=|event| event.target().select()
                on:input:target=move |event| import_text(event.target().value())
            />
            <p hidden=move || !runner.is_running()>
                <progress
                    aria-label="Reading"
                    max="100"
                    value=move || runner.with_job(|job| job.and_then(Job::get_progress_percent))
                />
                <button type="button" on:click=move |_| runner.stop_job()>
                    "Cancel"
                </button>
            </p>
            <p role="status" class="error">
                {move || omit_if_empty(error_message.get())}
            </p>
            <p role="status" class="file-status">
                {move || omit_if_empty(host.get_file_status())}
            </p>
            <button type="button" hidden=move || host.file_status.read().is_empty() on:click=close_file>
                "Close file"
            </button>
        </div>
    }
}

/// Leptos renders an empty string as a space in static HTML, which CSS's `:empty` does not match.
fn omit_if_empty(text: String) -> Option<String> {
    (!text.is_empty()).then_some(text)
}
