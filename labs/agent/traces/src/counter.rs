use strum::IntoStaticStr;

/// A key of [`Source::counts`](crate::Source::counts). Reports and saved logs contain these names.
#[derive(Clone, Copy, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Counter {
    CacheWriteTokens,
    CopiedRecords,
    CyclicSpans,
    InvalidTimestamps,
    InvalidTokenCounts,
    Orphans,
    OtherRecords,
    Records,
    RepeatedRecords,
    Roots,
    Spans,
    Steps,
    StepsWithEmbedded,
    SubagentFiles,
    Traces,
    UncachedInputTokens,
    UnexplainedInputTokens,
    UnexplainedOutputTokens,
    UsageSpans,
}

/// Counter values, in the order of their first use.
#[derive(Default)]
pub struct Counters(Vec<(Counter, u64)>);

impl Counters {
    /// An `amount` of zero makes `counter` appear in reports.
    pub fn add_count(&mut self, counter: Counter, amount: u64) {
        match self.0.iter_mut().find(|(key, _)| *key == counter) {
            Some((_, count)) => *count = count.saturating_add(amount),
            None => self.0.push((counter, amount)),
        }
    }

    pub fn get_count(&self, counter: Counter) -> u64 {
        self.0
            .iter()
            .find(|(key, _)| *key == counter)
            .map_or(0, |(_, count)| *count)
    }

    pub fn to_named_counts(&self) -> Vec<(String, u64)> {
        self.0
            .iter()
            .map(|(counter, count)| (<&str>::from(counter).to_owned(), *count))
            .collect()
    }
}
