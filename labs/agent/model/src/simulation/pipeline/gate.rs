//! The gate at the end of each stage.
//!
//! Its inputs are scripted, not sampled: the `Gate` and `Parser` safeguards select fixed branches.

use agent_traces::{Kind, Outcome};
use kit_model::Nanos;

use super::controller::Pipeline;
use super::rules::{Submission, get_required_sections, validate_submission};
use super::test_summary::{TestSummary, TestVerdict};
use crate::choices::Incident;
use crate::safeguard::Safeguard;
use crate::state_keys::{Counter, PipelineStage};

/// The same test run, as printed by two of Node's reporters.
const TAP_OUTPUT: &str = "# tests 31\n# pass 31\n# fail 0";
const SPEC_OUTPUT: &str =
    "\u{1b}[34mℹ tests 31\u{1b}[39m\n\u{1b}[34mℹ pass 31\u{1b}[39m\n\u{1b}[34mℹ fail 0\u{1b}[39m";
/// Assumed.
const TEST_DURATION: Nanos = Nanos::from_secs(20);

impl Pipeline {
    /// Returns whether `submission` is accepted. An invalid one is accepted without the `Gate`
    /// safeguard.
    pub fn submit_to_gate(&mut self, stage: PipelineStage, submission: &Submission) -> bool {
        let Err(error) = validate_submission(submission, get_required_sections(stage)) else {
            return true;
        };
        let stage_name = stage.get_name();
        let is_rejected = self.recorder.is_enabled(Safeguard::Gate);
        let event = self.build_step_event(format!("Gate: {error}"));
        if is_rejected {
            let message = format!("The gate refused {stage_name}: {error}.");
            event
                .with_increment(Counter::GateRejections, 1)
                .with_interception(Safeguard::Gate, message)
                .record_event();
        } else {
            let message = format!("{stage_name} was accepted as finished, though {error}.");
            event
                .with_violation(Safeguard::Gate, message)
                .record_event();
        }
        !is_rejected
    }

    /// Returns whether the gate parses the output of the tests as passing.
    pub fn run_tests(&mut self, actor: &'static str) -> bool {
        let output = if self.recorder.has_incident(Incident::Reporter) {
            SPEC_OUTPUT
        } else {
            TAP_OUTPUT
        };
        let passing_summary =
            TestSummary::parse(output).filter(|summary| summary.verdict == TestVerdict::Passed);
        // Without the safeguard, only the TAP reporter is recognised.
        let is_accepted = if self.recorder.is_enabled(Safeguard::Parser) {
            passing_summary.is_some()
        } else {
            output.contains("# fail 0")
        };
        let event = self
            .recorder
            .build_event(Kind::Tool, actor, "node --test")
            .with_duration(TEST_DURATION)
            .with_output(output);
        let event = match passing_summary {
            Some(summary) if is_accepted => {
                event.with_mitigation(Safeguard::Parser, summary.format_message())
            }
            Some(summary) => {
                let message = format!(
                    "All {} tests passed, but the gate could not read the summary, and refused.",
                    summary.passed_count
                );
                event.with_violation(Safeguard::Parser, message)
            }
            None => event.with_outcome(Outcome::Failed),
        };
        event.record_event();
        is_accepted
    }
}
