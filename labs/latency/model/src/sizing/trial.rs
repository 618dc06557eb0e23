//! Runs one limiter over the entire recording, in several passes.
//!
//! The first pass uses the timestamps of the [`Replay`], which for rounded ones is the worst case.
//! Rounded timestamps then get one pass spread evenly, and several spread at random. Integer
//! seconds that may be exact are replayed as written, and then for the worst case.

use std::mem;
use std::sync::Arc;

use kit_model::{Nanos, RandomStream, SECOND};
use latency_logs::{Entry, SecondCursor};

use super::cursor::{PassCursor, get_or_grow};
use super::grid::RefusalGrid;
use super::result::{
    Ambiguity, ClientRefusals, CountRange, PassOutcome, RefusalStats, SizingResult,
};
use crate::choices::{LimitScope, TimestampMode};
use crate::config::Config;
use crate::limiter::{Clock, KeyedLimiter, Rule, TokenBucket, UNITS_PER_TOKEN};
use crate::replay::Replay;

/// The recording is divided into about this many bins for the time-series chart.
const TARGET_BIN_COUNT: u64 = 60;
const MAX_LISTED_CLIENTS: usize = 8;
/// A further spread falls within the range of 39 others with a probability of 95%.
const MAX_RANDOM_SPREADS: usize = 39;
const MIN_RANDOM_SPREADS: usize = 4;
/// A long file gets as many random spreads as total this many entries, within the bounds above.
const RANDOM_SPREAD_ENTRY_BUDGET: usize = 4_000_000;
/// The passes before this one do not sample times.
const FIRST_RANDOM_PASS: usize = 2;
/// Pass `n` uses the random stream `FIRST_STREAM + n`. The run's own streams are below it.
const FIRST_STREAM: u64 = 99;

/// Every input of a [`SizingResult`] other than the recording.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SizingQuery {
    pub rule: Rule,
    pub scope: LimitScope,
    pub timestamp_mode: TimestampMode,
    pub seed: u64,
}

impl SizingQuery {
    pub fn from_config(config: &Config) -> Self {
        Self {
            rule: Rule {
                clock: Clock::default(),
                ..config.rule
            },
            scope: config.scope,
            timestamp_mode: config.timestamp_mode,
            seed: config.seed,
        }
    }
}

/// The resumable computation of a [`SizingResult`].
#[derive(Debug)]
pub struct LimiterTrial {
    pub query: SizingQuery,
    cursor: PassCursor,
    pass_count: usize,
    pass: Pass,
    /// By client ID, during the first pass.
    client_stats: Vec<RefusalStats>,
    /// Must not be cloned until [`Self::run_step`] has returned `true`.
    pub result: Arc<SizingResult>,
}

impl LimiterTrial {
    pub fn new(replay: &Replay, query: SizingQuery, grid: &RefusalGrid) -> Self {
        let start_time = replay.get_entry(0).time.round_down_to(SECOND);
        let duration_secs = (replay.get_last_entry().time - start_time) / SECOND;
        let is_ambiguous = Replay::is_ambiguous(&replay.recording, query.timestamp_mode);
        let random_spread_count = if replay.is_rounded {
            (RANDOM_SPREAD_ENTRY_BUDGET / replay.count_entries())
                .clamp(MIN_RANDOM_SPREADS, MAX_RANDOM_SPREADS)
        } else {
            0
        };
        let pass_count = if replay.is_rounded {
            FIRST_RANDOM_PASS + random_spread_count
        } else {
            1 + usize::from(is_ambiguous)
        };
        let result = SizingResult {
            recording: replay.recording.clone(),
            grid: *grid,
            rule: query.rule,
            totals: RefusalStats::default(),
            delayed_count: 0,
            smallest_burst: 0,
            even_spread: None,
            ambiguity: is_ambiguous.then(Ambiguity::default),
            random_spread_count,
            refused_range: CountRange::EMPTY,
            smallest_burst_range: CountRange::EMPTY,
            refused_client_count: 0,
            most_refused_clients: Vec::new(),
            bins: Vec::new(),
            start_time,
            // Fractions of a second would show a pattern that is an artifact of the spreading.
            bin_duration: Nanos::from_secs(duration_secs / TARGET_BIN_COUNT + 1),
        };
        Self {
            query,
            cursor: PassCursor::new(replay.count_entries()),
            pass_count,
            pass: Pass::new(&query, 0, replay.is_rounded),
            client_stats: Vec::new(),
            result: Arc::new(result),
        }
    }

    pub fn get_progress_percent(&self) -> u64 {
        self.cursor.get_progress_percent(self.pass_count)
    }

