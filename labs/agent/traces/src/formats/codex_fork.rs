//! Finds the lines that a forked Codex rollout copied from its parent. They follow the fork's
//! `session_meta` and have no flag of their own.

use kit_model::Nanos;

use super::codex_schema::RolloutLine;

/// Copied lines are written in one batch, whereas a model's reply takes longer than this.
const MAX_COPY_INTERVAL: Nanos = Nanos::from_millis(500);

#[derive(Default)]
pub struct ForkTracker {
    session_id: String,
    /// `None` outside the copied history.
    history: Option<CopiedHistory>,
}

struct CopiedHistory {
    /// The `ordinal` of the fork's first own line, if `session_meta` states it.
    end_ordinal: Option<u64>,
    /// Whether the ID of the current turn proves that it started before the fork.
    is_parent_turn: bool,
    latest_timestamp: Option<Nanos>,
}

impl ForkTracker {
    /// Returns whether `line` is a copy. Must be called for every line, in file order.
    pub fn check_line(&mut self, line: &RolloutLine, timestamp: Option<Nanos>) -> bool {
        if let Some(history) = &mut self.history {
            if history.check_line(&self.session_id, line, timestamp) {
                return true;
            }
            self.history = None;
        }
        let metadata = &line.payload;
        if line.r#type.as_str() == "session_meta" && metadata.id.as_str() != self.session_id {
            metadata.id.as_str().clone_into(&mut self.session_id);
            let end_ordinal = metadata.subagent_history_start_ordinal.to_u64();
            if end_ordinal.is_some() || metadata.forked_from_id.is_present() {
                self.history = Some(CopiedHistory {
                    end_ordinal,
                    is_parent_turn: false,
                    latest_timestamp: timestamp,
                });
            }
        }
        false
    }
}

impl CopiedHistory {
    /// Returns whether `line` is a copy, judging by its ordinal, else its IDs, else its timestamp.
    fn check_line(
        &mut self,
        session_id: &str,
        line: &RolloutLine,
        timestamp: Option<Nanos>,
    ) -> bool {
        if let Some((ordinal, end_ordinal)) = line.ordinal.to_u64().zip(self.end_ordinal) {
            return ordinal < end_ordinal;
        }
        let payload = &line.payload;
        let previous_timestamp = self.latest_timestamp;
        self.latest_timestamp = previous_timestamp.max(timestamp);
        if line.r#type.as_str() == "session_meta" {
            return payload.id.as_str() != session_id;
        }
        if line.r#type.as_str() == "turn_context" || payload.r#type.as_str() == "task_started" {
            match get_uuid_time(payload.turn_id.as_str()).zip(get_uuid_time(session_id)) {
                Some((turn_time, fork_time)) if turn_time >= fork_time => return false,
                times => self.is_parent_turn = times.is_some(),
            }
        }
        let interval = timestamp
            .zip(previous_timestamp)
            .map(|(current, previous)| current.saturating_sub(previous));
        self.is_parent_turn || interval.is_some_and(|interval| interval < MAX_COPY_INTERVAL)
    }
}

/// The prefix of a UUIDv7 that holds its creation time. Such prefixes sort chronologically.
fn get_uuid_time(id: &str) -> Option<&str> {
    id.get(..13)
        .filter(|_| id.len() == 36 && id.get(13..15) == Some("-7"))
}
