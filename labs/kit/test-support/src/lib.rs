//! Test helpers shared by the labs.

mod mutation;
mod property;
mod snapshots;

use kit_model::{Lab, Settings};

pub use mutation::{mutate_samples, split_into_chunks};
pub use property::{check_property, get_stress_factor};
pub use snapshots::assert_preset_snapshots_in;

/// Parses `name=value` pairs separated by whitespace or `&`. Panics on an invalid pair.
#[track_caller]
pub fn parse_settings(lab: &'static Lab, text: &str) -> Settings {
    let pairs: Vec<_> = text
        .split(|character: char| character.is_whitespace() || character == '&')
        .filter(|pair| !pair.is_empty())
        .map(|pair| pair.split_once('=').expect("each pair is name=value"))
        .collect();
    Settings::parse(lab, &pairs).unwrap()
}

/// Reads `path` relative to the directory in `FIELDLAB_CORPUS`. Mark the calling test `#[ignore]`.
#[track_caller]
pub fn read_corpus_file(path: &str) -> String {
    let corpus_directory = std::env::var("FIELDLAB_CORPUS").expect("FIELDLAB_CORPUS is set");
    std::fs::read_to_string(format!("{corpus_directory}/{path}")).unwrap()
}
