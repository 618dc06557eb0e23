//! The encoding of user actions in share links: `v1_150r_0.25r` is action `r` at 150 ms, and again
//! 0.25 ms later.

use crate::{ACTIONS_PARAM_NAME, Decimal, Nanos, Param, ParamKind};

/// The most actions that a run records.
pub const MAX_ACTIONS: usize = 10_000;

const FORMAT_VERSION: &str = "v1";
/// The largest time whose value in milliseconds fits in a [`Decimal`].
const MAX_ACTION_TIME: Nanos = Nanos::from_decimal_millis(Decimal::from_billionths(u64::MAX));

/// A user input during a run.
pub trait Action: Clone + Sized {
    /// Starts with a letter, and has only letters, digits, `.` and `-`, which URLs do not escape.
    fn to_code(&self) -> String;

    fn from_code(code: &str) -> Option<Self>;

    /// Whether this action supersedes `previous`, which came `gap` before it. This coalesces the
    /// many positions of one drag into a few actions.
    fn should_replace(&self, _previous: &Self, _gap: Nanos) -> bool {
        false
    }
}

/// The action type of a simulation that has only parameters.
#[derive(Clone)]
pub enum NoAction {}

impl Action for NoAction {
    fn to_code(&self) -> String {
        match *self {}
    }

    fn from_code(_: &str) -> Option<Self> {
        None
    }
}

/// The `actions` parameter of a lab whose action type is `A`.
pub const fn create_actions_param<A: Action>(help: &'static str) -> Param {
    Param {
        name: ACTIONS_PARAM_NAME,
        label: "Actions",
        help,
        default: "",
        kind: ParamKind::Text {
            get_expected: |_| "a list of at most 10,000 actions, as Share writes it",
            is_valid: |text| decode_actions::<A>(text).is_some(),
        },
    }
}

pub(super) fn encode_actions<A: Action>(actions: &[(Nanos, A)]) -> String {
    if actions.is_empty() {
        return String::new();
    }
    let mut text = FORMAT_VERSION.to_owned();
    let mut previous_time = Nanos::ZERO;
    for (time, action) in actions {
        let gap_ms = (*time - previous_time).to_decimal_millis();
        text += &format!("_{gap_ms}{}", action.to_code());
        previous_time = *time;
    }
    text
}

pub(super) fn decode_actions<A: Action>(text: &str) -> Option<Vec<(Nanos, A)>> {
    let mut actions = Vec::new();
    if text.is_empty() {
        return Some(actions);
    }
    let mut entries = text.split('_');
    if entries.next()? != FORMAT_VERSION {
        return None;
    }
    let mut time = Nanos::ZERO;
    for entry in entries {
        let (gap_ms, code) =
            entry.split_at(entry.find(|character: char| character.is_ascii_alphabetic())?);
        time += Nanos::from_decimal_millis(Decimal::parse(gap_ms)?);
        actions.push((time, A::from_code(code)?));
        if actions.len() > MAX_ACTIONS || time > MAX_ACTION_TIME {
            return None;
        }
    }
    Some(actions)
}
