//! The lab's parameters.

use kit_model::{Param, ParamKind, SEED};

use crate::choices::{Exposure, GitWorkflow, Incident, Mode, System};
use crate::safeguard::{FORK_CHOICES, Safeguard};

pub(crate) static ALL: &[&Param] = &[
    &SYSTEM,
    &MODE,
    &SAFEGUARDS,
    &INCIDENT,
    &FORK,
    &FORK_AT,
    &KILL,
    &FAULTS,
    &PERSISTENCE,
    &EXPOSURE,
    &BUDGET,
    &RUNS,
    &INCIDENT_SHARE,
    &RUN,
    &GIT,
    &BUGS,
    &STALE_SPECS,
    &BAILS,
    &SLOWNESS,
    &SEED,
    &UNTIL,
];

const PERCENT: ParamKind = ParamKind::new_decimal("%", "0", "100").with_slider("0", "100", "1");

pub static SYSTEM: Param = Param {
    name: "system",
    label: "System",
    help: "What is simulated. With no file, trace shows a generated coding session.",
    default: "durable",
    kind: ParamKind::Choice(System::CHOICES),
};

pub static MODE: Param = Param {
    name: "mode",
    label: "Mode",
    help: "One durable run, or a day of them. The other systems have no fleet.",
    default: "run",
    kind: ParamKind::Choice(Mode::CHOICES),
};

pub static SAFEGUARDS: Param = Param {
    name: "safeguards",
    label: "Safeguards",
    help: "Those that are on. all,-resume is all but one.",
    default: "all",
    kind: ParamKind::Flags(Safeguard::CHOICES),
};

pub static INCIDENT: Param = Param {
    name: "incident",
    label: "Incident",
    help: "One thing that goes wrong for certain, in a durable run or a review.",
    default: "none",
    kind: ParamKind::Choice(Incident::CHOICES),
};

pub static FORK: Param = Param {
    name: "fork",
    label: "Fork: flip",
    help: "The safeguard that a fork flips. The run is then compared with the original.",
    default: "none",
    kind: ParamKind::Choice(FORK_CHOICES),
};

pub static FORK_AT: Param = Param {
    name: "fork_at",
    label: "Fork after event",
    help: "The last event that the fork shares with the original.",
    default: "0",
    kind: ParamKind::new_integer("", "0", "100000"),
};

pub static KILL: Param = Param {
    name: "kill",
    label: "Kill after event",
    help: "The worker dies once the transaction holding this event is written. 0 is never.",
    default: "0",
    kind: ParamKind::new_integer("", "0", "100000"),
};

pub static FAULTS: Param = Param {
    name: "faults",
    label: "Failure rates",
    help: "Scales the source's six rates, which add up to 3.5% a call.",
    default: "100",
    kind: ParamKind::new_integer("%", "0", "2000").with_slider("0", "1000", "10"),
};

pub static PERSISTENCE: Param = Param {
    name: "persistence",
    label: "Failures that persist",
    help: "The share of failures that every retry meets again. Assumed.",
    default: "0",
    kind: PERCENT,
};

pub static EXPOSURE: Param = Param {
    name: "exposure",
    label: "A call meets",
    help: "Which of the six failures each call is exposed to.",
    default: "all",
    kind: ParamKind::Choice(Exposure::CHOICES),
};

pub static BUDGET: Param = Param {
    name: "budget",
    label: "Budget cap",
    help: "What one run may spend on models. Assumed.",
    default: "0.06",
    kind: ParamKind::new_decimal("USD", "0.001", "10"),
};

pub static RUNS: Param = Param {
    name: "runs",
    label: "Runs a day",
    help: "The size of the fleet.",
    default: "12000",
    kind: ParamKind::new_integer("", "1", "100000"),
};

pub static INCIDENT_SHARE: Param = Param {
    name: "incident_share",
    label: "Runs with the incident",
    help: "The share of the fleet that meets the incident.",
    default: "5",
    kind: PERCENT,
};

pub static RUN: Param = Param {
    name: "run",
    label: "Replay fleet run",
    help: "Which of the fleet's runs to replay. 0 is one outside it, which always meets the incident.",
    default: "0",
    kind: ParamKind::new_integer("", "0", "100000"),
};

pub static GIT: Param = Param {
    name: "git",
    label: "Git",
    help: "How the queue's work reaches main.",
    default: "milestone",
    kind: ParamKind::Choice(GitWorkflow::CHOICES),
};

pub static BUGS: Param = Param {
    name: "bugs",
    label: "Tasks with a bug",
    help: "How often an agent's first version is wrong. Assumed.",
    default: "25",
    kind: PERCENT,
};

pub static STALE_SPECS: Param = Param {
    name: "stale_specs",
    label: "Stale specs",
    help: "How often a task's spec disagrees with the code. Assumed.",
    default: "15",
    kind: PERCENT,
};

pub static BAILS: Param = Param {
    name: "bails",
    label: "Agents that quit early",
    help: "How often an agent leaves without flipping its row. The source saw 2 in about 50.",
    default: "4",
    kind: PERCENT,
};

pub static SLOWNESS: Param = Param {
    name: "slowness",
    label: "Time that agents take",
    help: "Scales the pipeline's assumed durations. Raise it to see a budget expire.",
    default: "100",
    kind: ParamKind::new_integer("%", "10", "1000").with_slider("10", "1000", "10"),
};

pub static UNTIL: Param = Param {
    help: "How many events have been played. A simulation's report covers those, and a trace's has them under so_far. Left empty, the command runs to the end and the page opens playing.",
    ..kit_model::UNTIL
};
