//! Parses the task tables of a `TASKS.md`.

mod columns;
mod diagnostics;
mod markdown;
mod resolver;
mod row;
mod status;

use kit_model::format::format_excerpt;

pub use diagnostics::TaskTableError;

use super::plan::{Task, TaskPlan, TaskStatus};
use columns::{Column, Header};
use diagnostics::{MAX_PROBLEMS, ProblemList};
use markdown::{Block, Document, MAX_ROW_COUNT};
use resolver::resolve_dependencies;
use row::{TaskRow, create_sort_key, search_rows};
use status::{DeclaredCount, parse_status};

const MAX_TASKS: usize = 1_000;
/// The milestone of tasks that have neither a dotted ID nor a heading above them.
const DEFAULT_MILESTONE: &str = "Tasks";

/// Returns `None` if `text` has no task table.
pub(crate) fn parse_task_tables(text: &str) -> Option<Result<TaskPlan, TaskTableError>> {
    // A fenced table is an example, unless there is no other: an assistant's entire reply is often
    // fenced.
    parse_unfenced_tables(text)
        .transpose()
        .or_else(|| parse_unfenced_tables(&text.replace("```", "").replace("~~~", "")).transpose())
}

fn parse_unfenced_tables(text: &str) -> Result<Option<TaskPlan>, TaskTableError> {
    let mut builder = PlanBuilder::default();
    builder.check_encoding(text);
    let document = Document::new(text);
    let mut blocks = document.parse_blocks().peekable();
    let mut heading = DEFAULT_MILESTONE.to_owned();
    let mut current_header = None;
    let mut has_task_table = false;
    let mut last_task_line_number = 0;
    while let Some(block) = blocks.next() {
        match block {
            Block::Heading(title) => heading = title,
            Block::Text(line) => builder.declared_counts.extend(DeclaredCount::parse(&line)),
            Block::Row { cells, .. }
                if is_delimiter_row(&cells) || cells.iter().all(String::is_empty) => {}
            Block::Row { line_number, cells } => {
                let is_before_delimiter = matches!(
                    blocks.peek(),
                    Some(Block::Row { cells, .. }) if is_delimiter_row(cells)
                );
                if let Some(header) = Header::parse(&cells, line_number) {
                    builder.check_columns(&header);
                    current_header = Some(header);
                    has_task_table = true;
                } else if is_before_delimiter && line_number != last_task_line_number + 1 {
                    // This is the header of another table. A delimiter row directly after a run of
                    // tasks only separates groups of them.
                    current_header = None;
                } else if let Some(header) = &current_header {
                    builder.add_row(header, &cells, &heading, line_number);
                    last_task_line_number = line_number;
                }
                if builder.rows.len() + builder.skipped_row_count > MAX_TASKS {
                    return Err(TaskTableError::TooManyTasks { limit: MAX_TASKS });
                }
            }
        }
    }
    if !has_task_table {
        Ok(None)
    } else if document.is_truncated {
        Err(TaskTableError::TooManyRows {
            limit: MAX_ROW_COUNT,
        })
    } else {
        builder.build_plan().map(Some)
    }
}

#[derive(Default)]
struct PlanBuilder {
    /// Sorted by key.
    rows: Vec<TaskRow>,
    skipped_row_count: usize,
    declared_counts: Vec<DeclaredCount>,
    problems: ProblemList,
}

impl PlanBuilder {
    fn check_encoding(&mut self, text: &str) {
        if let Some(index) = text
            .lines()
            .position(|line| line.contains(char::REPLACEMENT_CHARACTER))
        {
            self.problems.add_problem(format!(
                "Line {} is not UTF-8, so some characters are lost. Save the file as UTF-8.",
                index + 1
            ));
        }
    }

