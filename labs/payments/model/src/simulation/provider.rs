//! The provider's handlers. The provider always follows its contract.

use super::transition::Transition;
use crate::choices::Flow;
use crate::message::{Message, MessageKind, Status, get_record_range};

impl Transition<'_> {
    pub(super) fn handle_request(&mut self, request: Message) {
        let call = request.get_call_index();
        if !self.state.has_stored_reply(call) {
            let needs_approval = self.config.flow == Flow::Approval && !request.is_refund();
            let status = if needs_approval {
                Status::Pending
            } else {
                Status::Paid
            };
            self.execute_request(request, status);
        } else if self.config.contract.replays_stored_reply {
            self.log_provider_note("Knows this key: repeats its answer");
            let reply = self.state.stored_replies[usize::from(call)];
            self.send_message(reply);
        } else {
            self.log_provider_note("Knows this key: refuses");
            self.send_error_reply(request, Status::Conflict);
        }
    }

    /// Replies to `request` with `status`, without executing it.
    pub(super) fn send_error_reply(&mut self, request: Message, status: Status) {
        self.send_message(Message {
            kind: MessageKind::Reply,
            status,
            ..request
        });
    }

    /// Creates a record with `status` for `request`, and sends a reply and a webhook.
    pub(super) fn execute_request(&mut self, request: Message, status: Status) {
        let call = request.get_call_index();
        let free_record =
            get_record_range(call).find(|record| self.state.statement[*record] == Status::Absent);
        let Some(record) = free_record else {
            self.state.has_overflowed = true;
            return;
        };
        let reply = Message {
            kind: MessageKind::Reply,
            record: record as u8,
            status,
        };
        if self.config.has_idempotency_key(request)
            && (status != Status::Failed || self.config.contract.stores_failures)
        {
            self.state.stored_replies[usize::from(call)] = reply;
        }
        self.send_message(reply);
        self.set_record_status(reply.record, status);
    }

    /// Sets the status of `record` on the statement, and sends a webhook about it.
    pub(super) fn set_record_status(&mut self, record: u8, status: Status) {
        let webhook = Message {
            kind: MessageKind::Webhook,
            record,
            status,
        };
        self.state.statement[usize::from(record)] = status;
        self.send_message(webhook);
        self.log_provider_note(match status {
            Status::Paid if webhook.is_refund() => "Pays the refund",
            Status::Paid => "Takes the money",
            Status::Pending if webhook.is_refund() => "Accepts it, pays nothing yet",
            Status::Pending => "Waits for the buyer",
            Status::Reversed => "Gives the money back",
            _ => "Moves no money",
        });
    }

    pub(super) fn expire_key(&mut self, call: u8) {
        self.state.stored_replies[usize::from(call)] = Message::default();
        // Our server can infer the expiry from the contract and the current time.
        self.state.get_call_mut(call).is_key_expired = true;
    }
}
