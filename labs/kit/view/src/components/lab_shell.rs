use leptos::prelude::*;

use super::share_bar::ShareBar;
use crate::runtime::{DisplayMode, create_short_link, use_host};

/// The frame of every lab: its title, notices, progress overlay, live region and share buttons.
#[component]
pub fn LabShell(
    /// Everything that a compact lab omits.
    #[prop(into)]
    details: ViewFn,
    /// The scene and its main controls.
    children: Children,
) -> impl IntoView {
    let host = use_host();
    let page_url = host.get_page_url();
    let has_page = !page_url.is_empty();
    let page_link = move || create_short_link(&page_url, &host.get_settings().read());
    view! {
        <div
            class=format!("lab {}", host.lab.name)
            class:is-static=!host.is_interactive
            class:is-busy=host.is_busy
        >
            <p class="title" hidden=move || host.display_mode.get() == DisplayMode::Page>
                <b>{host.lab.title}</b>
                <a hidden=!has_page href=page_link>
                    "Open the full lab"
                </a>
            </p>
            <p class="notice" role="alert" hidden=move || host.notice.read().is_empty()>
                {host.notice}
            </p>
            <fieldset class="body" aria-label=host.lab.title disabled=!host.is_interactive>
                {children()}
                <div class="details">
                    <Show when=move || host.is_expanded()>{details.run()} <ShareBar /></Show>
                </div>
            </fieldset>
            <ProgressOverlay />
            <p class="visually-hidden" role="status">
                {host.announcement}
            </p>
        </div>
    }
}

/// Replaces [`LabShell`] when [`Host::is_poster`](crate::Host::is_poster) is true.
#[component]
pub fn Poster(
    /// The scene.
    children: Children,
) -> impl IntoView {
    view! { <div class=format!("lab {} poster", use_host().lab.name)>{children()}</div> }
}

#[component]
fn ProgressOverlay() -> impl IntoView {
    let host = use_host();
    view! {
        <div class="progress-overlay" hidden=move || !host.is_busy.get()>
            <label>"Working" <progress max="100" value=move || host.progress_percent.get() /></label>
            <button type="button" on:click=move |_| host.cancel_work()>
                "Cancel"
            </button>
        </div>
    }
}
