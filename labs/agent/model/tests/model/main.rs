mod durable;
mod fleet;
mod replays;
mod safeguards;
mod summaries;
mod tasks;

use agent_model::{FileError, LAB, Replay, System, create_report};
use kit_model::Timeline;
use kit_test_support::parse_settings;
use serde_json::Value;

/// Simulates the run that `params` describes, and replays it up to its `until` parameter.
fn simulate_replay(params: &str) -> Replay {
    Timeline::<Replay>::new(parse_settings(&LAB, params))
        .run_to_playhead()
        .clone()
}

fn create_json_report(params: &str, file_text: Option<&str>) -> Result<Value, FileError> {
    let report = create_report(parse_settings(&LAB, params), file_text)?;
    Ok(serde_json::from_str(&report).unwrap())
}

/// The parameters of each single-run preset and of each system's defaults, for each seed in
/// `1..=seed_count`.
fn generate_run_params(seed_count: u64) -> impl Iterator<Item = String> {
    let presets = LAB
        .presets
        .iter()
        .filter(|preset| preset.name != "bare-day")
        .map(|preset| format!("preset={}", preset.name));
    let defaults = System::ALL
        .iter()
        .map(|system| format!("system={}", system.get_value()));
    presets
        .chain(defaults)
        .flat_map(move |params| (1..=seed_count).map(move |seed| format!("{params} seed={seed}")))
}

#[test]
fn preset_reports_match_snapshots() {
    kit_test_support::assert_preset_snapshots!(&LAB, create_report);
}
