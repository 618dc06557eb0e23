//! `fieldlab run`.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use kit_model::Settings;
use serde_json::Value;

use crate::filesystem::text::{SizeLimit, read_file_lossy};
use crate::registry::require_lab;

/// Runs the lab `lab_name` and returns its JSON report. Each of `arguments` is a `name=value` pair
/// or the path of the one input file.
pub fn run_lab(lab_name: &str, arguments: &[String]) -> Result<String> {
    let lab = require_lab(lab_name)?;
    let mut pairs = Vec::new();
    let mut files = Vec::new();
    for argument in arguments {
        match argument.split_once('=') {
            Some((name, value))
                if lab.get_definition().has_param(name) || !Path::new(argument).exists() =>
            {
                pairs.push((name, value))
            }
            _ => files.push(Path::new(argument)),
        }
    }
    let settings = Settings::parse(lab.get_definition(), &pairs)?;
    ensure!(
        files.len() <= 1,
        "a run takes one file, not {}. Parameters are written name=value",
        files.len()
    );
    let Some(path) = files.first() else {
        return (lab.create_report)(settings, None);
    };
    let file_text = read_file_lossy(path, SizeLimit::LAB_FILE)?;
    let report = (lab.create_report)(settings, Some(&file_text))
        .map_err(|error| anyhow!("{}: {error}", path.display()))?;
    print_report_warnings(&report, path)?;
    Ok(report)
}

/// Repeats the warnings of `report` on stderr, since stdout may be redirected.
fn print_report_warnings(report: &str, path: &Path) -> Result<()> {
    let parsed_report: Value = serde_json::from_str(report)?;
    for warning in parsed_report["warnings"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
    {
        eprintln!("warning: {}: {warning}", path.display());
    }
    if let Some(skipped @ 1..) = parsed_report["skipped"].as_u64() {
        eprintln!(
            "warning: {}: skipped {skipped} that could not be read. The report says why",
            path.display()
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::registry::LABS;

    #[test]
    fn run_lab_reproduces_preset_report_from_its_params() {
        for lab in LABS {
            for preset in lab.get_definition().presets {
                let report = run_lab(lab.get_name(), &[format!("preset={}", preset.name)]).unwrap();
                let params = serde_json::from_str::<Value>(&report).unwrap()["params"].take();
                let pairs = params
                    .as_object()
                    .unwrap()
                    .iter()
                    .map(|(name, value)| format!("{name}={}", value.as_str().unwrap()));
                assert_eq!(
                    run_lab(lab.get_name(), &pairs.collect::<Vec<_>>()).unwrap(),
                    report,
                    "{}",
                    preset.name
                );
            }
        }
    }
}
