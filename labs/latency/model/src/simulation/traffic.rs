//! Generates first attempts. Arrivals are open-loop: they never depend on replies, so a slow server
//! cannot hide its own backlog.

use std::collections::VecDeque;

use kit_model::{Decimal, Nanos, RandomStream, SECOND};
use latency_logs::Entry;

use super::request::{Request, sample_weight};
use crate::choices::{ArrivalPattern, SizeDistribution};
use crate::config::Config;
use crate::replay::Replay;

/// A burst lasts its period divided by this.
const BURST_COMPRESSION: u64 = 5;
/// Divided by a load in billionths of a request per second, this gives the mean gap in nanoseconds.
const GAP_NUMERATOR: u64 = SECOND.0 * Decimal::SCALE;

/// The index of each source in [`Traffic::sources`], which is also the number of its random stream.
const BASE_SOURCE: usize = 0;
const CROWD_SOURCE: usize = 1;
const MANUAL_SOURCE: usize = 2;

#[derive(Clone, Debug)]
enum Schedule {
    Empty,
    Steady {
        load: Decimal,
    },
    Poisson {
        mean_gap_ns: f64,
        /// The latest arrival of the homogeneous process, before `shape` is applied.
        base_time: Nanos,
        shape: LoadShape,
    },
    Recorded(Replay),
    /// The arrival times after [`Source::next_entry`], earliest first.
    Manual(VecDeque<Nanos>),
}

impl Schedule {
    fn new_poisson(load: Decimal, shape: LoadShape) -> Self {
        if load.billionths == 0 {
            return Self::Empty;
        }
        Self::Poisson {
            mean_gap_ns: GAP_NUMERATOR as f64 / load.billionths as f64,
            base_time: Nanos::ZERO,
            shape,
        }
    }

    /// The generated traffic, without the crowd.
    fn from_config(config: &Config) -> Self {
        let load = config.load;
        let duration = config.duration;
        let shape = match config.arrival_pattern {
            ArrivalPattern::Poisson => LoadShape::Constant {
                start: Nanos::ZERO,
                end: duration,
            },
            ArrivalPattern::Bursty => LoadShape::Bursts {
                period: config.burst_period,
            },
            ArrivalPattern::Ramp => LoadShape::Ramp { duration },
            ArrivalPattern::Steady if load.billionths > 0 => return Self::Steady { load },
            ArrivalPattern::Steady | ArrivalPattern::Manual => return Self::Empty,
        };
        Self::new_poisson(load, shape)
    }
}

/// A time transformation from a homogeneous Poisson process to one whose rate varies.
#[derive(Clone, Copy, Debug)]
enum LoadShape {
    Constant { start: Nanos, end: Nanos },
    Bursts { period: Nanos },
    Ramp { duration: Nanos },
}

impl LoadShape {
    /// Returns `None` after the last arrival.
    fn transform_time(self, base_time: Nanos) -> Option<Nanos> {
        match self {
            Self::Constant { start, end } => start
                .0
                .checked_add(base_time.0)
                .map(Nanos)
                .filter(|time| *time < end),
            Self::Bursts { period } => {
                let burst_center = Nanos((base_time / period + 1).checked_mul(period.0)?);
                let burst_start = burst_center - period / BURST_COMPRESSION / 2;
                let offset = base_time % period / BURST_COMPRESSION;
                burst_start.0.checked_add(offset.0).map(Nanos)
            }
            Self::Ramp { duration } => {
                Some(Nanos((base_time.as_f64() * duration.as_f64()).sqrt() as u64))
            }
        }
    }
}

#[derive(Clone, Debug)]
struct Source {
    schedule: Schedule,
    random: RandomStream,
    issued_count: u64,
    next_entry: Option<Entry>,
}

impl Source {
    fn new(schedule: Schedule, seed: u64, source_index: usize) -> Self {
        let mut source = Self {
            schedule,
            random: RandomStream::new(seed, source_index as u64),
            issued_count: 0,
            next_entry: None,
        };
        source.prefetch_entry();
        source
    }

