use std::sync::Arc;

use enum_map::EnumMap;
use kit_model::{DAY, Decimal, MINUTE, Nanos, Param, SECOND, Settings, Simulation, StepTimes};
use serde::Serialize;

use crate::action::SendRequest;
use crate::choices::{ArrivalPattern, LimitScope, Variant};
use crate::config::Config;
use crate::params::{CLIENT_FIELD, COST_FIELD, STAMPS, TIME_FIELD};
use crate::replay::Replay;
use crate::report::RunReport;
use crate::simulation::{Lane, Request, Trace, Traffic};
use crate::sizing::SizingAnalysis;

/// The scene animates each request for this long before it reaches the limiter, so a manual request
/// arrives this long after it is sent.
pub const APPROACH_DURATION: Nanos = Nanos::from_millis(400);

/// A manual request near the end extends the run by this much.
const DURATION_EXTENSION: Nanos = Nanos::from_secs(10);
/// The maximum of the `duration` parameter.
const MAX_DURATION: Nanos = DAY;
/// A run stops, and reports that, at this many requests or this many pending events in one lane.
const MAX_REQUESTS: u64 = 100_000_000;
const MAX_PENDING_EVENTS: usize = 100_000;
/// The checkpoints of a run hold the limiters of at most this many clients in total.
const MAX_CHECKPOINT_CLIENTS: u64 = 500_000;
/// About this many requests in a run are traced, besides manual requests.
const TRACE_SAMPLE_COUNT: u64 = 20;

/// A simulation that sends the same requests to each variant.
#[derive(Clone, Debug)]
pub struct Run {
    pub config: Config,
    pub lanes: EnumMap<Variant, Lane>,
    /// The number of first attempts so far.
    pub request_count: u64,
    /// When the run reached one of its size limits and stopped accepting requests.
    pub stop_time: Option<Nanos>,
    /// The open file, which replaces the generated traffic.
    pub analysis: Option<Arc<SizingAnalysis>>,
    traffic: Traffic,
    now: Nanos,
    last_arrival_time: Nanos,
    next_trace_time: Nanos,
}

impl Run {
    pub fn new(mut config: Config, analysis: Option<Arc<SizingAnalysis>>) -> Self {
        let replay = analysis
            .as_ref()
            .and_then(|analysis| analysis.get_recording(&config).ok())
            .map(|recording| Replay::new(recording, config.scope, config.timestamp_mode));
        if analysis.is_some() {
            // A file is the only source of requests, even while it cannot be replayed.
            config.arrival_pattern = ArrivalPattern::Manual;
            config.load = Decimal::default();
            config.crowd_start = None;
            config.duration = replay.as_ref().map_or(SECOND, Replay::get_end_time);
            config.rule.clock = replay.as_ref().map(Replay::get_clock).unwrap_or_default();
        }
        Self {
            lanes: config
                .handler_costs
                .map(|_, costs| Lane::new(&config, costs)),
            traffic: Traffic::new(&config, replay),
            analysis,
            config,
            request_count: 0,
            stop_time: None,
            now: Nanos::ZERO,
            last_arrival_time: Nanos::ZERO,
            next_trace_time: Nanos::ZERO,
        }
    }

    /// The requests that have not yet reached the limiter, in order of arrival.
    pub fn iter_upcoming_requests(&self) -> impl Iterator<Item = Request> {
        self.traffic
            .clone()
            .take_while(|_| self.stop_time.is_none())
    }

    /// The requests that `lane` has neither answered nor failed.
    pub fn count_in_flight(&self, lane: &Lane) -> u64 {
        self.request_count - lane.metrics.count_finished()
    }

    /// Each lane's trace of one request: the latest manual request, or else the latest sampled one.
    pub fn find_latest_traces(&self) -> Option<EnumMap<Variant, &Trace>> {
        self.lanes[Variant::Chatty]
            .traces
            .iter()
            .filter_map(|trace| self.find_traces(trace.request.key))
            .max_by_key(|traces| {
                let request = traces[Variant::Chatty].request;
                (request.is_manual, request.arrival_time)
            })
    }

    /// The `duration` in seconds that leaves time for a request sent at `playhead`. Returns `None`
    /// if the run is long enough, or cannot be longer.
    pub fn get_extended_duration(&self, playhead: Nanos) -> Option<Decimal> {
        let end_time = self.get_end_time();
        let duration = (end_time + DURATION_EXTENSION).min(MAX_DURATION);
        (playhead + APPROACH_DURATION >= end_time && duration > end_time)
            .then_some(duration.to_decimal_secs())
    }

