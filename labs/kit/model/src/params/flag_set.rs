use super::choice::Choice;

/// The value of a [`ParamKind::Flags`](crate::ParamKind::Flags) parameter: bit `i` is choice `i`.
/// A flag is given as that index, or as a variant of a [`choices!`](crate::choices) enum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FlagSet(pub u64);

impl FlagSet {
    pub const EMPTY: Self = Self(0);

    /// The set that contains all of `choices`.
    pub const fn from_choices(choices: &[Choice]) -> Self {
        Self(u64::MAX >> (64 - choices.len()))
    }

    #[inline]
    pub fn contains(self, flag: impl Into<usize>) -> bool {
        self.0 >> flag.into() & 1 == 1
    }

    #[inline]
    pub fn with_flag(self, flag: impl Into<usize>, is_enabled: bool) -> Self {
        let index = flag.into();
        Self(self.0 & !(1 << index) | u64::from(is_enabled) << index)
    }

    pub(crate) fn parse(choices: &[Choice], text: &str) -> Option<Self> {
        text.split(',')
            .map(str::trim)
            .try_fold(Self::EMPTY, |flags, token| {
                let (value, is_enabled) = token
                    .strip_prefix('-')
                    .map_or((token, true), |value| (value, false));
                match choices
                    .iter()
                    .position(|choice| choice.value.eq_ignore_ascii_case(value))
                {
                    Some(index) => Some(flags.with_flag(index, is_enabled)),
                    None if token.eq_ignore_ascii_case("all") => Some(Self::from_choices(choices)),
                    None => token.eq_ignore_ascii_case("none").then_some(Self::EMPTY),
                }
            })
    }

    /// The canonical string form: `none`, `all`, or the values of the enabled `choices`.
    pub fn to_param_value(self, choices: &[Choice]) -> String {
        if self == Self::EMPTY {
            return "none".to_owned();
        }
        if self == Self::from_choices(choices) {
            return "all".to_owned();
        }
        let enabled = choices
            .iter()
            .enumerate()
            .filter(|(index, _)| self.contains(*index));
        enabled
            .map(|(_, choice)| choice.value)
            .collect::<Vec<_>>()
            .join(",")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn to_param_value_canonicalizes_equivalent_inputs() {
        let choices = ["a", "b", "c"].map(|value| Choice { value, label: "" });
        let actual = ["C, a", "all,-b", "a,b,c", "NONE", "a,-a", "d", ""].map(|text| {
            FlagSet::parse(&choices, text)
                .map_or("?".to_owned(), |flags| flags.to_param_value(&choices))
        });
        assert_eq!(actual, ["a,c", "a,c", "all", "none", "none", "?", "?"]);
    }
}
