use kit_view::{Button, copy_text, use_host};
use latency_model::Config;
use latency_model::export::{Snippets, create_snippets};
use leptos::prelude::*;

const NOT_EXPORTABLE_MESSAGE: &str =
    "All four are token buckets. Choose one, with a rate and a size above 0.";

#[derive(Clone, Copy, PartialEq, Eq)]
enum ExportTarget {
    Nginx,
    Envoy,
    Go,
    Governor,
}

impl ExportTarget {
    const ALL: [Self; 4] = [Self::Nginx, Self::Envoy, Self::Go, Self::Governor];

    fn get_label(self) -> &'static str {
        match self {
            Self::Nginx => "nginx",
            Self::Envoy => "Envoy",
            Self::Go => "Go x/time/rate",
            Self::Governor => "Rust governor",
        }
    }

    fn select_snippet(self, snippets: Snippets) -> String {
        match self {
            Self::Nginx => snippets.nginx,
            Self::Envoy => snippets.envoy,
            Self::Go => snippets.go,
            Self::Governor => snippets.governor,
        }
    }
}

/// The current limiter as configuration for a real one, with a Copy button.
#[component]
pub fn ExportPanel() -> impl IntoView {
    let settings = use_host().get_settings();
    let selected_target = RwSignal::new(ExportTarget::Nginx);
    // The button reads "Copied" only while this equals the displayed snippet.
    let copied_text = RwSignal::new(String::new());
    let snippet = Memo::new(move |_| {
        let config = Config::from_settings(&settings.read());
        create_snippets(&config.rule, config.scope)
            .map(|snippets| selected_target.get().select_snippet(snippets))
    });
    let has_snippet = move || snippet.read().is_some();
    let snippet_class = move || if has_snippet() { "code" } else { "note" };
    let snippet_text = move || {
        snippet
            .get()
            .unwrap_or_else(|| NOT_EXPORTABLE_MESSAGE.to_owned())
    };
    let copy_label = move || {
        if snippet.get() == Some(copied_text.get()) {
            "Copied"
        } else {
            "Copy"
        }
    };
    let copy_snippet = move || {
        let Some(text) = snippet.get_untracked() else {
            return;
        };
        let confirmed_text = text.clone();
        copy_text(&text, move || {
            copied_text.try_set(confirmed_text);
        });
    };
    let render_target_button = move |target: ExportTarget| {
        let is_pressed = move || selected_target.get() == target;
        view! {
            <Button is_pressed on_click=move || selected_target.set(target)>
                {target.get_label()}
            </Button>
        }
    };
    view! {
        <div class="export-panel">
            <span class="heading">"This limit as configuration"</span>
            <div class="toolbar">
                {ExportTarget::ALL.into_iter().map(render_target_button).collect_view()}
                <Button is_enabled=has_snippet on_click=copy_snippet>
                    {copy_label}
                </Button>
            </div>
            <span class=snippet_class>{snippet_text}</span>
        </div>
    }
}
