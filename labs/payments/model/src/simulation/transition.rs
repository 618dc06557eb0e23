//! Applies a move by dispatching it to its handler.

use super::event::{Event, EventLog, Party};
use super::state::PaymentState;
use crate::config::Config;
use crate::message::{Message, MessageKind, Status};
use crate::moves::{Move, MoveKind};

/// The context of a move that is being applied. The handlers in sibling modules are its methods.
pub(super) struct Transition<'a> {
    pub state: &'a mut PaymentState,
    pub config: &'a Config,
    pub log: &'a mut EventLog,
}

impl PaymentState {
    /// Applies one of the moves from [`Self::collect_enabled_moves`], and checks the invariants.
    pub fn apply_move(&mut self, config: &Config, next_move: Move, log: &mut EventLog) {
        let Move { kind, target } = next_move;
        if kind != MoveKind::Deliver && self.classify_fault(next_move).is_some() {
            self.fault_count = self.fault_count.saturating_add(1);
        }
        let consumes_message = matches!(
            kind,
            MoveKind::Deliver
                | MoveKind::Lose
                | MoveKind::Decline
                | MoveKind::ProviderDown
                | MoveKind::DeferRefund
        );
        if consumes_message {
            self.in_flight.remove(target);
        }
        let mut transition = Transition {
            state: self,
            config,
            log,
        };
        match kind {
            MoveKind::Deliver => transition.deliver_message(target),
            MoveKind::Lose | MoveKind::Delay => {}
            MoveKind::Duplicate => transition.send_message(target),
            MoveKind::Decline => transition.execute_request(target, Status::Failed),
            MoveKind::DeferRefund => transition.execute_request(target, Status::Pending),
            MoveKind::ProviderDown => transition.send_error_reply(target, Status::Unavailable),
            MoveKind::Approve => transition.set_record_status(target.record, Status::Paid),
            MoveKind::FailRefund => transition.set_record_status(target.record, Status::Failed),
            MoveKind::Reverse => transition.set_record_status(target.record, Status::Reversed),
            MoveKind::ExpireKey => transition.expire_key(target.get_call_index()),
            MoveKind::Crash => transition.crash_server(),
            MoveKind::Timeout => transition.handle_timeout(target.get_call_index()),
            MoveKind::ExpireOrder => transition.expire_order(),
            MoveKind::RequestRefund => transition.request_refund(target.get_call_index()),
            MoveKind::Send => transition.start_call(target.get_call_index()),
            MoveKind::RetryPayment => transition.retry_payment(),
            MoveKind::Poll => transition.resolve_call(target.get_call_index()),
            MoveKind::CloseDay => transition.close_day(),
        }
        self.check_invariants(config);
    }
}

impl Transition<'_> {
    pub fn send_message(&mut self, message: Message) {
        self.state.has_overflowed |= !self.state.in_flight.insert(message);
    }

    pub fn log_server_note(&mut self, text: &'static str) {
        self.log.push(Event::Note(Party::Server, text));
    }

    pub fn log_provider_note(&mut self, text: &'static str) {
        self.log.push(Event::Note(Party::Provider, text));
    }

    fn deliver_message(&mut self, message: Message) {
        match message.kind {
            MessageKind::Empty => {}
            MessageKind::Tap => self.handle_tap(),
            MessageKind::Request => self.handle_request(message),
            MessageKind::Reply => self.handle_reply(message),
            MessageKind::Webhook | MessageKind::InboxEntry => self.handle_webhook(message),
            MessageKind::CheckoutPosting | MessageKind::WebhookPosting => {
                self.handle_posting(message)
            }
            MessageKind::OrderUpdate => self.write_status(message),
        }
    }
}
