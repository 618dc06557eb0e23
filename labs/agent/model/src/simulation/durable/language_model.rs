//! The language models that the workflow calls.

use agent_traces::NanoUsd;
use enum_map::Enum;
use kit_model::Nanos;
use strum::IntoStaticStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum, IntoStaticStr)]
pub(super) enum LanguageModel {
    #[strum(serialize = "GPT-5")]
    Gpt,
    #[strum(serialize = "Haiku 4.5")]
    Haiku,
    #[strum(serialize = "Llama 3.3")]
    Llama,
}

impl LanguageModel {
    pub fn get_name(self) -> &'static str {
        self.into()
    }

    pub fn get_mean_latency(self) -> Nanos {
        match self {
            Self::Gpt => Nanos::from_millis(2_500),
            Self::Haiku => Nanos::from_millis(1_000),
            Self::Llama => Nanos::from_millis(2_000),
        }
    }

    /// Sub-agents are given a third of the planner's `context_tokens`.
    pub fn get_input_tokens(self, context_tokens: u64) -> u64 {
        match self {
            Self::Gpt => context_tokens,
            Self::Haiku | Self::Llama => context_tokens / 3,
        }
    }

    pub fn get_output_tokens(self) -> u64 {
        match self {
            Self::Gpt => 400,
            Self::Haiku => 100,
            Self::Llama => 200,
        }
    }

    /// The model's cost in one run without faults, as the source article reports it.
    pub fn get_baseline_cost(self) -> NanoUsd {
        match self {
            Self::Gpt => NanoUsd(14_000_000),
            Self::Haiku => NanoUsd(2_000_000),
            Self::Llama => NanoUsd(800_000),
        }
    }
}
