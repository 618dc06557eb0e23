use kit_model::Settings;
use leptos::prelude::*;

use crate::runtime::{DisplayMode, Host, HostOptions, LabView};

/// Renders a run to HTML, which a page shows until the lab's wasm module is mounted.
pub fn render_static_html(
    lab_view: LabView,
    settings: Settings,
    display_mode: DisplayMode,
    page_url: &str,
) -> String {
    Owner::new().with(|| {
        let page_url = page_url.to_owned();
        provide_context(Host::new(HostOptions {
            settings,
            display_mode,
            page_url,
            is_interactive: false,
        }));
        (lab_view.render)().to_html()
    })
}
