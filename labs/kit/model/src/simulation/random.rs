use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// A stream of random numbers (SplitMix64) that is identical natively and in wasm.
#[derive(Clone, Debug)]
pub struct RandomStream(SplitMix64);

impl RandomStream {
    /// Give each source of randomness its own `stream`, so that extra samples from one do not
    /// affect another.
    #[inline]
    pub fn new(seed: u64, stream: u64) -> Self {
        let mix_bits = |value| SplitMix64::seed_from_u64(value).next_u64();
        Self(SplitMix64::seed_from_u64(mix_bits(mix_bits(seed) ^ stream)))
    }

    /// Uniform in `0..bound`, and 0 when `bound` is 0.
    #[inline]
    pub fn sample_below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.0.next_u64()) * u128::from(bound)) >> 64) as u64
    }

    /// Uniform in `(0, 1]`, so its logarithm is finite.
    #[inline]
    pub fn sample_unit(&mut self) -> f64 {
        ((self.0.next_u64() >> 11) + 1) as f64 / (1_u64 << 53) as f64
    }

    /// The sum of `stage_count` exponential samples, scaled to a mean of 1. One stage is exponential.
    #[inline]
    pub fn sample_erlang(&mut self, stage_count: u32) -> f64 {
        let product: f64 = (0..stage_count).map(|_| self.sample_unit()).product();
        -libm::log(product) / f64::from(stage_count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn new_seed_and_stream_are_not_interchangeable() {
        let get_first_sample =
            |seed, stream| RandomStream::new(seed, stream).sample_below(u64::MAX);
        assert_eq!(get_first_sample(1, 2), get_first_sample(1, 2));
        assert_ne!(get_first_sample(1, 2), get_first_sample(2, 1));
        assert_ne!(get_first_sample(1, 2), get_first_sample(1, 3));
    }

    #[test]
    fn sample_erlang_has_mean_one_and_variance_one_over_stage_count() {
        for stage_count in [1, 4] {
            let mut random = RandomStream::new(7, 0);
            let samples: Vec<f64> = (0..200_000)
                .map(|_| random.sample_erlang(stage_count))
                .collect();
            let mean = samples.iter().sum::<f64>() / 200_000.0;
            let variance = samples
                .iter()
                .map(|sample| (sample - mean).powi(2))
                .sum::<f64>()
                / 200_000.0;
            assert!((mean - 1.0).abs() < 0.01, "{mean}");
            assert!(
                (variance * f64::from(stage_count) - 1.0).abs() < 0.03,
                "{variance}"
            );
        }
    }
}
