//! Tests `Timeline` with a simulation whose state is a hash of its history, so that a duplicated,
//! missing or reordered event changes the result.

use kit_model::{
    Action, Lab, MAX_ACTIONS, Nanos, Param, RandomStream, SEED, Settings, Simulation, StepTimes,
    Timeline, UNTIL, create_actions_param,
};

const END: Nanos = Nanos(1_000);

static ACTIONS: Param = create_actions_param::<Input>("");
static LAB: Lab = Lab {
    name: "hash",
    title: "",
    question: "",
    tagline: "",
    tags: &[],
    params: &[&SEED, &ACTIONS, &UNTIL],
    presets: &[],
};

#[derive(Clone)]
struct Input(u64);

impl Action for Input {
    fn to_code(&self) -> String {
        format!("n{}", self.0)
    }

    fn from_code(code: &str) -> Option<Self> {
        code.strip_prefix('n')?.parse().ok().map(Self)
    }

    /// Values of 50 and above model a drag.
    fn should_replace(&self, previous: &Self, gap: Nanos) -> bool {
        self.0 >= 50 && previous.0 >= 50 && gap < Nanos(200)
    }
}

#[derive(Clone)]
struct Hasher {
    now: Nanos,
    hash: u64,
}

impl Simulation for Hasher {
    type Action = Input;

    fn from_settings(settings: &Settings) -> Self {
        Self {
            now: Nanos::ZERO,
            hash: settings.get_integer(&SEED),
        }
    }

    fn advance_to(&mut self, target: Nanos, budget: u32) -> bool {
        assert!(target >= self.now, "time ran backwards");
        for _ in 0..(target - self.now).0.min(budget.into()) {
            self.now += Nanos(1);
            self.apply_action(&Input(self.now.0));
        }
        self.now == target
    }

    fn apply_action(&mut self, input: &Input) {
        self.hash = RandomStream::new(self.hash, input.0).sample_below(u64::MAX);
    }

    fn get_time(&self) -> Nanos {
        self.now
    }

    fn get_end_time(&self) -> Nanos {
        END
    }

    fn get_initial_time(&self) -> Nanos {
        Nanos::ZERO
    }

    fn get_step_times(&self) -> StepTimes {
        StepTimes {
            previous: self.now,
            next: self.now + Nanos(1),
        }
    }

    fn get_results(&self) -> impl serde::Serialize {
        serde_json::json!({ "hash": self.hash })
    }
}

fn compute_expected_hash(settings: &Settings, inputs: &[(Nanos, u64)], until: Nanos) -> u64 {
    let mut hasher = Hasher::from_settings(settings);
    for (time, input) in inputs.iter().filter(|(time, _)| *time <= until) {
        hasher.advance_to(*time, u32::MAX);
        hasher.apply_action(&Input(*input));
    }
    hasher.advance_to(until, u32::MAX);
    hasher.hash
}

#[test]
fn timeline_state_is_independent_of_seek_history() {
    for seed in 0..300 {
        let mut random = RandomStream::new(seed, 0);
        let mut settings = Settings::new(&LAB);
        let mut timeline = Timeline::<Hasher>::new(settings.clone());
        let mut inputs = Vec::new();
        for _ in 0..60 {
            match random.sample_below(8) {
                0 => timeline.seek_to(Nanos(random.sample_below(END.0 + 50))),
                1 => timeline.seek_to(random.sample_below(17) * (END / 16 + Nanos(1))),
                2 => {
                    inputs.retain(|(time, _)| *time <= timeline.get_playhead());
                    let now = timeline.get_playhead();
                    let input = random.sample_below(99);
                    let replaced = inputs.pop_if(|(time, previous)| {
                        Input(input).should_replace(&Input(*previous), now - *time)
                    });
                    inputs.push((replaced.map_or(now, |(time, _)| time), input));
                    timeline.record_action(Input(input)).unwrap();
                }
                3 => {
                    settings
                        .set_value("seed", &random.sample_below(99).to_string())
                        .unwrap();
                    timeline.apply_settings(settings.clone());
                }
                4 => timeline.cancel_seek(),
                5 | 6 => {
                    timeline.run_step(1 + random.sample_below(90) as u32);
                }
                _ => {
                    let expected =
                        compute_expected_hash(&settings, &inputs, timeline.get_playhead());
                    assert_eq!(timeline.run_to_playhead().hash, expected, "seed {seed}");
                }
            }
        }
        assert_eq!(
            Timeline::<Hasher>::new(timeline.to_settings()).create_report(),
            timeline.create_report(),
            "seed {seed}"
        );
    }
}

#[test]
fn to_settings_encodes_actions_as_gaps_in_milliseconds() {
    let mut timeline = Timeline::<Hasher>::new(Settings::new(&LAB));
    for (time, input) in [(250, 7), (250, 8), (1_000, 9)] {
        timeline.seek_to(Nanos(time));
        timeline.record_action(Input(input)).unwrap();
    }
    assert_eq!(
        timeline.to_settings().get_text(&ACTIONS),
        "v1_0.00025n7_0n8_0.00075n9"
    );
}

#[test]
fn actions_param_rejects_malformed_lists() {
    let too_many = format!("v1{}", "_1n1".repeat(MAX_ACTIONS + 1));
    for text in [
        "v2_1n1",
        "1n1",
        "v1_",
        "v1_n1",
        "v1_1x",
        "v1_5",
        "v1_-1n1",
        "v1_18000000000n1_18000000000n1",
        &too_many,
    ] {
        assert!(ACTIONS.validate_value(text).is_err(), "{text:.30}");
    }
}

#[test]
fn record_action_fails_at_max_actions() {
    let full = format!("v1{}", "_0n1".repeat(MAX_ACTIONS));
    let mut timeline =
        Timeline::<Hasher>::new(Settings::parse(&LAB, &[("actions", &full)]).unwrap());
    assert!(timeline.record_action(Input(2)).is_err());
    assert_eq!(timeline.to_settings().get_text(&ACTIONS), full);
}
