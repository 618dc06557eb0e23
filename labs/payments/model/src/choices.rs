//! The enums that choice parameters select.

kit_model::choices! {
    /// Which driver runs the model.
    pub enum Mode {
        Step = "step": "Step through",
        Search = "search": "Find a bug",
        Day = "day": "Run a day",
    }
}

kit_model::choices! {
    /// Whether a charge needs the buyer's approval.
    pub enum Flow {
        Instant = "instant": "Debited at once",
        Approval = "approval": "Buyer approves later",
    }
}

kit_model::choices! {
    /// The source of the contract's default terms.
    pub enum Provider {
        Stripe = "stripe": "Stripe v1",
        Ietf = "ietf": "IETF draft",
        Midtrans = "midtrans": "Midtrans Core",
        Snap = "snap": "SNAP",
    }
}

kit_model::choices! {
    /// The provider's response to a repeated idempotency key.
    pub enum RepeatPolicy {
        Contract = "contract": "As the contract",
        Replay = "replay": "A replay",
        Conflict = "conflict": "A conflict",
    }
}

kit_model::choices! {
    /// Whether the provider stores a decline under its idempotency key.
    pub enum FailurePolicy {
        Contract = "contract": "As the contract",
        Stored = "stored": "Stored",
        Discarded = "forgotten": "Forgotten",
    }
}

kit_model::choices! {
    /// How the provider rounds its fee to an integer number of rupiah.
    pub enum FeeRounding {
        Nearest = "nearest": "To nearest",
        Down = "down": "Down",
    }
}
