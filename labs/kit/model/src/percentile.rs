/// The nearest-rank percentile of a histogram: the first bucket with at least `permille`
/// thousandths of the samples at or below it.
///
/// `buckets` yields each bucket's value and sample count in ascending order, and the counts sum
/// to `sample_count`. Returns `None` if there are no samples.
///
/// ```
/// let buckets = [("fast", 99), ("medium", 0), ("slow", 1)];
/// assert_eq!(kit_model::find_percentile(buckets, 100, 990), Some("fast"));
/// assert_eq!(kit_model::find_percentile(buckets, 100, 991), Some("slow"));
/// ```
pub fn find_percentile<T>(
    buckets: impl IntoIterator<Item = (T, u64)>,
    sample_count: u64,
    permille: u64,
) -> Option<T> {
    let rank = (sample_count * permille).div_ceil(1_000).max(1);
    let mut cumulative_count = 0;
    buckets.into_iter().find_map(|(value, count)| {
        cumulative_count += count;
        (cumulative_count >= rank).then_some(value)
    })
}
