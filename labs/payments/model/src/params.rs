//! Every parameter of the lab, in the order of the guide's table.

use kit_model::{Param, ParamKind, SEED, UNTIL};

use crate::choices::{FailurePolicy, FeeRounding, Flow, Mode, Provider, RepeatPolicy};
use crate::defence::Defence;
use crate::dialect::Dialect;
use crate::minute_list::parse_minute_list;
use crate::plan::parse_plan;

const PERCENT: ParamKind = ParamKind::new_decimal("%", "0", "100");

pub static ALL: &[&Param] = &[
    &MODE,
    &DEFENCES,
    &CONTRACT,
    &KEY_LIFE,
    &REPEAT,
    &FAILURES,
    &WEBHOOK_GAPS,
    &FLOW,
    &DIALECT,
    &TIMEOUT,
    &RETRIES,
    &OUTAGE,
    &AMOUNT,
    &FEE,
    &REFUND_SIZE,
    &PLAN,
    &FAULTS,
    &REFUNDS,
    &LIMIT,
    &PAYMENTS,
    &LOSSES,
    &SLOW_CALLS,
    &DOWNTIME,
    &DOUBLE_TAPS,
    &SILENT_RETRIES,
    &CRASHES,
    &DECLINES,
    &REDELIVERIES,
    &OUTAGES,
    &EXPIRIES,
    &REVERSALS,
    &REFUND_SHARE,
    &REFUND_FAILURES,
    &ROUNDING,
    &SEED,
    &UNTIL,
];

pub static MODE: Param = Param {
    name: "mode",
    label: "Mode",
    help: "Follow one order, search every order of events, or run a day of orders.",
    default: "step",
    kind: ParamKind::Choice(Mode::CHOICES),
};

pub static DEFENCES: Param = Param {
    name: "defences",
    label: "Defences",
    help: "What our server does to protect itself. Write all,-key for all but one.",
    default: "none",
    kind: ParamKind::Flags(Defence::CHOICES),
};

pub static CONTRACT: Param = Param {
    name: "contract",
    label: "Provider",
    help: "Whose terms apply. The next four parameters edit them.",
    default: "stripe",
    kind: ParamKind::Choice(Provider::CHOICES),
};

pub static KEY_LIFE: Param = Param {
    name: "key_life",
    label: "Key lifetime, min",
    help: "How long the provider remembers a key. Left empty, the contract's own.",
    default: "",
    kind: ParamKind::Text {
        get_expected: |_| "whole minutes, up to a million",
        is_valid: is_valid_key_life,
    },
};

pub static REPEAT: Param = Param {
    name: "repeat",
    label: "A repeated key gets",
    help: "The first answer again, or a 409 that says nothing about it.",
    default: "contract",
    kind: ParamKind::Choice(RepeatPolicy::CHOICES),
};

pub static FAILURES: Param = Param {
    name: "failures",
    label: "Failures are",
    help: "Whether a decline is kept under its key, or the key can be tried again.",
    default: "contract",
    kind: ParamKind::Choice(FailurePolicy::CHOICES),
};

pub static WEBHOOK_GAPS: Param = Param {
    name: "webhook_gaps",
    label: "Webhook gaps, min",
    help: "The waits between the provider's retries, such as 2,10,30. Left empty, the contract's own.",
    default: "",
    kind: ParamKind::Text {
        get_expected: |_| "up to 30 whole numbers of minutes, with commas",
        is_valid: is_valid_webhook_gaps,
    },
};

pub static FLOW: Param = Param {
    name: "flow",
    label: "Payment",
    help: "Whether a charge moves money at once, or waits for the buyer.",
    default: "instant",
    kind: ParamKind::Choice(Flow::CHOICES),
};

pub static DIALECT: Param = Param {
    name: "dialect",
    label: "Dialect",
    help: "The provider's words for a charge's states. The wallets are invented.",
    default: "plain",
    kind: ParamKind::Choice(Dialect::CHOICES),
};

pub static TIMEOUT: Param = Param {
    name: "timeout",
    label: "Time-out",
    help: "How long we wait for a reply.",
    default: "30",
    kind: ParamKind::new_integer("s", "1", "86400"),
};

pub static RETRIES: Param = Param {
    name: "retries",
    label: "Retries",
    help: "How often we resend before giving up.",
    default: "1",
    kind: ParamKind::new_integer("", "0", "5"),
};

pub static OUTAGE: Param = Param {
    name: "outage",
    label: "Longest outage",
    help: "The longest that we may be down. It decides whether a key can expire before a retry, and whether a webhook can run out of tries.",
    default: "5760",
    kind: ParamKind::new_integer("min", "0", "1000000"),
};

pub static AMOUNT: Param = Param {
    name: "amount",
    label: "Price",
    help: "A day's orders range from half of this to one and a half times it.",
    default: "47500",
    kind: ParamKind::new_integer("Rp", "100", "250000000"),
};

