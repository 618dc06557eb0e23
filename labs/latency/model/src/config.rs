use enum_map::{EnumMap, enum_map};
use kit_model::{Decimal, Nanos, Param, SEED, Settings};
use latency_logs::FieldNames;

use crate::choices::{
    ArrivalPattern, LimitScope, RetryPolicy, SizeDistribution, TimestampMode, Variant,
};
use crate::limiter::Rule;
use crate::params;

/// The settings as typed values.
#[derive(Clone, Debug)]
pub struct Config {
    pub arrival_pattern: ArrivalPattern,
    /// In requests per second.
    pub load: Decimal,
    pub burst_period: Nanos,
    /// `None` if there is no crowd.
    pub crowd_start: Option<Nanos>,
    /// In requests per second.
    pub crowd_load: Decimal,
    pub crowd_duration: Nanos,
    pub rule: Rule,
    pub scope: LimitScope,
    pub timestamp_mode: TimestampMode,
    pub field_names: FieldNames,
    pub retry_policy: RetryPolicy,
    pub max_retries: u8,
    /// The upper bound of the first retry's delay. It doubles with each retry.
    pub initial_backoff: Nanos,
    /// The client's timeout for one attempt.
    pub timeout: Option<Nanos>,
    pub worker_count: usize,
    pub queue_capacity: usize,
    pub handler_costs: EnumMap<Variant, HandlerCosts>,
    pub size_distribution: SizeDistribution,
    pub duration: Nanos,
    pub seed: u64,
}

impl Config {
    pub fn from_settings(settings: &Settings) -> Self {
        Self {
            arrival_pattern: settings.get_choice(&params::TRAFFIC),
            load: settings.get_decimal(&params::LOAD),
            burst_period: settings.get_secs(&params::PERIOD),
            crowd_start: filter_nonzero(settings.get_secs(&params::CROWD_AT)),
            crowd_load: settings.get_decimal(&params::CROWD_LOAD),
            crowd_duration: settings.get_secs(&params::CROWD_LENGTH),
            rule: Rule::from_settings(settings),
            scope: settings.get_choice(&params::PER),
            timestamp_mode: settings.get_choice(&params::STAMPS),
            field_names: FieldNames {
                time: settings.get_text(&params::TIME_FIELD).to_owned(),
                client: settings.get_text(&params::CLIENT_FIELD).to_owned(),
                cost: settings.get_text(&params::COST_FIELD).to_owned(),
            },
            retry_policy: settings.get_choice(&params::RETRY),
            max_retries: settings.get_integer(&params::RETRIES) as u8,
            initial_backoff: settings.get_millis(&params::BACKOFF),
            timeout: filter_nonzero(settings.get_millis(&params::TIMEOUT)),
            worker_count: settings.get_integer(&params::WORKERS) as usize,
            queue_capacity: settings.get_integer(&params::QUEUE) as usize,
            handler_costs: enum_map! {
                Variant::Chatty => HandlerCosts::new(settings, 3, &params::PAYLOAD),
                Variant::Batched => HandlerCosts::new(settings, 1, &params::PAYLOAD),
                Variant::Lean => HandlerCosts::new(settings, 1, &params::LEAN_PAYLOAD),
            },
            size_distribution: settings.get_choice(&params::SPREAD),
            duration: settings.get_secs(&params::DURATION),
            seed: settings.get_integer(&SEED),
        }
    }

    /// The time at which an attempt sent at `send_time` times out, or `Nanos::MAX` with no timeout.
    pub(crate) fn get_deadline(&self, send_time: Nanos) -> Nanos {
        self.timeout
            .map_or(Nanos::MAX, |timeout| send_time + timeout)
    }
}

/// The components of one variant's service time, for a request of average size.
#[derive(Clone, Copy, Debug)]
pub struct HandlerCosts {
    /// The number of downstream calls.
    pub trip_count: u64,
    pub round_trip_time: Nanos,
    pub serialization_time_per_trip: Nanos,
    pub work_time: Nanos,
}

impl HandlerCosts {
    fn new(settings: &Settings, trip_count: u64, payload_param: &Param) -> Self {
        let payload_kb = settings.get_integer(payload_param);
        Self {
            trip_count,
            round_trip_time: settings.get_millis(&params::TRIP),
            serialization_time_per_trip: settings.get_millis(&params::SERIALISE) * payload_kb,
            work_time: settings.get_millis(&params::WORK),
        }
    }

    pub fn get_service_time(&self) -> Nanos {
        self.trip_count * (self.round_trip_time + self.serialization_time_per_trip) + self.work_time
    }
}

fn filter_nonzero(time: Nanos) -> Option<Nanos> {
    (!time.is_zero()).then_some(time)
}
