//! Recognises the header of a task table, and selects the cells of its rows.

use enum_map::{Enum, EnumMap};

#[derive(Clone, Copy, Enum)]
pub(super) enum Column {
    Id,
    Title,
    Dependencies,
    Status,
    RowNumber,
}

impl Column {
    /// The accepted header texts, in order of priority.
    fn get_header_names(self) -> &'static [&'static str] {
        match self {
            Self::Id => &["id", "task id", "#"],
            Self::Title => &["title", "task", "name", "description"],
            Self::Dependencies => &[
                "deps",
                "dependencies",
                "depends on",
                "depends",
                "blocked by",
                "needs",
                "requires",
            ],
            Self::Status => &["status", "state"],
            Self::RowNumber => &["#"],
        }
    }
}

/// The header row of a task table.
pub(super) struct Header {
    pub line_number: usize,
    cell_indexes: EnumMap<Column, Option<usize>>,
    /// Whether a non-empty cell is not one of the [`Column`]s.
    pub has_unknown_column: bool,
}

impl Header {
    /// Returns `None` unless `cells` names an ID column, and a dependency or status column.
    pub fn parse(cells: &[String], line_number: usize) -> Option<Self> {
        let find_cell = |name: &&str| {
            cells
                .iter()
                .position(|cell| cell.eq_ignore_ascii_case(name))
        };
        let cell_indexes =
            EnumMap::from_fn(|column: Column| column.get_header_names().iter().find_map(find_cell));
        let has_unknown_column = cells.iter().enumerate().any(|(index, cell)| {
            !cell.is_empty() && !cell_indexes.as_slice().contains(&Some(index))
        });
        let header = Self {
            line_number,
            cell_indexes,
            has_unknown_column,
        };
        let is_task_table = header.has_column(Column::Id)
            && (header.has_column(Column::Dependencies) || header.has_column(Column::Status));
        is_task_table.then_some(header)
    }

    pub fn has_column(&self, column: Column) -> bool {
        self.cell_indexes[column].is_some()
    }

    /// The text of `column` in a row of this table. It is empty if the column or cell is absent.
    pub fn get_cell<'a>(&self, cells: &'a [String], column: Column) -> &'a str {
        self.cell_indexes[column]
            .and_then(|index| cells.get(index))
            .map_or("", String::as_str)
    }
}
