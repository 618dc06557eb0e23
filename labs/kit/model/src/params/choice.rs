/// One option of a [`ParamKind::Choice`](crate::ParamKind::Choice) or
/// [`ParamKind::Flags`](crate::ParamKind::Flags) parameter.
#[derive(Debug)]
pub struct Choice {
    /// The string form in URLs, attributes and reports.
    pub value: &'static str,
    pub label: &'static str,
}

/// An enum declared with [`choices!`](crate::choices).
pub trait ChoiceEnum: Copy {
    /// The variant whose [`Choice::value`] is `value`.
    fn from_value(value: &str) -> Option<Self>;
}

/// Declares an enum together with the [`Choice`]s of the parameter that selects it. It derives
/// `Clone`, `Copy`, `Debug`, `Eq`, `Ord` and `Hash`; other derives may be written above it.
///
/// ```
/// kit_model::choices! {
///     pub enum Gauge {
///         Narrow = "narrow": "Narrow gauge",
///         Standard = "standard": "Standard gauge",
///     }
/// }
/// assert_eq!(Gauge::ALL[1], Gauge::Standard);
/// assert_eq!(Gauge::CHOICES[1].value, "standard");
/// assert_eq!(Gauge::Narrow.get_label(), "Narrow gauge");
/// assert_eq!(usize::from(Gauge::Standard), 1);
/// ```
#[macro_export]
macro_rules! choices {
    (
        $(#[$attribute:meta])*
        pub enum $name:ident { $($variant:ident = $value:literal: $label:literal,)+ }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $(#[doc = $label] $variant),+ }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];
            pub const CHOICES: &[$crate::Choice] =
                &[$($crate::Choice { value: $value, label: $label }),+];

            /// The string form in URLs, attributes and reports.
            pub const fn get_value(self) -> &'static str {
                Self::CHOICES[self as usize].value
            }

            pub const fn get_label(self) -> &'static str {
                Self::CHOICES[self as usize].label
            }
        }

        impl $crate::ChoiceEnum for $name {
            fn from_value(value: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|variant| variant.get_value() == value)
            }
        }

        impl From<$name> for usize {
            #[inline]
            fn from(variant: $name) -> usize {
                variant as usize
            }
        }
    };
}
