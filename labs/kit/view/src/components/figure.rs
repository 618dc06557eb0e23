//! Renders a [`Drawing`] as SVG.

use std::fmt::Write;

use leptos::prelude::*;
use leptos::svg::Rect;
use strum::IntoEnumIterator;
use wasm_bindgen::prelude::*;
use web_sys::{ResizeObserver, ResizeObserverEntry};

use crate::drawing::{Drawing, Glyph, Label, Marker, Path, Point, VIEWBOX_SIZE};

/// A figure's size in the units of glyphs.
#[derive(Clone, Copy, PartialEq)]
struct FigureSize {
    width: i32,
    height: i32,
}

/// A scene or a chart. Its height comes from CSS. It is hidden from screen readers, so the parent
/// must provide a text alternative.
#[component]
pub fn Figure(
    /// The contents. Only the SVG elements that differ from the previous drawing are updated.
    #[prop(into)]
    drawing: Signal<Drawing>,
) -> impl IntoView {
    let size_probe = NodeRef::<Rect>::new();
    let size = use_figure_size(size_probe);
    let drawing = Memo::new(move |_| convert_markers_to_glyphs(drawing.get(), size.get()));
    view! {
        <svg class="figure" aria-hidden="true">
            <svg viewBox="0 0 10000 10000" preserveAspectRatio="none">
                <Layer drawing get_items=|drawing| &drawing.paths render_item=render_path />
            </svg>
            <g class="glyphs">
                <Layer drawing get_items=|drawing| &drawing.glyphs render_item=render_glyph />
            </g>
            <g>
                <Layer drawing get_items=|drawing| &drawing.labels render_item=render_label />
            </g>
            <rect class="size-probe" node_ref=size_probe />
        </svg>
    }
    .into_any()
}

/// One list of a drawing, keyed by index, so that a frame reuses the previous frame's elements.
#[component]
fn Layer<Item, ItemView>(
    drawing: Memo<Drawing>,
    get_items: fn(&Drawing) -> &[Item],
    render_item: fn(Item) -> ItemView,
) -> impl IntoView
where
    Item: Clone + PartialEq + Send + Sync + 'static,
    ItemView: IntoView + 'static,
{
    let item_count = Memo::new(move |_| get_items(&drawing.read()).len());
    let render_index = move |index: usize| {
        let item = Memo::new(move |_| get_items(&drawing.read()).get(index).cloned());
        move || item.get().map(render_item)
    };
    view! { <For each=move || 0..item_count.get() key=|index| *index children=render_index /> }
}

fn render_path(path: Path) -> impl IntoView {
    let style: &str = path.style.into();
    view! { <path class=format!("{style} {}", path.color.to_css_class()) d=path.data /> }
}

fn render_glyph(glyph: Glyph) -> impl IntoView {
    let (x, y) = glyph.position;
    view! {
        <svg x=format_coordinate(x) y=format_coordinate(y)>
            <path class=glyph.class d=glyph.data.into_owned() />
        </svg>
    }
}

fn render_label(label: Label) -> impl IntoView {
    let (x, y) = label.position;
    let class: &'static str = label.anchor.into();
    view! {
        <text x=format_coordinate(x) y=format_coordinate(y) class=class>
            {label.text}
        </text>
    }
}

/// If `size` is known, all markers of one kind become a single glyph, because moving hundreds of
/// elements per frame is too slow on a phone. Otherwise each marker becomes its own glyph.
fn convert_markers_to_glyphs(mut drawing: Drawing, size: Option<FigureSize>) -> Drawing {
    let markers = std::mem::take(&mut drawing.markers);
    match size {
        Some(size) if !markers.is_empty() => {
            for kind in Marker::iter() {
                drawing.add_glyph(
                    (0, 0),
                    kind.to_css_class(),
                    join_marker_paths(&markers, kind, size),
                );
            }
        }
        _ => {
            for (position, marker) in markers {
                drawing.add_glyph(position, marker.to_css_class(), marker.to_path_data());
            }
        }
    }
    drawing
}

fn join_marker_paths(markers: &[(Point, Marker)], kind: Marker, size: FigureSize) -> String {
    let mut data = String::new();
    for ((x, y), _) in markers.iter().filter(|(_, marker)| *marker == kind) {
        let x = x * size.width / VIEWBOX_SIZE;
        let y = y * size.height / VIEWBOX_SIZE;
        _ = write!(data, "M{x} {y}{}", kind.to_path_data());
    }
    data
}

/// Converts drawing units to a percentage of the figure.
fn format_coordinate(units: i32) -> String {
    let sign = if units < 0 { "-" } else { "" };
    format!("{sign}{}.{:02}%", units.abs() / 100, units.abs() % 100)
}

/// The size of `size_probe`, or `None` in a static render and while the figure is not displayed.
fn use_figure_size(size_probe: NodeRef<Rect>) -> ReadSignal<Option<FigureSize>> {
    let (size, set_size) = signal(None);
    // The effect owns its return value, so the observer is dropped with the component.
    Effect::new(move |_: Option<Option<SizeObserver>>| {
        let element = size_probe.get()?;
        Some(SizeObserver::new(&element, set_size))
    });
    size
}

/// Writes an element's size to a signal until it is dropped.
struct SizeObserver {
    observer: ResizeObserver,
    _callback: Closure<dyn FnMut(js_sys::Array)>,
}

impl SizeObserver {
    fn new(element: &web_sys::Element, set_size: WriteSignal<Option<FigureSize>>) -> Self {
        let callback = Closure::<dyn FnMut(js_sys::Array)>::new(move |entries: js_sys::Array| {
            let rect = entries
                .get(0)
                .unchecked_into::<ResizeObserverEntry>()
                .content_rect();
            let size = FigureSize {
                width: rect.width() as i32,
                height: rect.height() as i32,
            };
            set_size.try_set((size.width > 0).then_some(size));
        });
        let observer = ResizeObserver::new(callback.as_ref().unchecked_ref()).unwrap_throw();
        observer.observe(element);
        Self {
            observer,
            _callback: callback,
        }
    }
}

impl Drop for SizeObserver {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn convert_markers_to_glyphs_scales_and_joins_markers_of_one_kind() {
        let mut drawing = Drawing::default();
        drawing.add_marker((5_000, 2_500), Marker::Abandoned);
        drawing.add_marker((0, 0), Marker::Failed);
        drawing.add_marker((10_000, 10_000), Marker::Abandoned);
        let size = FigureSize {
            width: 600,
            height: 200,
        };

        let glyphs = convert_markers_to_glyphs(drawing, Some(size)).glyphs;
        assert_eq!(
            glyphs[0].data,
            "M300 50m-26-26h52v52h-52zM600 200m-26-26h52v52h-52z"
        );
        assert_eq!(
            glyphs.iter().filter(|glyph| !glyph.data.is_empty()).count(),
            2
        );
    }

    #[test]
    fn format_coordinate_retains_the_sign_of_a_small_offset() {
        assert_eq!(
            [-5, 0, 11_001].map(format_coordinate),
            ["-0.05%", "0.00%", "110.01%"]
        );
    }
}
