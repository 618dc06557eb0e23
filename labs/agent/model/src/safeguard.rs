//! Every safeguard, with the preset that demonstrates the failure that it prevents.

use enum_map::Enum;
use kit_model::{Choice, Preset, choices};

use crate::choices::{Incident, System};
use crate::presets::{COMMIT_PER_TASK, UNGUARDED_FLEET, UNGUARDED_QUEUE};

/// The scenario in which a safeguard applies.
#[derive(Clone, Copy, Debug)]
pub struct SafeguardSpec {
    pub system: System,
    /// The incident that the safeguard handles, or `Incident::None` if it applies to every run.
    pub incident: Incident,
    /// Selects `system` and `incident`, and disables only this safeguard.
    pub preset: &'static Preset,
}

/// Declares [`Safeguard`], and the choices and presets that have one element for each variant.
macro_rules! safeguards {
    ($(
        $variant:ident = $name:literal: $label:literal {
            system: $system:ident,
            incident: $incident:ident,
            preset_label: $preset_label:literal,
            preset_description: $preset_description:literal,
        }
    )+) => {
        choices! {
            /// A mechanism that prevents one type of violation.
            #[derive(Enum)]
            pub enum Safeguard { $($variant = $name: $label,)+ }
        }

        /// The values of the `fork` parameter.
        pub(crate) const FORK_CHOICES: &[Choice] = &[
            $(Choice { value: $name, label: $label },)+
            Choice { value: "none", label: "Nothing" },
        ];

        /// The preset of each safeguard in declaration order, then the featured presets.
        pub(crate) const PRESETS: &[Preset] = &[
            $(Preset {
                name: $name,
                label: $preset_label,
                description: $preset_description,
                values: &[
                    ("system", System::$system.get_value()),
                    ("incident", Incident::$incident.get_value()),
                    ("safeguards", concat!("all,-", $name)),
                ],
            },)+
            COMMIT_PER_TASK,
            UNGUARDED_QUEUE,
            UNGUARDED_FLEET,
        ];

        impl Safeguard {
            pub fn get_spec(self) -> SafeguardSpec {
                let (system, incident) = match self {
                    $(Self::$variant => (System::$system, Incident::$incident),)+
                };
                SafeguardSpec { system, incident, preset: &PRESETS[usize::from(self)] }
            }
        }
    };
}

