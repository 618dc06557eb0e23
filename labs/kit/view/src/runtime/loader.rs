//! Clipboard, downloads and dialogs. `embed.js` implements them, and falls back to a dialog with
//! selectable text where the page is denied the clipboard or downloads.

use std::cell::RefCell;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// `services` in `embed.js`.
    pub type LoaderServices;

    #[wasm_bindgen(method, js_name = copyText)]
    fn copy_text(this: &LoaderServices, text: &str, on_copied: JsValue);

    #[wasm_bindgen(method, js_name = tryCopyText)]
    fn try_copy_text(this: &LoaderServices, text: &str, on_copied: JsValue);

    #[wasm_bindgen(method, js_name = downloadText)]
    fn download_text(this: &LoaderServices, file_name: &str, text: &str);

    #[wasm_bindgen(method, js_name = openEmbedDialog)]
    fn open_embed_dialog(this: &LoaderServices, share_url: &str, title: &str);
}

thread_local! {
    static SERVICES: RefCell<Option<LoaderServices>> = const { RefCell::new(None) };
}

pub(crate) fn set_loader_services(services: LoaderServices) {
    SERVICES.set(Some(services));
}

fn with_services(call: impl FnOnce(&LoaderServices)) {
    SERVICES.with_borrow(|services| services.as_ref().map(call));
}

/// `on_copied` is called only if `text` reached the clipboard.
pub fn copy_text(text: &str, on_copied: impl FnOnce() + 'static) {
    with_services(|services| services.copy_text(text, Closure::once_into_js(on_copied)));
}

/// Like [`copy_text`], without the fallback dialog.
pub(crate) fn try_copy_text(text: &str, on_copied: impl FnOnce() + 'static) {
    with_services(|services| services.try_copy_text(text, Closure::once_into_js(on_copied)));
}

pub fn download_text(file_name: &str, text: &str) {
    with_services(|services| services.download_text(file_name, text));
}

pub(crate) fn open_embed_dialog(share_url: &str, title: &str) {
    with_services(|services| services.open_embed_dialog(share_url, title));
}
