//! Helpers for the model's tests. `params` is a list such as `rate=2 burst=5`.

use std::sync::Arc;

use kit_model::{Importer, Nanos, RandomStream, Settings, Timeline};
use latency_model::limiter::Rule;
use latency_model::sizing::SizingJob;
use latency_model::{
    AnalysisImporter, Config, FieldNames, LAB, Run, SizingAnalysis, create_report,
};
use serde_json::Value;

/// One request in a generated file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Row {
    pub time: Nanos,
    pub cost: u64,
    pub client_id: u64,
}

pub fn format_csv(rows: &[Row]) -> String {
    let mut text = "time,cost,client\n".to_owned();
    for row in rows {
        text += &format!(
            "{},{},c{}\n",
            row.time.to_decimal_secs(),
            row.cost,
            row.client_id
        );
    }
    text
}

#[track_caller]
pub fn parse_params(params: &str) -> Settings {
    kit_test_support::parse_settings(&LAB, params)
}

pub fn parse_config(params: &str) -> Config {
    Config::from_settings(&parse_params(params))
}

pub fn parse_rule(params: &str) -> Rule {
    Rule::from_settings(&parse_params(params))
}

pub fn create_timeline(params: &str) -> Timeline<Run> {
    Timeline::new(parse_params(params))
}

/// The run at the `until` parameter, or at its end.
pub fn simulate_run(params: &str) -> Run {
    create_timeline(params).run_to_playhead().clone()
}

#[track_caller]
pub fn get_report(params: &str, file_text: &str) -> Value {
    let json = create_report(parse_params(params), Some(file_text)).unwrap();
    serde_json::from_str(&json).unwrap()
}

/// The `file` object of the report.
#[track_caller]
pub fn get_file_report(params: &str, file_text: &str) -> Value {
    get_report(params, file_text)["file"].take()
}

#[track_caller]
pub fn get_error_message(params: &str, file_text: &str) -> String {
    create_report(parse_params(params), Some(file_text))
        .unwrap_err()
        .to_string()
}

/// Imports a file as the page does.
pub fn import_analysis(file_text: &str) -> Arc<SizingAnalysis> {
    let importer = AnalysisImporter::new(FieldNames::default());
    Arc::new(importer.import_text(file_text).unwrap())
}

pub fn create_sizing_job(params: &str, analysis: Arc<SizingAnalysis>) -> SizingJob {
    SizingJob::try_new(None, analysis, &parse_config(params)).unwrap()
}

#[track_caller]
pub fn to_integer(value: &Value) -> u64 {
    value.as_u64().unwrap()
}

#[track_caller]
pub fn to_integers(array: &Value) -> Vec<u64> {
    array.as_array().unwrap().iter().map(to_integer).collect()
}

/// A uniformly chosen item of `items`.
pub fn sample_item<T: Copy>(random: &mut RandomStream, items: &[T]) -> T {
    items[random.sample_below(items.len() as u64) as usize]
}
