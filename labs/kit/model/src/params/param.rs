use super::choice::Choice;
use super::error::ParamError;
use super::flag_set::FlagSet;
use crate::Decimal;

/// One parameter of a lab. This declaration drives its control, URL key, element attribute,
/// command-line name, validation and row in the guide.
#[derive(Debug)]
pub struct Param {
    pub name: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub default: &'static str,
    pub kind: ParamKind,
}

#[derive(Clone, Copy, Debug)]
pub enum ParamKind {
    Number {
        unit: &'static str,
        min: &'static str,
        max: &'static str,
        is_integer: bool,
        slider: Option<SliderRange>,
    },
    Choice(&'static [Choice]),
    /// Any subset of the choices, written `all`, `none`, `a,b` or `all,-a`.
    Flags(&'static [Choice]),
    Text {
        /// Completes the error message "NAME must be …" for an invalid text.
        get_expected: fn(&str) -> &'static str,
        is_valid: fn(&str) -> bool,
    },
}

/// The range of a number's slider. Any valid value outside it can still be typed.
#[derive(Clone, Copy, Debug)]
pub struct SliderRange {
    pub min: &'static str,
    pub max: &'static str,
    pub step: &'static str,
}

impl ParamKind {
    pub const fn new_decimal(unit: &'static str, min: &'static str, max: &'static str) -> Self {
        Self::Number {
            unit,
            min,
            max,
            is_integer: false,
            slider: None,
        }
    }

    pub const fn new_integer(unit: &'static str, min: &'static str, max: &'static str) -> Self {
        Self::Number {
            unit,
            min,
            max,
            is_integer: true,
            slider: None,
        }
    }

    pub const fn with_slider(
        mut self,
        min: &'static str,
        max: &'static str,
        step: &'static str,
    ) -> Self {
        if let Self::Number { slider, .. } = &mut self {
            *slider = Some(SliderRange { min, max, step });
        }
        self
    }

    /// The canonical string form of `text`, or `None` if it is not a valid value.
    fn canonicalize_value(self, text: &str) -> Option<String> {
        match self {
            Self::Number {
                min,
                max,
                is_integer,
                ..
            } => {
                let value = Decimal::parse(text)?;
                let is_in_range = (Decimal::parse(min)?..=Decimal::parse(max)?).contains(&value);
                (is_in_range && (value.is_integer() || !is_integer)).then(|| value.to_string())
            }
            Self::Choice(choices) => choices
                .iter()
                .find(|choice| choice.value.eq_ignore_ascii_case(text))
                .map(|choice| choice.value.to_owned()),
            Self::Flags(choices) => {
                FlagSet::parse(choices, text).map(|flags| flags.to_param_value(choices))
            }
            Self::Text { is_valid, .. } => is_valid(text).then(|| text.to_owned()),
        }
    }

    fn describe_valid_values(self, invalid_text: &str) -> String {
        match self {
            Self::Number {
                min,
                max,
                is_integer: true,
                ..
            } => format!("a whole number from {min} to {max}"),
            Self::Number { min, max, .. } => {
                format!("a number from {min} to {max}, with at most nine decimal places")
            }
            Self::Choice(choices) => format!("one of {}", join_values(choices)),
            Self::Flags(choices) => format!("all, none, or a list from {}", join_values(choices)),
            Self::Text { get_expected, .. } => get_expected(invalid_text).to_owned(),
        }
    }
}

impl Param {
    /// Returns the canonical string form of `text`.
    pub fn validate_value(&self, text: &str) -> Result<String, ParamError> {
        let text = text.trim();
        self.kind
            .canonicalize_value(text)
            .ok_or_else(|| ParamError::InvalidValue {
                name: self.name,
                expected: self.kind.describe_valid_values(text),
                actual: text.to_owned(),
            })
    }
}

/// Names are unique within a lab.
impl PartialEq for Param {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

fn join_values(choices: &[Choice]) -> String {
    choices
        .iter()
        .map(|choice| choice.value)
        .collect::<Vec<_>>()
        .join(", ")
}
