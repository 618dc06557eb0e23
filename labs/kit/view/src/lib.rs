//! Code shared by every lab's view. The same components render natively to static HTML, and in
//! the browser as the interactive lab.
//!
//! A lab's root component returns a [`LabShell`], and gets its settings from [`use_host`]. A lab
//! with a clock also calls [`provide_player`] and shows a [`TransportBar`]. Its `main` calls
//! [`register_lab`].

mod chart;
mod components;
mod drawing;
mod element;
mod runtime;
mod static_render;

pub use chart::{Axis, Plot, draw_chart};
pub use components::*;
pub use drawing::{ColorRole, Drawing, Marker, Point, TextAnchor, VIEWBOX_SIZE};
pub use element::register_lab;
pub use runtime::{
    DisplayMode, Host, JobRunner, LabView, PlaybackSpeed, Player, Session, copy_text,
    download_text, provide_player, use_host, use_player,
};
pub use static_render::render_static_html;
