//! Front matter values, independent of their syntax. A scalar keeps its source text, so `3.10` is
//! not `3.1`.

use std::collections::HashMap;

/// Fields by lowercase name.
pub type Fields = HashMap<String, Field>;

pub struct Field {
    pub value: Value,
    pub line: usize,
    /// Whether it is a YAML scalar with no quotes.
    pub is_plain_yaml: bool,
}

pub enum Value {
    /// Trimmed. Null is empty.
    Text(String),
    List(Vec<Value>),
    Table(Fields),
}

impl Value {
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self {
            Some(text)
        } else {
            None
        }
    }

    pub fn as_table(&self) -> Option<&Fields> {
        if let Self::Table(fields) = self {
            Some(fields)
        } else {
            None
        }
    }

    pub fn from_text(text: &str) -> Self {
        Self::Text(text.trim().to_owned())
    }
}
