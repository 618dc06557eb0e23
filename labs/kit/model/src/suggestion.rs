use std::borrow::Cow;

use crate::Param;

/// A parameter and its new value.
pub type ParamChange = (&'static Param, String);

/// What a lab's primary button does: cause a failure in a healthy run, or fix a failing run.
#[derive(Clone, Debug)]
pub struct Suggestion<Details> {
    pub label: Cow<'static, str>,
    pub is_fix: bool,
    pub changes: Vec<ParamChange>,
    /// Lab-specific effects, such as actions to apply or a time to seek to.
    pub details: Details,
}
