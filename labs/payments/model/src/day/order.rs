//! One order of a day: random faults, and a clock in seconds for the delays that they cause.

use kit_model::RandomStream;

use super::hazard::{HAZARD_COUNT, HAZARDS};
use crate::config::Config;
use crate::message::{CALL_COUNT, Message, MessageKind, RECORD_COUNT, Status};
use crate::moves::{Move, MoveKind};
use crate::pricing::FULL_RATE;
use crate::schedule::{QueuedMessage, Schedule};
use crate::simulation::{EventLog, PaymentState};

/// The time from the provider's entry to ours when nothing is delayed.
const MIN_BOOKING_LAG_S: u64 = 2;
const MAX_SLOW_CALL_S: u64 = 120;
/// Bounds an order's length when a rate is 100%. The limit is per hazard, so that one hazard cannot
/// starve another.
const MAX_FAULTS_PER_HAZARD: u8 = 6;
const STREAMS_PER_ORDER: u64 = 32;

/// The inputs that are the same under both sets of defences.
pub(super) struct Order<'a> {
    pub seed: u64,
    pub index: u64,
    /// Seconds after midnight.
    pub start_s: u64,
    /// For each of [`HAZARDS`], in billionths of a percent.
    pub hazard_rates: &'a [u64; HAZARD_COUNT],
}

pub(super) struct OrderOutcome {
    /// The state just before reconciliation.
    pub midnight_state: PaymentState,
    /// The state after the day has closed.
    pub morning_state: PaymentState,
    /// For each record, the seconds from the provider's entry to ours.
    pub booking_lags_s: [u64; RECORD_COUNT],
    /// Whether a sampled fault was discarded because of [`MAX_FAULTS_PER_HAZARD`].
    pub is_capped: bool,
}

/// Each source has its own stream for each order, so both sets of defences get the same samples.
pub(super) fn create_stream(seed: u64, order_index: u64, source_index: usize) -> RandomStream {
    RandomStream::new(seed, order_index * STREAMS_PER_ORDER + source_index as u64)
}

/// A webhook that arrived during an outage, and that the provider retries at `due_time_s`.
struct Redelivery {
    message: Message,
    due_time_s: u64,
}

struct OrderSimulation<'a> {
    order: &'a Order<'a>,
    config: &'a Config,
    schedule: Schedule,
    /// One for each hazard, created on first use.
    streams: [Option<RandomStream>; HAZARD_COUNT],
    fault_counts: [u8; HAZARD_COUNT],
    is_capped: bool,
    /// Seconds after midnight.
    now_s: u64,
    /// Messages in flight that have been duplicated, and so are not duplicated again.
    duplicated_messages: Vec<Message>,
    redeliveries: Vec<Redelivery>,
    /// For each record, when the provider last changed it.
    change_times_s: [u64; RECORD_COUNT],
    /// For each call, when the provider last executed its request and stored its key.
    execution_times_s: [u64; CALL_COUNT as usize],
    booking_lags_s: [u64; RECORD_COUNT],
}

impl Order<'_> {
    pub fn simulate_outcome(&self, config: &Config) -> OrderOutcome {
        let mut simulation = OrderSimulation {
            order: self,
            config,
            schedule: Schedule::new(config),
            streams: Default::default(),
            fault_counts: Default::default(),
            is_capped: false,
            now_s: self.start_s,
            duplicated_messages: Vec::new(),
            redeliveries: Vec::new(),
            change_times_s: Default::default(),
            execution_times_s: Default::default(),
            booking_lags_s: Default::default(),
        };
        let mut previous_state = simulation.schedule.state;
        while let Some(default_move) = simulation.schedule.find_default_move() {
            let fault =
                (0..HAZARD_COUNT).find_map(|index| simulation.sample_fault(index, default_move));
            previous_state = simulation.schedule.state;
            simulation.apply_move(fault.unwrap_or(default_move), &previous_state);
        }
        OrderOutcome {
            // The last move closes the day.
            midnight_state: previous_state,
            morning_state: simulation.schedule.state,
            booking_lags_s: simulation.booking_lags_s,
            is_capped: simulation.is_capped,
        }
    }
}

