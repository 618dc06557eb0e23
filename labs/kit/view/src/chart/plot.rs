use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::Axis;
use super::backend::{DrawingAdapter, LABEL_AREA_SIZE, to_rgb};
use crate::drawing::{ColorRole, Drawing, TextAnchor, VIEWBOX_SIZE};

const INFALLIBLE_BACKEND: &str = "DrawingAdapter never fails";

/// The plotting area of a chart. Coordinates are in the units of its axes.
pub struct Plot<'area, 'drawing> {
    root: &'area DrawingArea<DrawingAdapter<'drawing>, Shift>,
    chart: ChartContext<'area, DrawingAdapter<'drawing>, Cartesian2d<Axis, Axis>>,
}

impl Plot<'_, '_> {
    pub fn draw_line(&mut self, points: Vec<(f64, f64)>, color: ColorRole) {
        let line = PathElement::new(points, to_rgb(color));
        self.chart
            .plotting_area()
            .draw(&line)
            .expect(INFALLIBLE_BACKEND);
    }

    pub fn draw_bar(&mut self, corners: [(f64, f64); 2], color: ColorRole) {
        let bar = Rectangle::new(corners, to_rgb(color).filled());
        self.chart
            .plotting_area()
            .draw(&bar)
            .expect(INFALLIBLE_BACKEND);
    }

    /// Unlike lines and bars, a label may lie outside the axes' ranges.
    pub fn draw_label(&mut self, position: (f64, f64), anchor: TextAnchor, text: impl AsRef<str>) {
        let horizontal = match anchor {
            TextAnchor::Start => HPos::Left,
            TextAnchor::Middle => HPos::Center,
            TextAnchor::End => HPos::Right,
        };
        let style = TextStyle::from(FontFamily::SansSerif).pos(Pos::new(horizontal, VPos::Center));
        self.root
            .draw_text(text.as_ref(), &style, self.chart.backend_coord(&position))
            .expect(INFALLIBLE_BACKEND);
    }
}

/// Draws the grid and the tick labels, then calls `draw_data`. The grid lines are horizontal,
/// unless `y_axis` has no ticks.
pub fn draw_chart(x_axis: &Axis, y_axis: &Axis, draw_data: impl FnOnce(&mut Plot)) -> Drawing {
    let mut drawing = Drawing::default();
    {
        let root = DrawingAdapter(&mut drawing).into_drawing_area();
        draw_data(&mut draw_axes(&root, x_axis, y_axis));
    }
    drawing
}

fn draw_axes<'area, 'drawing>(
    root: &'area DrawingArea<DrawingAdapter<'drawing>, Shift>,
    x_axis: &Axis,
    y_axis: &Axis,
) -> Plot<'area, 'drawing> {
    let mut chart = ChartBuilder::on(root)
        .set_left_and_bottom_label_area_size(LABEL_AREA_SIZE)
        .build_cartesian_2d(x_axis.clone(), y_axis.clone())
        .expect(INFALLIBLE_BACKEND);
    let mut mesh = chart.configure_mesh();
    // Tick marks are transparent. plotters offsets each label by twice its tick mark's size.
    mesh.bold_line_style(to_rgb(ColorRole::Faint))
        .axis_style(TRANSPARENT)
        .set_tick_mark_size(LabelAreaPosition::Left, 0)
        .set_tick_mark_size(LabelAreaPosition::Bottom, VIEWBOX_SIZE / 20);
    if !y_axis.ticks.is_empty() {
        mesh.disable_x_mesh();
    }
    mesh.draw().expect(INFALLIBLE_BACKEND);
    Plot { root, chart }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draw_chart_maps_axis_units_onto_the_viewbox() {
        let x_axis = Axis {
            range: 0.0..4.0,
            ticks: vec![(1.0, "one".to_owned())],
        };
        let y_axis = Axis::from_rounded_max(7, |value| value.to_string());
        let drawing = draw_chart(&x_axis, &y_axis, |plot| {
            plot.draw_bar([(1.0, 0.0), (2.0, 5.0)], ColorRole::Failed);
            plot.draw_label((-1.0, 10.0), TextAnchor::Start, "outside");
        });

        let paths: Vec<_> = drawing
            .paths
            .iter()
            .map(|path| (path.color, path.data.as_str()))
            .collect();
        assert_eq!(
            paths,
            [
                (
                    ColorRole::Faint,
                    "M0 10000L10000 10000M0 5000L10000 5000M0 0L10000 0"
                ),
                (ColorRole::Failed, "M2500 5000H5000V10000H2500z"),
            ]
        );
        let find_label = |text| {
            drawing
                .labels
                .iter()
                .find(|label| label.text == text)
                .map(|label| (label.position, label.anchor))
        };
        assert_eq!(find_label("5"), Some(((0, 5_000), TextAnchor::End)));
        assert_eq!(
            find_label("one"),
            Some(((2_500, 11_001), TextAnchor::Middle))
        );
        assert_eq!(
            find_label("outside"),
            Some(((-2_500, 0), TextAnchor::Start))
        );
    }
}
