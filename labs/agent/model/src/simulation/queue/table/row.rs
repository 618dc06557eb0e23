//! Task rows before their dependencies are resolved.

use crate::simulation::queue::plan::Task;

/// A task whose dependencies are still the text of its cell.
pub(super) struct TaskRow {
    /// The sort key of the task's ID.
    pub key: String,
    /// The sort keys of its row number, its title and an ID at the start of its title.
    pub alias_keys: [String; 3],
    pub line_number: usize,
    /// Identifies the table that contains the row.
    pub header_line_number: usize,
    pub task: Task,
    pub dependency_text: String,
}

/// Binary search for `key` in `rows`, which is sorted by key.
pub(super) fn search_rows(rows: &[TaskRow], key: &str) -> Result<usize, usize> {
    rows.binary_search_by(|row| row.key.as_str().cmp(key))
}

/// A key that sorts IDs in natural order: T5.1a, T5.1b, T5.2, T5.10. Each number is prefixed with
/// its length. Surrounding punctuation is ignored, so `#3` and `[3]` have the key of `3`.
pub(super) fn create_sort_key(id: &str) -> String {
    let mut key = String::new();
    let mut remainder = id.trim_matches(['#', '[', ']', '(', ')', '.', ':', '*', '`']);
    while let Some(character) = remainder.chars().next() {
        let digit_count = remainder.bytes().take_while(u8::is_ascii_digit).count();
        if digit_count == 0 {
            key.push(character.to_ascii_lowercase());
            remainder = &remainder[character.len_utf8()..];
        } else {
            key += &format!("{:02}{}", digit_count.min(99), &remainder[..digit_count]);
            remainder = &remainder[digit_count..];
        }
    }
    key
}
