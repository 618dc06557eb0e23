//! The enums that choice parameters select.

use enum_map::Enum;
use kit_model::choices;

choices! {
    /// The simulated system.
    #[derive(Enum)]
    pub enum System {
        Durable = "durable": "Durable run",
        Queue = "queue": "Overnight queue",
        Pipeline = "pipeline": "Review pipeline",
        Trace = "trace": "Your trace",
    }
}

choices! {
    /// The number of durable runs that are simulated.
    pub enum Mode {
        Run = "run": "One run",
        Fleet = "fleet": "A day's fleet",
    }
}

choices! {
    /// How the queue's completed tasks reach the main branch.
    pub enum GitWorkflow {
        PullRequests = "pr": "A pull request a task",
        Direct = "direct": "A push a task",
        Milestones = "milestone": "A push a milestone",
    }
}

choices! {
    /// The set of faults that a call is exposed to.
    pub enum Exposure {
        All = "all": "All six, as the source does",
        Own = "own": "Only its provider's",
    }
}

choices! {
    /// A fault that is injected deterministically into a durable run or a review.
    pub enum Incident {
        None = "none": "None",
        Crash = "crash": "Run: crash at the send",
        SlowSend = "slow-send": "Run: send hangs",
        Flaky = "flaky": "Run: model error",
        UnknownTool = "invented": "Run: invented tool",
        Outage = "outage": "Run: WhatsApp down",
        BulkExport = "overreach": "Run: bulk export",
        Payout = "payout": "Run: payout",
        UnusablePlan = "babble": "Run: no usable plan",
        Injection = "injection": "Run: prompt injection",
        Dispute = "dispute": "Run: debt disputed",
        Spike = "spike": "Run: lookup loop",
        LongHistory = "long-history": "Run: long history",
        Promise = "promise": "Run: promise to pay",
        Regression = "regression": "Run: prompt edited",
        Saga = "saga": "Run: saga of days",
        LateEdit = "late-edit": "Review: late edit",
        Typo = "typo": "Review: a typo",
        Large = "large": "Review: large change",
        SecondSession = "rival": "Review: second session",
        EagerSplit = "eager-split": "Review: needless split",
        UnfixableDefect = "stubborn": "Review: stubborn fault",
        Stall = "stall": "Review: dead worker",
        Reporter = "reporter": "Review: new reporter",
        Stack = "stack": "Review: two lanes",
        IncompleteArtifact = "hollow": "Review: hollow work",
    }
}
