use kit_model::{Nanos, find_percentile};

/// The buckets for values with the same number of digits: 100 to 999, times a power of ten.
const BUCKETS_PER_DECADE: u64 = 900;

/// Latencies rounded to three significant figures. Rounding is monotonic, so a percentile of the
/// histogram is exactly the true percentile, rounded the same way.
#[derive(Clone, Debug, Default)]
pub struct Histogram {
    bucket_counts: Vec<u32>,
    sample_count: u64,
    sum_ns: u128,
}

impl Histogram {
    pub fn record_latency(&mut self, latency: Nanos) {
        let decade = latency.0.checked_ilog10().unwrap_or(0).saturating_sub(2);
        let bucket_width = Nanos(10_u64.pow(decade));
        let significand = (latency + bucket_width / 2) / bucket_width;
        let index = (u64::from(decade) * BUCKETS_PER_DECADE + significand) as usize;
        if index >= self.bucket_counts.len() {
            self.bucket_counts.resize(index + 1, 0);
        }
        self.bucket_counts[index] += 1;
        self.sample_count += 1;
        self.sum_ns += u128::from(latency.0);
    }

    /// The mean of the unrounded latencies.
    pub fn get_mean(&self) -> Option<Nanos> {
        let mean_ns = self.sum_ns.checked_div(u128::from(self.sample_count))?;
        Some(Nanos(mean_ns as u64))
    }

    /// The nearest-rank percentile: the smallest latency with `percent` of the samples at or below
    /// it.
    pub fn get_percentile(&self, percent: u64) -> Option<Nanos> {
        find_percentile(self.iter_buckets(), self.sample_count, percent * 10)
    }

    /// The rounded latency and the sample count of each non-empty bucket, in ascending order.
    pub fn iter_buckets(&self) -> impl Iterator<Item = (Nanos, u64)> {
        (0_u64..)
            .zip(&self.bucket_counts)
            .filter(|(_, count)| **count > 0)
            .map(|(index, count)| {
                let decade = index.saturating_sub(100) / BUCKETS_PER_DECADE;
                let significand = index - decade * BUCKETS_PER_DECADE;
                (
                    Nanos(significand * 10_u64.pow(decade as u32)),
                    u64::from(*count),
                )
            })
    }
}

#[cfg(test)]
mod tests {
    use kit_model::{Nanos, RandomStream};

    use super::Histogram;

    #[test]
    fn get_percentile_matches_sorted_samples_to_three_figures() {
        for seed in 0..200 {
            let mut random = RandomStream::new(seed, 0);
            let mut samples: Vec<u64> = (0..=random.sample_below(300))
                .map(|_| random.sample_below(1 << 44) >> random.sample_below(44))
                .collect();
            let mut histogram = Histogram::default();
            for sample in &samples {
                histogram.record_latency(Nanos(*sample));
            }
            samples.sort_unstable();
            for percent in [1, 50, 95, 99, 100] {
                let exact = samples[(samples.len() * percent).div_ceil(100) - 1];
                // The epsilon makes the float formatter round halves up, as the histogram does.
                let rounded: f64 = format!("{:.2e}", exact as f64 * (1.0 + 1e-14))
                    .parse()
                    .unwrap();
                assert_eq!(
                    histogram.get_percentile(percent as u64),
                    Some(Nanos(rounded as u64)),
                    "seed {seed}, {exact}"
                );
            }
            let expected_mean = Nanos(samples.iter().sum::<u64>() / samples.len() as u64);
            assert_eq!(histogram.get_mean(), Some(expected_mean));
        }
    }

    #[test]
    fn histogram_without_samples_has_no_statistics() {
        let histogram = Histogram::default();
        assert_eq!(histogram.get_mean(), None);
        assert_eq!(histogram.get_percentile(50), None);
    }
}
