use kit_model::Preset;

pub static ALL: &[Preset] = &[
    Preset {
        name: "first-drive",
        label: "First drive",
        description: "Both trains are standing. Drag the throttle, and watch asked, acknowledged \
                      and actual follow each other.",
        values: &[("speed", "0")],
    },
    Preset {
        name: "slipping-encoder",
        label: "Slipping encoder",
        description: "Edges wander by a few microseconds. Almost no packet survives, so the \
                      locomotives stop and blink.",
        values: &[("jitter", "4.2"), ("stalls", "100")],
    },
    Preset {
        name: "dirty-track",
        label: "Dirty track",
        description: "Dirt eats most packets on the bottom straight. The station repeats itself, \
                      so the train runs on.",
        values: &[("dirt", "150")],
    },
    Preset {
        name: "runaway",
        label: "Runaway on a dead network",
        description: "The points lead to a parked train and the stop is lost. CV11 never fires, \
                      because packets keep coming.",
        values: &[("actions", "v1_2000p1_1000c1_500a0")],
    },
    Preset {
        name: "out-of-order",
        label: "Commands out of order",
        description: "You ask for fast, then stop. The stop arrives first, so fast wins.",
        values: &[
            ("spread", "600"),
            ("seed", "24"),
            ("actions", "v1_3000a100_100a0"),
        ],
    },
    Preset {
        name: "crowded",
        label: "Crowded refresh queue",
        description: "With 120 more locomotives and no priorities, a stop waits its turn behind \
                      all of them.",
        values: &[
            ("crowd", "120"),
            ("priority", "off"),
            ("cv11", "12"),
            ("actions", "v1_4400a0"),
        ],
    },
];
