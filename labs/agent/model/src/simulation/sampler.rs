use kit_model::{Nanos, RandomStream};

/// A probability of 1, in parts per million.
const CERTAIN_PPM: u64 = 1_000_000;
const ERLANG_STAGE_COUNT: u32 = 4;

/// Samples the distributions that the simulations use from one random stream.
pub(crate) struct Sampler(RandomStream);

impl Sampler {
    pub fn new(seed: u64, stream: u64) -> Self {
        Self(RandomStream::new(seed, stream))
    }

    /// Returns true with a probability of `probability_ppm` parts per million.
    pub fn sample_bool(&mut self, probability_ppm: u64) -> bool {
        self.0.sample_below(CERTAIN_PPM) < probability_ppm
    }

    /// Uniform in `0..bound`.
    pub fn sample_below(&mut self, bound: u64) -> u64 {
        self.0.sample_below(bound)
    }

    /// A right-skewed sample whose mean is `mean`.
    pub fn sample_erlang(&mut self, mean: u64) -> u64 {
        (self.0.sample_erlang(ERLANG_STAGE_COUNT) * mean as f64) as u64
    }

    /// Like [`Self::sample_erlang`], for a duration.
    pub fn sample_duration(&mut self, mean: Nanos) -> Nanos {
        Nanos(self.sample_erlang(mean.0))
    }
}
