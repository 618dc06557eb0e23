//! Counts the refusals of token buckets with many rates and capacities. With rounded timestamps,
//! each count is the worst case, by the rule of `limiter::TokenBucket` in 64-bit arithmetic.

use std::mem;

use kit_model::{Decimal, Nanos, SECOND};
use latency_logs::Entry;

use super::cursor::{PassCursor, get_or_grow};
use crate::choices::LimitScope;
use crate::replay::Replay;

/// The number of rates in the grid, and also the number of bursts.
pub const GRID_SIZE: usize = 6;
/// One pass chooses the axes, and each rate takes another.
const PASS_COUNT: usize = 1 + GRID_SIZE;
/// Rates are multiples of 0.001 tokens per second, so a nanosecond adds an integer number of units.
/// With bursts up to the value at [`MAX_SERIES_INDEX`], a deficit then fits in 64 bits.
const UNITS_PER_TOKEN: u64 = 1_000 * SECOND.0;
const BILLIONTHS_PER_THOUSANDTH: u64 = Decimal::SCALE / 1_000;

/// The round numbers in each power of ten, from which axis values are chosen.
const SERIES_MANTISSAS: [u64; 6] = [10, 15, 20, 30, 50, 70];
/// The indexes of 1 and of 10 million in that series.
const SERIES_INDEX_OF_ONE: usize = 12;
const MAX_SERIES_INDEX: usize = 54;

/// Refusal counts by rate and burst. The axes depend only on the recording, so they stay constant
/// while the user changes the rule.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RefusalGrid {
    /// The most tokens requested from one limiter within one second of the file's clock.
    pub peak_second_tokens: u64,
    /// In ascending order.
    pub rates: [Decimal; GRID_SIZE],
    /// In ascending order.
    pub bursts: [u64; GRID_SIZE],
    /// Indexed by rate, then by burst.
    pub refused_counts: [[u64; GRID_SIZE]; GRID_SIZE],
}

/// The resumable computation of a [`RefusalGrid`].
#[derive(Debug)]
pub struct GridSweep {
    is_rounded: bool,
    scope: LimitScope,
    cursor: PassCursor,
    /// By client ID, during the first pass.
    client_demands: Vec<ClientDemand>,
    /// By client ID, during the later passes.
    client_buckets: Vec<ClientBuckets>,
    /// The most tokens requested from one limiter in the entire recording.
    max_total_tokens: u64,
    /// Complete once [`Self::run_step`] has returned `true`.
    pub grid: RefusalGrid,
}

#[derive(Debug, Default)]
struct ClientDemand {
    current_second: u64,
    current_second_tokens: u64,
    total_tokens: u64,
}

/// One client's bucket for each burst, at the rate of the current pass.
#[derive(Debug, Default)]
struct ClientBuckets {
    update_time: Nanos,
    deficit_units: [u64; GRID_SIZE],
    /// With rounded timestamps, the tokens taken in the second of `update_time`.
    latest_tokens: [u32; GRID_SIZE],
}

impl GridSweep {
    pub fn new(replay: &Replay) -> Self {
        Self {
            is_rounded: replay.is_rounded,
            scope: replay.scope,
            cursor: PassCursor::new(replay.count_entries()),
            client_demands: Vec::new(),
            client_buckets: Vec::new(),
            max_total_tokens: 0,
            grid: RefusalGrid::default(),
        }
    }

    /// Whether this sweep's grid is valid for `replay`, a replay of the same recording.
    pub fn is_for(&self, replay: &Replay) -> bool {
        self.is_rounded == replay.is_rounded && self.scope == replay.scope
    }

    pub fn get_progress_percent(&self) -> u64 {
        self.cursor.get_progress_percent(PASS_COUNT)
    }

    /// Replays up to `max_entries` more entries. Returns `true` if none was left to replay.
    pub fn run_step(&mut self, replay: &Replay, max_entries: usize) -> bool {
        let pass_index = self.cursor.pass_index;
        if pass_index >= PASS_COUNT {
            return true;
        }
        for index in self.cursor.take_batch(max_entries) {
            let entry = replay.get_entry(index);
            if pass_index == 0 {
                self.record_demand(entry);
            } else if self.is_rounded {
                self.replay_rounded_entry(entry, pass_index - 1);
            } else {
                self.replay_exact_entry(entry, pass_index - 1);
            }
        }
        if self.cursor.is_pass_complete() {
            self.finish_pass(replay);
        }
        false
    }

    fn finish_pass(&mut self, replay: &Replay) {
        if self.cursor.pass_index == 0 {
            self.client_demands = Vec::new();
            let duration = replay.get_last_entry().time - replay.get_entry(0).time;
            self.choose_axes(duration / SECOND + 1);
        }
        self.cursor.start_next_pass();
        self.client_buckets.clear();
        if self.cursor.pass_index == PASS_COUNT {
            self.client_buckets.shrink_to_fit();
        }
    }

