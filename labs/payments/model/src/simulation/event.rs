/// A participant in a payment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Party {
    Customer,
    Server,
    Provider,
}

/// One effect of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A description of a party's decision.
    Note(Party, &'static str),
    /// A synchronous request from our server to the provider, including its response.
    ProviderQuery(&'static str),
    /// `sign` is 1 for an entry that books `record`, and -1 for one that reverses it.
    JournalEntry { record: u8, sign: i8 },
}

/// Collects the events of a move. The default log discards them.
#[derive(Default)]
pub struct EventLog {
    events: Option<Vec<Event>>,
}

impl EventLog {
    /// A log that retains its events.
    pub fn new_recording() -> Self {
        Self {
            events: Some(Vec::new()),
        }
    }

    pub fn into_events(self) -> Vec<Event> {
        self.events.unwrap_or_default()
    }

    pub(super) fn push(&mut self, event: Event) {
        if let Some(events) = &mut self.events {
            events.push(event);
        }
    }
}