    fn prefetch_entry(&mut self) {
        self.next_entry = match &mut self.schedule {
            Schedule::Empty => None,
            Schedule::Steady { load } => {
                let time_ns = u128::from(self.issued_count) * u128::from(GAP_NUMERATOR)
                    / u128::from(load.billionths);
                u64::try_from(time_ns).ok().map(Nanos).map(create_entry)
            }
            Schedule::Poisson {
                mean_gap_ns,
                base_time,
                shape,
            } => {
                let gap = Nanos((self.random.sample_erlang(1) * *mean_gap_ns) as u64);
                *base_time = base_time.saturating_add(gap);
                shape.transform_time(*base_time).map(create_entry)
            }
            Schedule::Recorded(replay) => replay.get_run_entry(self.issued_count as usize),
            Schedule::Manual(arrival_times) => arrival_times.pop_front().map(create_entry),
        };
    }
}

/// A generated request: one token, from the anonymous client.
fn create_entry(time: Nanos) -> Entry {
    Entry {
        time,
        cost: 1,
        client: 0,
    }
}

/// The base traffic, the crowd and the user's requests, merged in order of arrival time.
#[derive(Clone, Debug)]
pub struct Traffic {
    sources: [Source; 3],
    size_distribution: SizeDistribution,
    end_time: Nanos,
}

impl Traffic {
    /// A `replay` replaces the base traffic that `config` describes.
    pub fn new(config: &Config, replay: Option<Replay>) -> Self {
        let base_schedule =
            replay.map_or_else(|| Schedule::from_config(config), Schedule::Recorded);
        let crowd_schedule = config.crowd_start.map_or(Schedule::Empty, |start| {
            let end = start + config.crowd_duration;
            Schedule::new_poisson(config.crowd_load, LoadShape::Constant { start, end })
        });
        Self {
            sources: [
                Source::new(base_schedule, config.seed, BASE_SOURCE),
                Source::new(crowd_schedule, config.seed, CROWD_SOURCE),
                Source::new(
                    Schedule::Manual(VecDeque::new()),
                    config.seed,
                    MANUAL_SOURCE,
                ),
            ],
            size_distribution: config.size_distribution,
            end_time: config.duration,
        }
    }

    /// `arrival_time` must not decrease from call to call.
    pub fn add_manual_request(&mut self, arrival_time: Nanos) {
        let source = &mut self.sources[MANUAL_SOURCE];
        if source.next_entry.is_none() {
            source.next_entry = Some(create_entry(arrival_time));
        } else if let Schedule::Manual(arrival_times) = &mut source.schedule {
            arrival_times.push_back(arrival_time);
        }
    }

    pub fn peek_arrival_time(&self) -> Option<Nanos> {
        self.find_next_arrival().map(|(time, _)| time)
    }

    /// The earliest arrival time before the end of the run, and the index of its source.
    fn find_next_arrival(&self) -> Option<(Nanos, usize)> {
        self.sources
            .iter()
            .enumerate()
            .filter_map(|(index, source)| Some((source.next_entry?.time, index)))
            .min()
            .filter(|(time, _)| *time < self.end_time)
    }
}

impl Iterator for Traffic {
    type Item = Request;

    fn next(&mut self) -> Option<Request> {
        let (_, source_index) = self.find_next_arrival()?;
        let source = &mut self.sources[source_index];
        let entry = source.next_entry?;
        let key = source.random.sample_below(u64::MAX);
        source.issued_count += 1;
        source.prefetch_entry();
        let is_manual = source_index == MANUAL_SOURCE;
        Some(Request {
            arrival_time: entry.time,
            key,
            weight: sample_weight(key, self.size_distribution),
            cost: entry.cost,
            client_id: entry.client,
            retry_count: 0,
            is_manual,
            is_traced: is_manual,
        })
    }
}
