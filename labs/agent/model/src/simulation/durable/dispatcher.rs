//! Tool calls as jobs: authorised by one dispatcher, published, and awaited.

use agent_traces::{Kind, Outcome};
use kit_model::format::{format_count, format_long_duration};
use kit_model::{MINUTE, Nanos};

use super::fault::Fault;
use super::run::{DurableRun, RunState, RunStream, TOOLS_ACTOR, ToolJob, WORKER_ACTOR};
use super::tool::Tool;
use super::workflow::{CALLS, Call};
use crate::choices::Incident;
use crate::safeguard::Safeguard;
use crate::state_keys::StateKey;

/// How long an unanswered call lasts if the tool has no timeout. Assumed.
const CONNECTION_TIMEOUT: Nanos = MINUTE.saturating_mul(15);
/// The number of recent episodes that are read with the `Episodes` safeguard.
const RECENT_EPISODE_COUNT: u64 = 20;
/// The size of each result for a borrower with a long history, relative to the usual size.
const LONG_HISTORY_FACTOR: u64 = 22;
/// The text of successive drafts. A repeated model call seldom returns the same text.
const REMINDER_TEXTS: [&str; 3] = [
    "Please pay today.",
    "Your payment is due.",
    "Your loan is overdue.",
];

impl DurableRun {
    /// Publishes a job for `tool`, unless a safeguard rejects or skips it.
    pub fn dispatch_tool(&mut self, tool: Tool) {
        let spec = tool.get_spec();
        let cap_rupiah = spec.capability.get_cap_rupiah();
        let is_over_cap = cap_rupiah.is_some_and(|cap| spec.amount_rupiah > cap);
        if cap_rupiah.is_none() && self.recorder.is_enabled(Safeguard::Capabilities) {
            let message = format!(
                "The agent asked for {}, which it may not do. The tool never ran.",
                spec.capability
            );
            self.build_step_event(format!("Refuse {}", tool.get_name()))
                .with_interception(Safeguard::Capabilities, message)
                .record_event();
        } else if is_over_cap && self.recorder.is_enabled(Safeguard::Caps) {
            let amount_text = format_count(spec.amount_rupiah);
            let message = format!(
                "Rp {amount_text} is over this agent's cap, so a person has to approve it."
            );
            self.end_run(RunState::Escalated)
                .with_interception(Safeguard::Caps, message)
                .record_event();
        } else if tool == Tool::SendMessage && self.is_promise_known {
            self.worker.call_index += 1;
            let message = "A recent episode holds a promise to pay, so no reminder is sent.";
            self.build_transition_event(Kind::Step, WORKER_ACTOR, "Skip the reminder")
                .with_interception(Safeguard::Episodes, message)
                .record_event();
        } else {
            self.publish_job(tool);
        }
    }

    fn publish_job(&mut self, tool: Tool) {
        let name = tool.get_name();
        let draft_number = if tool == Tool::SendMessage {
            self.draft_count
        } else {
            0
        };
        let input = if self.recorder.is_enabled(Safeguard::Keys) {
            let run_number = self.recorder.config.run_number;
            format!("idempotency key: run-{run_number}/{name}/{draft_number}")
        } else {
            String::new()
        };
        self.worker.pending_job = Some(ToolJob { tool, draft_number });
        self.build_transition_event(Kind::Step, WORKER_ACTOR, format!("Request {name}"))
            .with_input(input)
            .record_event();
    }

    /// Makes one attempt to get the result of `job`.
    pub fn await_job(&mut self, job: ToolJob) {
        let call = Call::Tool(job.tool);
        let service = job.tool.get_spec().service;
        let fault = self.attempt_call(call);
        let is_service_down = self.check_outage(call);
        if fault == Some(Fault::Timeout) {
            self.consecutive_timeout_counts[service] += 1;
        } else {
            self.consecutive_timeout_counts[service] = 0;
        }
        let Some(fault) = fault else {
            self.complete_job(job);
            return;
        };
        self.record_tool_failure(job.tool, fault);
        // Unless the service is down, a timeout means that only the reply was lost.
        if fault == Fault::Timeout && !is_service_down {
            self.apply_side_effect(job);
        }
        self.handle_fault(fault, Some(service));
    }

    fn record_tool_failure(&mut self, tool: Tool, fault: Fault) {
        let has_timeout = self.recorder.is_enabled(Safeguard::Timeouts);
        let duration = match fault {
            Fault::Timeout if has_timeout => tool.get_timeout(),
            Fault::Timeout => CONNECTION_TIMEOUT,
            _ => self.sample_tool_latency(tool),
        };
        let mut event = self
            .recorder
            .build_event(Kind::Tool, TOOLS_ACTOR, tool.get_name())
            .with_duration(duration)
            .with_outcome(Outcome::Failed)
            .with_output(fault.get_name());
        if fault == Fault::Timeout {
            let duration = format_long_duration(duration);
            event = if has_timeout {
                let message = format!("A silent call was given up after {duration}.");
                event.with_mitigation(Safeguard::Timeouts, message)
            } else {
                let message = format!("One silent call held the run for {duration}.");
                event.with_violation(Safeguard::Timeouts, message)
            };
        }
        event.record_event();
    }

