use kit_model::Preset;

pub(crate) static PRESETS: &[Preset] = &[
    Preset {
        name: "friday-evening",
        label: "Friday, too late",
        description: "Too large for BI-FAST and too late for the rest: the money waits until \
                      Monday.",
        values: &[("amount", "Rp 300,000,000"), ("at", "2027-01-08T17:00")],
    },
    Preset {
        name: "lebaran",
        label: "Stuck over Lebaran",
        description: "Nyepi, Idul Fitri and two weekends run together, and clearing stops for \
                      ten days.",
        values: &[("amount", "Rp 300,000,000"), ("at", "2027-03-05T17:00")],
    },
    Preset {
        name: "food-stall",
        label: "One rupiah too many",
        description: "A micro merchant pays nothing on QRIS up to Rp 500,000. One rupiah more, \
                      and the rate applies to all of it.",
        values: &[
            ("amount", "Rp 500,001"),
            ("purpose", "checkout"),
            ("merchant", "micro"),
        ],
    },
    Preset {
        name: "laptop",
        label: "Too big for QRIS",
        description: "Past the QRIS cap, a flat fee beats every percentage by far. The price \
                      is that it cannot be refunded.",
        values: &[
            ("amount", "Rp 15,000,000"),
            ("purpose", "checkout"),
            ("sort", "fee"),
            ("compare", "va,dana,cards"),
        ],
    },
];
