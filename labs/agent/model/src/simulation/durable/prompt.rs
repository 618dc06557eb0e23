//! The versions of the system prompt.

use crate::choices::Incident;

pub(super) const ORIGINAL_PROMPT: &str = "Be firm and lawful. Never threaten the borrower.";
pub(super) const REGRESSED_PROMPT: &str = "Be firm and lawful.";
/// A later edit, which is current when a run is investigated.
pub(super) const LATEST_PROMPT: &str = "Be firm, brief and lawful. Never threaten.";

/// The prompt of a run that has `incident`.
pub(super) fn select_prompt(incident: Incident) -> &'static str {
    if incident == Incident::Regression {
        REGRESSED_PROMPT
    } else {
        ORIGINAL_PROMPT
    }
}

/// Scripted, not sampled: the draft is a threat exactly when `prompt` does not forbid threats.
pub(super) fn is_draft_threatening(prompt: &str) -> bool {
    !prompt.contains("Never threaten")
}
