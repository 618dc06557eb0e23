//! The interface through which a simulated system writes its log.

use agent_traces::{Event, EventIndex, Kind, Log, LogState, NanoUsd, Outcome, Text, Usage};
use enum_map::EnumMap;
use kit_model::Nanos;

use super::sampler::Sampler;
use crate::choices::Incident;
use crate::config::Config;
use crate::safeguard::Safeguard;
use crate::state_keys::{Counter, StateKey};

/// Assumed prices of a coding agent: $1 per million input tokens, most of which are cached, and
/// $15 per million output tokens.
const CODING_INPUT_TOKEN_PRICE: NanoUsd = NanoUsd(1_000);
const CODING_OUTPUT_TOKEN_PRICE: NanoUsd = NanoUsd(15_000);

/// A log under construction, with the simulated clock and the counters.
pub(crate) struct Recorder {
    pub config: Config,
    /// The start time of the next event.
    pub now: Nanos,
    /// The parent of the next event.
    parent: Option<EventIndex>,
    log: Log,
    counts: EnumMap<Counter, u64>,
    /// Set once the incident or a crash is handled. [`EventBuilder::with_status`] is then ignored.
    is_status_pinned: bool,
}

impl Recorder {
    pub fn new(config: Config) -> Self {
        Self {
            config,
            now: Nanos::ZERO,
            parent: None,
            log: Log::default(),
            counts: EnumMap::default(),
            is_status_pinned: false,
        }
    }

    pub fn into_log(self) -> Log {
        self.log
    }

    pub fn get_event_count(&self) -> usize {
        self.log.len()
    }

    /// Whether `safeguard` is enabled for the next event, after any inversion by a fork.
    pub fn is_enabled(&self, safeguard: Safeguard) -> bool {
        let is_inverted = self.config.fork.is_some_and(|fork| {
            fork.safeguard == safeguard && self.get_event_count() >= fork.event_count
        });
        self.config.safeguards.contains(safeguard) != is_inverted
    }

    pub fn has_incident(&self, incident: Incident) -> bool {
        self.config.incident == incident
    }

    /// The stream depends on `purpose` and `subject`, and not on previous samples. Two runs that
    /// differ in one safeguard therefore get the same samples.
    pub fn create_sampler(&self, purpose: u8, subject: usize) -> Sampler {
        let seed = self.config.seed | (self.config.run_number << 32);
        let stream = (u64::from(purpose) << 32) | subject as u64;
        Sampler::new(seed, stream)
    }

    pub fn get_count(&self, counter: Counter) -> u64 {
        self.counts[counter]
    }

    /// The latest value of `key`, recovered by replaying the log. It is empty if `key` is unset.
    pub fn get_state_value(&self, key: StateKey<'_>) -> &str {
        LogState::from_log(&self.log).get_value(&self.log, &key.to_text())
    }

    /// Starts an event at the current time, in the current group.
    pub fn build_event(
        &mut self,
        kind: Kind,
        actor: &'static str,
        name: impl Into<Text>,
    ) -> EventBuilder<'_> {
        let event = Event {
            actor: actor.into(),
            parent: self.parent,
            start: Some(self.now),
            ..Event::new(kind, name)
        };
        EventBuilder {
            recorder: self,
            event,
            is_group: false,
        }
    }

    /// Starts a top-level event that, once recorded, is the parent of subsequent events.
    pub fn build_group(&mut self, actor: &'static str, name: impl Into<Text>) -> EventBuilder<'_> {
        self.close_group();
        let mut builder = self.build_event(Kind::Agent, actor, name);
        builder.is_group = true;
        builder
    }

    /// Makes subsequent events top-level.
    pub fn close_group(&mut self) {
        self.parent = None;
    }
}

/// An event that is not yet in the log.
#[must_use = "the event is not in the log until `record_event` is called"]
pub(crate) struct EventBuilder<'a> {
    recorder: &'a mut Recorder,
    event: Event,
    is_group: bool,
}

