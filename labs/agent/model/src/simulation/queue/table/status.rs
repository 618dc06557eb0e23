//! Parses status cells, and the task counts that a file declares.

use crate::simulation::queue::plan::TaskStatus;

const CHECK_MARKS: [&str; 5] = ["✅", "✓", "✔", "☑", "[x]"];
/// A dash saved as Windows-1252 is decoded as U+FFFD.
const EMPTY_CELL_TEXTS: [&str; 6] = ["", "-", "–", "—", "\u{fffd}", "[ ]"];

/// A symbol may precede the status, and a remark may follow it: `✅ Done - PR #12`,
/// `Blocked on Apple`.
pub(super) fn parse_status(text: &str) -> Option<TaskStatus> {
    let text = text.to_ascii_lowercase();
    let tokens: Vec<_> = text
        .trim_start_matches("[x]")
        .split(|character: char| !character.is_alphabetic())
        .filter(|token| !token.is_empty())
        .collect();
    match tokens[..] {
        // "Done when tests pass" is a condition, not a status.
        [_, "when" | "if" | "once", ..] => None,
        ["todo" | "pending" | "open" | "notstarted" | "backlog", ..]
        | ["to", "do", ..]
        | ["not", "started" | "done", ..] => Some(TaskStatus::Todo),
        ["inprogress" | "wip" | "doing", ..] | ["in", "progress" | "review", ..] => {
            Some(TaskStatus::InProgress)
        }
        ["blocked", ..] => Some(TaskStatus::Blocked),
        ["complete", "by", ..] | [_, "except" | "but", ..] => None,
        ["done" | "complete" | "completed" | "merged", ..] => Some(TaskStatus::Done),
        // A cancelled task is not run, and blocks no other task.
        ["cancelled" | "canceled", ..] => Some(TaskStatus::Done),
        _ if CHECK_MARKS.iter().any(|mark| text.starts_with(mark)) => Some(TaskStatus::Done),
        _ if EMPTY_CELL_TEXTS.contains(&text.as_str()) => Some(TaskStatus::Todo),
        _ => None,
    }
}

/// A line such as `todo: 51` or `total: 115`.
pub(super) struct DeclaredCount {
    /// The text before the colon, in lower case.
    pub label: String,
    /// The status that is counted, or `None` for all tasks.
    pub status: Option<TaskStatus>,
    pub task_count: usize,
}

impl DeclaredCount {
    pub fn parse(line: &str) -> Option<Self> {
        let (label, count_text) = line.split_once(':')?;
        let label = label.to_ascii_lowercase();
        let task_count = count_text.trim().parse().ok()?;
        // In "Done this week: 3" the remark changes what is counted.
        let has_remark = label
            .rsplit_once(' ')
            .is_some_and(|(prefix, _)| parse_status(prefix).is_some());
        if label.is_empty() || has_remark {
            return None;
        }
        let status = if label == "total" {
            None
        } else {
            Some(parse_status(&label)?)
        };
        Some(Self {
            label,
            status,
            task_count,
        })
    }
}