impl OrderSimulation<'_> {
    /// The move that the hazard at `index` injects instead of `default_move`, if any.
    #[inline]
    fn sample_fault(&mut self, index: usize, default_move: Move) -> Option<Move> {
        let hazard = HAZARDS[index];
        let config = self.config;
        let message = default_move.target;
        if hazard.trigger_move != default_move.kind || hazard.trigger_message != message.kind {
            return None;
        }
        let random = self.streams[index]
            .get_or_insert_with(|| create_stream(self.order.seed, self.order.index, index));
        let is_sampled = random.sample_below(FULL_RATE) < self.order.hazard_rates[index];
        let mut redelivery_delay_s = None;
        let kind = match (hazard.injected_move, message.kind) {
            // A key can expire during the timeout alone, so this does not require a sampled outage.
            (MoveKind::ExpireKey, _) => {
                let outage_s = if is_sampled {
                    60 * sample_outage_minutes(config, random)
                } else {
                    0
                };
                let stored_time_s = self.execution_times_s[usize::from(message.get_call_index())];
                let expiry_time_s = stored_time_s + config.contract.get_key_life_s(stored_time_s);
                if self.now_s + config.timeout_s + outage_s < expiry_time_s {
                    return None;
                }
                MoveKind::ExpireKey
            }
            _ if !is_sampled => return None,
            (MoveKind::Duplicate, _) if self.duplicated_messages.contains(&message) => return None,
            (MoveKind::Timeout, _) if random.sample_below(MAX_SLOW_CALL_S) < config.timeout_s => {
                return None;
            }
            (MoveKind::Lose, MessageKind::Webhook) => {
                if self
                    .redeliveries
                    .iter()
                    .any(|redelivery| redelivery.message == message)
                {
                    return None;
                }
                let outage_minutes = sample_outage_minutes(config, random);
                redelivery_delay_s = config
                    .contract
                    .sample_redelivery_delay_s(outage_minutes, random);
                if redelivery_delay_s.is_some() {
                    MoveKind::Delay
                } else {
                    MoveKind::Lose
                }
            }
            (kind, _) => kind,
        };
        let fault = self.find_enabled_move(kind, message)?;
        if self.fault_counts[index] == MAX_FAULTS_PER_HAZARD {
            self.is_capped = true;
            return None;
        }
        self.fault_counts[index] += 1;
        if kind == MoveKind::Duplicate {
            self.duplicated_messages.push(message);
        }
        if let Some(delay_s) = redelivery_delay_s {
            self.redeliveries.push(Redelivery {
                message,
                due_time_s: self.now_s + delay_s,
            });
        }
        Some(fault)
    }

    /// The first enabled move of `kind` that targets `message` or the entire order.
    fn find_enabled_move(&self, kind: MoveKind, message: Message) -> Option<Move> {
        self.schedule
            .enabled_moves
            .iter()
            .copied()
            .find(|candidate| {
                let applies_to_order =
                    candidate.target.kind == MessageKind::Empty && kind != MoveKind::ExpireKey;
                candidate.kind == kind && (candidate.target == message || applies_to_order)
            })
    }

    fn apply_move(&mut self, next_move: Move, previous_state: &PaymentState) {
        self.advance_clock(next_move);
        self.schedule
            .apply_move(self.config, next_move, &mut EventLog::default());
        let state = &self.schedule.state;
        self.duplicated_messages
            .retain(|message| state.get_messages().contains(message));
        let is_unchanged = state.statement == previous_state.statement
            && state.posting_counts == previous_state.posting_counts;
        if state.is_closed || is_unchanged {
            return;
        }
        for record in 0..RECORD_COUNT {
            if state.statement[record] != previous_state.statement[record] {
                self.change_times_s[record] = self.now_s;
                if previous_state.statement[record] == Status::Absent {
                    self.execution_times_s[usize::from(next_move.target.get_call_index())] =
                        self.now_s;
                }
            }
            if previous_state.posting_counts[record] == 0 && state.posting_counts[record] > 0 {
                self.booking_lags_s[record] =
                    MIN_BOOKING_LAG_S + self.now_s - self.change_times_s[record];
            }
        }
    }

    /// Advances `now_s` to the time of `next_move`. Only timeouts and redeliveries take time.
    fn advance_clock(&mut self, next_move: Move) {
        let message = next_move.target;
        match next_move.kind {
            MoveKind::Timeout => self.now_s += self.config.timeout_s,
            MoveKind::Deliver => {
                // Of two copies of a message, the one that is not delayed is delivered first.
                let prompt_copy = QueuedMessage {
                    message,
                    is_delayed: false,
                };
                if let Some(redelivery) = self
                    .redeliveries
                    .iter()
                    .find(|redelivery| redelivery.message == message)
                    && !self.schedule.queue.contains(&prompt_copy)
                {
                    self.now_s = self.now_s.max(redelivery.due_time_s);
                }
            }
            _ => {}
        }
    }
}

/// `max_outage_minutes` halved 0 to 11 times, so that short outages are more common than long ones.
fn sample_outage_minutes(config: &Config, random: &mut RandomStream) -> u64 {
    config.max_outage_minutes >> random.sample_below(12)
}
