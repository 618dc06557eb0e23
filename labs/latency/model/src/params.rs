//! Every parameter of the lab, in the order of the guide's table.

use kit_model::{Param, ParamKind, SEED, UNTIL, create_actions_param};

use crate::action::SendRequest;
use crate::choices::{
    Algorithm, ArrivalPattern, LimitScope, RetryPolicy, SizeDistribution, TimestampMode,
};

pub static ALL: &[&Param] = &[
    &TRAFFIC,
    &LOAD,
    &PERIOD,
    &CROWD_AT,
    &CROWD_LOAD,
    &CROWD_LENGTH,
    &LIMITER,
    &RATE,
    &BURST,
    &DELAY,
    &LIMIT,
    &WINDOW,
    &PER,
    &STAMPS,
    &TIME_FIELD,
    &CLIENT_FIELD,
    &COST_FIELD,
    &RETRY,
    &RETRIES,
    &BACKOFF,
    &TIMEOUT,
    &WORKERS,
    &QUEUE,
    &WORK,
    &TRIP,
    &PAYLOAD,
    &LEAN_PAYLOAD,
    &SERIALISE,
    &SPREAD,
    &DURATION,
    &SEED,
    &ACTIONS,
    &UNTIL,
];

pub static TRAFFIC: Param = Param {
    name: "traffic",
    label: "Arrivals",
    help: "How requests arrive. Bursty traffic packs each period's requests into a fifth of it. A \
           ramp climbs from nothing to twice the load.",
    default: "poisson",
    kind: ParamKind::Choice(ArrivalPattern::CHOICES),
};

pub static LOAD: Param = Param {
    name: "load",
    label: "Traffic",
    help: "New requests a second, on average.",
    default: "8",
    kind: ParamKind::new_decimal("req/s", "0", "100000").with_slider("0", "40", "1"),
};

pub static PERIOD: Param = Param {
    name: "period",
    label: "Time between bursts",
    help: "Bursts are centred on multiples of this time.",
    default: "4",
    kind: ParamKind::new_decimal("s", "0.01", "86400"),
};

pub static CROWD_AT: Param = Param {
    name: "crowd_at",
    label: "Crowd arrives at",
    help: "When a crowd joins the other traffic. 0 means no crowd.",
    default: "0",
    kind: ParamKind::new_decimal("s", "0", "86400"),
};

pub static CROWD_LOAD: Param = Param {
    name: "crowd_load",
    label: "Crowd traffic",
    help: "Requests a second that the crowd adds, at random times.",
    default: "60",
    kind: ParamKind::new_decimal("req/s", "0", "100000"),
};

pub static CROWD_LENGTH: Param = Param {
    name: "crowd_length",
    label: "Crowd stays for",
    help: "How long the crowd lasts.",
    default: "12",
    kind: ParamKind::new_decimal("s", "0", "86400"),
};

pub static LIMITER: Param = Param {
    name: "limiter",
    label: "Limiter",
    help: "The rule that admits or refuses each attempt.",
    default: "bucket",
    kind: ParamKind::Choice(Algorithm::CHOICES),
};

pub static RATE: Param = Param {
    name: "rate",
    label: "Refill rate",
    help: "Tokens added to the bucket each second.",
    default: "12",
    kind: ParamKind::new_decimal("tokens/s", "0", "1000000000").with_slider("0", "40", "1"),
};

pub static BURST: Param = Param {
    name: "burst",
    label: "Bucket size",
    help: "The bucket's capacity. It starts full. nginx's burst=N is a capacity of N + 1.",
    default: "10",
    kind: ParamKind::new_integer("tokens", "0", "1000000000").with_slider("0", "40", "1"),
};

pub static DELAY: Param = Param {
    name: "delay",
    label: "Pass without delay",
    help: "As nginx's delay: of a clump, this many and one more pass at once. The rest are paced \
           at the refill rate.",
    default: "0",
    kind: ParamKind::new_integer("tokens", "0", "1000000000"),
};

pub static LIMIT: Param = Param {
    name: "limit",
    label: "Limit",
    help: "What a window limiter admits in one window.",
    default: "24",
    kind: ParamKind::new_integer("requests", "0", "100000").with_slider("0", "80", "1"),
};

pub static WINDOW: Param = Param {
    name: "window",
    label: "Window",
    help: "The length of a window. Fixed windows start at multiples of it.",
    default: "2",
    kind: ParamKind::new_decimal("s", "0.001", "86400").with_slider("0.5", "10", "0.5"),
};

pub static PER: Param = Param {
    name: "per",
    label: "Limit applies to",
    help: "Whether a file's clients share one limiter.",
    default: "all",
    kind: ParamKind::Choice(LimitScope::CHOICES),
};

