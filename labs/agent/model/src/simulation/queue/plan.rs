//! The tasks of a queue and their dependencies.

use kit_model::{RandomStream, choices};

/// The task count of each milestone of the sample plan. The first six are from the source article.
/// The other six share the remainder of its 115 tasks.
const MILESTONE_SIZES: [usize; 12] = [7, 11, 9, 8, 9, 10, 10, 9, 11, 12, 10, 9];

choices! {
    pub enum TaskStatus {
        Todo = "todo": "To do",
        InProgress = "in_progress": "In progress",
        Done = "done": "Done",
        Blocked = "blocked": "Blocked",
    }
}

/// One row of a task table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Task {
    pub id: String,
    pub title: String,
    pub milestone: String,
    pub status: TaskStatus,
    /// Indexes into [`TaskPlan::tasks`].
    pub dependencies: Vec<usize>,
}

/// The input of the queue: the tasks of a `TASKS.md`, or the built-in sample.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TaskPlan {
    /// In natural order of their IDs.
    pub tasks: Vec<Task>,
    /// The number of rows in the file that are not in `tasks`.
    pub skipped_row_count: u64,
    /// Warnings about the file.
    pub problems: Vec<String>,
}

impl TaskPlan {
    /// The built-in plan. Its dependencies are sampled with a fixed seed, not the run's.
    pub fn generate_sample() -> Self {
        let mut tasks = Vec::<Task>::new();
        let mut random = RandomStream::new(0, 0);
        for (milestone, size) in MILESTONE_SIZES.into_iter().enumerate() {
            let first_index = tasks.len();
            let last_todo_index = tasks
                .iter()
                .rposition(|task| task.status == TaskStatus::Todo);
            for offset in 0..size {
                let mut dependencies = Vec::new();
                if offset == 0 {
                    dependencies.extend(last_todo_index);
                } else {
                    let distance = 1 + random.sample_below(offset.min(2) as u64) as usize;
                    dependencies.push(first_index + offset - distance);
                }
                // The release task depends on approval by the app stores, which is blocked.
                if milestone == MILESTONE_SIZES.len() - 1 && offset == size - 3 {
                    dependencies.push(first_index - 1);
                }
                let is_blocked = offset + get_blocked_task_count(milestone) >= size;
                tasks.push(Task {
                    id: format!("T{milestone}.{}", offset + 1),
                    title: String::new(),
                    milestone: format!("M{milestone}"),
                    status: if is_blocked {
                        TaskStatus::Blocked
                    } else {
                        TaskStatus::Todo
                    },
                    dependencies,
                });
            }
        }
        Self {
            tasks,
            ..Self::default()
        }
    }
}

/// The number of tasks at the end of a sample `milestone` that wait for an external party.
fn get_blocked_task_count(milestone: usize) -> usize {
    match milestone {
        9 => 8,
        10 => 2,
        _ => 0,
    }
}
