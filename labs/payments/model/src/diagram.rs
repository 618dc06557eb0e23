//! The rows of a run's sequence diagram, and their plain-text transcript.

use crate::config::Config;
use crate::format::format_violation;
use crate::message::{Message, MessageKind};
use crate::moves::{Move, MoveKind};
use crate::run::Run;
use crate::simulation::{Event, Party, Screen};

/// How a [`DiagramRow`] is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowStyle {
    Normal,
    Muted,
    Lost,
    Duplicated,
    Delayed,
    Fault,
    Violation,
}

/// An arrow, or a note if `source` equals `destination`.
#[derive(Clone, Debug, PartialEq)]
pub struct DiagramRow {
    pub source: Party,
    pub destination: Party,
    pub style: RowStyle,
    pub text: String,
}

impl DiagramRow {
    fn new(source: Party, destination: Party, style: RowStyle, text: impl Into<String>) -> Self {
        Self {
            source,
            destination,
            style,
            text: text.into(),
        }
    }

    fn new_note(party: Party, style: RowStyle, text: impl Into<String>) -> Self {
        Self::new(party, party, style, text)
    }

    pub fn from_message(config: &Config, message: Message, style: RowStyle) -> Self {
        let (source, destination) = match message.kind {
            MessageKind::Empty | MessageKind::Tap => (Party::Customer, Party::Server),
            MessageKind::Request => (Party::Server, Party::Provider),
            MessageKind::Reply | MessageKind::Webhook => (Party::Provider, Party::Server),
            MessageKind::InboxEntry
            | MessageKind::CheckoutPosting
            | MessageKind::WebhookPosting
            | MessageKind::OrderUpdate => (Party::Server, Party::Server),
        };
        Self::new(source, destination, style, format_message(config, message))
    }

    /// A text equivalent of the row's position and style, for transcripts and screen readers.
    pub fn format_prefix(&self) -> String {
        let qualifier = match self.style {
            RowStyle::Violation => return "Wrong: ".to_owned(),
            RowStyle::Lost => ", lost",
            RowStyle::Duplicated => ", duplicated",
            RowStyle::Delayed => ", delayed",
            RowStyle::Normal | RowStyle::Muted | RowStyle::Fault => "",
        };
        let source = get_party_name(self.source);
        if self.source == self.destination {
            format!("{source}{qualifier}: ")
        } else {
            format!(
                "{source} → {}{qualifier}: ",
                get_party_name(self.destination)
            )
        }
    }
}

fn get_party_name(party: Party) -> &'static str {
    match party {
        Party::Customer => "Customer",
        Party::Server => "Our server",
        Party::Provider => "Provider",
    }
}

fn format_message(config: &Config, message: Message) -> String {
    match message.kind {
        MessageKind::Empty | MessageKind::Tap => "Pay".to_owned(),
        MessageKind::Request => format_request(config, message),
        MessageKind::Reply => format!("Reply: {}", format_status_update(config, message)),
        MessageKind::Webhook => format!("Webhook: {}", format_status_update(config, message)),
        MessageKind::InboxEntry => format!("Inbox: {}", format_status_update(config, message)),
        MessageKind::CheckoutPosting => "Checkout's ledger write".to_owned(),
        MessageKind::WebhookPosting => "Webhook's ledger write".to_owned(),
        MessageKind::OrderUpdate => "Order update".to_owned(),
    }
}

fn format_request(config: &Config, request: Message) -> String {
    let (name, key) = match request.get_call_index() {
        0 => ("Charge", 'A'),
        1 => ("New charge", 'B'),
        2 => ("Refund", 'R'),
        _ => ("Second refund", 'S'),
    };
    if config.has_idempotency_key(request) {
        format!("{name}, key {key}")
    } else {
        name.to_owned()
    }
}

fn format_status_update(config: &Config, update: Message) -> String {
    let charge_status = config.dialect.get_status_name(update.status);
    match update.get_call_index() {
        0 => charge_status.to_owned(),
        1 => format!("B {charge_status}"),
        _ => format!("refund {}", update.status.get_name()),
    }
}

