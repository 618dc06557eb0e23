use std::convert::Infallible;

use plotters::style::RGBColor;
use plotters_backend::text_anchor::HPos;
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
};
use strum::IntoEnumIterator;

use crate::drawing::{ColorRole, Drawing, Point, TextAnchor, VIEWBOX_SIZE};

/// The size of the left and bottom label areas, in drawing units. They lie outside the figure, in
/// its CSS margin.
pub const LABEL_AREA_SIZE: i32 = VIEWBOX_SIZE / 5;

type DrawResult<T = ()> = Result<T, DrawingErrorKind<Infallible>>;

/// A plotters backend that appends to a [`Drawing`].
pub struct DrawingAdapter<'a>(pub &'a mut Drawing);

/// The light theme's value of `color`. [`DrawingAdapter`] maps it back to the role.
pub fn to_rgb(color: ColorRole) -> RGBColor {
    match color {
        ColorRole::Active => RGBColor(0x00, 0x72, 0xb2),
        ColorRole::Succeeded => RGBColor(0x00, 0x9e, 0x73),
        ColorRole::Waiting => RGBColor(0xe6, 0x9f, 0x00),
        ColorRole::Failed => RGBColor(0xd5, 0x5e, 0x00),
        ColorRole::Retry => RGBColor(0xcc, 0x79, 0xa7),
        ColorRole::Strong => RGBColor(0x3d, 0x44, 0x4d),
        ColorRole::Medium => RGBColor(0x8d, 0x94, 0x9c),
        ColorRole::Soft => RGBColor(0xcf, 0xcb, 0xbe),
        ColorRole::Faint => RGBColor(0xe4, 0xe1, 0xd6),
    }
}

/// Returns `None` for a color outside the palette, such as `TRANSPARENT`, which is not drawn.
fn find_color_role(color: BackendColor) -> Option<ColorRole> {
    let (red, green, blue) = color.rgb;
    ColorRole::iter().find(|role| to_rgb(*role) == RGBColor(red, green, blue))
}

fn to_point((x, y): BackendCoord) -> Point {
    (x - LABEL_AREA_SIZE, y)
}

impl DrawingBackend for DrawingAdapter<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        // plotters maps an axis onto the pixels `0..=size - 1`.
        let size = (LABEL_AREA_SIZE + VIEWBOX_SIZE + 1) as u32;
        (size, size)
    }

    fn ensure_prepared(&mut self) -> DrawResult {
        Ok(())
    }

    fn present(&mut self) -> DrawResult {
        Ok(())
    }

    fn draw_pixel(&mut self, point: BackendCoord, color: BackendColor) -> DrawResult {
        self.draw_path([point], &color)
    }

    fn draw_line<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
    ) -> DrawResult {
        self.draw_path([from, to], style)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
        _is_filled: bool,
    ) -> DrawResult {
        if let Some(color) = find_color_role(style.color()) {
            self.0.add_rect(to_point(from), to_point(to), color);
        }
        Ok(())
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> DrawResult {
        if let Some(color) = find_color_role(style.color()) {
            let points: Vec<_> = path.into_iter().map(to_point).collect();
            self.0.add_line(&points, color);
        }
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(
        &mut self,
        text: &str,
        style: &S,
        position: BackendCoord,
    ) -> DrawResult {
        let anchor = match style.anchor().h_pos {
            HPos::Left => TextAnchor::Start,
            HPos::Center => TextAnchor::Middle,
            HPos::Right => TextAnchor::End,
        };
        self.0.add_label(to_point(position), anchor, text);
        Ok(())
    }

    /// Text has no size in drawing units. The default would measure it in the embedding page.
    fn estimate_text_size<S: BackendTextStyle>(&self, _: &str, _: &S) -> DrawResult<(u32, u32)> {
        Ok((0, 0))
    }
}
