//! Runs every registered lab with boundary, random and corrupted parameter values.

use std::collections::HashMap;
use std::fmt;
use std::sync::LazyLock;

use fieldlab::commands::run_lab;
use fieldlab::registry::{LABS, RegisteredLab};
use kit_model::{PRESET_PARAM_NAME, Param, Settings};
use kit_test_support::{check_property, get_stress_factor, mutate_samples};
use kit_view::{DisplayMode, render_static_html};
use serde::Deserialize;
use serde_json::Value;

use crate::values::{ValueGenerator, list_boundary_values};
use crate::{check_cases, run_with_watchdog};

/// The contents of `labs.json`. Both maps are keyed by lab name, and a lab needs no entry.
#[derive(Deserialize)]
struct LabOverrides {
    /// Upper bounds for the parameters that only increase the amount of work.
    #[serde(rename = "ceilings")]
    max_values: HashMap<String, HashMap<String, u64>>,
    /// The report fields that may be null.
    #[serde(rename = "optional")]
    nullable_fields: HashMap<String, Vec<String>>,
}

static OVERRIDES: LazyLock<LabOverrides> =
    LazyLock::new(|| serde_json::from_str(include_str!("labs.json")).unwrap());

/// A lab and valid settings for it. It displays as the arguments of `fieldlab run`.
struct LabCase {
    lab: &'static RegisteredLab,
    settings: Settings,
}

impl LabCase {
    /// Ignores the invalid `pairs`.
    fn new(lab: &'static RegisteredLab, pairs: &[(&str, String)]) -> Self {
        let pairs: Vec<_> = pairs
            .iter()
            .map(|(name, value)| (*name, value.as_str()))
            .collect();
        let (mut settings, _errors) = Settings::parse_lenient(lab.get_definition(), &pairs);
        // The preset's values stay, and become explicit arguments.
        settings.take_preset();
        Self { lab, settings }
    }

    /// Clamps each parameter to its bound in [`LabOverrides::max_values`].
    fn with_limited_work(mut self) -> Self {
        let Some(max_values) = OVERRIDES.max_values.get(self.lab.get_name()) else {
            return self;
        };
        for param in self.lab.get_definition().params {
            if let Some(&max_value) = max_values.get(param.name)
                && self.settings.get_integer(param) > max_value
            {
                self.settings
                    .set_value(param.name, &max_value.to_string())
                    .unwrap();
            }
        }
        self
    }

    /// A `name=value` argument for each parameter that differs from its default.
    fn to_arguments(&self) -> Vec<String> {
        self.settings
            .iter()
            .zip(self.lab.get_definition().params)
            .filter(|((_, value), param)| *value != param.default)
            .map(|((name, value), _)| format!("{name}={value}"))
            .collect()
    }
}

impl fmt::Display for LabCase {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{} {}",
            self.lab.get_name(),
            self.to_arguments().join(" ")
        )
    }
}

/// Asserts that the report is complete and reproducible, and that neither it nor the static render
/// has a non-finite number.
fn assert_valid_output(case: &LabCase) {
    let lab_name = case.lab.get_name();
    let report_text = run_lab(lab_name, &case.to_arguments()).unwrap();
    let report: Value = serde_json::from_str(&report_text).unwrap();
    let nullable_fields = OVERRIDES
        .nullable_fields
        .get(lab_name)
        .map_or(&[][..], Vec::as_slice);
    assert_no_nulls(&report, "", nullable_fields);

    let reported_arguments: Vec<_> = report["params"]
        .as_object()
        .unwrap()
        .iter()
        .map(|(name, value)| format!("{name}={}", value.as_str().unwrap()))
        .collect();
    assert!(
        run_lab(lab_name, &reported_arguments).unwrap() == report_text,
        "the report's params produce a different report"
    );

    let html = render_static_html(
        *case.lab.view,
        case.settings.clone(),
        DisplayMode::Full,
        "/",
    );
    assert!(html.contains("</fieldset>"), "the static render is empty");
    let input = case.to_string();
    for token in ["NaN", "inf%", "\"inf", " inf "] {
        let is_in_output = html.contains(token) || report_text.contains(token);
        assert!(
            !is_in_output || input.contains(token),
            "the output contains {token}"
        );
    }
}

/// serde_json serializes NaN and infinity as null.
fn assert_no_nulls(value: &Value, path: &str, nullable_fields: &[String]) {
    match value {
        Value::Null => panic!("{path} is null"),
        Value::Array(items) => {
            for item in items {
                assert_no_nulls(item, path, nullable_fields);
            }
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                if !nullable_fields.contains(name) {
                    assert_no_nulls(field, &format!("{path}.{name}"), nullable_fields);
                }
            }
        }
        _ => {}
    }
}

