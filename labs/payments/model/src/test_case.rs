//! Exports a failing run as a Markdown test case.

use kit_model::{Param, Settings};

use crate::diagram::format_transcript;
use crate::format::{format_defences, format_terms, format_violation};
use crate::params::{
    AMOUNT, CONTRACT, DEFENCES, DIALECT, FAILURES, FEE, FLOW, KEY_LIFE, OUTAGE, REFUND_SIZE,
    REPEAT, RETRIES, TIMEOUT, WEBHOOK_GAPS,
};
use crate::plan::format_plan;
use crate::run::Run;

/// The parameters other than `plan` that affect a run.
static RUN_PARAMS: &[&Param] = &[
    &DEFENCES,
    &CONTRACT,
    &KEY_LIFE,
    &REPEAT,
    &FAILURES,
    &WEBHOOK_GAPS,
    &FLOW,
    &DIALECT,
    &TIMEOUT,
    &RETRIES,
    &OUTAGE,
    &AMOUNT,
    &FEE,
    &REFUND_SIZE,
];

/// The steps, violations, fix and replay command of `run`, or `None` if it has no violation.
pub fn format_test_case(run: &Run, settings: &Settings) -> Option<String> {
    let step_index = run.find_violation_index()?;
    let state = &run.steps[step_index].state;
    let mut markdown = format!(
        "## Payment test case\n\n{}\n\n### Steps\n\n",
        format_terms(&run.config)
    );
    for (index, line) in format_transcript(run, step_index).iter().enumerate() {
        markdown += &format!("{}. {line}\n", index + 1);
    }
    markdown += "\n### Wrong result\n\n";
    for invariant in state.violations.iter() {
        markdown += &format!(
            "- {}. This breaks {}: {}.\n",
            format_violation(&run.config, state, invariant),
            invariant.get_value(),
            invariant.get_label()
        );
    }
    let fix = match run.find_fix() {
        Some(defences) => format_defences(defences),
        None => "No set of this lab's defences prevents it".to_owned(),
    };
    let command = format_replay_command(run, settings);
    markdown += &format!("\n### Fix\n\n{fix}.\n\n### Replay\n\n```sh\n{command}\n```\n");
    Some(markdown)
}

fn format_replay_command(run: &Run, settings: &Settings) -> String {
    let mut command = format!("fieldlab run payments plan={}", format_plan(&run.plan));
    for param in RUN_PARAMS {
        let value = settings.get_text(param);
        if value != param.default {
            command += &format!(" {}=", param.name);
            // Whitespace in a list would split the shell argument.
            command.extend(value.split_whitespace());
        }
    }
    command
}
