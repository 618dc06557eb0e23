//! The keys of the state entries that simulations write and scenes read, and the values that come
//! from a fixed set. Saved logs and reports contain these strings, so they must not change.

use agent_traces::Text;
use enum_map::Enum;
use kit_model::choices;
use strum::{IntoStaticStr, VariantArray};

/// The key of a state entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateKey<'a> {
    /// The [`System`](crate::System) that wrote the log. It is set by the first event.
    System,
    /// A [`RunState`](crate::RunState) or a [`PipelineState`].
    State,
    /// The message that describes the run to the user.
    StatusMessage,
    /// The digest of a durable run's prompt, or empty if it is not recorded.
    PromptHash,
    /// The index of a durable run's next call.
    NextCall,
    /// The name of the tool whose result a durable run awaits, or empty.
    PendingJob,
    /// The index of the pending job's arguments, which determines its idempotency key.
    JobDraftNumber,
    /// A [`ClaimStatus`].
    Claim,
    /// The total of a counter.
    Count(Counter),
    /// The text of the message to the borrower that has this one-based number.
    Message(u64),
    /// A [`TaskStatus`](crate::TaskStatus), optionally followed by a space and a [`TaskFlaw`].
    Task { milestone: &'a str, id: &'a str },
    /// The subject of the commit that has this one-based number.
    Commit(u64),
    /// Non-empty once the named milestone is on the main branch.
    ShippedMilestone(&'a str),
    /// A [`StageStatus`].
    Stage(PipelineStage),
    /// One field of the pipeline's pull request.
    PullRequest(PullRequestField),
}

impl StateKey<'_> {
    /// The key as it is stored in a log. Only a key that contains a number or a name allocates.
    pub fn to_text(self) -> Text {
        match self {
            Self::System => "system".into(),
            Self::State => "state".into(),
            Self::StatusMessage => "story".into(),
            Self::PromptHash => "prompt_hash".into(),
            Self::NextCall => "next_call".into(),
            Self::PendingJob => "job".into(),
            Self::JobDraftNumber => "wording".into(),
            Self::Claim => "claim".into(),
            Self::Count(counter) => Text::Borrowed(counter.into()),
            Self::Message(number) => KeyGroup::Messages.format_key(&number.to_string()),
            Self::Task { milestone, id } => {
                KeyGroup::Tasks.format_key(&format!("{milestone}/{id}"))
            }
            Self::Commit(number) => KeyGroup::Commits.format_key(&number.to_string()),
            Self::ShippedMilestone(name) => KeyGroup::ShippedMilestones.format_key(name),
            Self::Stage(stage) => KeyGroup::Stages.format_key(stage.get_name()),
            Self::PullRequest(field) => KeyGroup::PullRequest.format_key(field.into()),
        }
    }

    /// Splits a key of [`KeyGroup::Tasks`], without its prefix, into the milestone and the task ID.
    /// Both are empty if `suffix` is malformed.
    pub fn split_task_suffix(suffix: &str) -> (&str, &str) {
        suffix.split_once('/').unwrap_or_default()
    }
}

/// The set of keys that share a prefix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyGroup {
    Counts,
    Messages,
    Tasks,
    Commits,
    ShippedMilestones,
    Stages,
    PullRequest,
}

impl KeyGroup {
    pub fn get_prefix(self) -> &'static str {
        match self {
            Self::Counts => "count/",
            Self::Messages => "phone/",
            Self::Tasks => "task/",
            Self::Commits => "commit/",
            Self::ShippedMilestones => "shipped/",
            Self::Stages => "stage/",
            Self::PullRequest => "pull/",
        }
    }

    fn format_key(self, suffix: &str) -> Text {
        [self.get_prefix(), suffix].concat().into()
    }
}

/// A cumulative count. It converts to its full key, which is in [`KeyGroup::Counts`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum, IntoStaticStr)]
#[strum(prefix = "count/", serialize_all = "snake_case")]
pub enum Counter {
    // The durable run.
    Messages,
    FollowUps,
    Exports,
    Payouts,
    Retries,
    Leaks,
    #[strum(serialize = "useless_plans")]
    UnusablePlans,
    #[strum(serialize = "unasked_resumes")]
    UnrequestedResumes,
    Reproduced,
    // The queue.
    Commits,
    CommitsMidMilestone,
    BugsOnMain,
    BugsCaught,
    DriftedTasks,
    Detours,
    Interruptions,
    TasksDone,
    IdleMinutes,
    Overlaps,
    // The queue and the pipeline.
    PullRequests,
    // The pipeline.
    Overruns,
    #[strum(serialize = "rivals")]
    SecondSessions,
    #[strum(serialize = "refusals")]
    GateRejections,
    Reviewers,
    #[strum(serialize = "known_faults_approved")]
    KnownDefectsApproved,
}

/// A stage of the review pipeline. The variants are in execution order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
pub enum PipelineStage {
    Claim,
    Investigate,
    Design,
    Implement,
    Test,
    Review,
    Merge,
}

impl PipelineStage {
    pub const ALL: &[Self] = Self::VARIANTS;

    pub fn get_name(self) -> &'static str {
        self.into()
    }
}

/// A field of the pipeline's pull request. Its name is displayed to the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
pub enum PullRequestField {
    Profile,
    /// The number of stacked pull requests.
    #[strum(serialize = "Pulls")]
    PullRequestCount,
    Status,
    Round,
    /// The number of open major findings.
    #[strum(serialize = "Majors")]
    MajorFindingCount,
    /// The digest of the approved change.
    Approved,
    /// The digest of the current change.
    Head,
}

choices! {
    /// The value of [`StateKey::Stage`].
    pub enum StageStatus {
        Todo = "todo": "To do",
        InProgress = "in_progress": "In progress",
        Done = "done": "Done",
        Blocked = "blocked": "Blocked",
    }
}

choices! {
    /// The value of [`StateKey::State`] when the pipeline has ended.
    pub enum PipelineState {
        Merged = "merged": "Merged",
        NeedsPerson = "needs_a_person": "Needs a person",
    }
}

choices! {
    /// The value of [`StateKey::Claim`].
    pub enum ClaimStatus {
        Held = "held": "Held",
        Expired = "expired": "Expired",
    }
}

choices! {
    /// The optional second word in the value of [`StateKey::Task`].
    pub enum TaskFlaw {
        Drifted = "drifted": "Drifted",
        Buggy = "buggy": "Buggy",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn to_text_matches_keys_in_saved_logs() {
        let cases = [
            (StateKey::StatusMessage, "story"),
            (StateKey::Count(Counter::BugsOnMain), "count/bugs_on_main"),
            (StateKey::Message(2), "phone/2"),
            (
                StateKey::Task {
                    milestone: "M1",
                    id: "T3",
                },
                "task/M1/T3",
            ),
            (StateKey::Commit(7), "commit/7"),
            (StateKey::ShippedMilestone("M1"), "shipped/M1"),
            (StateKey::Stage(PipelineStage::Review), "stage/Review"),
            (StateKey::PullRequest(PullRequestField::Head), "pull/Head"),
        ];
        for (key, expected) in cases {
            assert_eq!(key.to_text(), expected);
        }
    }
}
