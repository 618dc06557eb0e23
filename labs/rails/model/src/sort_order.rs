//! The keys that the table is sorted by.

use std::cmp::Ordering;

use crate::column::Column;
use crate::payment::Payment;
use crate::rail::Rail;

const MAX_KEYS: usize = 3;

/// A column and its direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SortKey {
    pub column: Column,
    pub is_descending: bool,
}

/// One to three keys, each on a different column, in descending priority.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SortOrder {
    pub keys: Vec<SortKey>,
}

impl SortKey {
    /// The direction as a value of `aria-sort`.
    pub fn get_direction_name(self) -> &'static str {
        if self.is_descending {
            "descending"
        } else {
            "ascending"
        }
    }

    /// A cell with no sort value is last in either direction.
    fn compare_rails(self, left: &Rail, right: &Rail, payment: Payment) -> Ordering {
        let left = self.column.create_cell(left, payment).sort_value;
        let right = self.column.create_cell(right, payment).sort_value;
        match (left, right) {
            (Some(left), Some(right)) if self.is_descending => right.cmp(&left),
            (Some(left), Some(right)) => left.cmp(&right),
            _ => left.is_none().cmp(&right.is_none()),
        }
    }
}

impl SortOrder {
    /// Ascending by `column` alone.
    pub fn from_column(column: Column) -> Self {
        Self {
            keys: vec![SortKey {
                column,
                is_descending: false,
            }],
        }
    }

    /// Parses `credit,-fee`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut order = Self { keys: Vec::new() };
        for token in text.split(',').map(str::trim) {
            let name = token.strip_prefix('-').unwrap_or(token);
            let column = *Column::ALL
                .iter()
                .find(|column| column.get_value().eq_ignore_ascii_case(name))?;
            if order.find_key_index(column).is_some() || order.keys.len() == MAX_KEYS {
                return None;
            }
            order.keys.push(SortKey {
                column,
                is_descending: token.starts_with('-'),
            });
        }
        Some(order)
    }

    /// `credit,-fee`.
    pub fn to_param_value(&self) -> String {
        let tokens = self.keys.iter().map(|key| {
            let sign = if key.is_descending { "-" } else { "" };
            format!("{sign}{}", key.column.get_value())
        });
        tokens.collect::<Vec<_>>().join(",")
    }

    /// `time to credit, ascending, then fee, descending`.
    pub fn format_description(&self) -> String {
        let descriptions = self.keys.iter().map(|key| {
            let label = key.column.get_label().to_ascii_lowercase();
            format!("{label}, {}", key.get_direction_name())
        });
        descriptions.collect::<Vec<_>>().join(", then ")
    }

    pub fn find_key_index(&self, column: Column) -> Option<usize> {
        self.keys.iter().position(|key| key.column == column)
    }

    /// Makes `column` the only key. Its direction is reversed if it was the first key.
    pub fn with_only_key(self, column: Column) -> Self {
        let is_descending = self
            .keys
            .first()
            .is_some_and(|key| key.column == column && !key.is_descending);
        Self {
            keys: vec![SortKey {
                column,
                is_descending,
            }],
        }
    }

    /// Reverses `column` if it is a key, and otherwise appends it. A fourth key replaces the third.
    pub fn with_added_key(mut self, column: Column) -> Self {
        if let Some(index) = self.find_key_index(column) {
            self.keys[index].is_descending = !self.keys[index].is_descending;
        } else {
            self.keys.truncate(MAX_KEYS - 1);
            self.keys.push(SortKey {
                column,
                is_descending: false,
            });
        }
        self
    }

    /// The sort is stable. Fees are compared on `payment`.
    pub fn sort_rails(&self, rails: &mut [&Rail], payment: Payment) {
        rails.sort_by(|left, right| {
            self.keys
                .iter()
                .map(|key| key.compare_rails(left, right, payment))
                .find(|ordering| ordering.is_ne())
                .unwrap_or(Ordering::Equal)
        });
    }
}
