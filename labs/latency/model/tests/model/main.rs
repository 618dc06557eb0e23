mod export;
mod fields;
mod lessons;
mod limiters;
mod mutations;
mod queueing;
mod recorded;
mod recordings;
mod rounded;
mod runs;
mod sizing;

use std::sync::Arc;

use kit_model::{Importer, Settings, Timeline};
use latency_model::{FieldNames, LAB, LogImporter, Run, Study};
use serde_json::Value;

/// Settings from a command line such as `rate=2 burst=5`.
fn settings(line: &str) -> Settings {
    let pairs: Vec<_> = line.split_whitespace().map(|pair| pair.split_once('=').unwrap()).collect();
    Settings::parse(&LAB, &pairs).unwrap()
}

fn run(line: &str) -> Run {
    Timeline::<Run>::new(settings(line)).settle().clone()
}

fn report(line: &str, file: &str) -> Result<Value, String> {
    latency_model::report(settings(line), Some(file)).map(|json| serde_json::from_str(&json).unwrap())
}

/// Opens a file as the page does.
fn create_study(file: &str) -> Arc<Study> {
    Arc::new(LogImporter::new(FieldNames::default()).read_all(file).unwrap())
}
