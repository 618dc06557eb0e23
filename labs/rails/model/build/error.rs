use thiserror::Error;

pub type Result<T> = std::result::Result<T, DataError>;

/// Why the data file is invalid.
#[derive(Debug, Error)]
pub enum DataError {
    #[error("{key}: {cause}")]
    InKey { key: String, cause: Box<DataError> },
    /// A syntax error, or a key that is unknown, missing or of the wrong type.
    #[error(transparent)]
    Toml(Box<toml::de::Error>),
    #[error("expected {expected}, not {actual}")]
    InvalidValue { expected: String, actual: String },
    #[error("{0} (or a window, such as \"7 days\")")]
    InvalidRecourse(Box<DataError>),
    #[error("id: another rail has it")]
    DuplicateId,
    #[error("id: expected a lower-case word")]
    InvalidId,
    #[error("url: expected an https address")]
    InvalidUrl,
    #[error("from: {key:?} is not among the sources")]
    UnknownSource { key: String },
    #[error("from: a value needs a source, if only \"unverified\"")]
    MissingSource,
    #[error("max: it is below min")]
    MaxBelowMin,
    #[error("only the last tier must be for everyone")]
    MisplacedDefaultTier,
    #[error("a transfer has \"none\"")]
    TransferSettlement,
    #[error("windows must be rising times, the last of them after closing")]
    InvalidWindows,
    #[error("posting must be a time, as \"2 h\"")]
    InvalidPosting,
    #[error("expected a day")]
    PartialHolidayDate,
}

impl DataError {
    pub fn new_invalid_value(expected: &str, actual: &str) -> Self {
        Self::InvalidValue {
            expected: expected.to_owned(),
            actual: format!("{actual:?}"),
        }
    }
}

impl From<toml::de::Error> for DataError {
    fn from(error: toml::de::Error) -> Self {
        Self::Toml(Box::new(error))
    }
}

pub trait KeyContext {
    /// Prefixes an error's message with `key`.
    fn with_key(self, key: &str) -> Self;
}

impl<T> KeyContext for Result<T> {
    fn with_key(self, key: &str) -> Self {
        self.map_err(|cause| DataError::InKey {
            key: key.to_owned(),
            cause: Box::new(cause),
        })
    }
}