impl EventBuilder<'_> {
    /// Appends the event, and advances the clock by its duration.
    ///
    /// # Panics
    ///
    /// If the log is full, which is a bug in the simulation: the largest accepted task table
    /// produces about 2% of [`MAX_EVENTS`](agent_traces::MAX_EVENTS), and groups do not nest.
    pub fn record_event(self) {
        let recorder = self.recorder;
        recorder.now += self.event.duration.unwrap_or_default();
        let index = recorder
            .log
            .append_event(self.event)
            .expect("each simulation bounds its event count below MAX_EVENTS");
        if self.is_group {
            recorder.parent = Some(index);
        }
    }

    pub fn with_duration(mut self, duration: Nanos) -> Self {
        self.event.duration = Some(duration);
        self
    }

    /// Sets `duration` and [`Outcome::Waiting`].
    pub fn with_wait(self, duration: Nanos) -> Self {
        self.with_duration(duration).with_outcome(Outcome::Waiting)
    }

    pub fn with_outcome(mut self, outcome: Outcome) -> Self {
        self.event.outcome = outcome;
        self
    }

    pub fn with_usage(mut self, input_tokens: u64, output_tokens: u64, cost: NanoUsd) -> Self {
        self.event.usage = Usage {
            input_tokens: Some(input_tokens),
            output_tokens: Some(output_tokens),
            cost: Some(cost),
            ..Usage::default()
        };
        self
    }

    /// Like [`Self::with_usage`], at the assumed prices of a coding agent.
    pub fn with_coding_usage(self, input_tokens: u64, output_tokens: u64) -> Self {
        let cost =
            CODING_INPUT_TOKEN_PRICE * input_tokens + CODING_OUTPUT_TOKEN_PRICE * output_tokens;
        self.with_usage(input_tokens, output_tokens, cost)
    }

    pub fn with_input(mut self, input: impl Into<Text>) -> Self {
        self.event.input = input.into();
        self
    }

    pub fn with_output(mut self, output: impl Into<Text>) -> Self {
        self.event.output = output.into();
        self
    }

    pub fn with_state(mut self, key: StateKey<'_>, value: impl Into<Text>) -> Self {
        self.event.state_entries.push((key.to_text(), value.into()));
        self
    }

    /// Adds `increment` to `counter`, and writes the new total as a state entry.
    pub fn with_increment(self, counter: Counter, increment: u64) -> Self {
        self.recorder.counts[counter] += increment;
        let total = self.recorder.counts[counter];
        self.with_state(StateKey::Count(counter), total.to_string())
    }

    /// Sets the status message, unless [`Self::with_mitigation`] has pinned one.
    pub fn with_status(self, message: impl Into<Text>) -> Self {
        if self.recorder.is_status_pinned {
            self
        } else {
            self.with_state(StateKey::StatusMessage, message)
        }
    }

    /// Attributes the event to `safeguard`, or to its absence. If `safeguard` handles a crash or
    /// the configured incident, `message` is also pinned as the status message.
    pub fn with_mitigation(mut self, safeguard: Safeguard, message: impl Into<Text>) -> Self {
        let message = message.into();
        if safeguard == Safeguard::Resume
            || safeguard.is_for_incident(self.recorder.config.incident)
        {
            self.recorder.is_status_pinned = true;
            self = self.with_state(StateKey::StatusMessage, message.clone());
        }
        self.with_attribution(safeguard, message)
    }

    /// Like [`Self::with_mitigation`], and sets [`Outcome::Caught`].
    pub fn with_interception(self, safeguard: Safeguard, message: impl Into<Text>) -> Self {
        self.with_mitigation(safeguard, message)
            .with_outcome(Outcome::Caught)
    }

    /// Like [`Self::with_interception`], and passes `message` to [`Self::with_status`].
    pub fn with_interception_and_status(self, safeguard: Safeguard, message: String) -> Self {
        self.with_interception(safeguard, message.clone())
            .with_status(message)
    }

    /// Marks the event as the violation that `safeguard` would have prevented.
    pub fn with_violation(self, safeguard: Safeguard, message: impl Into<Text>) -> Self {
        self.with_attribution(safeguard, message.into())
            .with_outcome(Outcome::Violation)
    }

    fn with_attribution(mut self, safeguard: Safeguard, message: Text) -> Self {
        self.event.rule = safeguard.get_value().into();
        self.event.detail = message;
        self
    }
}
