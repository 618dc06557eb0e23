//! Tests of the model's public API and of the build script's validation.

mod amounts;
mod arrivals;
mod chooser;
mod data_file;
mod tables;

// The build script's modules.
#[path = "../../build/compile.rs"]
mod compile;
#[allow(dead_code)]
#[path = "../../src/enums.rs"]
mod enums;
#[path = "../../build/error.rs"]
mod error;
#[path = "../../build/schema.rs"]
mod schema;
#[path = "../../build/values.rs"]
mod values;

use kit_model::Settings;
use rails_model::{LAB, RAILS, Rail, create_report};
use serde_json::Value;

/// Parses `name=value&name=value`. Unlike in `kit_test_support`, a value may contain spaces.
fn parse_query(query: &str) -> Settings {
    let pairs: Vec<_> = query
        .split('&')
        .filter_map(|pair| pair.split_once('='))
        .collect();
    Settings::parse(&LAB, &pairs).unwrap()
}

fn create_report_json(query: &str) -> Value {
    serde_json::from_str(&create_report(parse_query(query), None).unwrap()).unwrap()
}

/// The report's entry for the rail with `id`.
fn create_rail_report(id: &str, query: &str) -> Value {
    let report = create_report_json(query);
    let rails = report["rails"].as_array().unwrap();
    rails.iter().find(|rail| rail["id"] == id).unwrap().clone()
}

fn find_rail(id: &str) -> &'static Rail {
    RAILS.iter().find(|rail| rail.id == id).unwrap()
}

#[test]
fn preset_reports_match_snapshots() {
    kit_test_support::assert_preset_snapshots!(&LAB, create_report);
}
