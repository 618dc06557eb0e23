//! Describes a run to the user.

use agent_traces::{EventIndex, Outcome};
use kit_model::ChoiceEnum;
use kit_model::format::format_plural;

use crate::replay::Replay;
use crate::safeguard::Safeguard;
use crate::state_keys::StateKey;

/// After a resume, the pending tool call and the delivery of its message are the next two events.
const EVENTS_FROM_RESUME_TO_DELIVERY: usize = 2;

/// The description of a run at its playhead.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Status {
    pub message: String,
    /// Whether `message` describes a violation.
    pub is_failure: bool,
}

pub fn get_status(replay: &Replay) -> Status {
    if let Some(index) = replay.state.first_violation {
        return Status {
            message: replay.log[index].detail.to_string(),
            is_failure: true,
        };
    }
    let recorded_message = replay.get_state_value(StateKey::StatusMessage);
    let message = if replay.state.event_count == 0 {
        "Nothing has happened yet. Press Play, or step forward.".to_owned()
    } else if recorded_message.is_empty() {
        format_trace_totals(replay)
    } else {
        recorded_message.to_owned()
    };
    Status {
        message,
        is_failure: false,
    }
}

fn format_trace_totals(replay: &Replay) -> String {
    let subject = if replay.config.is_some() {
        "A generated session"
    } else {
        "Your trace"
    };
    let qualifier = if replay.is_partial() { " so far" } else { "" };
    format!(
        "{subject}{qualifier}: {}, {}, {} and {}.",
        format_plural(replay.state.model_call_count, "model call"),
        format_plural(replay.state.tool_call_count, "tool call"),
        format_plural(replay.state.error_count, "error"),
        format_plural(replay.state.loop_count, "loop")
    )
}

/// A limit on the conclusions that the run supports. It does not depend on the playhead.
pub fn get_caveat(replay: &Replay) -> Option<&'static str> {
    let config = replay.config?;
    let missing_safeguard = replay.find_missing_safeguard();
    let is_scripted = Safeguard::iter_for_system(config.system).any(|safeguard| {
        safeguard.is_scripted()
            && (safeguard.get_spec().incident == config.incident
                || missing_safeguard == Some(safeguard))
    });
    let has_disabled_safeguard = Safeguard::iter_for_system(config.system)
        .any(|safeguard| !config.safeguards.contains(safeguard));
    if is_scripted {
        Some("Scripted scenario: its outcome is a fixed branch, not a random result.")
    } else if missing_safeguard.is_none() && has_disabled_safeguard {
        Some("A safeguard is off, but nothing in this run needed it.")
    } else {
        None
    }
}

/// The most relevant event of a simulated run. In order of preference, it is the first violation,
/// the first event attributed to `safeguard`, or the first event that handles the incident.
pub fn find_highlight(replay: &Replay, safeguard: Option<Safeguard>) -> Option<EventIndex> {
    let incident = replay.config?.incident;
    let index = replay
        .find_first_violation()
        .or_else(|| find_attributed_event(replay, |actual| Some(actual) == safeguard))
        .or_else(|| find_attributed_event(replay, |actual| actual.is_for_incident(incident)))?;
    let event = &replay.log[index];
    if event.outcome == Outcome::Caught && event.rule == Safeguard::Resume.get_value() {
        // Shows the arrival of the message that was in flight when the worker was killed.
        let delivery_index = index.to_usize() + EVENTS_FROM_RESUME_TO_DELIVERY;
        return Some(EventIndex::from_usize(
            delivery_index.min(replay.log.len() - 1),
        ));
    }
    Some(index)
}

/// The first event whose rule is a safeguard that satisfies `predicate`.
fn find_attributed_event(
    replay: &Replay,
    predicate: impl Fn(Safeguard) -> bool,
) -> Option<EventIndex> {
    replay
        .log
        .iter()
        .find(|(_, event)| Safeguard::from_value(&event.rule).is_some_and(&predicate))
        .map(|(index, _)| index)
}
