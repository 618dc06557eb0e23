use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// The multiplier for the case counts of property tests: `FIELDLAB_STRESS`, or 1.
pub fn get_stress_factor() -> u32 {
    std::env::var("FIELDLAB_STRESS").map_or(1, |factor| {
        factor.parse().expect("FIELDLAB_STRESS is an integer")
    })
}

/// Calls `assert_property` on `case_count` values of `strategy`, from a fixed seed. If a call
/// panics, the test fails with the shrunk value. State that `assert_property` accumulates, such as
/// a count of accepted inputs, belongs in a `Cell`.
#[track_caller]
pub fn check_property<S: Strategy>(
    case_count: u32,
    strategy: S,
    assert_property: impl Fn(S::Value),
) {
    let config = Config {
        cases: case_count * get_stress_factor(),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&strategy, |value| {
        assert_property(value);
        Ok(())
    });
    if let Err(error) = result {
        panic!("{error}");
    }
}