    /// Reports a missing column if `header` has an unknown one, which may be the same column under
    /// another name.
    fn check_columns(&mut self, header: &Header) {
        for (column, name) in [(Column::Dependencies, "Deps"), (Column::Status, "Status")] {
            if header.has_unknown_column && !header.has_column(column) {
                self.problems.add_problem(format!(
                    "Line {}: no column is named {name}, so it is taken as empty.",
                    header.line_number
                ));
            }
        }
    }

    fn add_row(&mut self, header: &Header, cells: &[String], heading: &str, line_number: usize) {
        let id = header.get_cell(cells, Column::Id);
        let key = create_sort_key(id);
        if key.is_empty() {
            self.skip_row(line_number, "it has no ID");
            return;
        }
        let Err(insertion_index) = search_rows(&self.rows, &key) else {
            self.skip_row(
                line_number,
                &format!("{} is listed twice", format_excerpt(id)),
            );
            return;
        };
        let status_text = header.get_cell(cells, Column::Status);
        let status = parse_status(status_text);
        if status.is_none() {
            self.problems.add_problem(format!(
                "Line {line_number}: the status \"{}\" is unknown, and counts as todo.",
                format_excerpt(status_text)
            ));
        }
        let title = header.get_cell(cells, Column::Title);
        let row_number = header.get_cell(cells, Column::RowNumber);
        let row = TaskRow {
            key,
            alias_keys: [row_number, title, get_leading_id(title)].map(create_sort_key),
            line_number,
            header_line_number: header.line_number,
            task: Task {
                id: format_excerpt(id),
                title: format_excerpt(title),
                milestone: infer_milestone(id, heading),
                status: status.unwrap_or(TaskStatus::Todo),
                dependencies: Vec::new(),
            },
            dependency_text: header.get_cell(cells, Column::Dependencies).to_owned(),
        };
        self.rows.insert(insertion_index, row);
    }

    fn skip_row(&mut self, line_number: usize, reason: &str) {
        self.skipped_row_count += 1;
        self.problems
            .add_problem(format!("Line {line_number} was skipped: {reason}."));
    }

    fn build_plan(mut self) -> Result<TaskPlan, TaskTableError> {
        let tasks = resolve_dependencies(&self.rows, &mut self.problems)?;
        if tasks.is_empty() {
            return Err(TaskTableError::NoTasks);
        }
        for declared in self.declared_counts.iter().take(MAX_PROBLEMS) {
            let actual_count = tasks
                .iter()
                .filter(|task| declared.status.is_none_or(|status| status == task.status))
                .count();
            if actual_count != declared.task_count {
                self.problems.add_problem(format!(
                    "The file says {}: {}, but its rows make {actual_count}.",
                    declared.label, declared.task_count
                ));
            }
        }
        Ok(TaskPlan {
            tasks,
            skipped_row_count: self.skipped_row_count as u64,
            problems: self.problems.into_messages(),
        })
    }
}

fn is_delimiter_row(cells: &[String]) -> bool {
    let mut characters = cells.iter().flat_map(|cell| cell.chars());
    characters.clone().any(|character| character == '-')
        && characters.all(|character| matches!(character, '-' | ':'))
}

/// The first token of `title` if it has both a letter and a digit, or else an empty string.
fn get_leading_id(title: &str) -> &str {
    let is_id =
        |token: &&str| token.contains(char::is_alphabetic) && token.contains(char::is_numeric);
    title.split(' ').next().filter(is_id).unwrap_or_default()
}

/// The prefix of a dotted `id` (`T2.1` is in `M2`), or else `heading`. Slashes are replaced, since
/// they separate the parts of a state key.
fn infer_milestone(id: &str, heading: &str) -> String {
    let milestone = match id.trim_end_matches('.').split_once('.') {
        Some((prefix, _)) => match prefix.strip_prefix(['T', 't']) {
            Some(number) => format!("M{number}"),
            None => prefix.to_owned(),
        },
        None => heading.to_owned(),
    };
    format_excerpt(&milestone).replace('/', " ")
}
