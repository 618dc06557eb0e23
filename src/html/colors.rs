//! Inline colors in code blocks. A text color is only known to be readable on a background from the
//! same source, so the two are kept or removed together.

/// The minimum contrast ratio for text in WCAG level AA.
const MIN_CONTRAST: f64 = 4.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color([u8; 3]);

impl Color {
    const BLACK: Self = Self([0; 3]);
    const WHITE: Self = Self([255; 3]);

    /// Parses `#rgb` or `#rrggbb`, the forms that syntax highlighters emit.
    fn parse(text: &str) -> Option<Self> {
        let digits: Vec<u8> = text
            .strip_prefix('#')?
            .chars()
            .map(|digit| digit.to_digit(16).map(|digit| digit as u8))
            .collect::<Option<_>>()?;
        match digits[..] {
            [red, green, blue] => Some(Self([red, green, blue].map(|digit| digit * 17))),
            [_, _, _, _, _, _] => Some(Self(
                [0, 2, 4].map(|index| digits[index] * 16 + digits[index + 1]),
            )),
            _ => None,
        }
    }

    fn compute_luminance(self) -> f64 {
        let linear = self.0.map(|channel| match f64::from(channel) / 255.0 {
            intensity if intensity <= 0.04045 => intensity / 12.92,
            intensity => ((intensity + 0.055) / 1.055).powf(2.4),
        });
        0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]
    }

    fn compute_contrast(self, other: Self) -> f64 {
        let ratio = (self.compute_luminance() + 0.05) / (other.compute_luminance() + 0.05);
        ratio.max(ratio.recip())
    }

    fn choose_text_color(self) -> Self {
        if self.compute_contrast(Self::WHITE) > self.compute_contrast(Self::BLACK) {
            Self::WHITE
        } else {
            Self::BLACK
        }
    }

    /// Blends this color toward black or white until it has [`MIN_CONTRAST`] against `background`.
    fn ensure_contrast(self, background: Self) -> Self {
        let text_color = background.choose_text_color();
        let blend_color = |step: u16| {
            Self([0, 1, 2].map(|channel| {
                ((u16::from(self.0[channel]) * (32 - step)
                    + u16::from(text_color.0[channel]) * step)
                    / 32) as u8
            }))
        };
        (0..32)
            .map(blend_color)
            .find(|color| color.compute_contrast(background) >= MIN_CONTRAST)
            .unwrap_or(text_color)
    }

    fn to_css(self) -> String {
        format!("#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }
}

/// The `background-color` of the inline `style`.
pub fn parse_background(style: &str) -> Option<Color> {
    find_declaration(style, "background-color").and_then(Color::parse)
}

/// Filters the inline `style` of an element. Colors are removed if `block_background`, the
/// background of the enclosing code block, is `None`.
pub fn filter_style(style: &str, block_background: Option<Color>) -> String {
    let mut declarations: Vec<String> = ["font-style", "font-weight", "text-align"]
        .into_iter()
        .filter_map(|property| Some(format!("{property}:{}", find_declaration(style, property)?)))
        .collect();
    if let Some(block_background) = block_background {
        let own_background = parse_background(style);
        let text_color = find_declaration(style, "color")
            .and_then(Color::parse)
            .or(own_background.map(Color::choose_text_color));
        declarations.extend(text_color.map(|text_color| {
            format!(
                "color:{}",
                text_color
                    .ensure_contrast(own_background.unwrap_or(block_background))
                    .to_css()
            )
        }));
        declarations.extend(
            own_background
                .map(|own_background| format!("background-color:{}", own_background.to_css())),
        );
    }
    declarations.join(";")
}

fn find_declaration<'a>(style: &'a str, property: &str) -> Option<&'a str> {
    style
        .split(';')
        .filter_map(|declaration| declaration.split_once(':'))
        .rfind(|(name, _)| name.trim() == property)
        .map(|(_, value)| value.trim())
}
