//! The six ways in which a call can fail.

use strum::{IntoStaticStr, VariantArray};

use super::language_model::LanguageModel;
use super::workflow::Call;

/// Faults are sampled in the order of their declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
pub(super) enum Fault {
    #[strum(serialize = "OpenAI 5xx")]
    OpenAiError,
    #[strum(serialize = "Anthropic 5xx")]
    AnthropicError,
    #[strum(serialize = "Rate limit")]
    RateLimit,
    #[strum(serialize = "Time-out")]
    Timeout,
    #[strum(serialize = "Invented tool name")]
    UnknownTool,
    #[strum(serialize = "Network error")]
    NetworkError,
}

impl Fault {
    pub fn get_name(self) -> &'static str {
        self.into()
    }

    /// The probability of this fault in one call.
    pub fn get_rate_ppm(self) -> u64 {
        match self {
            Self::OpenAiError => 4_000,
            Self::AnthropicError => 6_000,
            Self::RateLimit => 11_000,
            Self::Timeout => 9_000,
            Self::UnknownTool => 3_000,
            Self::NetworkError => 2_000,
        }
    }

    /// Whether `call` involves the component that causes this fault.
    pub fn can_affect(self, call: Call) -> bool {
        match self {
            Self::OpenAiError | Self::RateLimit => {
                matches!(call, Call::Model(_, LanguageModel::Gpt))
            }
            Self::AnthropicError => matches!(call, Call::Model(_, LanguageModel::Haiku)),
            Self::Timeout => matches!(call, Call::Tool(_)),
            Self::UnknownTool => matches!(call, Call::Model(..)),
            Self::NetworkError => true,
        }
    }
}
