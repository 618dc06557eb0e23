//! Helpers whose `params` argument is `name=value` pairs separated by spaces.

use kit_model::Job;
use kit_test_support::parse_settings;
use payments_model::params::LIMIT;
use payments_model::{Config, Invariant, InvariantSet, LAB, Run, Search, create_report};

pub const CONTRACTS: [&str; 4] = ["stripe", "ietf", "midtrans", "snap"];

pub fn create_run(params: &str) -> Run {
    Run::from_settings(&parse_settings(&LAB, params))
}

pub fn run_search(params: &str) -> Search {
    let settings = parse_settings(&LAB, &format!("mode=search {params}"));
    let mut search = Search::new(
        Config::from_settings(&settings),
        settings.get_integer(&LIMIT),
    );
    search.run_to_completion();
    search
}

pub fn create_report_json(params: &str) -> serde_json::Value {
    serde_json::from_str(&create_report(parse_settings(&LAB, params), None).unwrap()).unwrap()
}

/// `I1 I6`.
pub fn format_invariants(invariants: InvariantSet) -> String {
    invariants
        .iter()
        .map(Invariant::get_value)
        .collect::<Vec<_>>()
        .join(" ")
}

/// The invariants that are violated by the end of the run.
pub fn format_run_violations(params: &str) -> String {
    format_invariants(create_run(params).get_final_state().violations)
}
