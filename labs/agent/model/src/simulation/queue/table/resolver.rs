//! Resolves the names in dependency cells to task indexes.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use kit_model::format::format_excerpt;
use thiserror::Error;

use super::diagnostics::{ProblemList, TaskTableError};
use super::row::{TaskRow, create_sort_key, search_rows};
use crate::simulation::queue::plan::Task;

const MAX_DEPENDENCIES: usize = 20_000;
/// Bounds the search for the separator in a range of IDs.
const MAX_RANGE_BYTES: usize = 100;
const RANGE_SEPARATORS: [&str; 4] = ["-", "–", "..", " to "];
/// Tokens in a dependency cell that do not name a task. A dash saved as Windows-1252 is decoded as
/// U+FFFD.
const IGNORED_TOKENS: [&str; 10] = [
    "", "-", "–", "—", "\u{fffd}", "none", "n/a", "and", "&", "+",
];

#[derive(Clone, Copy, Debug, Error)]
enum ResolveError {
    #[error("has no row")]
    NotFound,
    #[error("matches several rows")]
    Ambiguous,
}

/// The task of each of `rows`, with its dependencies. A name that cannot be resolved is omitted,
/// and reported in `problems`.
pub(super) fn resolve_dependencies(
    rows: &[TaskRow],
    problems: &mut ProblemList,
) -> Result<Vec<Task>, TaskTableError> {
    let resolver = NameResolver::new(rows);
    let mut tasks = Vec::new();
    let mut dependency_count = 0;
    for row in rows {
        let mut task = row.task.clone();
        for name in resolver.split_names(row) {
            let resolution = resolver.resolve_range(row, name);
            dependency_count += resolution.clone().map_or(1, Iterator::count);
            if dependency_count > MAX_DEPENDENCIES {
                return Err(TaskTableError::TooManyDependencies {
                    limit: MAX_DEPENDENCIES,
                });
            }
            if IGNORED_TOKENS
                .iter()
                .any(|token| token.eq_ignore_ascii_case(name))
            {
                continue;
            }
            match resolution {
                Ok(indexes) => {
                    let new_indexes: Vec<_> = indexes
                        .filter(|index| !task.dependencies.contains(index))
                        .collect();
                    task.dependencies.extend(new_indexes);
                }
                Err(error) => problems.add_problem(format!(
                    "Line {}: {} needs {}, which {error} and is taken as done.",
                    row.line_number,
                    task.id,
                    format_excerpt(name)
                )),
            }
        }
        tasks.push(task);
    }
    Ok(tasks)
}

struct NameResolver<'a> {
    /// Sorted by key.
    rows: &'a [TaskRow],
    /// For each alias key, the indexes of the rows that have it.
    indexes_by_alias: BTreeMap<&'a str, Vec<usize>>,
}

impl<'a> NameResolver<'a> {
    fn new(rows: &'a [TaskRow]) -> Self {
        let mut indexes_by_alias = BTreeMap::<&str, Vec<usize>>::new();
        for (index, row) in rows.iter().enumerate() {
            for alias_key in row.alias_keys.iter().filter(|key| !key.is_empty()) {
                let indexes = indexes_by_alias.entry(alias_key.as_str()).or_default();
                if indexes.last() != Some(&index) {
                    indexes.push(index);
                }
            }
        }
        Self {
            rows,
            indexes_by_alias,
        }
    }

    /// Splits the dependency cell of `row` at commas and semicolons. A segment that does not
    /// resolve as one name is also split at spaces.
    fn split_names(&self, row: &'a TaskRow) -> impl Iterator<Item = &'a str> {
        row.dependency_text
            .split([',', ';'])
            .map(str::trim)
            .flat_map(move |segment| {
                if self.resolve_range(row, segment).is_ok() {
                    vec![segment]
                } else {
                    segment.split(' ').collect()
                }
            })
    }

    /// The indexes of the rows that `name` refers to: one row, or a range of IDs such as `T1-T3`.
    fn resolve_range(
        &self,
        dependent: &TaskRow,
        name: &str,
    ) -> Result<RangeInclusive<usize>, ResolveError> {
        match self.resolve_name(dependent, name) {
            Ok(index) => Ok(index..=index),
            Err(error) => self.parse_id_range(name).ok_or(error),
        }
    }

    /// The index of the row that `name` refers to: by ID, or else by an unambiguous alias.
    fn resolve_name(&self, dependent: &TaskRow, name: &str) -> Result<usize, ResolveError> {
        let key = create_sort_key(name);
        if let Ok(index) = search_rows(self.rows, &key) {
            return Ok(index);
        }
        let indexes = self
            .indexes_by_alias
            .get(key.as_str())
            .ok_or(ResolveError::NotFound)?;
        if let [index] = indexes[..] {
            return Ok(index);
        }
        // Row numbers can restart in each table.
        let mut same_table_indexes = indexes
            .iter()
            .filter(|&&index| self.rows[index].header_line_number == dependent.header_line_number);
        match (same_table_indexes.next(), same_table_indexes.next()) {
            (Some(&index), None) => Ok(index),
            _ => Err(ResolveError::Ambiguous),
        }
    }

    fn parse_id_range(&self, text: &str) -> Option<RangeInclusive<usize>> {
        if text.len() > MAX_RANGE_BYTES {
            return None;
        }
        let find_index = |id: &str| search_rows(self.rows, &create_sort_key(id.trim())).ok();
        RANGE_SEPARATORS
            .into_iter()
            .flat_map(|separator| text.match_indices(separator))
            .filter_map(|(offset, separator)| {
                let first_index = find_index(&text[..offset])?;
                let last_index = find_index(&text[offset + separator.len()..])?;
                Some(first_index..=last_index)
            })
            .find(|range| !range.is_empty())
    }
}
