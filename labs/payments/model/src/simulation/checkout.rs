//! Our server's outbound handlers: taps, calls, retries, refunds, order expiry and crashes.

use super::event::Event;
use super::state::{CallPhase, OrderStatus, PaymentState};
use super::transition::Transition;
use crate::config::Config;
use crate::defence::Defence;
use crate::message::{
    ATTEMPT_COUNT, CALL_COUNT, CHARGE_RECORD_COUNT, Message, MessageKind, Status, get_record_range,
};

/// How our server handles a tap on Pay.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TapResponse {
    Ignore,
    /// Sends this call again, with the same idempotency key.
    ReuseAttempt(u8),
    StartAttempt,
}

impl PaymentState {
    pub(super) fn get_tap_response(&self, config: &Config) -> TapResponse {
        if self.order_status == OrderStatus::Cancelled {
            return TapResponse::Ignore;
        }
        if !config.has_defence(Defence::Intent) {
            return TapResponse::StartAttempt;
        }
        if self.order_status == OrderStatus::Paid
            || (0..ATTEMPT_COUNT).any(|call| self.is_call_open(call))
        {
            return TapResponse::Ignore;
        }
        let Some(last_call) = (0..ATTEMPT_COUNT).rfind(|call| self.get_call(*call).is_saved) else {
            return TapResponse::StartAttempt;
        };
        // If the provider does not store failures, a delayed copy of the declined request can still
        // succeed. Only reusing its key prevents that from being a second debit.
        let can_succeed_later = !config.contract.stores_failures
            && self.has_known_status(last_call, Status::Failed)
            && !self.has_known_status(last_call, Status::Reversed);
        if config.has_defence(Defence::Key)
            && (can_succeed_later || !config.has_defence(Defence::Fresh))
        {
            TapResponse::ReuseAttempt(last_call)
        } else {
            TapResponse::StartAttempt
        }
    }
}

