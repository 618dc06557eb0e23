//! The errors and warnings of the task table parser.

use kit_model::format::format_count;
use thiserror::Error;

pub(super) const MAX_PROBLEMS: usize = 50;

/// Why a file that has a task table is rejected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
pub enum TaskTableError {
    #[error("it has more than {} rows of tasks, which is the limit", format_limit(.limit))]
    TooManyTasks { limit: usize },
    #[error("its tables have more than {} rows in all, which is the limit", format_limit(.limit))]
    TooManyRows { limit: usize },
    #[error("it names more than {} dependencies, which is the limit", format_limit(.limit))]
    TooManyDependencies { limit: usize },
    #[error("its table of tasks has no rows")]
    NoTasks,
}

fn format_limit(limit: &usize) -> String {
    format_count(*limit as u64)
}

/// Warnings about a file. Those after the first [`MAX_PROBLEMS`] are replaced by one notice.
#[derive(Default)]
pub(super) struct ProblemList {
    messages: Vec<String>,
}

impl ProblemList {
    pub fn add_problem(&mut self, message: String) {
        match self.messages.len() {
            ..MAX_PROBLEMS => self.messages.push(message),
            MAX_PROBLEMS => self
                .messages
                .push("There are more problems than these.".to_owned()),
            _ => {}
        }
    }

    pub fn into_messages(self) -> Vec<String> {
        self.messages
    }
}
