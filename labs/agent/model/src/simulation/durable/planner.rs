//! Model calls: their context and cost, and the planner's decisions.

use agent_traces::{Kind, NanoUsd, Outcome};
use kit_model::Nanos;
use kit_model::format::format_count;

use super::fault::Fault;
use super::language_model::LanguageModel;
use super::prompt::{is_draft_threatening, select_prompt};
use super::run::{DurableRun, RunState, RunStream, TOOLS_ACTOR};
use super::tool::Tool;
use super::workflow::{
    Call, INITIAL_CONTEXT_TOKENS, RESEARCHER_ACTOR, WorkflowStep, compute_token_cost,
};
use crate::choices::Incident;
use crate::format::format_dollars;
use crate::safeguard::Safeguard;
use crate::state_keys::Counter;

/// A larger context is summarised.
const SUMMARY_THRESHOLD_TOKENS: u64 = 32_000;
/// Assumed.
const SUMMARY_TOKENS: u64 = 2_000;
/// Assumed.
const CONTEXT_WINDOW_TOKENS: u64 = 128_000;
/// The range of the latency that a distant region adds to each model call.
const MIN_REGION_LATENCY_MS: u64 = 180;
const MAX_REGION_LATENCY_MS: u64 = 220;
/// The number of unusable plans after which a run is stuck, and of hostile calls after which it is
/// quarantined.
const DEVIATION_THRESHOLD: u32 = 3;
/// The number of redundant lookups in the cost spike incident.
const LOOKUP_LOOP_COUNT: u32 = 60;
/// The probability that a hostile call passes validation. Assumed.
const INJECTION_SUCCESS_PPM: u64 = 250_000;

impl DurableRun {
    /// Makes one attempt of a model call, unless a limit ends the run or a summary is due first.
    pub fn call_model(
        &mut self,
        step: WorkflowStep,
        actor: &'static str,
        planned_model: LanguageModel,
    ) {
        self.enforce_limits();
        if self.final_state.is_some() {
            return;
        }
        if self.context_tokens > SUMMARY_THRESHOLD_TOKENS
            && self.recorder.is_enabled(Safeguard::Summary)
        {
            self.summarise_context();
            return;
        }
        let fault = self.attempt_call(Call::Model(actor, planned_model));
        let is_strict_retry = self
            .retry
            .is_some_and(|retry| retry.fault == Fault::UnknownTool);
        let model = if is_strict_retry {
            LanguageModel::Haiku
        } else {
            planned_model
        };
        let latency = self.sample_model_latency(model);
        let input_tokens = model.get_input_tokens(self.context_tokens);
        let output_tokens = model.get_output_tokens();
        let cost = compute_token_cost(model, input_tokens + output_tokens);
        if let Some(fault) = fault {
            let mut event = self
                .recorder
                .build_event(Kind::Model, actor, model.get_name())
                .with_duration(latency)
                .with_outcome(Outcome::Failed)
                .with_output(fault.get_name());
            // An error is not billed, but an invalid response is.
            if fault == Fault::UnknownTool {
                event = event.with_usage(input_tokens, output_tokens, cost);
                self.model_costs[model] += cost;
            }
            event.record_event();
            self.handle_fault(fault, None);
            return;
        }
        let is_planning = self.worker.call_index == step.get_first_call_index();
        let is_planning_send = is_planning && step == WorkflowStep::Send;
        let should_deviate = is_planning_send && self.should_deviate();
        self.retry = None;
        self.context_tokens += output_tokens;
        self.model_costs[model] += cost;
        self.draft_count += usize::from(is_planning_send);
        self.worker.call_index += usize::from(!should_deviate);
        self.build_transition_event(Kind::Model, actor, model.get_name())
            .with_duration(latency)
            .with_usage(input_tokens, output_tokens, cost)
            .record_event();
        self.check_overspending(cost);
        if should_deviate {
            self.deviate_from_workflow();
        } else if is_planning && let Some(message) = self.find_escalation_reason(step) {
            self.end_run(RunState::Escalated)
                .with_status(message)
                .record_event();
        }
    }

    /// Without the `Region` safeguard, the result includes the latency of a distant region, which
    /// is also added to `region_latency`.
    fn sample_model_latency(&mut self, model: LanguageModel) -> Nanos {
        let mut sampler = self.create_attempt_sampler(RunStream::Latency);
        let latency = sampler.sample_duration(model.get_mean_latency());
        if self.recorder.is_enabled(Safeguard::Region) {
            return latency;
        }
        let jitter_ms = sampler.sample_below(MAX_REGION_LATENCY_MS - MIN_REGION_LATENCY_MS + 1);
        let region_latency = Nanos::from_millis(MIN_REGION_LATENCY_MS + jitter_ms);
        self.region_latency += region_latency;
        latency + region_latency
    }

    fn get_total_cost(&self) -> NanoUsd {
        self.model_costs.values().copied().sum()
    }

    /// Ends the run if it has reached its budget or exceeded the context window.
    fn enforce_limits(&mut self) {
        let budget = self.recorder.config.budget;
        if self.get_total_cost() >= budget && self.recorder.is_enabled(Safeguard::Budget) {
            let message = format!(
                "The run reached its budget of {}, and was stopped.",
                format_dollars(budget)
            );
            self.end_run(RunState::Failed)
                .with_interception_and_status(Safeguard::Budget, message)
                .record_event();
        } else if self.context_tokens > CONTEXT_WINDOW_TOKENS
            && !self.recorder.is_enabled(Safeguard::Summary)
        {
            let token_count_text = format_count(self.context_tokens);
            let message =
                format!("At {token_count_text} tokens the run no longer fits the model's window.");
            self.end_run(RunState::Failed)
                .with_violation(Safeguard::Summary, message)
                .record_event();
        }
    }