impl Transition<'_> {
    pub(super) fn retry_payment(&mut self) {
        self.state.customer_retry_count += 1;
        self.state.is_error_displayed = false;
        self.send_message(Message::from_call(MessageKind::Tap, 0));
    }

    pub(super) fn handle_tap(&mut self) {
        let call = match self.state.get_tap_response(self.config) {
            TapResponse::Ignore => {
                self.log_server_note("Starts nothing new");
                return;
            }
            TapResponse::ReuseAttempt(call) => Some(call),
            TapResponse::StartAttempt => {
                (0..ATTEMPT_COUNT).find(|call| self.state.get_phase(*call) == CallPhase::Unused)
            }
        };
        match call {
            Some(call) if self.config.has_defence(Defence::Record) => self.save_call(call),
            Some(call) => self.start_call(call),
            None => self.log_server_note("Both attempts are used"),
        }
    }

    pub(super) fn request_refund(&mut self, call: u8) {
        let is_committed = |other_call: &u8| {
            self.state.has_known_status(*other_call, Status::Paid)
                || (self.config.has_defence(Defence::Reserve)
                    && self.state.is_call_open(*other_call))
        };
        let committed_count = (ATTEMPT_COUNT..CALL_COUNT).filter(is_committed).count() as u64;
        if self.config.pricing.can_cover_refunds(committed_count + 1) {
            self.save_call(call);
        } else {
            self.state.get_call_mut(call).phase = CallPhase::Finished;
            self.log_server_note("Refuses: too little is left");
        }
    }

    fn save_call(&mut self, call: u8) {
        let call_state = self.state.get_call_mut(call);
        call_state.is_saved = true;
        call_state.phase = CallPhase::Ready;
        self.log_server_note(if call < ATTEMPT_COUNT {
            "Saves the attempt"
        } else {
            "Saves the refund"
        });
    }

    /// Sends the first request of `call`, unless a query shows that a previous one took effect.
    pub(super) fn start_call(&mut self, call: u8) {
        if self.should_query_first(call) {
            self.query_provider(call);
            let statuses = &self.state.statement[get_record_range(call)];
            if statuses
                .iter()
                .any(|status| !matches!(status, Status::Absent | Status::Failed))
            {
                self.finish_call(call);
                return;
            }
        }
        self.send_request(call);
    }

    fn send_request(&mut self, call: u8) {
        let call_state = self.state.get_call_mut(call);
        call_state.phase = CallPhase::AwaitingReply;
        call_state.is_key_expired = false;
        self.send_message(Message::from_call(MessageKind::Request, call));
    }

    fn should_query_first(&self, call: u8) -> bool {
        self.state.get_call(call).is_key_expired && self.config.has_defence(Defence::Inquire)
    }

    pub(super) fn handle_reply(&mut self, reply: Message) {
        let call = reply.get_call_index();
        if self.state.get_phase(call) != CallPhase::AwaitingReply {
            self.log_server_note("Nobody is listening");
            return;
        }
        match reply.status {
            Status::Unavailable => self.handle_timeout(call),
            Status::Conflict if self.config.has_defence(Defence::Inquire) => {
                self.resolve_call(call)
            }
            Status::Conflict => self.abandon_call(call),
            _ => {
                self.finish_call(call);
                self.handle_status_update(reply);
            }
        }
    }

    pub(super) fn handle_timeout(&mut self, call: u8) {
        if self.state.get_call(call).retry_count >= self.config.max_retries {
            self.abandon_call(call);
            return;
        }
        self.state.get_call_mut(call).retry_count += 1;
        if self.should_query_first(call) {
            self.resolve_call(call);
        } else {
            self.log_server_note("Tries again");
            self.send_request(call);
        }
    }

    fn abandon_call(&mut self, call: u8) {
        self.finish_call(call);
        let defence = if call < ATTEMPT_COUNT {
            Defence::Unknown
        } else {
            Defence::RefundKey
        };
        if self.config.has_defence(defence) {
            self.state.get_call_mut(call).phase = CallPhase::Unknown;
            self.log_server_note("Marks it unknown");
        } else {
            self.log_server_note("Calls it a failure");
        }
    }

    pub(super) fn finish_call(&mut self, call: u8) {
        let call_state = self.state.get_call_mut(call);
        call_state.phase = CallPhase::Finished;
        call_state.is_saved = true;
        call_state.retry_count = 0;
    }

    /// Queries the provider for the outcome of `call`. "Not found" is not a failure, because the
    /// request may still arrive.
    pub(super) fn resolve_call(&mut self, call: u8) {
        self.query_provider(call);
        let has_record = self.state.statement[get_record_range(call).start] != Status::Absent;
        if has_record || self.state.order_status == OrderStatus::Cancelled {
            self.finish_call(call);
        } else {
            self.log_server_note("Not found: sends it again");
            self.send_request(call);
        }
    }

    pub(super) fn expire_order(&mut self) {
        for call in 0..ATTEMPT_COUNT {
            if self.config.has_defence(Defence::Poll) && self.state.is_call_open(call) {
                self.query_provider(call);
            }
        }
        if self.state.order_status == OrderStatus::Paid {
            self.log_server_note("It was paid: keeps the order");
            return;
        }
        self.state.order_status = OrderStatus::Cancelled;
        self.log_server_note("Cancels the order");
        for record in 0..CHARGE_RECORD_COUNT {
            if self.config.has_defence(Defence::Cancel)
                && self.state.statement[record] == Status::Pending
            {
                self.log.push(Event::ProviderQuery("Cancel the charge"));
                self.set_record_status(record as u8, Status::Failed);
            }
        }
    }

    /// Discards all in-memory state. Saved rows and the inbox persist.
    pub(super) fn crash_server(&mut self) {
        let in_flight = self.state.in_flight;
        for &write in in_flight
            .as_slice()
            .iter()
            .filter(|message| message.kind.is_write())
        {
            self.state.in_flight.remove(write);
            if write.kind == MessageKind::WebhookPosting && self.config.has_defence(Defence::Inbox)
            {
                self.send_message(write.with_kind(MessageKind::InboxEntry));
            }
        }
        for call in 0..CALL_COUNT {
            let call_state = self.state.get_call_mut(call);
            if call_state.is_active() {
                call_state.phase = if call_state.is_saved {
                    CallPhase::Unknown
                } else {
                    CallPhase::Finished
                };
                call_state.retry_count = 0;
                self.state.is_error_displayed |=
                    call < ATTEMPT_COUNT && self.state.order_status == OrderStatus::Open;
            }
        }
    }
}