    fn record_demand(&mut self, entry: Entry) {
        let demand = get_or_grow(&mut self.client_demands, entry.client);
        let second = entry.time / SECOND;
        if demand.current_second != second {
            demand.current_second = second;
            demand.current_second_tokens = 0;
        }
        demand.current_second_tokens += u64::from(entry.cost);
        demand.total_tokens += u64::from(entry.cost);
        self.grid.peak_second_tokens = self
            .grid
            .peak_second_tokens
            .max(demand.current_second_tokens);
        self.max_total_tokens = self.max_total_tokens.max(demand.total_tokens);
    }

    fn replay_exact_entry(&mut self, entry: Entry, rate_index: usize) {
        let buckets = get_or_grow(&mut self.client_buckets, entry.client);
        let units_per_ns = self.grid.rates[rate_index].billionths / BILLIONTHS_PER_THOUSANDTH;
        let elapsed = entry.time - mem::replace(&mut buckets.update_time, entry.time);
        let refill_units = units_per_ns.saturating_mul(elapsed.0);
        let cost_units = u64::from(entry.cost).saturating_mul(UNITS_PER_TOKEN);
        for (burst_index, deficit_units) in buckets.deficit_units.iter_mut().enumerate() {
            *deficit_units = deficit_units.saturating_sub(refill_units);
            let capacity_units = self.grid.bursts[burst_index] * UNITS_PER_TOKEN;
            // Branchless, because the decisions are unpredictable.
            let is_admitted = cost_units <= capacity_units - *deficit_units;
            *deficit_units += if is_admitted { cost_units } else { 0 };
            self.grid.refused_counts[rate_index][burst_index] += u64::from(!is_admitted);
        }
    }

    fn replay_rounded_entry(&mut self, entry: Entry, rate_index: usize) {
        let buckets = get_or_grow(&mut self.client_buckets, entry.client);
        let units_per_second =
            self.grid.rates[rate_index].billionths / BILLIONTHS_PER_THOUSANDTH * SECOND.0;
        let previous_time = mem::replace(&mut buckets.update_time, entry.time);
        let elapsed_secs = entry.time / SECOND - previous_time / SECOND;
        if elapsed_secs > 0 {
            let refill_units = units_per_second.saturating_mul(elapsed_secs - 1);
            let latest_tokens = mem::take(&mut buckets.latest_tokens);
            for (deficit_units, tokens) in buckets.deficit_units.iter_mut().zip(latest_tokens) {
                let deficit_at_second_end = deficit_units
                    .saturating_sub(units_per_second)
                    .max(u64::from(tokens) * UNITS_PER_TOKEN);
                *deficit_units = deficit_at_second_end.saturating_sub(refill_units);
            }
        }
        let cost_units = u64::from(entry.cost).saturating_mul(UNITS_PER_TOKEN);
        for (burst_index, deficit_units) in buckets.deficit_units.iter_mut().enumerate() {
            let capacity_units = self.grid.bursts[burst_index] * UNITS_PER_TOKEN;
            let is_admitted = cost_units <= capacity_units - *deficit_units;
            *deficit_units += if is_admitted { cost_units } else { 0 };
            buckets.latest_tokens[burst_index] += if is_admitted { entry.cost } else { 0 };
            self.grid.refused_counts[rate_index][burst_index] += u64::from(!is_admitted);
        }
    }

    /// Rates range from about the mean rate to the peak second's. Bursts range up to ten times the
    /// peak second's tokens.
    fn choose_axes(&mut self, duration_secs: u64) {
        let interval_count = GRID_SIZE - 1;
        let peak_thousandths = self.grid.peak_second_tokens.saturating_mul(1_000);
        let mean_thousandths = self.max_total_tokens.saturating_mul(1_000) / duration_secs;
        let peak_index = find_series_index(peak_thousandths).max(SERIES_INDEX_OF_ONE);
        let mean_index = find_series_index(mean_thousandths);
        let rate_stride = ((peak_index.saturating_sub(mean_index) + 2) / interval_count)
            .clamp(1, peak_index / interval_count);
        let max_burst_index = (peak_index + SERIES_MANTISSAS.len())
            .clamp(SERIES_INDEX_OF_ONE + 2 * interval_count, MAX_SERIES_INDEX);
        let burst_stride = ((max_burst_index - SERIES_INDEX_OF_ONE) / interval_count).min(3);
        self.grid.rates = std::array::from_fn(|index| {
            let series_index = peak_index - (interval_count - index) * rate_stride;
            Decimal::from_billionths(get_series_value(series_index) * BILLIONTHS_PER_THOUSANDTH)
        });
        self.grid.bursts = std::array::from_fn(|index| {
            let series_index = max_burst_index - (interval_count - index) * burst_stride;
            get_series_value(series_index).div_ceil(1_000)
        });
    }
}

/// The round number at `index`, in thousandths. The series starts at 0.01.
fn get_series_value(index: usize) -> u64 {
    let exponent = (index / SERIES_MANTISSAS.len()) as u32;
    SERIES_MANTISSAS[index % SERIES_MANTISSAS.len()] * 10_u64.pow(exponent)
}

/// The index of the first round number that is at least `thousandths`.
fn find_series_index(thousandths: u64) -> usize {
    (0..MAX_SERIES_INDEX)
        .find(|index| get_series_value(*index) >= thousandths)
        .unwrap_or(MAX_SERIES_INDEX)
}
