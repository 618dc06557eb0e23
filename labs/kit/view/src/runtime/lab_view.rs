use kit_model::Lab;
use leptos::prelude::AnyView;

/// A lab's declaration and its root component.
#[derive(Clone, Copy)]
pub struct LabView {
    pub lab: &'static Lab,
    /// Called with a [`Host`](crate::Host) in context.
    pub render: fn() -> AnyView,
    /// The preset of the lab's poster. `None` selects the defaults.
    pub poster_preset: Option<&'static str>,
}

/// Which parts of a lab are displayed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DisplayMode {
    /// Only the scene, as the image on a card.
    Poster,
    /// The scene and its main controls.
    Compact,
    Full,
    /// Everything except the title, on the lab's own page.
    Page,
}

impl DisplayMode {
    /// Parses the element's `chrome` attribute.
    pub fn from_attribute(value: &str) -> Self {
        match value.trim().to_ascii_lowercase().as_str() {
            "compact" => Self::Compact,
            "page" => Self::Page,
            _ => Self::Full,
        }
    }
}
