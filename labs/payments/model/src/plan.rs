//! Plans and their text form: `lose-reply,delay-webhook-a1-paid`.

use std::fmt;

use kit_model::ChoiceEnum;

use crate::message::{MessageKind, RECORD_IDS, Status};
use crate::moves::{Move, MoveKind};

pub(crate) const MAX_PLAN_STEPS: usize = 120;

/// A pattern for a move to apply as soon as one is enabled. A field that is `None` matches any
/// value. It does not specify the move's outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlanStep {
    move_kind: MoveKind,
    message_kind: Option<MessageKind>,
    record: Option<u8>,
    status: Option<Status>,
}

impl PlanStep {
    /// The most specific step that matches the move.
    pub fn from_move(Move { kind, target }: Move) -> Self {
        let applies_to_order = target.kind == MessageKind::Tap
            || matches!(
                kind,
                MoveKind::Crash
                    | MoveKind::ExpireOrder
                    | MoveKind::RetryPayment
                    | MoveKind::CloseDay
            );
        Self {
            move_kind: kind,
            message_kind: (target.kind != MessageKind::Empty).then_some(target.kind),
            record: (!applies_to_order).then_some(target.record),
            status: (target.status != Status::Absent).then_some(target.status),
        }
    }

    pub(crate) fn is_match(self, Move { kind, target }: Move) -> bool {
        kind == self.move_kind
            && self
                .message_kind
                .is_none_or(|expected| expected == target.kind)
            && self.record.is_none_or(|expected| expected == target.record)
            && self.status.is_none_or(|expected| expected == target.status)
    }

    /// Parses a move kind, followed in any order by at most one message kind, record ID and status.
    fn parse(text: &str) -> Option<Self> {
        let mut tokens = text.split('-');
        let mut step = Self {
            move_kind: MoveKind::from_value(tokens.next()?)?,
            message_kind: None,
            record: None,
            status: None,
        };
        for token in tokens {
            if token.is_empty() {
                return None;
            }
            let is_repeated = if let Ok(kind) = token.parse::<MessageKind>() {
                step.message_kind.replace(kind).is_some()
            } else if let Ok(status) = token.parse::<Status>() {
                step.status.replace(status).is_some()
            } else {
                let record = RECORD_IDS.iter().position(|id| *id == token)?;
                step.record.replace(record as u8).is_some()
            };
            if is_repeated {
                return None;
            }
        }
        Some(step)
    }
}

impl fmt::Display for PlanStep {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.move_kind.get_value())?;
        if let Some(kind) = self.message_kind {
            write!(formatter, "-{}", kind.get_name())?;
        }
        if let Some(record) = self.record {
            write!(formatter, "-{}", RECORD_IDS[usize::from(record)])?;
        }
        if let Some(status) = self.status {
            write!(formatter, "-{}", status.get_name())?;
        }
        Ok(())
    }
}

/// Parses comma-separated steps. Returns `None` if one is malformed, or there are more than 120.
pub fn parse_plan(text: &str) -> Option<Vec<PlanStep>> {
    let mut plan = Vec::new();
    for token in text
        .split(',')
        .map(str::trim)
        .filter(|token| !token.is_empty())
    {
        if plan.len() == MAX_PLAN_STEPS {
            return None;
        }
        plan.push(PlanStep::parse(token)?);
    }
    Some(plan)
}

/// The inverse of [`parse_plan`].
pub fn format_plan(plan: &[PlanStep]) -> String {
    plan.iter()
        .map(PlanStep::to_string)
        .collect::<Vec<_>>()
        .join(",")
}
