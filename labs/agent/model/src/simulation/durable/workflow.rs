//! The debt collection workflow: its six steps and 30 calls.

use std::sync::LazyLock;

use agent_traces::NanoUsd;
use enum_map::{Enum, EnumMap};
use strum::IntoStaticStr;

use super::language_model::LanguageModel::{self, Gpt, Haiku, Llama};
use super::tool::Tool;

const PLANNER_ACTOR: &str = "Planner";
pub(super) const RESEARCHER_ACTOR: &str = "Researcher";
const DRAFTER_ACTOR: &str = "Drafter";

/// The size of the system prompt and the goal.
pub(super) const INITIAL_CONTEXT_TOKENS: u64 = 2_400;
pub(super) const CALL_COUNT: usize = 30;

/// The steps of a durable run, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Enum, IntoStaticStr)]
pub enum WorkflowStep {
    #[strum(serialize = "Read loan")]
    ReadLoan,
    Research,
    Draft,
    Send,
    Watch,
    #[strum(serialize = "Follow up")]
    FollowUp,
}

impl WorkflowStep {
    pub fn get_name(self) -> &'static str {
        self.into()
    }

    pub(super) fn get_status_message(self) -> &'static str {
        match self {
            Self::ReadLoan => "A simulated agent is chasing a late loan. First it reads the loan.",
            Self::Research => {
                "The agent looks up the borrower's history, writing each step to a log."
            }
            Self::Draft => {
                "A simulated agent is drafting one reminder to a borrower, and logs every step."
            }
            Self::Send => {
                "A simulated agent sends a borrower a reminder. It should arrive exactly once."
            }
            Self::Watch => "The agent watches for the borrower's reply.",
            Self::FollowUp => "The agent books a follow-up.",
        }
    }

    /// The probability that the planner escalates the run in this step. Assumed.
    pub(super) fn get_escalation_ppm(self) -> u64 {
        match self {
            Self::ReadLoan | Self::Send => 1_000,
            Self::Research => 2_000,
            Self::Draft => 4_000,
            Self::Watch => 12_000,
            Self::FollowUp => 3_000,
        }
    }

    /// The index in [`CALLS`] of the step's first call.
    pub(super) fn get_first_call_index(self) -> usize {
        CALLS
            .iter()
            .position(|(step, _)| *step == self)
            .expect("every step has a call")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Call {
    /// The calling actor, and its model.
    Model(&'static str, LanguageModel),
    Tool(Tool),
}

/// Each call with its step. Every step starts with a call by the planner.
pub(super) static CALLS: [(WorkflowStep, Call); CALL_COUNT] = {
    use WorkflowStep::{Draft, FollowUp, ReadLoan, Research, Send, Watch};
    [
        (ReadLoan, Call::Model(PLANNER_ACTOR, Gpt)),
        (ReadLoan, Call::Tool(Tool::ReadBorrower)),
        (Research, Call::Model(PLANNER_ACTOR, Gpt)),
        (Research, Call::Model(RESEARCHER_ACTOR, Haiku)),
        (Research, Call::Tool(Tool::ReadLoanHistory)),
        (Research, Call::Model(RESEARCHER_ACTOR, Llama)),
        (Research, Call::Tool(Tool::ReadChatHistory)),
        (Research, Call::Model(RESEARCHER_ACTOR, Llama)),
        (Research, Call::Tool(Tool::ReadEpisodes)),
        (Research, Call::Model(RESEARCHER_ACTOR, Llama)),
        (Research, Call::Model(RESEARCHER_ACTOR, Haiku)),
        (Draft, Call::Model(PLANNER_ACTOR, Gpt)),
        (Draft, Call::Model(DRAFTER_ACTOR, Haiku)),
        (Draft, Call::Tool(Tool::ReadTemplate)),
        (Draft, Call::Model(DRAFTER_ACTOR, Llama)),
        (Draft, Call::Model(DRAFTER_ACTOR, Haiku)),
        (Draft, Call::Model(DRAFTER_ACTOR, Llama)),
        (Send, Call::Model(PLANNER_ACTOR, Gpt)),
        (Send, Call::Tool(Tool::SendMessage)),
        (Watch, Call::Model(PLANNER_ACTOR, Gpt)),
        (Watch, Call::Tool(Tool::ReadDeliveryStatus)),
        (Watch, Call::Model(RESEARCHER_ACTOR, Haiku)),
        (Watch, Call::Model(RESEARCHER_ACTOR, Llama)),
        (Watch, Call::Model(PLANNER_ACTOR, Haiku)),
        (FollowUp, Call::Model(PLANNER_ACTOR, Gpt)),
        (FollowUp, Call::Model(DRAFTER_ACTOR, Llama)),
        (FollowUp, Call::Tool(Tool::ScheduleFollowUp)),
        (FollowUp, Call::Model(DRAFTER_ACTOR, Llama)),
        (FollowUp, Call::Model(PLANNER_ACTOR, Haiku)),
        (FollowUp, Call::Model(PLANNER_ACTOR, Gpt)),
    ]
};

/// The tokens that each model uses in a run without faults.
static BASELINE_TOKENS: LazyLock<EnumMap<LanguageModel, u64>> = LazyLock::new(|| {
    let mut totals = EnumMap::<LanguageModel, u64>::default();
    let mut context_tokens = INITIAL_CONTEXT_TOKENS;
    for (_, call) in CALLS {
        match call {
            Call::Tool(tool) => context_tokens += tool.get_spec().result_tokens,
            Call::Model(_, model) => {
                totals[model] += model.get_input_tokens(context_tokens) + model.get_output_tokens();
                context_tokens += model.get_output_tokens();
            }
        }
    }
    totals
});

/// The cost of `token_count` tokens, rounded to the nearest unit. The price is scaled so that a run
/// without faults costs [`LanguageModel::get_baseline_cost`].
pub(super) fn compute_token_cost(model: LanguageModel, token_count: u64) -> NanoUsd {
    let baseline_tokens = BASELINE_TOKENS[model];
    NanoUsd((model.get_baseline_cost().0 * token_count + baseline_tokens / 2) / baseline_tokens)
}
