//! The presets. Each sets defences and a plan of faults, and the simulation decides the outcome.

use kit_model::{Param, Preset, Settings, UNTIL};

use crate::params::{CONTRACT, DEFENCES, DIALECT, FLOW, MODE, PLAN};

/// The parameters that selecting a preset always resets.
static SCENARIO_PARAMS: [&Param; 6] = [&MODE, &DEFENCES, &PLAN, &FLOW, &DIALECT, &UNTIL];

/// Returns `preset_settings` with the user's edits in `current` to the contract, timing, amounts
/// and rates. The preset keeps the scenario parameters, and every value it sets except `contract`.
pub fn merge_preset(current: &Settings, mut preset_settings: Settings) -> Settings {
    let unedited = create_unedited_settings(current);
    let preset_values = preset_settings
        .get_preset()
        .map_or(&[][..], |preset| preset.values);
    for &param in current.get_lab().params {
        let is_set_by_preset =
            *param != CONTRACT && preset_values.iter().any(|(name, _)| *name == param.name);
        let is_edited = current.get_text(param) != unedited.get_text(param);
        if is_edited && !is_set_by_preset && !SCENARIO_PARAMS.contains(&param) {
            preset_settings.copy_value(param, current);
        }
    }
    preset_settings
}

/// The values of the preset that `settings` started from, or the defaults if there is none.
pub(crate) fn create_unedited_settings(settings: &Settings) -> Settings {
    match settings.get_preset() {
        Some(preset) => Settings::from_preset(settings.get_lab(), preset),
        None => Settings::new(settings.get_lab()),
    }
}

pub static ALL: &[Preset] = &[
    Preset {
        name: "lost-reply",
        label: "Lost reply",
        description: "The debit goes through, its reply is lost, and the retry carries no key.",
        values: &[("plan", "lose-reply")],
    },
    Preset {
        name: "key-per-click",
        label: "New key per click",
        description: "Checkout crashes after the debit. The buyer pays again, under a new key.",
        values: &[
            ("defences", "key,record"),
            ("plan", "deliver-request,crash,delay-webhook"),
        ],
    },
    Preset {
        name: "key-expired",
        label: "Key expired",
        description: "The retry has the right key, but comes after the provider has forgotten it.",
        values: &[("defences", "key"), ("plan", "lose-reply,forget")],
    },
    Preset {
        name: "poisoned-key",
        label: "Poisoned key",
        description: "A decline is stored under the order's only key, so every later try gets it too.",
        values: &[("defences", "key,intent"), ("plan", "decline")],
    },
    Preset {
        name: "unknown-as-failed",
        label: "Unknown read as failed",
        description: "A slow attempt is called a failure. The buyer pays again, and then the first one lands.",
        values: &[
            ("defences", "key,intent,fresh,record"),
            ("plan", "delay-request"),
            ("retries", "0"),
        ],
    },
    Preset {
        name: "webhook-twice",
        label: "Webhook twice",
        description: "The provider never sees our 200, so it sends the same webhook again.",
        values: &[("plan", "duplicate-webhook-paid"), ("flow", "approval")],
    },
    Preset {
        name: "webhook-race",
        label: "Webhook races checkout",
        description: "Checkout and the webhook both see an unpaid order, and both book the payment.",
        values: &[("defences", "dedupe"), ("plan", "delay-posting")],
    },
    Preset {
        name: "webhook-first",
        label: "Webhook comes first",
        description: "The webhook lands before its attempt is saved. We answer 200, so it never comes again.",
        values: &[
            ("plan", "approve,deliver-webhook-paid"),
            ("flow", "approval"),
        ],
    },
    Preset {
        name: "late-failure",
        label: "Late failure",
        description: "A decline, then a success, then the decline's webhook. The last write wins.",
        values: &[("plan", "decline,delay-webhook-failed")],
    },
    Preset {
        name: "webhook-lost",
        label: "Webhook never arrives",
        description: "The buyer pays, we never hear, and we cancel a paid order.",
        values: &[("plan", "lose-webhook-paid,expire"), ("flow", "approval")],
    },
    Preset {
        name: "charged-not-booked",
        label: "Charged, not booked",
        description: "We charge first and write second. A crash in between leaves no trace of the debit.",
        values: &[
            ("defences", "key,intent"),
            ("plan", "deliver-request,crash"),
        ],
    },
    Preset {
        name: "paid-after-expiry",
        label: "Paid after expiry",
        description: "We cancel the order, but the provider's payment page stays open.",
        values: &[("plan", "deliver-reply,expire"), ("flow", "approval")],
    },
    Preset {
        name: "refund-retried",
        label: "Refund retried",
        description: "A refund's reply is lost, and its retry goes out as a new refund.",
        values: &[("defences", "key"), ("plan", "refund,lose-reply-r1")],
    },
    Preset {
        name: "two-refunds",
        label: "Two refunds at once",
        description: "Two refunds of 60% both see that nothing has been refunded yet.",
        values: &[("defences", "key,refund-key"), ("plan", "refund,refund")],
    },
    Preset {
        name: "refund-fails",
        label: "Refund fails later",
        description: "The provider accepts a refund, we say that it is done, and then it fails.",
        values: &[("plan", "refund,stall")],
    },
    Preset {
        name: "reversed",
        label: "Settled, then reversed",
        description: "Treating paid as final cures late failures, until a bank really does reverse a payment.",
        values: &[
            ("defences", "ordered"),
            ("plan", "deliver-webhook,reverse"),
            ("contract", "midtrans"),
        ],
    },
    Preset {
        name: "dialects",
        label: "Three dialects",
        description: "Three wallets use the same words for different things. Change the dialect to see each go wrong.",
        values: &[
            ("defences", "key,intent,fresh,record"),
            ("flow", "approval"),
            ("dialect", "a"),
        ],
    },
];
