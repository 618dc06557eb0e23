//! Parses a test runner's output, and decides whether the tests passed.

mod line;

use enum_map::EnumMap;
use kit_model::format::format_plural;
use serde::Serialize;

use crate::simulation::ansi::strip_ansi_escapes;
use line::{OutputLine, Runner, parse_line};

/// Whether the tests passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TestVerdict {
    #[serde(rename = "green")]
    Passed,
    #[serde(rename = "red")]
    Failed,
    /// No test is known to have run, or the run is incomplete.
    Unknown,
}

/// The totals of every summary in a test runner's output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TestSummary {
    /// The names of the runners, joined by ` + `.
    pub runner: String,
    pub verdict: TestVerdict,
    #[serde(rename = "passed")]
    pub passed_count: u64,
    #[serde(rename = "failed")]
    pub failed_count: u64,
    #[serde(rename = "summaries")]
    pub summary_count: u64,
}

impl TestSummary {
    /// Returns `None` if `output` has no summary of a supported runner.
    pub fn parse(output: &str) -> Option<Self> {
        let mut builder = SummaryBuilder::default();
        for (runner, line) in strip_ansi_escapes(output)
            .split(['\n', '\r'])
            .filter_map(parse_line)
        {
            builder.add_line(runner, line);
        }
        builder.build_summary()
    }

    /// Describes the runner, the verdict and the counts.
    pub fn format_message(&self) -> String {
        let verdict = match self.verdict {
            TestVerdict::Passed => "green",
            TestVerdict::Failed if self.failed_count == 0 => {
                "red, for an error outside the tests, such as in a build, a set-up or coverage"
            }
            TestVerdict::Failed => "red",
            TestVerdict::Unknown => "unknown, since no complete run of tests is shown",
        };
        let go_name: &str = Runner::Go.into();
        let is_only_go = self.runner == go_name;
        let passed_count_text = format_plural(
            self.passed_count,
            if is_only_go { "package" } else { "test" },
        );
        let mut message = format!(
            "Read as {}: {verdict}. {passed_count_text} passed, {} failed.",
            self.runner, self.failed_count
        );
        if self.summary_count > 1 && !is_only_go {
            message += &format!(" That is the total of {} summaries.", self.summary_count);
        }
        if self.runner.contains(go_name) && !is_only_go {
            message += " Each Go package counts as one test.";
        }
        message
    }
}

#[derive(Clone, Copy, Default)]
struct RunnerState {
    is_detected: bool,
    /// Suites that started and have printed no summary.
    unfinished_suite_count: u64,
}

#[derive(Default)]
struct SummaryBuilder {
    runners: EnumMap<Runner, RunnerState>,
    passed_count: u64,
    failed_count: u64,
    summary_count: u64,
    has_error: bool,
    is_interrupted: bool,
}

impl SummaryBuilder {
    fn add_line(&mut self, runner: Runner, line: OutputLine) {
        // While nextest runs, it quotes libtest's output for the tests that it counts itself.
        if runner == Runner::Cargo && self.runners[Runner::Nextest].unfinished_suite_count > 0 {
            return;
        }
        let state = &mut self.runners[runner];
        state.is_detected = true;
        match line {
            OutputLine::SuiteStart => state.unfinished_suite_count += 1,
            OutputLine::Summary {
                passed_count,
                failed_count,
                has_error,
            } => {
                state.unfinished_suite_count = state.unfinished_suite_count.saturating_sub(1);
                self.passed_count += passed_count;
                self.failed_count += failed_count;
                self.summary_count += 1;
                self.has_error |= has_error;
            }
            OutputLine::Interrupt => self.is_interrupted = true,
            OutputLine::Failures(failed_count) => self.failed_count += failed_count,
            OutputLine::Status { has_error } => self.has_error |= has_error,
        }
    }

    fn build_summary(self) -> Option<TestSummary> {
        let mut runner_names: Vec<&str> = self
            .runners
            .iter()
            .filter(|(runner, state)| state.is_detected && runner.is_test_runner())
            .map(|(runner, _)| runner.into())
            .collect();
        let has_test_runner = !runner_names.is_empty();
        // The exit code is named only if there is no test runner.
        if !has_test_runner {
            if !self.runners[Runner::ExitCode].is_detected {
                return None;
            }
            runner_names.push(Runner::ExitCode.into());
        }
        let is_complete = !self.is_interrupted
            && self
                .runners
                .values()
                .all(|state| state.unfinished_suite_count == 0);
        let verdict = if self.failed_count > 0 || self.has_error {
            TestVerdict::Failed
        } else if is_complete && (self.passed_count > 0 || !has_test_runner) {
            TestVerdict::Passed
        } else {
            TestVerdict::Unknown
        };
        Some(TestSummary {
            runner: runner_names.join(" + "),
            verdict,
            passed_count: self.passed_count,
            failed_count: self.failed_count,
            summary_count: self.summary_count,
        })
    }
}