safeguards! {
    Resume = "resume": "Resume from the log" {
        system: Durable,
        incident: Crash,
        preset_label: "Messaged twice",
        preset_description:
            "A retry replays the last step. Its new wording makes a new key, so the message goes out again.",
    }
    Keys = "keys": "Idempotency keys" {
        system: Durable,
        incident: SlowSend,
        preset_label: "Sent again after a time-out",
        preset_description:
            "A call that timed out may have worked. Only a key lets the tool recognise the repeat.",
    }
    Retries = "retries": "Retry twice" {
        system: Durable,
        incident: Flaky,
        preset_label: "One error ends the run",
        preset_description:
            "A run of 30 calls needs all 30 to work.",
    }
    Strict = "strict": "Strict retry" {
        system: Durable,
        incident: UnknownTool,
        preset_label: "An invented tool",
        preset_description:
            "A tool name that does not exist is its own kind of failure, retried on a stricter model.",
    }
    Timeouts = "timeouts": "Tool time-outs" {
        system: Durable,
        incident: SlowSend,
        preset_label: "A call that hangs",
        preset_description:
            "Without a time-out, one silent call holds the run until its connection drops.",
    }
    Breaker = "breaker": "Circuit breaker" {
        system: Durable,
        incident: Outage,
        preset_label: "Retries into an outage",
        preset_description:
            "Quick retries are all spent before the service is back. An open breaker keeps the last one.",
    }
    Capabilities = "capabilities": "Capability checks" {
        system: Durable,
        incident: BulkExport,
        preset_label: "Every borrower exported",
        preset_description:
            "The dispatcher checks what the actor may do, before any tool runs.",
    }
    Caps = "caps": "Caps on amounts" {
        system: Durable,
        incident: Payout,
        preset_label: "Money paid out",
        preset_description:
            "This actor's cap on payouts is zero, so any amount needs a person.",
    }
    Stuck = "stuck": "Stuck after three" {
        system: Durable,
        incident: UnusablePlan,
        preset_label: "Plans that go nowhere",
        preset_description:
            "Three plans in a row with no usable action send the run to a person.",
    }
    Quarantine = "quarantine": "Quarantine" {
        system: Durable,
        incident: Injection,
        preset_label: "An attack retried",
        preset_description:
            "Retrying a hostile call gives it more chances to get through.",
    }
    Hold = "hold": "Hold escalated runs" {
        system: Durable,
        incident: Dispute,
        preset_label: "Resumed behind your back",
        preset_description:
            "Queues redeliver. Only a person should restart a run that was handed to a person.",
    }
    Budget = "budget": "Budget cap" {
        system: Durable,
        incident: Spike,
        preset_label: "A runaway bill",
        preset_description:
            "Each lookup in the loop is valid, so only the cost shows that something is wrong.",
    }
    Summary = "summary": "Summarise at 32k tokens" {
        system: Durable,
        incident: LongHistory,
        preset_label: "The context overflows",
        preset_description:
            "The run's own notes grow with every result, until they no longer fit.",
    }
    Episodes = "episodes": "Last 20 episodes" {
        system: Durable,
        incident: Promise,
        preset_label: "A promise forgotten",
        preset_description:
            "What happened in earlier runs is in a table, and has to be read.",
    }
    PromptHash = "prompt-hash": "Stamp the prompt's hash" {
        system: Durable,
        incident: Regression,
        preset_label: "Which prompt was it?",
        preset_description:
            "A bad run can only be reproduced under the prompt that it ran with.",
    }
    Region = "region": "Models in the region" {
        system: Durable,
        incident: None,
        preset_label: "An ocean on every call",
        preset_description:
            "A fifth of a second on each model call adds up to seconds on each run.",
    }
    Parking = "parking": "Sleep in the database" {
        system: Durable,
        incident: Saga,
        preset_label: "A saga that never wakes",
        preset_description:
            "A run that waits for days outlives any worker.",
    }
    Clock = "clock": "Orchestrator keeps time" {
        system: Durable,
        incident: Saga,
        preset_label: "Chased too early",
        preset_description:
            "Give the model the time elapsed. From raw timestamps it inherits every wrong clock.",
    }
    Handoff = "handoff": "Handoff notes" {
        system: Queue,
        incident: None,
        preset_label: "Drift compounds",
        preset_description:
            "One agent learns that the spec is stale. Without a note, the next builds on the spec.",
    }
    Verify = "verify": "Verify gate" {
        system: Queue,
        incident: None,
        preset_label: "Broken tests on main",
        preset_description:
            "Nobody reads the code overnight, so the gate is the only check that always runs.",
    }
    SecondReview = "second-review": "Second-model review" {
        system: Queue,
        incident: None,
        preset_label: "Bugs that tests miss",
        preset_description:
            "A reader with a fresh context sees what the author assumed.",
    }
    Precondition = "precondition": "Nothing in progress first" {
        system: Queue,
        incident: None,
        preset_label: "A row left in progress",
        preset_description:
            "An agent quits before flipping its row. Unnoticed, that row strands all that depends on it.",
    }
    Healing = "healing": "Heal abandoned rows" {
        system: Queue,
        incident: None,
        preset_label: "Woken for bookkeeping",
        preset_description:
            "The work is in the tree. The orchestrator can verify it and flip the row itself.",
    }
    Detour = "detour": "Walk round blocked tasks" {
        system: Queue,
        incident: None,
        preset_label: "Halted by one blocker",
        preset_description:
            "A blocked task should hold up only what depends on it.",
    }
    Notify = "notify": "Notifications" {
        system: Queue,
        incident: None,
        preset_label: "Halted, and nobody knows",
        preset_description:
            "A loop that stops in silence stays stopped until someone looks.",
    }
    Approval = "approval": "Approval bound to a hash" {
        system: Pipeline,
        incident: LateEdit,
        preset_label: "Edited after approval",
        preset_description:
            "An approval is for exact bytes. If they change, it has to lapse.",
    }
    Profile = "profile": "Complexity budget" {
        system: Pipeline,
        incident: Typo,
        preset_label: "Deep review of a typo",
        preset_description:
            "Classify the issue once, and let that set the rounds and the minutes.",
    }
    Delta = "delta": "Review the delta" {
        system: Pipeline,
        incident: Large,
        preset_label: "The whole diff, every round",
        preset_description:
            "After round one, the fix is what needs reading.",
    }
    Claims = "claims": "Claims" {
        system: Pipeline,
        incident: SecondSession,
        preset_label: "Two sessions, one issue",
        preset_description:
            "A run is claimed on disk and on the issue, and branches from a base just fetched.",
    }
    Split = "split": "The split rule" {
        system: Pipeline,
        incident: EagerSplit,
        preset_label: "Four needless pull requests",
        preset_description:
            "A split has to say, in figures, why one pull request will not do.",
    }
    Controller = "controller": "Bounded controller" {
        system: Pipeline,
        incident: UnfixableDefect,
        preset_label: "Reviewed until it slips through",
        preset_description:
            "Without a register and a limit, review ends when the reviewers overlook the fault.",
    }
    Progress = "progress": "Honest progress" {
        system: Pipeline,
        incident: Stall,
        preset_label: "Waiting on a dead worker",
        preset_description:
            "A file on disk shows that something was written, not that anyone is still writing.",
    }
    Parser = "parser": "Test-summary parser" {
        system: Pipeline,
        incident: Reporter,
        preset_label: "Passing tests refused",
        preset_description:
            "The gate has to read every summary that the runner really prints.",
    }
    Dependencies = "dependencies": "Dependency order" {
        system: Pipeline,
        incident: Stack,
        preset_label: "Waiting for no reason",
        preset_description:
            "A stage should wait for what it needs, not for what is listed above it.",
    }
    Gate = "gate": "The gate" {
        system: Pipeline,
        incident: IncompleteArtifact,
        preset_label: "Finished in name only",
        preset_description:
            "Four refusals: too early, blank, a section missing, no saved test output.",
    }
}

impl Safeguard {
    /// The safeguards of `system`, in declaration order.
    pub fn iter_for_system(system: System) -> impl Iterator<Item = Self> + Clone {
        Self::ALL
            .iter()
            .copied()
            .filter(move |safeguard| safeguard.get_spec().system == system)
    }

    /// Whether this safeguard handles `incident`. It is false for `Incident::None`.
    pub fn is_for_incident(self, incident: Incident) -> bool {
        incident != Incident::None && self.get_spec().incident == incident
    }

    /// Whether its scenario is a fixed branch, whose outcome no random sample can change.
    pub fn is_scripted(self) -> bool {
        matches!(
            self,
            Self::Parking
                | Self::Clock
                | Self::Hold
                | Self::PromptHash
                | Self::Parser
                | Self::Split
                | Self::Gate
                | Self::Claims
                | Self::Approval
        )
    }
}