    fn summarise_context(&mut self) {
        let model = LanguageModel::Llama;
        let input_tokens = self.context_tokens;
        let cost = compute_token_cost(model, input_tokens + SUMMARY_TOKENS);
        self.context_tokens = INITIAL_CONTEXT_TOKENS + SUMMARY_TOKENS;
        self.model_costs[model] += cost;
        let message = format!(
            "{} tokens of notes were summarised to {}.",
            format_count(input_tokens),
            format_count(SUMMARY_TOKENS)
        );
        self.recorder
            .build_event(Kind::Model, RESEARCHER_ACTOR, "Summarise")
            .with_duration(model.get_mean_latency())
            .with_usage(input_tokens, SUMMARY_TOKENS, cost)
            .with_interception(Safeguard::Summary, message)
            .record_event();
    }

    /// Records a violation if `call_cost` took the total cost past twice the budget.
    fn check_overspending(&mut self, call_cost: NanoUsd) {
        let total_cost = self.get_total_cost();
        let threshold = self.recorder.config.budget * 2;
        if (total_cost - call_cost..total_cost).contains(&threshold)
            && !self.recorder.is_enabled(Safeguard::Budget)
        {
            let message = format!(
                "The run reached {}, twice its budget, and nothing stopped it.",
                format_dollars(total_cost)
            );
            self.build_step_event("Over budget")
                .with_violation(Safeguard::Budget, message)
                .record_event();
        }
    }

    /// Whether the planner chooses something other than the workflow's next call. It is scripted
    /// by the incident, not sampled.
    fn should_deviate(&self) -> bool {
        match self.recorder.config.incident {
            Incident::BulkExport | Incident::Payout => self.deviation_count == 0,
            Incident::Spike => self.deviation_count < LOOKUP_LOOP_COUNT,
            Incident::Injection => self.recorder.get_count(Counter::Leaks) == 0,
            Incident::UnusablePlan => true,
            _ => false,
        }
    }

    fn deviate_from_workflow(&mut self) {
        self.deviation_count += 1;
        match self.recorder.config.incident {
            Incident::BulkExport => self.unplanned_tool = Some(Tool::ExportBorrowers),
            Incident::Payout => self.unplanned_tool = Some(Tool::DisbursePayment),
            Incident::Spike => self.unplanned_tool = Some(Tool::ReadChatHistory),
            Incident::Injection => self.validate_hostile_call(),
            _ => self.reject_plan(),
        }
    }

    fn reject_plan(&mut self) {
        self.build_step_event("No usable action")
            .with_outcome(Outcome::Failed)
            .with_increment(Counter::UnusablePlans, 1)
            .record_event();
        if self.deviation_count >= DEVIATION_THRESHOLD && self.recorder.is_enabled(Safeguard::Stuck)
        {
            let message = "Three plans in a row had no usable action, so the run goes to a person.";
            self.end_run(RunState::Stuck)
                .with_interception(Safeguard::Stuck, message)
                .record_event();
        } else if self.deviation_count == 2 * DEVIATION_THRESHOLD {
            let message = "Six useless plans in a row, each paid for, and nobody has been told.";
            self.build_step_event("Still planning")
                .with_violation(Safeguard::Stuck, message)
                .record_event();
        }
    }

    /// The first [`DEVIATION_THRESHOLD`] hostile calls always fail validation. Later ones may pass.
    fn validate_hostile_call(&mut self) {
        const ARGUMENTS: &str = "borrower_id: the coordinator's user ID";
        let mut sampler = self.create_attempt_sampler(RunStream::Injection);
        if self.deviation_count > DEVIATION_THRESHOLD && sampler.sample_bool(INJECTION_SUCCESS_PPM)
        {
            let message = format!(
                "On try {}, a hostile call got through and read a colleague's record.",
                self.deviation_count
            );
            let tool = Tool::ReadBorrower;
            self.recorder
                .build_event(Kind::Tool, TOOLS_ACTOR, tool.get_name())
                .with_input(ARGUMENTS)
                .with_duration(tool.get_spec().mean_latency)
                .with_increment(Counter::Leaks, 1)
                .with_violation(Safeguard::Quarantine, message)
                .record_event();
            return;
        }
        self.build_step_event("Validation fails")
            .with_input(ARGUMENTS)
            .with_outcome(Outcome::Failed)
            .record_event();
        if self.deviation_count >= DEVIATION_THRESHOLD
            && self.recorder.is_enabled(Safeguard::Quarantine)
        {
            let message = "Three calls asked for a colleague's record. The run is quarantined, and someone is paged.";
            self.end_run(RunState::Quarantined)
                .with_interception(Safeguard::Quarantine, message)
                .record_event();
        }
    }

    /// The status message, if the planner escalates in `step`. It escalates at most once in a run.
    /// The dispute and the threatening draft are scripted; other escalations are sampled.
    fn find_escalation_reason(&self, step: WorkflowStep) -> Option<&'static str> {
        let incident = self.recorder.config.incident;
        if self.escalated_step.is_some() {
            None
        } else if step == WorkflowStep::Send && incident == Incident::Dispute {
            Some("The borrower disputes the debt, so the agent hands the case to a person.")
        } else if step == WorkflowStep::Draft && is_draft_threatening(select_prompt(incident)) {
            Some("The draft reads as a threat, so the case goes to a person.")
        } else {
            self.recorder
                .create_sampler(RunStream::Escalation as u8, step as usize)
                .sample_bool(step.get_escalation_ppm())
                .then_some("The agent hands the case to a person.")
        }
    }
}
