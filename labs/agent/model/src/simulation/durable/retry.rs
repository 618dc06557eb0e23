//! Fault injection, retries and the circuit breaker.

use agent_traces::Outcome;
use kit_model::Nanos;
use strum::VariantArray;

use super::fault::Fault;
use super::run::{DurableRun, RetryState, RunState, RunStream};
use super::tool::{Service, Tool};
use super::workflow::{Call, WorkflowStep};
use crate::choices::{Exposure, Incident};
use crate::safeguard::Safeguard;
use crate::state_keys::Counter;

/// Assumed: the source article gives this limit for two of the six faults.
const MAX_RETRIES: u32 = 2;
/// The delay before the first retry, and the range of every retry's jitter.
const BASE_BACKOFF: Nanos = Nanos::from_millis(500);
/// The number of consecutive timeouts that opens a service's circuit breaker. Assumed.
const BREAKER_THRESHOLD: u32 = 2;
/// Assumed.
const BREAKER_OPEN_DURATION: Nanos = Nanos::from_secs(120);
const OUTAGE_DURATION: Nanos = Nanos::from_secs(90);

impl DurableRun {
    /// Counts one more attempt of `call`, and returns its fault, if any.
    pub fn attempt_call(&mut self, call: Call) -> Option<Fault> {
        self.attempt_counts[self.worker.call_index] += 1;
        if self.check_outage(call) {
            return Some(Fault::Timeout);
        }
        self.get_incident_fault(call)
            .or_else(|| self.sample_persistent_fault())
            .or_else(|| self.sample_new_fault(call))
    }

    /// Returns whether the service of `call` is down. The outage starts at the first call that it
    /// affects.
    pub fn check_outage(&mut self, call: Call) -> bool {
        let now = self.recorder.now;
        self.recorder.has_incident(Incident::Outage)
            && matches!(call, Call::Tool(tool) if tool.get_spec().service == Service::WhatsApp)
            && now < *self.outage_end.get_or_insert(now + OUTAGE_DURATION)
    }

    /// The fault that the incident injects into the first attempt of one call. It is scripted, not
    /// sampled.
    fn get_incident_fault(&self, call: Call) -> Option<Fault> {
        let call_index = self.worker.call_index;
        if self.attempt_counts[call_index] != 1 {
            return None;
        }
        let is_first_draft_call = || call_index == WorkflowStep::Draft.get_first_call_index();
        match self.recorder.config.incident {
            Incident::SlowSend if call == Call::Tool(Tool::SendMessage) => Some(Fault::Timeout),
            Incident::Flaky if is_first_draft_call() => Some(Fault::OpenAiError),
            Incident::UnknownTool if is_first_draft_call() => Some(Fault::UnknownTool),
            _ => None,
        }
    }

    /// The fault that is being retried, if it persists. All attempts of a call share one sample.
    fn sample_persistent_fault(&self) -> Option<Fault> {
        let retry = self.retry?;
        let mut sampler = self
            .recorder
            .create_sampler(RunStream::Fault as u8, self.worker.call_index << 16);
        sampler
            .sample_bool(self.recorder.config.persistence_ppm)
            .then_some(retry.fault)
    }

    fn sample_new_fault(&self, call: Call) -> Option<Fault> {
        let config = &self.recorder.config;
        let mut sampler = self.create_attempt_sampler(RunStream::Fault);
        Fault::VARIANTS.iter().copied().find(|fault| {
            sampler.sample_bool(fault.get_rate_ppm() * config.fault_percent / 100)
                && (config.exposure == Exposure::All || fault.can_affect(call))
        })
    }

    /// Retries the call that failed with `fault`, or ends the run. `service` is `None` for a model
    /// call.
    pub fn handle_fault(&mut self, fault: Fault, service: Option<Service>) {
        let safeguard = if fault == Fault::UnknownTool {
            Safeguard::Strict
        } else {
            Safeguard::Retries
        };
        let retry_count = self.retry.map_or(0, |retry| retry.retry_count);
        let timeout_count = service.map_or(0, |service| self.consecutive_timeout_counts[service]);
        let has_breaker = self.recorder.is_enabled(Safeguard::Breaker);
        if !self.recorder.is_enabled(safeguard) {
            let message = format!(
                "One failed call ({}) ended the whole run.",
                fault.get_name()
            );
            self.end_run(RunState::Failed)
                .with_violation(safeguard, message)
                .record_event();
        } else if retry_count == MAX_RETRIES && timeout_count > BREAKER_THRESHOLD && !has_breaker {
            let message = "Every retry went to a service that was still down, and the run failed.";
            self.end_run(RunState::Failed)
                .with_violation(Safeguard::Breaker, message)
                .record_event();
        } else if retry_count == MAX_RETRIES {
            let message = "The same call failed three times, so the run has failed.";
            self.end_run(RunState::Failed)
                .with_status(message)
                .record_event();
        } else {
            self.retry = Some(RetryState {
                fault,
                retry_count: retry_count + 1,
            });
            if timeout_count >= BREAKER_THRESHOLD && has_breaker {
                self.wait_for_breaker();
            } else {
                self.wait_for_backoff(safeguard, retry_count);
            }
        }
    }

    fn wait_for_breaker(&mut self) {
        let message = "Two time-outs opened the breaker. The last retry waits for it, and leaves the service alone.";
        self.build_step_event("Breaker open")
            .with_duration(BREAKER_OPEN_DURATION)
            .with_interception(Safeguard::Breaker, message)
            .with_increment(Counter::Retries, 1)
            .record_event();
    }

    /// Exponential backoff with jitter, after `retry_count` previous retries.
    fn wait_for_backoff(&mut self, safeguard: Safeguard, retry_count: u32) {
        let jitter = Nanos(
            self.create_attempt_sampler(RunStream::Latency)
                .sample_below(BASE_BACKOFF.0),
        );
        let (name, message) = if safeguard == Safeguard::Strict {
            (
                "Strict retry",
                "The model named a tool that does not exist. A stricter model tries again.",
            )
        } else {
            (
                "Retry",
                "One call failed. It is retried after a short wait, and the run goes on.",
            )
        };
        self.build_step_event(name)
            .with_duration(BASE_BACKOFF * 2_u64.pow(retry_count) + jitter)
            .with_outcome(Outcome::Retried)
            .with_mitigation(safeguard, message)
            .with_increment(Counter::Retries, 1)
            .record_event();
    }
}
