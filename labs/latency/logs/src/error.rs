use thiserror::Error;

/// Why a file was rejected. Text from the file is stored as an excerpt.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum LogError {
    #[error("it is empty.")]
    Empty,
    #[error("it is not UTF-8 text. If it is compressed, unpack it first.")]
    Binary,
    #[error("its first line is longer than 1 MB. A log is text, with one request a line.")]
    FirstLineTooLong,
    #[error("JSON must have one whole object on each line.")]
    MultilineJson,
    #[error(
        "it is not an access log, and no header row has a column named \"{time_field}\". It \
         begins \"{first_line}\". Set time_field to the name of the time column."
    )]
    UnknownFormat {
        time_field: String,
        first_line: String,
    },
    #[error(
        "its objects need a key such as \"time\" or \"timestamp\", or set time_field. \
         {available_paths}"
    )]
    MissingTimeField { available_paths: String },
    #[error(
        "\"{path}\" may be a duration, and \"{other_path}\" the time. Set time_field to the field \
         with each request's time. {available_paths}"
    )]
    PossibleDuration {
        path: String,
        other_path: String,
        available_paths: String,
    },
    #[error(
        "\"{path}\" may be the date of something else, and \"{other_path}\" the time. Set \
         time_field to the field with each request's time. {available_paths}"
    )]
    PossibleUnrelatedDate {
        path: String,
        other_path: String,
        available_paths: String,
    },
    #[error("{param_name} is \"{field_name}\", but no line has a value there. {available_paths}")]
    EmptyField {
        param_name: &'static str,
        field_name: String,
        available_paths: String,
    },
    #[error("line {line_number}: more cells than the header has. Write decimals with a point.")]
    SurplusCells { line_number: u64 },
    #[error(
        "\"{number}\" may have a thousands separator. Write decimals with a point, and no \
         separators."
    )]
    AmbiguousSeparator { number: String },
    #[error("it holds more than 20 million requests. Take a shorter part of it.")]
    TooManyRequests,
    #[error("it was cut short in line {line_number}. Copy it again, or delete that last line.")]
    Truncated { line_number: u64 },
    #[error("there are no rows under the header.")]
    NoRows,
    #[error("{first_example}")]
    AllLinesSkipped { first_example: String },
    #[error(
        "lines {earliest_line} and {latest_line} are more than 10 years apart. Delete the wrong \
         one, or check their units."
    )]
    SpanTooLong {
        earliest_line: u64,
        latest_line: u64,
    },
    #[error(
        "\"{path}\" may hold a spreadsheet's dates, which count days. Export them as \
         2027-01-31 12:00:00, or set time_field to that name if they count seconds."
    )]
    PossibleSerialDates { path: String },
}