pub static STAMPS: Param = Param {
    name: "stamps",
    label: "Whole-second times",
    help: "For a file with no finer times. Rounded times give worst-case figures. Auto replays a \
           CSV that counts from 0 as written, and still sizes for the worst case.",
    default: "auto",
    kind: ParamKind::Choice(TimestampMode::CHOICES),
};

const FIELD_NAME_KIND: ParamKind = ParamKind::Text {
    get_expected: |_| "a field name of at most 200 bytes",
    is_valid: |name| name.len() <= 200,
};

pub static TIME_FIELD: Param = Param {
    name: "time_field",
    label: "Time field",
    help: "The column or JSON key with each request's time. Left empty, it is detected.",
    default: "",
    kind: FIELD_NAME_KIND,
};

pub static CLIENT_FIELD: Param = Param {
    name: "client_field",
    label: "Client field",
    help: "The field that identifies a client, such as source.ip or x_forwarded_for. Left empty, \
           it is detected.",
    default: "",
    kind: FIELD_NAME_KIND,
};

pub static COST_FIELD: Param = Param {
    name: "cost_field",
    label: "Cost field",
    help: "The field with each request's cost in tokens, or none for one token each. Left empty, \
           it is detected.",
    default: "",
    kind: FIELD_NAME_KIND,
};

pub static RETRY: Param = Param {
    name: "retry",
    label: "Clients retry",
    help: "What a client does after a refusal or a time-out. At once is one round trip later. \
           Retry-After is rounded up to whole seconds, and failures that carry none use backoff.",
    default: "never",
    kind: ParamKind::Choice(RetryPolicy::CHOICES),
};

pub static RETRIES: Param = Param {
    name: "retries",
    label: "Retries at most",
    help: "Further attempts before a client gives up.",
    default: "3",
    kind: ParamKind::new_integer("", "1", "10"),
};

pub static BACKOFF: Param = Param {
    name: "backoff",
    label: "First backoff",
    help: "The first retry waits a random time up to this. The ceiling doubles with each further \
           retry.",
    default: "500",
    kind: ParamKind::new_decimal("ms", "0", "60000"),
};

pub static TIMEOUT: Param = Param {
    name: "timeout",
    label: "Client time-out",
    help: "How long a client waits for one attempt. The server is not told, and still does the \
           work. 0 waits for ever.",
    default: "0",
    kind: ParamKind::new_decimal("ms", "0", "3600000"),
};

pub static WORKERS: Param = Param {
    name: "workers",
    label: "Workers",
    help: "Requests handled at once. A worker stays busy during its downstream calls.",
    default: "4",
    kind: ParamKind::new_integer("", "1", "256"),
};

pub static QUEUE: Param = Param {
    name: "queue",
    label: "Queue length",
    help: "Requests that may wait for a worker. Any more are refused.",
    default: "60",
    kind: ParamKind::new_integer("", "0", "10000"),
};

pub static WORK: Param = Param {
    name: "work",
    label: "Useful work",
    help: "Assumed. Logic and queries that every variant needs.",
    default: "140",
    kind: ParamKind::new_decimal("ms", "0", "60000"),
};

pub static TRIP: Param = Param {
    name: "trip",
    label: "Round trip",
    help: "Assumed. The fixed cost of one downstream call.",
    default: "10",
    kind: ParamKind::new_decimal("ms", "0", "10000"),
};

pub static PAYLOAD: Param = Param {
    name: "payload",
    label: "Full payload",
    help: "Assumed. What chatty and batched send on each trip, unread fields included.",
    default: "70",
    kind: ParamKind::new_integer("kB", "0", "10000"),
};

pub static LEAN_PAYLOAD: Param = Param {
    name: "lean_payload",
    label: "Tight payload",
    help: "Assumed. What lean sends.",
    default: "15",
    kind: ParamKind::new_integer("kB", "0", "10000"),
};

pub static SERIALISE: Param = Param {
    name: "serialise",
    label: "Serialising",
    help: "Assumed. The time to encode and decode one kB on one trip.",
    default: "0.2",
    kind: ParamKind::new_decimal("ms/kB", "0", "10"),
};

pub static SPREAD: Param = Param {
    name: "spread",
    label: "Request sizes",
    help: "Assumed. Each request scales all its costs by one random factor with a mean of 1: \
           always 1, Erlang-4 or exponential.",
    default: "moderate",
    kind: ParamKind::Choice(SizeDistribution::CHOICES),
};

pub static DURATION: Param = Param {
    name: "duration",
    label: "Run length",
    help: "How long new requests keep arriving. The end of the run also waits for those still in \
           flight.",
    default: "40",
    kind: ParamKind::new_decimal("s", "1", "86400"),
};

pub static ACTIONS: Param = create_actions_param::<SendRequest>(
    "Requests sent by hand. v1_0r_150r sends one at 0 and another 150 ms later; each reaches the \
     limiter 0.4 s after it is sent.",
);
