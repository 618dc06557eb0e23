//! The registry of labs. Routes, cards, elements, the command and the shared tests derive from it.

use anyhow::{Context, Result};
use kit_model::{Lab, ParamKind, Settings};
use kit_view::LabView;

/// The prefix of the tag name of every lab's custom element.
pub const LAB_TAG_PREFIX: &str = "fieldlab-";

/// A lab's model and view.
pub struct RegisteredLab {
    pub view: &'static LabView,
    /// Runs the simulation and returns its JSON report. `file_text` is the input file, if any.
    pub create_report: fn(settings: Settings, file_text: Option<&str>) -> Result<String>,
}

/// Every lab, in the order of the home page.
pub static LABS: &[RegisteredLab] = &[
    RegisteredLab {
        view: &latency_view::VIEW,
        create_report: |settings, file_text| Ok(latency_model::create_report(settings, file_text)?),
    },
    RegisteredLab {
        view: &rails_view::VIEW,
        create_report: |settings, file_text| Ok(rails_model::create_report(settings, file_text)?),
    },
    RegisteredLab {
        view: &payments_view::VIEW,
        create_report: |settings, file_text| {
            Ok(payments_model::create_report(settings, file_text)?)
        },
    },
    RegisteredLab {
        view: &train_view::VIEW,
        create_report: |settings, file_text| Ok(train_model::create_report(settings, file_text)?),
    },
    RegisteredLab {
        view: &agent_view::VIEW,
        create_report: |settings, file_text| Ok(agent_model::create_report(settings, file_text)?),
    },
];

impl RegisteredLab {
    /// The lab's title, parameters and presets.
    pub fn get_definition(&self) -> &'static Lab {
        self.view.lab
    }

    pub fn get_name(&self) -> &'static str {
        self.get_definition().name
    }

    /// The tag name of the lab's custom element.
    pub fn get_tag_name(&self) -> String {
        format!("{LAB_TAG_PREFIX}{}", self.get_name())
    }

    pub fn get_route(&self) -> String {
        format!("labs/{}/", self.get_name())
    }

    /// The route of the image for link previews.
    pub fn get_preview_route(&self) -> String {
        format!("labs/{}/preview.png", self.get_name())
    }
}

/// Looks up a lab by `name`, ignoring case.
pub fn find_lab(name: &str) -> Option<&'static RegisteredLab> {
    LABS.iter()
        .find(|lab| lab.get_name().eq_ignore_ascii_case(name))
}

/// Like [`find_lab`], with an error that lists the valid names.
pub fn require_lab(name: &str) -> Result<&'static RegisteredLab> {
    find_lab(name).with_context(|| {
        let names: Vec<_> = LABS.iter().map(RegisteredLab::get_name).collect();
        format!(
            "there is no lab named \"{name}\". The labs are: {}",
            names.join(", ")
        )
    })
}

/// Describes the values that a parameter of this `kind` accepts.
pub fn format_allowed_values(kind: &ParamKind) -> String {
    match kind {
        ParamKind::Number {
            unit,
            min,
            max,
            is_integer,
            ..
        } => {
            let range = format!("{min} to {max} {unit}");
            let suffix = if *is_integer { ", whole" } else { "" };
            format!("{}{suffix}", range.trim_end())
        }
        ParamKind::Choice(choices) => choices
            .iter()
            .map(|choice| choice.value)
            .collect::<Vec<_>>()
            .join(", "),
        ParamKind::Flags(choices) => format!(
            "all, none, or a list from {}",
            format_allowed_values(&ParamKind::Choice(choices))
        ),
        ParamKind::Text { .. } => "text".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn param_defaults_are_valid_and_canonical() {
        for param in LABS.iter().flat_map(|lab| lab.get_definition().params) {
            assert_eq!(
                param.validate_value(param.default).as_deref(),
                Ok(param.default),
                "{}",
                param.name
            );
        }
    }

    #[test]
    fn param_names_avoid_html_and_element_attributes() {
        let reserved_names = [
            "chrome", "class", "dir", "hidden", "id", "is", "lang", "part", "preset", "role",
            "site", "slot", "style", "theme", "title",
        ];
        for param in LABS.iter().flat_map(|lab| lab.get_definition().params) {
            assert!(
                !reserved_names.contains(&param.name) && !param.name.starts_with("on"),
                "{}",
                param.name
            );
            assert!(
                param
                    .name
                    .bytes()
                    .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_'),
                "{}",
                param.name
            );
        }
    }
}
