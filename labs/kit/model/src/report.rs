use serde::Serialize;

use crate::Settings;

#[derive(Serialize)]
struct Report<'a, Results> {
    lab: &'a str,
    #[serde(flatten)]
    results: &'a Results,
    params: &'a Settings,
}

/// The JSON that Download saves and `fieldlab run` prints: the lab's name, the fields of `results`,
/// and the `settings` that reproduce them.
pub fn serialize_report(settings: &Settings, results: &impl Serialize) -> String {
    let report = Report {
        lab: settings.get_lab().name,
        results,
        params: settings,
    };
    serde_json::to_string_pretty(&report).expect("results is a map with string keys") + "\n"
}
