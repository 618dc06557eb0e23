use enum_map::{Enum, EnumMap};
use kit_model::format::format_excerpt;

const MAX_EXAMPLES: usize = 5;

/// Why a line could not be parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum)]
pub enum SkipReason {
    WrongFormat,
    Truncated,
    TooLong,
    InvalidTime,
    InvalidCost,
}

impl SkipReason {
    fn get_label(self) -> &'static str {
        match self {
            Self::WrongFormat => "another format",
            Self::Truncated => "cut short",
            Self::TooLong => "too long",
            Self::InvalidTime => "no readable time",
            Self::InvalidCost => "no readable cost",
        }
    }

    /// The text that precedes the excerpt in an example.
    fn get_explanation(self) -> &'static str {
        match self {
            Self::WrongFormat => "it is not in the format of the other lines:",
            Self::Truncated => "it stops partway:",
            Self::TooLong => "it is longer than 1 MB:",
            Self::InvalidTime => {
                "time must be in seconds, from 0, or a date such as 2027-01-31T12:00:00Z, not"
            }
            Self::InvalidCost => "cost must be a whole number of tokens, not",
        }
    }
}

/// The lines that could not be parsed.
#[derive(Debug, Default, PartialEq)]
pub struct SkippedLines {
    counts: EnumMap<SkipReason, u64>,
    /// Messages for the first few, each with its line number, reason and an excerpt.
    pub examples: Vec<String>,
}

impl SkippedLines {
    pub fn get_total_count(&self) -> u64 {
        self.counts.values().sum()
    }

    /// The label and line count of each reason that occurred.
    pub fn list_reasons(&self) -> Vec<(&'static str, u64)> {
        self.counts
            .iter()
            .filter(|(_, count)| **count > 0)
            .map(|(reason, count)| (reason.get_label(), *count))
            .collect()
    }

    pub(crate) fn add_line(&mut self, line_number: u64, reason: SkipReason, text: &str) {
        self.counts[reason] += 1;
        if self.examples.len() < MAX_EXAMPLES {
            let explanation = reason.get_explanation();
            let excerpt = format_excerpt(text);
            self.examples
                .push(format!("line {line_number}: {explanation} \"{excerpt}\"."));
        }
    }
}
