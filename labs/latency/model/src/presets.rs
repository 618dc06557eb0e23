use kit_model::Preset;

pub static ALL: &[Preset] = &[
    Preset {
        name: "ten-requests",
        label: "Ten requests",
        description: "Ten requests, 150 ms apart, meet a bucket of 5 that refills at 2 a second. \
            Step through and watch it run dry.",
        values: &[
            ("traffic", "manual"),
            ("rate", "2"),
            ("burst", "5"),
            ("spread", "none"),
            ("duration", "4"),
            (
                "actions",
                "v1_0r_150r_150r_150r_150r_150r_150r_150r_150r_150r",
            ),
        ],
    },
    Preset {
        name: "flash-crowd",
        label: "Flash crowd",
        description: "Traffic jumps eightfold. The bucket refuses the excess at once, so those \
            who get in are still served quickly.",
        values: &[("crowd_at", "8")],
    },
    Preset {
        name: "no-limiter",
        label: "No limiter",
        description: "The same crowd, unguarded. The queue fills and refuses requests anyway, but \
            now everyone else waits too.",
        values: &[("crowd_at", "8"), ("limiter", "none")],
    },
    Preset {
        name: "window-edge",
        label: "Double burst",
        description: "A fixed window forgets everything at its edge. A burst that straddles the \
            edge gets two windows' worth.",
        values: &[
            ("limiter", "fixed-window"),
            ("limit", "20"),
            ("traffic", "bursty"),
            ("load", "15"),
        ],
    },
    Preset {
        name: "retry-storm",
        label: "Retry storm",
        description: "A two-second crowd makes clients time out and retry. The retries keep the \
            queue full long after the crowd has gone.",
        values: &[
            ("limiter", "none"),
            ("load", "11"),
            ("crowd_at", "6"),
            ("crowd_length", "2"),
            ("retry", "immediate"),
            ("timeout", "1500"),
            ("queue", "120"),
        ],
    },
];
