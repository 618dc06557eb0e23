use kit_model::format::format_excerpt;

/// A problem in a VCD file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line_number}: {kind}")]
pub struct VcdError {
    /// From 1.
    pub line_number: u64,
    pub kind: VcdErrorKind,
}

/// `InvalidTime` and `UnknownToken` skip one token. The other kinds reject the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum VcdErrorKind {
    #[error("\"{}\" is not a later time", format_excerpt(token))]
    InvalidTime { token: String },
    #[error("\"{}\" is neither a time nor a value", format_excerpt(token))]
    UnknownToken { token: String },
    #[error("\"{}\" is not a timescale such as 100 ns", format_excerpt(timescale))]
    InvalidTimescale { timescale: String },
    #[error("the header has no $timescale")]
    MissingTimescale,
    #[error("a recording may have at most {max_count} one-bit wires")]
    TooManyWires { max_count: usize },
    #[error("the file ends with no $enddefinitions, so it is not a VCD recording in plain text")]
    MissingEndDefinitions,
    #[error("the file ends, and no one-bit wire has changed level")]
    NoEdges,
}
