//! Scenes and charts as plain data.
//!
//! Positions are fractions of the figure, while markers, text and strokes have fixed pixel sizes.
//! One drawing therefore suits any width, and the static render matches the interactive one.

use std::borrow::Cow;
use std::fmt::Write;

use strum::{EnumIter, IntoStaticStr};

/// The width and the height of every figure, in drawing units.
pub const VIEWBOX_SIZE: i32 = 10_000;

/// `(x, y)` from the top left, in drawing units.
pub type Point = (i32, i32);

/// The meaning of a color, which is the same in every lab. `figure.css` defines it for each theme.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum ColorRole {
    Active,
    Succeeded,
    Waiting,
    Failed,
    Retry,
    /// This and the following roles are neutral greys, in descending contrast.
    Strong,
    Medium,
    Soft,
    Faint,
}

impl ColorRole {
    pub fn to_css_class(self) -> &'static str {
        self.into()
    }
}

/// The symbol of an object's state. Each has its own shape as well as its own color. The variants
/// are in painting order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter)]
pub enum Marker {
    /// An object whose result is no longer needed.
    Abandoned,
    Waiting,
    Succeeded,
    Failed,
    Active,
    Retry,
    /// An object created by the user. It is larger than the others.
    User,
}

impl Marker {
    pub(crate) fn to_css_class(self) -> &'static str {
        match self {
            Self::Abandoned => "hollow medium",
            Self::Waiting => "ring waiting",
            Self::Succeeded => "line succeeded",
            Self::Failed => "line failed",
            Self::Active | Self::User => "solid active",
            Self::Retry => "solid retry",
        }
    }

    /// Uses only relative commands, so that many markers can be concatenated into one path.
    pub(crate) fn to_path_data(self) -> &'static str {
        match self {
            Self::Abandoned => "m-26-26h52v52h-52z",
            Self::Waiting => "m-26 0a26 26 0 1 0 52 0a26 26 0 1 0-52 0",
            Self::Succeeded => "m-36 2l24 26l48-56",
            Self::Failed => "m-30-30l60 60m0-60l-60 60",
            Self::Active => "m-32 0a32 32 0 1 0 64 0a32 32 0 1 0-64 0",
            Self::Retry => "m0-46l46 46l-46 46l-46-46zm-23 23l46 46",
            Self::User => "m-60 0a60 60 0 1 0 120 0a60 60 0 1 0-120 0",
        }
    }
}

/// SVG's `text-anchor`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum TextAnchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum PathStyle {
    Area,
    Line,
}

/// All shapes of one style and color. It stretches with the figure.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Path {
    pub style: PathStyle,
    pub color: ColorRole,
    pub data: String,
}

/// A shape that keeps its pixel size.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Glyph {
    pub position: Point,
    pub class: &'static str,
    pub data: Cow<'static, str>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Label {
    pub position: Point,
    pub anchor: TextAnchor,
    pub text: String,
}

/// The contents of a figure. The fields are in painting order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    pub(crate) paths: Vec<Path>,
    pub(crate) glyphs: Vec<Glyph>,
    pub(crate) markers: Vec<(Point, Marker)>,
    pub(crate) labels: Vec<Label>,
}

impl Drawing {
    pub fn add_rect(&mut self, (left, top): Point, (right, bottom): Point, color: ColorRole) {
        let data = self.get_path_data(PathStyle::Area, color);
        _ = write!(data, "M{left} {top}H{right}V{bottom}H{left}z");
    }

    /// Adds a polyline. A single point is drawn as a dot.
    pub fn add_line(&mut self, points: &[Point], color: ColorRole) {
        let data = self.get_path_data(PathStyle::Line, color);
        for (index, (x, y)) in points.iter().enumerate() {
            let command = if index == 0 { 'M' } else { 'L' };
            _ = write!(data, "{command}{x} {y}");
        }
        if points.len() == 1 {
            data.push_str("h0");
        }
    }

    pub fn add_marker(&mut self, position: Point, marker: Marker) {
        self.markers.push((position, marker));
    }

    /// Adds a shape that is never stretched. `data` is SVG path data in tenths of a pixel around
    /// `position`, and `class` is `area`, `solid` or `line` followed by a color role.
    pub fn add_glyph(
        &mut self,
        position: Point,
        class: &'static str,
        data: impl Into<Cow<'static, str>>,
    ) {
        self.glyphs.push(Glyph {
            position,
            class,
            data: data.into(),
        });
    }

    pub fn add_label(&mut self, position: Point, anchor: TextAnchor, text: impl Into<String>) {
        self.labels.push(Label {
            position,
            anchor,
            text: text.into(),
        });
    }

    fn get_path_data(&mut self, style: PathStyle, color: ColorRole) -> &mut String {
        let existing_index = self
            .paths
            .iter()
            .position(|path| path.style == style && path.color == color);
        let index = existing_index.unwrap_or_else(|| {
            self.paths.push(Path {
                style,
                color,
                data: String::new(),
            });
            self.paths.len() - 1
        });
        &mut self.paths[index].data
    }
}
