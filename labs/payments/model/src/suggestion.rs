//! The primary button of step mode, and the steps that it then plays.

use kit_model::{FlagSet, Settings, Suggestion};

use crate::defence::{Defence, add_defences, remove_defences};
use crate::params::{DEFENCES, PLAN};
use crate::plan::format_plan;
use crate::playback::Playback;
use crate::presets::create_unedited_settings;
use crate::run::Run;

/// The plan that is suggested when removing defences cannot make the run fail.
const DEFAULT_FAULT_PLAN: &str = "lose-reply";
/// The most steps that are played before a violation.
const MAX_LEAD_IN_STEPS: usize = 5;

/// The lab-specific part of a [`Suggestion`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SuggestionDetails {
    /// The defences that the suggestion enables.
    pub added_defences: FlagSet,
}

/// A suggestion whose changes are `defences` and then `plan`. `applied_fix` is the `added_defences`
/// of the suggestion that was applied last.
pub fn create_suggestion(
    playback: &Playback,
    settings: &Settings,
    applied_fix: FlagSet,
) -> Suggestion<SuggestionDetails> {
    let run = &*playback.run;
    let enabled = run.config.defences;
    let build_suggestion = |label: &'static str, defences: FlagSet, plan: String| {
        let added_defences = remove_defences(defences, enabled);
        Suggestion {
            label: label.into(),
            is_fix: added_defences != FlagSet::EMPTY,
            changes: vec![
                (&DEFENCES, defences.to_param_value(Defence::CHOICES)),
                (&PLAN, plan),
            ],
            details: SuggestionDetails { added_defences },
        }
    };
    let plan = format_plan(&run.plan);
    if let Some(violation_index) = run.find_violation_index() {
        if playback.get_step_index() < violation_index {
            return build_suggestion("Show what breaks", enabled, plan);
        }
        if let Some(fix) = playback.fix {
            return build_suggestion("Apply the fix", add_defences(enabled, fix), plan);
        }
    }
    let preset_defences = create_unedited_settings(settings).get_flags(&DEFENCES);
    match find_removable_fix(run, applied_fix, preset_defences) {
        Some(fix) => build_suggestion("Remove the fix", remove_defences(enabled, fix), plan),
        None => build_suggestion("Lose the reply", enabled, DEFAULT_FAULT_PLAN.to_owned()),
    }
}

/// The defences whose removal makes `run` fail: `applied_fix` if it qualifies, or else a single
/// defence, preferably one outside `preset_defences`, or else a minimal set.
fn find_removable_fix(
    run: &Run,
    applied_fix: FlagSet,
    preset_defences: FlagSet,
) -> Option<FlagSet> {
    let enabled = run.config.defences;
    let is_required = |removed: FlagSet| {
        let remaining = remove_defences(enabled, removed);
        remaining != enabled && run.with_defences(remaining).has_violation()
    };
    if is_required(applied_fix) {
        return Some(applied_fix);
    }
    let user_defences = remove_defences(enabled, preset_defences);
    let single_fix = Defence::iter_enabled(user_defences)
        .chain(Defence::iter_enabled(remove_defences(
            enabled,
            user_defences,
        )))
        .map(Defence::to_flags)
        .find(|removed| is_required(*removed));
    if single_fix.is_some() {
        return single_fix;
    }
    if !is_required(enabled) {
        return None;
    }
    let mut removed = enabled;
    for defence in Defence::iter_enabled(enabled) {
        let candidate = removed.with_flag(defence, false);
        if is_required(candidate) {
            removed = candidate;
        }
    }
    Some(removed)
}

/// An inclusive range of step indexes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Highlight {
    pub start_index: usize,
    pub end_index: usize,
}

/// The steps from just before the first fault to the first violation, or to the end if there is
/// none. A violation is never more than a few seconds of playback from the start.
pub fn find_highlight(run: &Run) -> Highlight {
    let before_fault_index = run
        .steps
        .iter()
        .position(|step| step.state.fault_count > 0)
        .map_or(0, |index| index - 1);
    match run.find_violation_index() {
        Some(end_index) => Highlight {
            start_index: before_fault_index
                .min(end_index - 1)
                .max(end_index.saturating_sub(MAX_LEAD_IN_STEPS)),
            end_index,
        },
        None => Highlight {
            start_index: before_fault_index,
            end_index: run.get_last_index(),
        },
    }
}
