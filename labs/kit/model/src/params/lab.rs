use super::param::Param;
use super::standard::PRESET_PARAM_NAME;

/// A lab's declaration.
#[derive(Debug)]
pub struct Lab {
    /// The name in routes, element tags and the command line.
    pub name: &'static str,
    pub title: &'static str,
    /// The heading of the lab's page.
    pub question: &'static str,
    /// One line that says what to try.
    pub tagline: &'static str,
    /// The lab is appended to each post that has one of these tags.
    pub tags: &'static [&'static str],
    pub params: &'static [&'static Param],
    pub presets: &'static [Preset],
}

/// A named set of parameter values that demonstrates one effect.
#[derive(Debug, PartialEq, Eq)]
pub struct Preset {
    pub name: &'static str,
    pub label: &'static str,
    pub description: &'static str,
    pub values: &'static [(&'static str, &'static str)],
}

impl Lab {
    /// Whether `name` is one of this lab's parameters, or `preset`.
    pub fn has_param(&self, name: &str) -> bool {
        name == PRESET_PARAM_NAME || self.params.iter().any(|param| param.name == name)
    }
}
