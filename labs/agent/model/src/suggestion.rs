//! The parameter changes behind the lab's buttons.

use kit_model::{ParamChange, Settings, Suggestion};

use crate::choices::{Incident, System};
use crate::config::Config;
use crate::params::{FORK, FORK_AT, INCIDENT, KILL, SAFEGUARDS};
use crate::replay::Replay;
use crate::safeguard::Safeguard;

/// Fixes the run's first violation or, if there is none, causes one. `details` is the safeguard
/// that is toggled. Returns `None` for a trace, which has no parameters to change.
pub fn get_suggestion(
    replay: &Replay,
    settings: &Settings,
) -> Option<Suggestion<Option<Safeguard>>> {
    let config = replay.config?;
    if config.fork.is_some() {
        return Some(Suggestion {
            label: "Undo the fork".into(),
            is_fix: true,
            changes: vec![(&FORK, "none".to_owned())],
            details: None,
        });
    }
    let system = replay.get_system();
    let missing_safeguard = replay.find_missing_safeguard();
    let safeguard =
        missing_safeguard.or_else(|| select_safeguard(system, config.incident, settings))?;
    // "Crash it, then retry" still changes a run that has `resume` off and no crash at the send.
    let can_crash = safeguard == Safeguard::Resume
        && (config.incident != Incident::Crash || config.kill_event_count.is_some());
    let is_fix =
        missing_safeguard.is_some() || (!config.safeguards.contains(safeguard) && !can_crash);
    let mut changes = vec![create_safeguard_change(&config, safeguard, is_fix)];
    if !is_fix && system != System::Queue {
        changes.push((
            &INCIDENT,
            safeguard.get_spec().incident.get_value().to_owned(),
        ));
        changes.push((&KILL, "0".to_owned()));
    }
    let label = match (safeguard, is_fix) {
        (Safeguard::Resume, false) => "Crash it, then retry".into(),
        (Safeguard::Resume, true) => "Resume instead".into(),
        (_, false) => format!("Turn off: {}", safeguard.get_label()).into(),
        (_, true) => format!("Turn on: {}", safeguard.get_label()).into(),
    };
    Some(Suggestion {
        label,
        is_fix,
        changes,
        details: Some(safeguard),
    })
}

/// A safeguard of `system`. In order of preference, it is the one whose preset `settings` started
/// from, the first that handles `incident`, or the first of all.
fn select_safeguard(system: System, incident: Incident, settings: &Settings) -> Option<Safeguard> {
    let preset_name = settings.get_preset().map(|preset| preset.name);
    Safeguard::iter_for_system(system)
        .find(|safeguard| preset_name == Some(safeguard.get_value()))
        .or_else(|| {
            Safeguard::iter_for_system(system).find(|safeguard| safeguard.is_for_incident(incident))
        })
        .or_else(|| Safeguard::iter_for_system(system).next())
}

/// The changes that kill the worker after `event_count` events. The next worker resumes from the
/// log if `should_resume` is true, and otherwise retries the last step.
pub fn get_kill_changes(
    settings: &Settings,
    event_count: usize,
    should_resume: bool,
) -> Vec<ParamChange> {
    let config = Config::new(settings);
    // A fork of `resume` inverts it, so that fork must precede the kill, and the flag is inverted.
    let resume_fork = config
        .fork
        .filter(|fork| fork.safeguard == Safeguard::Resume);
    let is_enabled = should_resume != resume_fork.is_some();
    let mut changes = vec![
        (&KILL, event_count.to_string()),
        create_safeguard_change(&config, Safeguard::Resume, is_enabled),
    ];
    if let Some(fork) = resume_fork {
        changes.push((&FORK_AT, fork.event_count.min(event_count).to_string()));
    }
    changes
}

fn create_safeguard_change(config: &Config, safeguard: Safeguard, is_enabled: bool) -> ParamChange {
    let safeguards = config.safeguards.with_flag(safeguard, is_enabled);
    (&SAFEGUARDS, safeguards.to_param_value(Safeguard::CHOICES))
}
