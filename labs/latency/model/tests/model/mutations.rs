//! Reports on mutated parameters, and on mutated files at the limits of what is accepted.

use std::cell::Cell;

use kit_model::Settings;
use kit_test_support::{check_property, mutate_samples};
use latency_model::{LAB, create_report};
use proptest::prelude::{Just, Strategy, prop_oneof};

const CASE_COUNT: u32 = 12_000;

const VALID_PAIRS: [(&str, &str); 10] = [
    ("rate", "2.5"),
    ("burst", "3"),
    ("delay", "1"),
    ("limiter", "delay"),
    ("limiter", "sliding-counter"),
    ("window", "0.5"),
    ("per", "client"),
    ("retry", "retry-after"),
    ("until", "1.25"),
    ("actions", "v1_0r_150r_1.5r"),
];
const VALID_FILES: [&str; 3] = [
    "time,cost,client\n0,1,a\n0,4294967295,b\n299999999.5,0,a\n",
    "{\"ts\":18000000000,\"ip\":1}\n{\"ts\":18000000000,\"cost\":99}\n{\"ts\":18100000000}\n",
    "a - - [31/Dec/2499:23:59:59 -2359] \"\" 1 1\nb - - [31/Dec/2499:23:59:59 +0000] \"\" 1 1\n",
];

/// Generates `value`, a mutation of it, or no value, with equal probability.
fn generate_value(value: &'static str) -> impl Strategy<Value = Option<String>> {
    prop_oneof![
        Just(Some(value.to_owned())),
        mutate_samples(&[value]).prop_map(Some),
        Just(None)
    ]
}

#[test]
fn create_report_never_panics_on_mutated_input() {
    let param_error_count = Cell::new(0);
    let report_count = Cell::new(0);
    let value_strategies: Vec<_> = VALID_PAIRS
        .iter()
        .map(|&(_, value)| generate_value(value))
        .collect();
    let strategy = (value_strategies, mutate_samples(&VALID_FILES));
    check_property(CASE_COUNT, strategy, |(values, file_text)| {
        let pairs: Vec<(&str, &str)> = VALID_PAIRS
            .iter()
            .zip(&values)
            .filter_map(|((name, _), value)| Some((*name, value.as_deref()?)))
            .collect();
        let (settings, errors) = Settings::parse_lenient(&LAB, &pairs);
        param_error_count.set(param_error_count.get() + errors.len());
        if create_report(settings, Some(&file_text)).is_ok() {
            report_count.set(report_count.get() + 1);
        }
    });
    assert!(param_error_count.get() > 2_000, "{param_error_count:?}");
    assert!(report_count.get() > 2_000, "{report_count:?}");
}
