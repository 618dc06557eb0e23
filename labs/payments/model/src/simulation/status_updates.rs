//! Our server's inbound handlers: how replies, webhooks and query results change the ledger and
//! the order.

use super::event::Event;
use super::state::{CallPhase, OrderStatus, PaymentState};
use super::transition::Transition;
use crate::config::Config;
use crate::defence::Defence;
use crate::invariant::Invariant;
use crate::message::{CHARGE_RECORD_COUNT, Message, MessageKind, Status, get_record_range};

/// Returns `update` with the status that our server infers, which is wrong without the right
/// defence.
fn interpret_update(config: &Config, update: Message) -> Message {
    let status = if update.is_refund() {
        if update.status == Status::Pending && !config.has_defence(Defence::RefundStates) {
            Status::Paid
        } else {
            update.status
        }
    } else if config.has_defence(Defence::Adapter) {
        update.status
    } else {
        config.dialect.get_apparent_status(update.status)
    };
    Message { status, ..update }
}

fn is_from_webhook(update: Message) -> bool {
    matches!(
        update.kind,
        MessageKind::Webhook | MessageKind::WebhookPosting
    )
}

impl PaymentState {
    /// Whether querying the provider would change a record of `call` that we have as pending.
    pub(super) fn has_unseen_update(&self, config: &Config, call: u8) -> bool {
        get_record_range(call).any(|record| {
            self.known_statuses[record] == Status::Pending
                && interpret_update(config, self.get_statement_entry(record)).status
                    != Status::Pending
        })
    }

    /// Whether our database has a later status than `update`, for its record or for the order.
    pub(super) fn is_stale_update(&self, update: Message) -> bool {
        let record = usize::from(update.record);
        let is_other_charge_paid = (0..CHARGE_RECORD_COUNT)
            .any(|other| other != record && self.known_statuses[other] == Status::Paid);
        update.status.is_older_than(self.known_statuses[record])
            || (!update.is_refund() && update.status != Status::Paid && is_other_charge_paid)
    }
}

