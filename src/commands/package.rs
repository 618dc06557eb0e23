//! The npm package: the loader, the labs, and TypeScript types generated from their definitions.

use std::path::Path;

use anyhow::Result;
use kit_model::ParamKind;
use serde_json::json;

use crate::base_url::BaseUrl;
use crate::build::{Bundle, OutputDirectory};
use crate::registry::{LABS, RegisteredLab};
use crate::site::Destination;

const ELEMENT_TYPES: &str = include_str!("../../labs/kit/view/element.d.ts");

/// Writes the package to `output_path`. The elements link to the site at `base_url`, if given.
pub fn write_npm_package(
    bundle: &Bundle,
    base_url: Option<&BaseUrl>,
    output_path: &Path,
) -> Result<()> {
    let output = OutputDirectory::acquire_lock(output_path)?;
    let site_expression = json!(base_url.map(|url| url.resolve_url(""))).to_string();
    let loader = bundle.render_loader(LABS.iter(), &site_expression);
    for file in bundle
        .iter_files()
        .filter(|file| loader.contains(&file.route))
    {
        output.write_file(&file.route, &file.bytes)?;
    }
    let manifest = json!({
        "name": "fieldlab",
        "version": env!("CARGO_PKG_VERSION"),
        "description": "fieldlab's simulations as custom elements.",
        "license": env!("CARGO_PKG_LICENSE"),
        "type": "module",
        "types": "./embed.d.ts",
        "exports": {
            ".": { "types": "./embed.d.ts", "default": "./embed.js" },
            "./react": { "types": "./react.d.ts" },
        },
        "files": ["assets", "*.js", "*.d.ts", "LICENSE-*"],
        "sideEffects": true,
    });
    output.write_file("package.json", format!("{manifest:#}\n").as_bytes())?;
    output.write_file("embed.js", loader.as_bytes())?;
    output.write_file("embed.d.ts", render_element_types().as_bytes())?;
    output.write_file("react.d.ts", render_react_types().as_bytes())?;
    output.publish_files()
}

fn render_element_types() -> String {
    let tags: String = LABS
        .iter()
        .map(|lab| format!("    \"fieldlab-{}\": LabElement;\n", lab.get_name()))
        .collect();
    let attributes: String = LABS.iter().map(render_attribute_types).collect();
    format!(
        "{ELEMENT_TYPES}\nexport interface LabAttributes {{\n{attributes}}}\n\ndeclare global {{\n  interface HTMLElementTagNameMap {{\n{tags}  }}\n}}\n"
    )
}

fn render_attribute_types(lab: &RegisteredLab) -> String {
    let definition = lab.get_definition();
    let params = definition.params.iter().map(|param| {
        let typescript_type = match param.kind {
            ParamKind::Choice(choices) => {
                render_string_union(choices.iter().map(|choice| choice.value))
            }
            ParamKind::Flags(_) => "string".to_owned(),
            ParamKind::Number { .. } | ParamKind::Text { .. } => "number | string".to_owned(),
        };
        format!(
            "    /** {} */\n    {}?: {typescript_type};\n",
            param.help.replace("*/", "* /"),
            param.name
        )
    });
    let presets = render_string_union(definition.presets.iter().map(|preset| preset.name));
    format!(
        "  \"fieldlab-{}\": CommonAttributes & {{\n    preset?: {presets};\n{}  }};\n",
        lab.get_name(),
        params.collect::<String>()
    )
}

fn render_string_union<'a>(values: impl Iterator<Item = &'a str>) -> String {
    values
        .map(|value| json!(value).to_string())
        .collect::<Vec<_>>()
        .join(" | ")
}

fn render_react_types() -> String {
    let render_tag = |lab: &RegisteredLab| {
        format!(
            "      \"fieldlab-{0}\": Props & LabAttributes[\"fieldlab-{0}\"];\n",
            lab.get_name()
        )
    };
    format!(
        "import type {{ DetailedHTMLProps, HTMLAttributes }} from \"react\";\nimport type {{ LabAttributes, LabElement }} from \"./embed.js\";\n\n\
         type Props = DetailedHTMLProps<HTMLAttributes<LabElement>, LabElement>;\n\n\
         declare module \"react\" {{\n  namespace JSX {{\n    interface IntrinsicElements {{\n{}    }}\n  }}\n}}\n",
        LABS.iter().map(render_tag).collect::<String>()
    )
}