/// Checks one case for each lab and seed. `seed_count` is multiplied by the stress factor.
fn check_seeded_cases(seed_count: u32, generate_case: fn(&'static RegisteredLab, u64) -> LabCase) {
    let seeds = 0..u64::from(seed_count * get_stress_factor());
    let cases = seeds.flat_map(move |seed| LABS.iter().map(move |lab| generate_case(lab, seed)));
    check_cases(cases, assert_valid_output);
}

/// A random preset or none, with random values for a random subset of the parameters.
fn generate_random_case(lab: &'static RegisteredLab, seed: u64) -> LabCase {
    let definition = lab.get_definition();
    let mut generator = ValueGenerator::new(seed, 0);
    let preset_index = generator.sample_below(definition.presets.len() as u64 + 1) as usize;
    let preset_name = definition
        .presets
        .get(preset_index)
        .map_or("", |preset| preset.name);
    let mut pairs = vec![(PRESET_PARAM_NAME, preset_name.to_owned())];
    let inverse_probability = *generator.choose_item(&[1, 2, 5]);
    for param in definition.params {
        if generator.sample_below(inverse_probability) == 0 {
            pairs.push((param.name, generator.generate_value(definition, param)));
        }
    }
    let case = LabCase::new(lab, &pairs);
    // One seed in 200 has no work limit. The default seed count does not reach it.
    if seed % 200 == 199 {
        case
    } else {
        case.with_limited_work()
    }
}

/// The settings of a random share link, after four rounds of mutation of its query.
fn generate_corrupted_link_case(lab: &'static RegisteredLab, seed: u64) -> LabCase {
    let definition = lab.get_definition();
    let mut generator = ValueGenerator::new(seed, 1);
    let mut query = definition
        .params
        .iter()
        .map(|param| {
            format!(
                "{}={}",
                param.name,
                generator.generate_value(definition, param)
            )
        })
        .collect::<Vec<_>>()
        .join("&");
    for _ in 0..4 {
        query = generator.generate_mutant(&[query]);
    }
    let decoded_pairs: Vec<_> = url::form_urlencoded::parse(query.as_bytes()).collect();
    let pairs: Vec<_> = decoded_pairs
        .iter()
        .map(|(name, value)| (&**name, value.to_string()))
        .collect();
    LabCase::new(lab, &pairs).with_limited_work()
}

fn assert_canonical_or_rejected(param: &Param, text: &str) {
    match param.validate_value(text) {
        Ok(canonical) => assert_eq!(
            param.validate_value(&canonical).as_ref(),
            Ok(&canonical),
            "{}",
            param.name
        ),
        Err(error) => {
            let message = error.to_string();
            assert!(
                message.starts_with(param.name) && message.len() < 1_000,
                "{message}"
            );
        }
    }
}

#[test]
fn labs_give_valid_output_for_boundary_values() {
    let mut cases = Vec::new();
    for lab in LABS {
        let definition = lab.get_definition();
        // Presets are assigned round-robin. A higher stress factor gives each value more of them.
        let presets_per_value = definition.presets.len().min(get_stress_factor() as usize);
        let mut presets = definition.presets.iter().cycle();
        for param in definition.params {
            for value in list_boundary_values(definition, param) {
                for preset in presets.by_ref().take(presets_per_value) {
                    let pairs = [
                        (PRESET_PARAM_NAME, preset.name.to_owned()),
                        (param.name, value.clone()),
                    ];
                    cases.push(LabCase::new(lab, &pairs).with_limited_work());
                }
            }
        }
    }
    check_cases(cases.into_iter(), assert_valid_output);
}

#[test]
fn labs_give_valid_output_for_random_params_actions_and_playheads() {
    check_seeded_cases(40, generate_random_case);
}

#[test]
fn labs_give_valid_output_for_corrupted_share_links() {
    check_seeded_cases(10, generate_corrupted_link_case);
}

#[test]
fn validate_value_canonicalizes_or_names_param_for_corrupted_input() {
    run_with_watchdog(|watchdog| {
        for lab in LABS.iter().map(RegisteredLab::get_definition) {
            for param in lab.params {
                let mut generator = ValueGenerator::new(1, 2);
                let samples: Vec<_> = (0..8)
                    .map(|_| generator.generate_value(lab, param))
                    .collect();
                check_property(100, mutate_samples(&samples), |text| {
                    watchdog.start_case(&text);
                    assert_canonical_or_rejected(param, &text);
                });
            }
        }
    });
}