impl Transition<'_> {
    pub(super) fn handle_webhook(&mut self, webhook: Message) {
        let call = webhook.get_call_index();
        if self.state.get_call(call).is_saved {
            if self.state.get_phase(call) == CallPhase::Unknown {
                self.finish_call(call);
            }
            self.handle_status_update(webhook.with_kind(MessageKind::Webhook));
        } else if self.config.has_defence(Defence::Inbox) {
            self.log_server_note("Keeps it for later");
            self.send_message(webhook.with_kind(MessageKind::InboxEntry));
        } else {
            self.log_server_note("No such attempt yet: drops it");
        }
    }

    /// Fetches and handles the current status of each record of `call`.
    pub(super) fn query_provider(&mut self, call: u8) {
        self.log.push(Event::ProviderQuery("What happened?"));
        for record in get_record_range(call) {
            let entry = self.state.get_statement_entry(record);
            if entry.status != Status::Absent {
                self.handle_status_update(entry);
            }
        }
    }

    /// Ignores, queues or writes a record's new status. `update.kind` is its source: a reply, a
    /// webhook, or [`MessageKind::Empty`] for a query.
    pub(super) fn handle_status_update(&mut self, update: Message) {
        let update = interpret_update(self.config, update);
        if self.should_ignore_as_stale(update) {
            self.log_server_note("Old news: ignores it");
            return;
        }
        let reverses_payment = self.state.known_statuses[usize::from(update.record)]
            == Status::Paid
            && matches!(update.status, Status::Failed | Status::Reversed);
        let reversal_defence = if update.is_refund() {
            Defence::RefundStates
        } else {
            Defence::Reversal
        };
        if reverses_payment && !self.config.has_defence(reversal_defence) {
            self.log_server_note("Paid is final: ignores it");
            return;
        }
        if self.should_ignore_as_booked(update) {
            self.log_server_note("Already booked");
            return;
        }
        if update.status != Status::Paid && !reverses_payment {
            self.write_status(update);
            return;
        }
        let is_atomic = self.config.has_defence(Defence::Atomic);
        match update.kind {
            MessageKind::Reply if !is_atomic => {
                self.send_message(update.with_kind(MessageKind::CheckoutPosting))
            }
            // A handler with no inbox responds 200 to the provider before it writes anything.
            MessageKind::Webhook if !is_atomic || !self.config.has_defence(Defence::Inbox) => {
                self.send_message(update.with_kind(MessageKind::WebhookPosting));
            }
            _ => {
                self.post_journal_entry(update);
                self.write_status(update);
            }
        }
    }

    fn should_ignore_as_stale(&self, update: Message) -> bool {
        self.config.has_defence(Defence::Ordered)
            && update
                .status
                .is_older_than(self.state.known_statuses[usize::from(update.record)])
    }

    /// Whether `update` reports a payment that its handler considers to be booked already.
    fn should_ignore_as_booked(&self, update: Message) -> bool {
        if update.status != Status::Paid {
            false
        } else if is_from_webhook(update) && !self.config.has_defence(Defence::Dedupe) {
            self.state
                .get_call(update.get_call_index())
                .is_booked_by_checkout
        } else {
            self.state.known_statuses[usize::from(update.record)] == Status::Paid
        }
    }

    /// Performs a pending ledger write. An atomic handler repeats its checks under the lock.
    pub(super) fn handle_posting(&mut self, update: Message) {
        if !self.config.has_defence(Defence::Atomic) {
            self.post_journal_entry(update);
            self.send_message(update.with_kind(MessageKind::OrderUpdate));
        } else if self.should_ignore_as_stale(update) || self.should_ignore_as_booked(update) {
            self.log_server_note("Already booked");
        } else {
            self.post_journal_entry(update);
            self.write_status(update);
        }
    }

    /// Books the record if `update.status` is paid, and otherwise reverses one posting of it.
    pub(super) fn post_journal_entry(&mut self, update: Message) {
        let record = update.record;
        let posting_count = &mut self.state.posting_counts[usize::from(record)];
        if update.status == Status::Paid {
            *posting_count = posting_count.saturating_add(1);
            self.log.push(Event::JournalEntry { record, sign: 1 });
            if !is_from_webhook(update) && !self.config.has_defence(Defence::Dedupe) {
                self.state
                    .get_call_mut(update.get_call_index())
                    .is_booked_by_checkout = true;
            }
        } else if *posting_count > 0 {
            *posting_count -= 1;
            self.log.push(Event::JournalEntry { record, sign: -1 });
        }
    }

    /// Writes the record's status and then the order's, which the customer sees.
    pub(super) fn write_status(&mut self, update: Message) {
        if self.should_ignore_as_stale(update) {
            return;
        }
        let state = &mut *self.state;
        let record = usize::from(update.record);
        let is_ordered = self.config.has_defence(Defence::Ordered);
        if !is_ordered && state.is_stale_update(update) {
            state.violations.insert(Invariant::NoStaleWrite);
        }
        state.known_statuses[record] = update.status;
        let is_displayed = update.is_refund()
            || state.order_status != OrderStatus::Cancelled
            || self.config.has_defence(Defence::Cancel);
        let is_backed_by_provider =
            matches!(state.statement[record], Status::Paid | Status::Reversed);
        if update.status == Status::Paid && is_displayed && !is_backed_by_provider {
            state.violations.insert(Invariant::BackedConfirmation);
        }
        if update.is_refund() {
            return;
        }
        let is_paid = update.status == Status::Paid
            || (is_ordered && state.known_statuses[..CHARGE_RECORD_COUNT].contains(&Status::Paid));
        if is_paid && is_displayed {
            let note = if state.is_delivered {
                "The order is paid"
            } else {
                "Delivers the order"
            };
            state.order_status = OrderStatus::Paid;
            state.is_delivered = true;
            state.is_error_displayed = false;
            self.log_server_note(note);
        } else if is_paid {
            self.log_server_note("Cancelled: delivers nothing");
        } else if state.order_status == OrderStatus::Paid {
            state.order_status = OrderStatus::Open;
            self.log_server_note("Marks the order unpaid");
        }
    }
}
