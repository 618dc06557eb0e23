use crate::format::format_excerpt;

/// A parameter name or value that a lab does not accept.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParamError {
    #[error("{name} must be {expected}, not \"{}\".", format_excerpt(actual))]
    InvalidValue {
        name: &'static str,
        /// A description of the valid values.
        expected: String,
        actual: String,
    },
    #[error("A parameter's name must be one of {}, not \"{}\".", valid_names.join(", "), format_excerpt(name))]
    UnknownName {
        name: String,
        valid_names: Vec<&'static str>,
    },
}