/// The rows that represent the move itself, as opposed to its effects.
fn create_move_rows(config: &Config, Move { kind, target }: Move) -> Vec<DiagramRow> {
    let create_arrow = |style| DiagramRow::from_message(config, target, style);
    let create_fault = |party, text: &str| DiagramRow::new_note(party, RowStyle::Fault, text);
    let create_note = |party, text: &str| DiagramRow::new_note(party, RowStyle::Muted, text);
    match kind {
        MoveKind::Send => Vec::new(),
        MoveKind::Deliver if target.kind.is_write() => Vec::new(),
        MoveKind::Deliver | MoveKind::DeferRefund => vec![create_arrow(RowStyle::Normal)],
        MoveKind::Decline => vec![
            create_arrow(RowStyle::Normal),
            create_fault(Party::Provider, "Declines"),
        ],
        MoveKind::ProviderDown => vec![
            create_arrow(RowStyle::Normal),
            create_fault(Party::Provider, "Is down"),
        ],
        MoveKind::Lose => vec![create_arrow(RowStyle::Lost)],
        MoveKind::Delay => vec![create_arrow(RowStyle::Delayed)],
        MoveKind::Duplicate => vec![create_arrow(RowStyle::Duplicated)],
        MoveKind::Crash => vec![create_fault(Party::Server, "Crashes and restarts")],
        MoveKind::Timeout => vec![create_fault(Party::Server, "No answer in time")],
        MoveKind::ExpireKey => vec![create_fault(Party::Provider, "Forgets the key")],
        MoveKind::ExpireOrder => vec![create_fault(Party::Server, "The order expires")],
        MoveKind::Reverse => vec![create_fault(Party::Provider, "Reverses the debit")],
        MoveKind::FailRefund => vec![create_fault(Party::Provider, "The refund fails")],
        MoveKind::Approve if target.is_refund() => Vec::new(),
        MoveKind::Approve => vec![create_note(Party::Customer, "Approves in the wallet")],
        MoveKind::RequestRefund => vec![create_note(Party::Customer, "Asks for a refund")],
        MoveKind::RetryPayment => vec![create_note(Party::Customer, "Tries again")],
        MoveKind::Poll => vec![create_note(Party::Server, "Checks open payments")],
        MoveKind::CloseDay => vec![create_note(Party::Server, "The day ends")],
    }
}

fn create_event_row(config: &Config, event: Event) -> DiagramRow {
    match event {
        Event::Note(party, text) => DiagramRow::new_note(party, RowStyle::Muted, text),
        Event::ProviderQuery(text) => {
            DiagramRow::new(Party::Server, Party::Provider, RowStyle::Normal, text)
        }
        Event::JournalEntry { record, sign } => {
            let action = if sign > 0 { "Books" } else { "Takes back" };
            let amount = config.pricing.compute_gross(record.into());
            DiagramRow::new_note(Party::Server, RowStyle::Muted, format!("{action} {amount}"))
        }
    }
}

/// The rows that the step at `step_index` adds to the diagram.
pub fn create_step_rows(run: &Run, step_index: usize) -> Vec<DiagramRow> {
    let config = &run.config;
    let step = &run.steps[step_index];
    let Some(applied_move) = step.applied_move else {
        return Vec::new();
    };
    let previous_state = &run.steps[step_index - 1].state;
    let mut rows = create_move_rows(config, applied_move);
    rows.extend(
        step.events
            .iter()
            .map(|event| create_event_row(config, *event)),
    );
    let screen = step.state.get_screen();
    if screen != previous_state.get_screen() && screen != Screen::Paying {
        let text = format!("Shows “{}”", screen.get_label());
        rows.push(DiagramRow::new(
            Party::Server,
            Party::Customer,
            RowStyle::Normal,
            text,
        ));
    }
    for invariant in step.state.violations.iter() {
        if !previous_state.violations.contains(invariant) {
            let text = format_violation(config, &step.state, invariant);
            rows.push(DiagramRow::new_note(
                Party::Server,
                RowStyle::Violation,
                text,
            ));
        }
    }
    rows
}

/// One line for each step up to and including `last_index` that has any rows.
pub fn format_transcript(run: &Run, last_index: usize) -> Vec<String> {
    let format_step = |step_index: usize| {
        let rows = create_step_rows(run, step_index);
        let texts: Vec<_> = rows
            .iter()
            .map(|row| format!("{}{}.", row.format_prefix(), row.text))
            .collect();
        texts.join(" ")
    };
    (1..=last_index)
        .map(format_step)
        .filter(|line| !line.is_empty())
        .collect()
}
