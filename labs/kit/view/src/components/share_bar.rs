use gloo_timers::callback::Timeout;
use leptos::prelude::*;

use crate::runtime::{create_run_link, download_text, open_embed_dialog, try_copy_text, use_host};

const CONFIRMATION_DURATION_MS: u32 = 6_000;

/// The Share, Embed and Download buttons.
#[component]
pub fn ShareBar() -> impl IntoView {
    let host = use_host();
    let has_page = !host.get_page_url().is_empty();
    let share_link = RwSignal::new(String::new());
    let status = RwSignal::new(String::new());
    let clear_link_and_status = move || {
        share_link.set(String::new());
        status.set(String::new());
    };
    Effect::new(move || {
        host.run_edited.track();
        clear_link_and_status();
    });

    let create_link = move |should_include_playhead| {
        clear_link_and_status();
        create_run_link(host, should_include_playhead).inspect_err(|error| {
            status.set(format!(
                "{error} Download its report to share the results and every setting."
            ));
        })
    };
    let confirm_copy = move || {
        status.try_set("Link copied.".to_owned());
        let clear_status = move || _ = status.try_set(String::new());
        Timeout::new(CONFIRMATION_DURATION_MS, clear_status).forget();
    };
    let share_run = move |_| {
        let Ok(link) = create_link(true) else { return };
        status.set("Copy this link to share the run.".to_owned());
        // The link is displayed too, so a denied clipboard needs no fallback.
        try_copy_text(&link, confirm_copy);
        share_link.set(link);
    };
    let embed_run = move |_| {
        // An embed opens playing, unless the user has paused at a particular time.
        if let Ok(link) = create_link(!host.is_playing.get()) {
            open_embed_dialog(&link, host.lab.title);
        }
    };
    let download_report = move |_| {
        download_text(
            &format!("{}-report.json", host.lab.name),
            &host.create_report(),
        )
    };

    view! {
        <div class="share">
            <button type="button" hidden=!has_page on:click=share_run>
                "Share"
            </button>
            <button type="button" hidden=!has_page on:click=embed_run>
                "Embed"
            </button>
            <button type="button" disabled=host.is_busy on:click=download_report>
                "Download report"
            </button>
            <p role="status">{status}</p>
            <input
                type="text"
                readonly
                aria-label="Share link"
                hidden=move || share_link.read().is_empty()
                prop:value=share_link
                on:focus:target=|event| event.target().select()
            />
        </div>
    }
}
