//! The status message of each mode.

use kit_model::format::{format_count, format_plural};

use crate::day::DayTotals;
use crate::format::{format_defences, format_loss, format_violation};
use crate::playback::Playback;
use crate::rupiah::Rupiah;
use crate::search::Search;

const MAX_LISTED_PROBLEMS: usize = 3;

/// Describes the run up to the displayed step.
pub fn format_step_status(playback: &Playback) -> String {
    let run = &playback.run;
    if let Some(violation_index) = run.find_violation_index()
        && violation_index <= playback.get_step_index()
    {
        return format_violation_status(playback, violation_index);
    }
    let state = &playback.get_step().state;
    if state.has_overflowed {
        return "This run has outgrown the model, so trust nothing after this point.".to_owned();
    }
    let pricing = run.config.pricing;
    let screen = state.get_screen().get_label();
    let total = state.compute_statement_total(pricing);
    if let Some(loss) = state.get_loss(pricing) {
        format!(
            "Our books agree, but {}. The phone says “{screen}”.",
            format_loss(loss)
        )
    } else if state.is_closed && run.plan.is_empty() {
        format!("The customer paid {total}, and our books agree. Now make something go wrong.")
    } else if state.is_closed {
        format!(
            "No harm done. The phone says “{screen}”, the customer paid {total}, and our books agree."
        )
    } else if state.fault_count == 0 {
        format!(
            "A customer is paying {}. Tap a message on its way to interfere.",
            pricing.price
        )
    } else {
        format!("Something has gone wrong. The phone says “{screen}”, and {total} has been taken.")
    }
}

fn format_violation_status(playback: &Playback, violation_index: usize) -> String {
    let run = &playback.run;
    let state = &run.steps[violation_index].state;
    let violations: Vec<_> = state
        .violations
        .iter()
        .map(|invariant| format_violation(&run.config, state, invariant))
        .collect();
    let description = violations.join(". ");
    match playback.fix {
        Some(fix) => format!(
            "{description}. The fix: {}.",
            format_defences(fix).to_lowercase()
        ),
        None => format!("{description}."),
    }
}

/// States exactly what a search that is no longer running has proved.
pub fn format_search_verdict(search: &Search) -> String {
    let scope = format!(
        "one order, 2 attempts, {} and up to {}",
        format_plural(search.config.max_refunds.into(), "refund"),
        format_plural(search.config.max_faults.into(), "fault")
    );
    let rule_count_text = format_plural(search.counterexamples.len() as u64, "rule");
    if search.counterexamples.is_empty() {
        if search.is_exhaustive() {
            format!("No rule can be broken. That covers every order of events with {scope}.")
        } else {
            "The search did not reach every state. It found nothing, which proves nothing."
                .to_owned()
        }
    } else if search.is_exhaustive() {
        format!("{rule_count_text} can be broken, with {scope}.")
    } else {
        format!("{rule_count_text} can be broken, and perhaps more: not every state was reached.")
    }
}

/// Summarizes `order_count` orders: their violations or, if there are none, their other problems.
pub fn format_day_summary(order_count: u64, totals: &DayTotals) -> String {
    let order_count_text = format_plural(order_count, "payment");
    let problems = totals.rank_problems();
    let list = problems
        .iter()
        .take(MAX_LISTED_PROBLEMS)
        .map(|problem| format!("{} {}", format_count(problem.order_count), problem.label))
        .collect::<Vec<_>>()
        .join(", ");
    if totals.violating_order_count > 0 {
        let violating_count_text = format_count(totals.violating_order_count);
        let suffix = if problems.len() > MAX_LISTED_PROBLEMS {
            ", and more"
        } else {
            ""
        };
        format!("Of {order_count_text}, {violating_count_text} broke a rule: {list}{suffix}.")
    } else if totals.morning_drift > Rupiah::ZERO {
        let drift = totals.morning_drift;
        format!(
            "Of {order_count_text}, none broke a rule, but next morning the books are out by {drift}."
        )
    } else if problems.is_empty() {
        format!("Of {order_count_text}, none went wrong.")
    } else {
        format!("Of {order_count_text}, none broke a rule. Still, {list}.")
    }
}