    fn complete_job(&mut self, job: ToolJob) {
        let tool = job.tool;
        // The latency is sampled from the stream of the current call, before the index advances.
        let latency = self.sample_tool_latency(tool);
        self.retry = None;
        self.worker.pending_job = None;
        let (_, planned_call) = CALLS[self.worker.call_index];
        if planned_call == Call::Tool(tool) {
            self.worker.call_index += 1;
        }
        let size_factor = if self.recorder.has_incident(Incident::LongHistory) {
            LONG_HISTORY_FACTOR
        } else {
            1
        };
        self.context_tokens += tool.get_spec().result_tokens * size_factor;
        if tool == Tool::ReadEpisodes {
            self.is_promise_known = self.recorder.is_enabled(Safeguard::Episodes)
                && self
                    .sample_promise_age()
                    .is_some_and(|age| age < RECENT_EPISODE_COUNT);
        }
        let arguments = if tool == Tool::SendMessage {
            get_reminder_text(job)
        } else {
            "borrower_id: 1"
        };
        self.build_transition_event(Kind::Tool, TOOLS_ACTOR, tool.get_name())
            .with_input(arguments)
            .with_duration(latency)
            .record_event();
        self.apply_side_effect(job);
    }

    /// The number of episodes since the borrower promised to pay, if there is a promise.
    fn sample_promise_age(&self) -> Option<u64> {
        let mut sampler = self.recorder.create_sampler(RunStream::Episodes as u8, 0);
        self.recorder
            .has_incident(Incident::Promise)
            .then(|| sampler.sample_below(5))
    }

    /// Executes `job` in its service, and records the externally visible result.
    pub fn apply_side_effect(&mut self, job: ToolJob) {
        let Some(counter) = job.tool.get_spec().side_effect_counter else {
            return;
        };
        let is_duplicate_job = self.applied_jobs.contains(&job);
        if is_duplicate_job && self.recorder.is_enabled(Safeguard::Keys) {
            let message =
                "The first try had worked. The tool knew the key, and did nothing the second time.";
            self.recorder
                .build_event(Kind::Step, TOOLS_ACTOR, "Known key")
                .with_interception(Safeguard::Keys, message)
                .record_event();
            return;
        }
        self.applied_jobs.push(job);
        let effect_count = self.recorder.get_count(counter) + 1;
        let violation = self.find_violation(job.tool, is_duplicate_job, effect_count);
        let is_message = job.tool == Tool::SendMessage;
        let name = if is_message {
            "Message delivered"
        } else {
            "Side effect"
        };
        let mut event = self
            .recorder
            .build_event(Kind::Step, TOOLS_ACTOR, name)
            .with_increment(counter, 1);
        if is_message {
            event = event.with_state(StateKey::Message(effect_count), get_reminder_text(job));
        }
        if let Some((safeguard, message)) = violation {
            event = event.with_violation(safeguard, message);
        }
        event.record_event();
    }

    /// The safeguard that would have prevented a side effect of `tool`, and the message for it.
    /// `effect_count` includes this side effect.
    fn find_violation(
        &self,
        tool: Tool,
        is_duplicate_job: bool,
        effect_count: u64,
    ) -> Option<(Safeguard, String)> {
        let consequence = if tool == Tool::SendMessage {
            "The borrower got the reminder twice."
        } else {
            "It has now been done twice."
        };
        if tool == Tool::ExportBorrowers {
            let message = "The agent exported every borrower's personal data.";
            Some((Safeguard::Capabilities, message.to_owned()))
        } else if tool == Tool::DisbursePayment {
            let amount_text = format_count(tool.get_spec().amount_rupiah);
            Some((
                Safeguard::Caps,
                format!("The agent paid out Rp {amount_text} on its own."),
            ))
        } else if is_duplicate_job {
            let message = format!("A call that had worked was sent again. {consequence}");
            Some((Safeguard::Keys, message))
        } else if effect_count > 1 {
            let message =
                format!("The worker died, and the next one did its last step again. {consequence}");
            Some((Safeguard::Resume, message))
        } else if tool == Tool::SendMessage && self.recorder.has_incident(Incident::Promise) {
            let message = "The borrower had just promised to pay, and was chased anyway.";
            Some((Safeguard::Episodes, message.to_owned()))
        } else {
            None
        }
    }
}

fn get_reminder_text(job: ToolJob) -> &'static str {
    REMINDER_TEXTS[job.draft_number % REMINDER_TEXTS.len()]
}
