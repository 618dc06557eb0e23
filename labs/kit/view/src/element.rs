//! The interface that a lab's wasm module exports to the custom element in `embed.js`.

use std::any::Any;
use std::cell::Cell;

use js_sys::Function;
use kit_model::{ACTIONS_PARAM_NAME, Lab, PRESET_PARAM_NAME, Settings, UNTIL};
use leptos::mount::mount_to;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use crate::runtime::{
    DisplayMode, Host, HostOptions, LabView, LoaderServices, set_loader_services,
};

/// Smaller and faster than the default allocator.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

thread_local! {
    static REGISTERED_LAB: Cell<Option<LabView>> = const { Cell::new(None) };
    static PANIC_HANDLER: Cell<Option<Function>> = const { Cell::new(None) };
}

/// Selects the lab that this wasm module mounts. Call it from the lab's `main`.
pub fn register_lab(lab_view: LabView) {
    REGISTERED_LAB.set(Some(lab_view));
}

/// Called once by the loader, before the first [`LabInstance`] is created. If the module panics,
/// `on_panic` is called with the message, and no instance may be used afterwards.
#[wasm_bindgen(js_name = connectLoader)]
pub fn connect_loader(services: LoaderServices, on_panic: Function) {
    set_loader_services(services);
    PANIC_HANDLER.set(Some(on_panic));
    std::panic::set_hook(Box::new(|info| {
        if let Some(on_panic) = PANIC_HANDLER.take() {
            _ = on_panic.call1(&JsValue::NULL, &info.to_string().into());
        }
    }));
}

/// One mounted lab. Freeing it unmounts the view and stops its clock.
#[wasm_bindgen]
pub struct LabInstance {
    host: Host,
    attributes: Attributes,
    // Fields are dropped in this order, so the view is unmounted before its host is disposed.
    _unmount_handle: Box<dyn Any>,
    _owner: Owner,
}

#[wasm_bindgen]
impl LabInstance {
    /// Mounts the lab in `parent`. `attributes` alternates names and values.
    #[wasm_bindgen(constructor)]
    pub fn new(
        parent: HtmlElement,
        attributes: Vec<String>,
        page_url: String,
        should_autoplay: bool,
        on_change: Function,
    ) -> Self {
        let lab_view = REGISTERED_LAB.get().expect("main calls register_lab");
        let attributes = Attributes::parse(lab_view.lab, &attributes);
        let (settings, notice) = attributes.to_settings(lab_view.lab);
        let display_mode = attributes.display_mode;

        let owner = Owner::new();
        let host = owner.with(|| {
            Host::new(HostOptions {
                settings,
                display_mode,
                page_url,
                is_interactive: true,
            })
        });
        host.is_playing.set(should_autoplay);
        host.show_notice(notice);
        let unmount_handle = owner.with(|| {
            mount_to(parent, move || {
                provide_context(host);
                Effect::watch(
                    move || host.run_changed.track(),
                    move |_, _, _| on_change.call0(&JsValue::NULL).is_ok(),
                    false,
                );
                (lab_view.render)()
            })
        });
        Self {
            host,
            attributes,
            _unmount_handle: Box::new(unmount_handle),
            _owner: owner,
        }
    }

    /// Called when the element's attributes change.
    #[wasm_bindgen(js_name = setAttributes)]
    pub fn set_attributes(&mut self, attributes: Vec<String>) {
        let host = self.host;
        let previous = std::mem::replace(
            &mut self.attributes,
            Attributes::parse(host.lab, &attributes),
        );
        let current = &self.attributes;
        if current.display_mode != previous.display_mode {
            host.display_mode.set(current.display_mode);
        }
        if current.params == previous.params {
            return;
        }
        let should_restart = [PRESET_PARAM_NAME, ACTIONS_PARAM_NAME, UNTIL.name]
            .into_iter()
            .any(|name| find_value(&current.params, name) != find_value(&previous.params, name));
        let (settings, notice) = current.to_settings(host.lab);
        host.show_notice(notice);
        host.set_initial_settings(settings.clone());
        host.apply_settings(settings, should_restart);
    }

    #[wasm_bindgen(js_name = setVisible)]
    pub fn set_visible(&self, is_visible: bool) {
        self.host.is_visible.set(is_visible);
    }

    #[wasm_bindgen(js_name = setPlaying)]
    pub fn set_playing(&self, is_playing: bool) {
        self.host.is_playing.set(is_playing);
    }

    #[wasm_bindgen(js_name = resetSettings)]
    pub fn reset_settings(&self) {
        self.host.reset_settings();
    }

    #[wasm_bindgen(js_name = createReport)]
    pub fn create_report(&self) -> String {
        self.host.create_report()
    }
}

/// The element's attributes that affect the lab.
struct Attributes {
    params: Vec<(String, String)>,
    display_mode: DisplayMode,
}

impl Attributes {
    fn parse(lab: &Lab, names_and_values: &[String]) -> Self {
        let (pairs, _) = names_and_values.as_chunks();
        let mut params: Vec<_> = pairs
            .iter()
            .map(|[name, value]| (name.clone(), value.clone()))
            .collect();
        let display_mode = DisplayMode::from_attribute(find_value(&params, "chrome"));
        params.retain(|(name, _)| lab.has_param(name));
        Self {
            params,
            display_mode,
        }
    }

    /// Also returns a notice that lists the invalid values, or an empty string.
    fn to_settings(&self, lab: &'static Lab) -> (Settings, String) {
        let pairs: Vec<_> = self
            .params
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
            .collect();
        let (settings, errors) = Settings::parse_lenient(lab, &pairs);
        if errors.is_empty() {
            return (settings, String::new());
        }
        let messages: Vec<_> = errors.iter().map(ToString::to_string).collect();
        (
            settings,
            format!("Using the default instead: {}", messages.join(" ")),
        )
    }
}

/// The last value of `name` in `pairs`, or an empty string.
fn find_value<'a>(pairs: &'a [(String, String)], name: &str) -> &'a str {
    pairs
        .iter()
        .rfind(|(key, _)| key == name)
        .map_or("", |(_, value)| value)
}
