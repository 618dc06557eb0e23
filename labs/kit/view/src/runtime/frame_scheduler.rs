use std::cell::Cell;

use leptos::prelude::window;
use wasm_bindgen::prelude::*;
use web_sys::MessageChannel;

/// The longest that work runs before it yields to the browser.
pub const TIME_SLICE_MS: f64 = 8.0;

/// Schedules calls of one callback. Dropping it cancels those that are pending.
pub struct FrameScheduler {
    callback: Closure<dyn FnMut()>,
    frame_request_id: Cell<Option<i32>>,
    /// Unlike a zero timeout, a message is not delayed by 4 ms.
    channel: MessageChannel,
}

impl FrameScheduler {
    pub fn new(callback: impl FnMut() + 'static) -> Self {
        let callback = Closure::<dyn FnMut()>::new(callback);
        let channel = MessageChannel::new().expect_throw("MessageChannel is unavailable");
        channel
            .port1()
            .set_onmessage(Some(callback.as_ref().unchecked_ref()));
        Self {
            callback,
            frame_request_id: Cell::new(None),
            channel,
        }
    }

    /// Schedules a call for the next animation frame, replacing any previous request.
    pub fn request_frame(&self) {
        self.cancel_frame();
        let request_id = window().request_animation_frame(self.callback.as_ref().unchecked_ref());
        self.frame_request_id.set(request_id.ok());
    }

    /// Schedules a call as a new task, without waiting for a frame.
    pub fn request_task(&self) {
        self.channel
            .port2()
            .post_message(&JsValue::NULL)
            .unwrap_throw();
    }

    fn cancel_frame(&self) {
        if let Some(request_id) = self.frame_request_id.take() {
            window().cancel_animation_frame(request_id).unwrap_throw();
        }
    }
}

impl Drop for FrameScheduler {
    fn drop(&mut self) {
        self.cancel_frame();
        self.channel.port1().set_onmessage(None);
        self.channel.port1().close();
    }
}

/// Reads the browser's monotonic clock.
pub fn get_time_ms() -> f64 {
    window()
        .performance()
        .expect("window.performance is unavailable")
        .now()
}
