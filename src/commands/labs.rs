//! `fieldlab labs`.

use serde_json::{Value, json};

use crate::registry::{LABS, RegisteredLab, format_allowed_values};

/// Lists every lab with its parameters and presets.
pub fn describe_labs() -> Value {
    LABS.iter().map(describe_lab).collect()
}

fn describe_lab(lab: &RegisteredLab) -> Value {
    let definition = lab.get_definition();
    let params = definition.params.iter().map(|param| {
        json!({
            "name": param.name,
            "default": param.default,
            "values": format_allowed_values(&param.kind),
            "help": param.help,
        })
    });
    let presets = definition
        .presets
        .iter()
        .map(|preset| json!({ "name": preset.name, "label": preset.label }));
    json!({
        "name": definition.name,
        "title": definition.title,
        "params": Value::from_iter(params),
        "presets": Value::from_iter(presets),
    })
}