    /// Replays up to `max_entries` more entries. Returns `true` if none was left to replay.
    pub fn run_step(&mut self, replay: &Replay, max_entries: usize) -> bool {
        let pass_index = self.cursor.pass_index;
        if pass_index >= self.pass_count {
            return true;
        }
        let result = Arc::get_mut(&mut self.result).expect("an incomplete result is not shared");
        let entries = &replay.recording.entries;
        for index in self.cursor.take_batch(max_entries) {
            let mut entry = replay.get_entry(index);
            if pass_index >= FIRST_RANDOM_PASS {
                entry.time = self.pass.sample_time(entries, index);
            }
            let decision = self.pass.replay_entry(entry);
            if pass_index == 0 {
                let is_refused = decision.is_none();
                let bin_index = ((entry.time - result.start_time) / result.bin_duration) as u32;
                // `entry.client` is 0 when all clients share a limiter.
                let client_id = entries[index].client;
                result.delayed_count += u64::from(decision.is_some_and(|delay| !delay.is_zero()));
                result.totals.record_decision(entry.time, is_refused);
                get_or_grow(&mut result.bins, bin_index).record_decision(entry.time, is_refused);
                get_or_grow(&mut self.client_stats, client_id)
                    .record_decision(entry.time, is_refused);
            }
        }
        if self.cursor.is_pass_complete() {
            record_pass_outcome(result, pass_index, self.pass.get_outcome());
            if pass_index == 0 {
                rank_clients(result, &mem::take(&mut self.client_stats));
            }
            self.cursor.start_next_pass();
            self.pass = Pass::new(
                &self.query,
                self.cursor.pass_index,
                result.ambiguity.is_some(),
            );
        }
        false
    }
}

fn record_pass_outcome(result: &mut SizingResult, pass_index: usize, outcome: PassOutcome) {
    if pass_index == 0 {
        result.smallest_burst = outcome.smallest_burst;
    } else if result.ambiguity.is_some() {
        result.ambiguity = Some(Ambiguity {
            refused_count_if_rounded: outcome.refused_count,
            smallest_burst_if_exact: result.smallest_burst,
        });
        result.smallest_burst = outcome.smallest_burst;
    } else if pass_index < FIRST_RANDOM_PASS {
        result.even_spread = Some(outcome);
    } else {
        result.refused_range.include_count(outcome.refused_count);
        result
            .smallest_burst_range
            .include_count(outcome.smallest_burst);
    }
}

/// Counts the refused clients, and lists the most refused. Ties are in order of client ID.
fn rank_clients(result: &mut SizingResult, client_stats: &[RefusalStats]) {
    let ranking = &mut result.most_refused_clients;
    for (client_id, &stats) in (0..).zip(client_stats) {
        if stats.refused_count == 0 {
            continue;
        }
        result.refused_client_count += 1;
        let rank =
            ranking.partition_point(|other| other.stats.refused_count >= stats.refused_count);
        ranking.insert(rank, ClientRefusals { client_id, stats });
        ranking.truncate(MAX_LISTED_CLIENTS);
    }
}

/// The state of one pass over the recording.
#[derive(Debug)]
struct Pass {
    rule: Rule,
    limiter: KeyedLimiter,
    /// By client ID, a bucket that never refuses. Its peak deficit is the capacity that it needs.
    unbounded_buckets: Vec<TokenBucket>,
    max_deficit_units: u128,
    refused_count: u64,
    random: RandomStream,
    second_cursor: SecondCursor,
    /// The fraction of the current second that is after its latest sampled time.
    remaining_fraction: f64,
}

impl Pass {
    fn new(query: &SizingQuery, pass_index: usize, is_rounded: bool) -> Self {
        let rule = Rule {
            clock: Clock {
                origin: Nanos::ZERO,
                is_rounded,
            },
            ..query.rule
        };
        Self {
            rule,
            limiter: KeyedLimiter::new(rule),
            unbounded_buckets: Vec::new(),
            max_deficit_units: 0,
            refused_count: 0,
            random: RandomStream::new(query.seed, FIRST_STREAM + pass_index as u64),
            second_cursor: SecondCursor::default(),
            remaining_fraction: 1.0,
        }
    }

    /// Returns the limiter's decision, as [`KeyedLimiter::try_admit`] does.
    fn replay_entry(&mut self, entry: Entry) -> Option<Nanos> {
        let cost = u64::from(entry.cost);
        let bucket = get_or_grow(&mut self.unbounded_buckets, entry.client);
        let deficit_units = bucket.overdraw_tokens(&self.rule, entry.time, cost);
        self.max_deficit_units = self.max_deficit_units.max(deficit_units);
        let decision = self.limiter.try_admit(entry.client, entry.time, cost);
        self.refused_count += u64::from(decision.is_none());
        decision
    }

    /// A random time within the second of `entries[index]`. The times ascend without sorting,
    /// because the minimum of n uniform samples leaves U^(1/n) of the interval after it.
    fn sample_time(&mut self, entries: &[Entry], index: usize) -> Nanos {
        let position = self.second_cursor.locate_entry(entries, index);
        if position.rank == 0 {
            self.remaining_fraction = 1.0;
        }
        let remaining_count = (position.entry_count - position.rank) as f64;
        self.remaining_fraction *= libm::exp(-self.random.sample_erlang(1) / remaining_count);
        let offset_ns = (1.0 - self.remaining_fraction) * (SECOND - Nanos(1)).as_f64();
        entries[index].time.round_down_to(SECOND) + Nanos(offset_ns as u64)
    }

    fn get_outcome(&self) -> PassOutcome {
        PassOutcome {
            refused_count: self.refused_count,
            smallest_burst: self.max_deficit_units.div_ceil(UNITS_PER_TOKEN) as u64,
        }
    }
}
