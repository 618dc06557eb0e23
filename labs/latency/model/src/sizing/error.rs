use latency_logs::LogError;

/// Why a file cannot be replayed with the current settings.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ReplayError {
    #[error(transparent)]
    Log(#[from] LogError),
    /// The file was parsed with other field names than the settings have.
    #[error("it is being read again with other fields.")]
    ReimportPending,
    #[error(
        "every time is a whole minute, which is too coarse to size a limiter. Export the times \
         with their seconds, or set stamps=spread if the seconds are right."
    )]
    MinuteResolution,
    #[error(
        "per=client needs a client field, and none was detected. Set client_field. \
         {available_paths}"
    )]
    MissingClientField {
        /// A message that lists the file's fields.
        available_paths: String,
    },
    #[error(
        "line {line_number}: the client's name is not UTF-8, so different clients may read as \
         one. Save the file as UTF-8."
    )]
    UndecodableClient { line_number: u64 },
}
