//! Generates values for any parameter from its declaration alone.

use kit_model::{ACTIONS_PARAM_NAME, Decimal, FlagSet, Lab, Param, ParamKind, RandomStream, UNTIL};
use kit_test_support::mutate_samples;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// The intervals between consecutive actions.
const ACTION_GAPS_MS: [&str; 8] = ["0", "0", "0.000001", "1", "79", "150", "900", "4000"];
/// Boundary candidates for text parameters: numbers, then timestamps.
const TEXT_BOUNDARY_VALUES: [&str; 9] = [
    "",
    "0",
    "0.000000001",
    "1",
    "1000000",
    "1000000000000000",
    "18446744073.709551615",
    "2000-01-01T00:00",
    "2099-12-31T23:59:59",
];
/// After this many invalid candidates, a parameter gets its default.
const MAX_ATTEMPTS: usize = 100;

/// The valid boundary values of `param`, in canonical form.
pub fn list_boundary_values(lab: &Lab, param: &Param) -> Vec<String> {
    let candidates: Vec<String> = match param.kind {
        ParamKind::Number {
            min,
            max,
            is_integer,
            ..
        } => {
            let step = if is_integer { Decimal::SCALE } else { 1 };
            let min = parse_billionths(min);
            [min, min + step, parse_billionths(max)]
                .map(format_billionths)
                .to_vec()
        }
        ParamKind::Choice(choices) => choices
            .iter()
            .map(|choice| choice.value.to_owned())
            .collect(),
        ParamKind::Flags(_) => vec!["all".to_owned(), "none".to_owned()],
        ParamKind::Text { .. } => TEXT_BOUNDARY_VALUES
            .into_iter()
            .chain(list_example_values(lab, param))
            .map(str::to_owned)
            .collect(),
    };
    let mut values: Vec<_> = candidates
        .iter()
        .filter_map(|text| param.validate_value(text).ok())
        .collect();
    values.sort();
    values.dedup();
    values
}

/// The values of `param` in presets, its default, and the phrases and words of its help text.
fn list_example_values(lab: &Lab, param: &Param) -> Vec<&'static str> {
    let preset_values = lab
        .presets
        .iter()
        .flat_map(|preset| preset.values)
        .filter(|(name, _)| *name == param.name)
        .map(|(_, value)| *value);
    let help_fragments = param
        .help
        .split(", ")
        .chain(param.help.split(' '))
        .map(|text| text.trim_end_matches('.'));
    preset_values
        .chain([param.default])
        .chain(help_fragments)
        .collect()
}

/// A seeded source of parameter values.
pub struct ValueGenerator {
    random: RandomStream,
    mutation_runner: TestRunner,
}

impl ValueGenerator {
    pub fn new(seed: u64, stream: u64) -> Self {
        let config = Config {
            rng_seed: RngSeed::Fixed(seed),
            failure_persistence: None,
            ..Config::default()
        };
        Self {
            random: RandomStream::new(seed, stream),
            mutation_runner: TestRunner::new(config),
        }
    }

    pub fn sample_below(&mut self, bound: u64) -> u64 {
        self.random.sample_below(bound)
    }

    pub fn choose_item<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.sample_below(items.len() as u64) as usize]
    }

    /// One of `samples` with one to three edits.
    pub fn generate_mutant(&mut self, samples: &[String]) -> String {
        mutate_samples(samples)
            .new_tree(&mut self.mutation_runner)
            .unwrap()
            .current()
    }

    /// A valid value of `param`, often a boundary value.
    pub fn generate_value(&mut self, lab: &Lab, param: &Param) -> String {
        let boundary_values = list_boundary_values(lab, param);
        (0..MAX_ATTEMPTS)
            .find_map(|_| {
                let candidate = self.generate_candidate(param, &boundary_values);
                param.validate_value(&candidate).ok()
            })
            .unwrap_or_else(|| param.default.to_owned())
    }

    /// A value of `param` that may be invalid.
    fn generate_candidate(&mut self, param: &Param, boundary_values: &[String]) -> String {
        if param.name == ACTIONS_PARAM_NAME {
            return self.generate_actions(param);
        }
        if self.sample_below(2) == 0 {
            return self.choose_item(boundary_values).clone();
        }
        if param.name == UNTIL.name {
            return format_billionths(self.sample_skewed(200 * Decimal::SCALE, 8));
        }
        match param.kind {
            ParamKind::Number {
                min,
                max,
                is_integer,
                ..
            } => {
                let min = parse_billionths(min);
                let value = Decimal::from_billionths(
                    min + self.sample_skewed(parse_billionths(max) - min, 16),
                );
                if is_integer {
                    value.floor().to_string()
                } else {
                    value.to_string()
                }
            }
            ParamKind::Flags(choices) => {
                FlagSet(self.sample_below(FlagSet::from_choices(choices).0)).to_param_value(choices)
            }
            ParamKind::Choice(_) => self.choose_item(boundary_values).clone(),
            ParamKind::Text { .. } => {
                if self.sample_below(2) == 0 {
                    let first = self.choose_item(boundary_values);
                    let second = self.choose_item(boundary_values);
                    format!("{first},{second}")
                } else {
                    self.generate_mutant(boundary_values)
                }
            }
        }
    }

    /// Finds a lab's action codes by rejection sampling of a letter followed by an argument.
    fn generate_actions(&mut self, param: &Param) -> String {
        let mut text = "v1".to_owned();
        let attempt_count = *self.choose_item(&[100, 1_000, 5_000]);
        for _ in 0..attempt_count {
            let code = char::from(*self.choose_item(b"aA") + self.sample_below(26) as u8);
            let [first, second, third] = [(); 3].map(|()| self.sample_skewed(256, 8));
            let argument = match self.sample_below(4) {
                0 => String::new(),
                1 => self.sample_below(2).to_string(),
                2 => first.to_string(),
                _ => {
                    let checksum = first ^ second ^ third;
                    format!("{first:02X}{second:02X}{third:02X}{checksum:02X}")
                }
            };
            let entry = format!("_{}{code}{argument}", self.choose_item(&ACTION_GAPS_MS));
            if param.validate_value(&format!("v1{entry}")).is_ok() {
                text += &entry;
            }
        }
        text
    }

    /// A number below `bound`, shifted right by fewer than `shift_bound` bits to favor small values.
    fn sample_skewed(&mut self, bound: u64, shift_bound: u64) -> u64 {
        self.sample_below(bound) >> self.sample_below(shift_bound)
    }
}

fn parse_billionths(text: &str) -> u64 {
    Decimal::parse(text).unwrap().billionths
}

fn format_billionths(billionths: u64) -> String {
    Decimal::from_billionths(billionths).to_string()
}