    /// Returns `None` unless every lane has a trace of the request with `key`.
    fn find_traces(&self, key: u64) -> Option<EnumMap<Variant, &Trace>> {
        EnumMap::try_from_fn(|variant: Variant| self.lanes[variant].find_trace(key).ok_or(())).ok()
    }

    fn peek_arrival_time(&self) -> Option<Nanos> {
        self.traffic
            .peek_arrival_time()
            .filter(|_| self.stop_time.is_none())
    }

    /// Returns whether every lane handled all its events due by `time`.
    fn process_events(&mut self, time: Nanos, budget: &mut u32) -> bool {
        self.lanes
            .values_mut()
            .all(|lane| lane.process_events(&self.config, time, budget))
    }

    fn handle_arrival(&mut self, mut request: Request) {
        let now = request.arrival_time;
        self.now = now;
        self.last_arrival_time = now;
        if now >= self.next_trace_time {
            request.is_traced = true;
            self.next_trace_time = now + self.config.duration / TRACE_SAMPLE_COUNT + Nanos(1);
        }
        self.request_count += 1;
        for lane in self.lanes.values_mut() {
            lane.handle_attempt(&self.config, now, request);
        }
        let has_too_many_events = self
            .lanes
            .values()
            .any(|lane| lane.count_pending_events() >= MAX_PENDING_EVENTS);
        if self.request_count >= MAX_REQUESTS || has_too_many_events {
            self.stop_time = Some(now);
        }
    }
}

impl Simulation for Run {
    type Action = SendRequest;

    const FILE_PARAMS: &[&Param] = &[&TIME_FIELD, &CLIENT_FIELD, &COST_FIELD, &STAMPS];

    fn from_settings(settings: &Settings) -> Self {
        Self::new(Config::from_settings(settings), None)
    }

    fn restart_with(&self, settings: &Settings) -> Self {
        Self::new(Config::from_settings(settings), self.analysis.clone())
    }

    fn has_file(&self) -> bool {
        self.analysis.is_some()
    }

    /// Each checkpoint can hold a copy of every client's limiters.
    fn get_checkpoint_limit(&self) -> u64 {
        let client_count = match &self.analysis {
            Some(analysis) if self.config.scope == LimitScope::Client => analysis.count_clients(),
            _ => 1,
        };
        MAX_CHECKPOINT_CLIENTS / client_count.max(1)
    }

    fn advance_to(&mut self, target: Nanos, mut budget: u32) -> bool {
        // At equal times, replies and retries precede new arrivals.
        while let Some(arrival_time) = self.peek_arrival_time()
            && arrival_time <= target
        {
            if !self.process_events(arrival_time, &mut budget) || budget == 0 {
                return false;
            }
            budget = budget.saturating_sub(self.lanes.len() as u32);
            if let Some(request) = self.traffic.next() {
                self.handle_arrival(request);
            }
        }
        // The end drains every request in flight. Omitting the slowest would bias the latencies.
        let horizon = if target >= self.get_end_time() {
            Nanos::MAX
        } else {
            target
        };
        if !self.process_events(horizon, &mut budget) {
            return false;
        }
        for lane in self.lanes.values_mut() {
            lane.pool.start_due_tasks(horizon);
        }
        self.now = target;
        true
    }

    fn apply_action(&mut self, _action: &SendRequest) {
        if !self.has_file() {
            self.traffic
                .add_manual_request(self.now + APPROACH_DURATION);
        }
    }

    fn get_time(&self) -> Nanos {
        self.now
    }

    fn get_end_time(&self) -> Nanos {
        self.config.duration
    }

    fn get_initial_time(&self) -> Nanos {
        let end_time = self.get_end_time();
        if self.has_file() {
            // At the end, the metrics and the report cover the entire file.
            return end_time;
        }
        let offset_in_crowd = self.config.crowd_duration.min(SECOND * 10) / 2;
        let time_in_crowd = self
            .config
            .crowd_start
            .map(|start| start + offset_in_crowd)
            .filter(|time| *time < end_time);
        // The cap keeps the static render of a long run fast.
        time_in_crowd.unwrap_or(end_time / 5).min(MINUTE)
    }

    /// Every arrival is a step, and so is every integer second, so that idle intervals can be
    /// stepped through.
    fn get_step_times(&self) -> StepTimes {
        let second_start = self.now.round_down_to(SECOND);
        let next_arrival_time = self.peek_arrival_time().unwrap_or(Nanos::MAX);
        StepTimes {
            previous: self.last_arrival_time.max(second_start),
            next: next_arrival_time.min(second_start + SECOND),
        }
    }

    fn get_results(&self) -> impl Serialize {
        RunReport::new(
            &self.config,
            &self.lanes,
            self.request_count,
            self.stop_time,
            self.analysis.as_ref(),
        )
    }
}
