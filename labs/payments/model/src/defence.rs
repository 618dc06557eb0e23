use kit_model::FlagSet;

kit_model::choices! {
    /// A safeguard in our server. Preventive defences are listed before corrective ones.
    pub enum Defence {
        Key = "key": "Send one key with every retry",
        Intent = "intent": "Look for an earlier attempt",
        Inquire = "inquire": "Ask when a key cannot answer",
        Fresh = "fresh": "New key after a sure failure",
        Unknown = "unknown": "Treat silence as unknown",
        Dedupe = "dedupe": "Book each provider ID once",
        Atomic = "atomic": "Check and write atomically",
        Inbox = "inbox": "Keep webhooks in an inbox",
        Ordered = "ordered": "Ignore old news",
        Record = "record": "Save the attempt, then call",
        Cancel = "cancel": "Cancel at the provider too",
        RefundKey = "refund-key": "Keep each refund's key",
        Reserve = "reserve": "Reserve a refund's amount",
        RefundStates = "refund-states": "Let refunds be pending",
        Reversal = "reversal": "Book reversals",
        Adapter = "adapter": "Translate each dialect",
        Poll = "poll": "Poll open payments",
        Reconcile = "reconcile": "Reconcile every night",
    }
}

pub const ALL_DEFENCES: FlagSet = FlagSet::from_choices(Defence::CHOICES);

impl Defence {
    /// The defences that are in `flags`, in declaration order.
    pub fn iter_enabled(flags: FlagSet) -> impl DoubleEndedIterator<Item = Self> {
        Self::ALL
            .iter()
            .copied()
            .filter(move |defence| flags.contains(*defence))
    }

    /// The set that contains only this defence.
    pub(crate) fn to_flags(self) -> FlagSet {
        FlagSet::EMPTY.with_flag(self, true)
    }
}

pub(crate) fn add_defences(defences: FlagSet, added: FlagSet) -> FlagSet {
    FlagSet(defences.0 | added.0)
}

pub(crate) fn remove_defences(defences: FlagSet, removed: FlagSet) -> FlagSet {
    FlagSet(defences.0 & !removed.0)
}
