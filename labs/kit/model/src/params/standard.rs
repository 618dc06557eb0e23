//! Parameters that mean the same in every lab.

use super::param::{Param, ParamKind};
use crate::Decimal;

/// The key that selects a preset in URLs, attributes and the command line.
pub const PRESET_PARAM_NAME: &str = "preset";

/// The name of the parameter made by [`create_actions_param`](crate::create_actions_param).
pub const ACTIONS_PARAM_NAME: &str = "actions";

pub static SEED: Param = Param {
    name: "seed",
    label: "Seed",
    help: "Picks the random draws. The same seed gives the same run.",
    default: "1",
    kind: ParamKind::new_integer("", "0", "4294967295"),
};

pub static UNTIL: Param = Param {
    name: "until",
    label: "Playhead",
    help: "Where the playhead stands, in seconds. The report covers the run up to it. Left empty, \
           the command runs to the end and the page opens playing.",
    default: "",
    kind: ParamKind::Text {
        get_expected: |_| "a time in seconds",
        is_valid: is_valid_playhead,
    },
};

fn is_valid_playhead(text: &str) -> bool {
    text.is_empty() || Decimal::parse(text).is_some()
}