pub static FEE: Param = Param {
    name: "fee",
    label: "Fee",
    help: "The provider's share of a charge. It is not given back with a refund.",
    default: "0.7",
    kind: ParamKind::new_decimal("%", "0", "20"),
};

pub static REFUND_SIZE: Param = Param {
    name: "refund_size",
    label: "Each refund",
    help: "As a share of the price. Above 50, two do not fit.",
    default: "60",
    kind: ParamKind::new_integer("%", "1", "100"),
};

pub static PLAN: Param = Param {
    name: "plan",
    label: "Plan",
    help: "Step: the faults and customer actions, such as lose-reply,refund. Tapping the diagram writes it.",
    default: "",
    kind: ParamKind::Text {
        get_expected: |_| "at most 120 cues such as lose-reply, with commas",
        is_valid: is_valid_plan,
    },
};

pub static FAULTS: Param = Param {
    name: "faults",
    label: "Faults",
    help: "Search: the most faults in one run.",
    default: "2",
    kind: ParamKind::new_integer("", "0", "6"),
};

pub static REFUNDS: Param = Param {
    name: "refunds",
    label: "Refunds",
    help: "Search: how many refunds may be asked for.",
    default: "2",
    kind: ParamKind::new_integer("", "0", "2"),
};

pub static LIMIT: Param = Param {
    name: "limit",
    label: "State limit",
    help: "Search: it stops here, and says that it is not complete.",
    default: "2000000",
    kind: ParamKind::new_integer("", "1", "10000000"),
};

pub static PAYMENTS: Param = Param {
    name: "payments",
    label: "Payments",
    help: "Day: how many orders.",
    default: "100000",
    kind: ParamKind::new_integer("", "0", "1000000"),
};

pub static LOSSES: Param = Param {
    name: "losses",
    label: "Lost messages",
    help: "Day: requests and replies that vanish.",
    default: "0.5",
    kind: PERCENT,
};

pub static SLOW_CALLS: Param = Param {
    name: "slow_calls",
    label: "Slow calls",
    help: "Day: replies that take up to two minutes, and ledger writes that a webhook overtakes.",
    default: "0.5",
    kind: PERCENT,
};

pub static DOWNTIME: Param = Param {
    name: "downtime",
    label: "Provider down",
    help: "Day: requests that get a 503.",
    default: "0.2",
    kind: PERCENT,
};

pub static DOUBLE_TAPS: Param = Param {
    name: "double_taps",
    label: "Double taps",
    help: "Day: taps that arrive twice.",
    default: "0.3",
    kind: PERCENT,
};

pub static SILENT_RETRIES: Param = Param {
    name: "silent_retries",
    label: "Silent retries",
    help: "Day: requests that a wrapper sends twice.",
    default: "0.1",
    kind: PERCENT,
};

pub static CRASHES: Param = Param {
    name: "crashes",
    label: "Crashes",
    help: "Day: replies and writes that a crash interrupts.",
    default: "0.05",
    kind: PERCENT,
};

pub static DECLINES: Param = Param {
    name: "declines",
    label: "Declines",
    help: "Day: charges that are declined.",
    default: "3",
    kind: PERCENT,
};

pub static REDELIVERIES: Param = Param {
    name: "redeliveries",
    label: "Repeated webhooks",
    help: "Day: webhooks that come twice.",
    default: "1",
    kind: PERCENT,
};

pub static OUTAGES: Param = Param {
    name: "outages",
    label: "Outages",
    help: "Day: webhooks and retries that meet an outage of ours.",
    default: "1",
    kind: PERCENT,
};

pub static EXPIRIES: Param = Param {
    name: "expiries",
    label: "Expired orders",
    help: "Day: orders that expire while waiting for approval.",
    default: "1",
    kind: PERCENT,
};

pub static REVERSALS: Param = Param {
    name: "reversals",
    label: "Reversals",
    help: "Day: debits that are reversed.",
    default: "0.05",
    kind: PERCENT,
};

pub static REFUND_SHARE: Param = Param {
    name: "refund_share",
    label: "Refunded orders",
    help: "Day: paid orders that ask for a refund.",
    default: "2",
    kind: PERCENT,
};

pub static REFUND_FAILURES: Param = Param {
    name: "refund_failures",
    label: "Failed refunds",
    help: "Day: refunds that are accepted, then fail.",
    default: "2",
    kind: PERCENT,
};

pub static ROUNDING: Param = Param {
    name: "rounding",
    label: "Provider rounds fees",
    help: "Day: we round to the nearest rupiah, and the provider may not.",
    default: "nearest",
    kind: ParamKind::Choice(FeeRounding::CHOICES),
};

fn is_valid_key_life(text: &str) -> bool {
    text.is_empty() || parse_minute_list(text).is_some_and(|values| values.len() == 1)
}

fn is_valid_webhook_gaps(text: &str) -> bool {
    text.is_empty() || parse_minute_list(text).is_some()
}

fn is_valid_plan(text: &str) -> bool {
    parse_plan(text).is_some()
}
