//! Every parameter of the lab, in the order of the guide's table.

use kit_model::{Choice, Param, ParamKind, SEED, UNTIL, create_actions_param};

use crate::action::UserAction;
use crate::dcc::SpeedStepMode;
use crate::parser::parse_packet;

pub static ALL: &[&Param] = &[
    &INITIAL_SPEED,
    &DELAY,
    &EXTRA_DELAY,
    &LOSS,
    &HEARTBEAT,
    &SEQUENCE_NUMBERS,
    &PRIORITY,
    &EXTRA_LOCO_COUNT,
    &SPEED_STEP_MODE,
    &JITTER,
    &STALL_RATE,
    &STALL_DURATION,
    &DROPOUT_RATE,
    &CV3,
    &CV4,
    &CV11,
    &PACKET,
    &DURATION,
    &SEED,
    &ACTIONS,
    &UNTIL,
];

const ON_OFF: ParamKind = ParamKind::Choice(&[
    Choice {
        value: "off",
        label: "Off",
    },
    Choice {
        value: "on",
        label: "On",
    },
]);

pub static INITIAL_SPEED: Param = Param {
    name: "speed",
    label: "First speed",
    help: "What the throttle asks of the blue train at the start.",
    default: "60",
    kind: ParamKind::new_integer("of 126", "0", "126"),
};

pub static DELAY: Param = Param {
    name: "delay",
    label: "Delay",
    help: "The least time that a message takes, each way.",
    default: "120",
    kind: ParamKind::new_integer("ms", "0", "5000").with_slider("0", "1000", "10"),
};

pub static EXTRA_DELAY: Param = Param {
    name: "spread",
    label: "Extra delay",
    help: "Each message takes up to this much longer, so one can overtake another.",
    default: "0",
    kind: ParamKind::new_integer("ms", "0", "5000").with_slider("0", "1000", "10"),
};

pub static LOSS: Param = Param {
    name: "loss",
    label: "Loss",
    help: "The share of messages that never arrive.",
    default: "0",
    kind: ParamKind::new_integer("%", "0", "100").with_slider("0", "100", "1"),
};

pub static HEARTBEAT: Param = Param {
    name: "heartbeat",
    label: "Heartbeat",
    help: "The station stops every train after a second of silence from the throttle.",
    default: "off",
    kind: ON_OFF,
};

pub static SEQUENCE_NUMBERS: Param = Param {
    name: "numbered",
    label: "Sequence numbers",
    help: "The station drops a speed that is older than one it has seen.",
    default: "off",
    kind: ON_OFF,
};

pub static PRIORITY: Param = Param {
    name: "priority",
    label: "Changes go first",
    help: "When off, a new speed waits for its turn in the refresh.",
    default: "on",
    kind: ON_OFF,
};

pub static EXTRA_LOCO_COUNT: Param = Param {
    name: "crowd",
    label: "Other locos",
    help: "Locomotives that the station also refreshes.",
    default: "0",
    kind: ParamKind::new_integer("", "0", "500").with_slider("0", "200", "1"),
};

pub static SPEED_STEP_MODE: Param = Param {
    name: "steps",
    label: "Speed mode",
    help: "For the station, the decoders (CV29 bit 1) and reading packets.",
    default: "128",
    kind: ParamKind::Choice(SpeedStepMode::CHOICES),
};

pub static JITTER: Param = Param {
    name: "jitter",
    label: "Edge jitter",
    help: "Each edge comes up to this much early or late, in steps of 0.1 µs.",
    default: "1",
    kind: ParamKind::new_decimal("µs", "0", "20").with_slider("0", "6", "0.1"),
};

pub static STALL_RATE: Param = Param {
    name: "stalls",
    label: "Encoder stalls",
    help: "How often the station freezes in the middle of a half-bit.",
    default: "0",
    kind: ParamKind::new_integer("a second", "0", "5000").with_slider("0", "1000", "10"),
};

pub static STALL_DURATION: Param = Param {
    name: "stall",
    label: "Stall length",
    help: "How long each freeze lasts.",
    default: "20",
    kind: ParamKind::new_integer("µs", "1", "20000"),
};

pub static DROPOUT_RATE: Param = Param {
    name: "dirt",
    label: "Dirty track",
    help: "How often wheels lose contact, for up to 2 ms, on the bottom straight.",
    default: "0",
    kind: ParamKind::new_integer("a second", "0", "5000").with_slider("0", "1000", "10"),
};

pub static CV3: Param = Param {
    name: "cv3",
    label: "CV3, speeding up",
    help: "From stop to full speed takes this many times 0.896 s.",
    default: "3",
    kind: ParamKind::new_integer("", "0", "255"),
};

pub static CV4: Param = Param {
    name: "cv4",
    label: "CV4, slowing",
    help: "The same, from full speed to stop.",
    default: "2",
    kind: ParamKind::new_integer("", "0", "255"),
};

pub static CV11: Param = Param {
    name: "cv11",
    label: "CV11, time-out",
    help: "A decoder stops after this long with no packet for it. 0 is never.",
    default: "4",
    kind: ParamKind::new_integer("× 0.25 s", "0", "255"),
};

pub static PACKET: Param = Param {
    name: "packet",
    label: "Hex bytes or words",
    help: "Try 37 74 43, loco 3 reverse step 9 of 28, loco 3 F0 F2, loco 3 CV 29 value 3, turnout \
           1 thrown or all stop.",
    default: "03 3F 8B B7",
    kind: ParamKind::Text {
        get_expected: |_| "up to six hex bytes, or the words of one packet, like loco 3 step 10",
        is_valid: |text| parse_packet(text).is_some(),
    },
};

pub static DURATION: Param = Param {
    name: "duration",
    label: "Run length",
    help: "How long the railway runs. On the page, a command in its last 3 s adds 180 s.",
    default: "180",
    kind: ParamKind::new_integer("s", "10", "3600"),
};

pub static ACTIONS: Param = create_actions_param::<UserAction>(
    "What was done by hand. v1_3000c1_500a0 cuts the network at 3 s, then asks for stop.",
);
