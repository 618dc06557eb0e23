//! Which moves a state enables, and which of them are faults.

use super::state::{CallPhase, OrderStatus, PaymentState, Screen};
use crate::config::Config;
use crate::defence::Defence;
use crate::message::{ATTEMPT_COUNT, CALL_COUNT, Message, MessageKind, RECORD_COUNT, Status};
use crate::moves::{Fault, Move, MoveKind};

impl PaymentState {
    /// Replaces the contents of `moves` with every enabled move. [`MoveKind::Delay`] is never among
    /// them, because choosing any other move delays a message.
    pub fn collect_enabled_moves(&self, config: &Config, moves: &mut Vec<Move>) {
        moves.clear();
        if self.is_closed {
            return;
        }
        self.push_required_moves(config, moves);
        if moves.is_empty() {
            moves.push(Move::from_kind(MoveKind::CloseDay));
        }
        if self.customer_retry_count + 1 < ATTEMPT_COUNT
            && self.order_status == OrderStatus::Open
            && matches!(self.get_screen(), Screen::Failed | Screen::Error)
        {
            moves.push(Move::from_kind(MoveKind::RetryPayment));
        }
        if self.order_status == OrderStatus::Paid && self.count_debits() > 0 {
            let mut refund_calls = ATTEMPT_COUNT..ATTEMPT_COUNT + config.max_refunds;
            if let Some(call) = refund_calls.find(|call| self.get_phase(*call) == CallPhase::Unused)
            {
                moves.push(Move::from_call(MoveKind::RequestRefund, call));
            }
        }
        if self.fault_count < config.max_faults {
            self.push_message_faults(config, moves);
            self.push_other_faults(config, moves);
        }
    }

    /// Appends the moves that must eventually happen. The day closes only when there are none.
    fn push_required_moves(&self, config: &Config, moves: &mut Vec<Move>) {
        for message in self.iter_distinct_messages() {
            if message.kind != MessageKind::InboxEntry
                || self.get_call(message.get_call_index()).is_saved
            {
                moves.push(Move::new(MoveKind::Deliver, message));
            }
        }
        for target in self.iter_record_targets(Status::Pending) {
            if target.is_refund() {
                moves.push(Move::new(MoveKind::FailRefund, target));
            }
            moves.push(Move::new(MoveKind::Approve, target));
        }
        let can_poll = config.has_defence(Defence::Poll);
        for call in 0..CALL_COUNT {
            let kind = match self.get_phase(call) {
                CallPhase::Ready => MoveKind::Send,
                CallPhase::AwaitingReply if !self.is_call_in_flight(call) => MoveKind::Timeout,
                CallPhase::Unknown if can_poll => MoveKind::Poll,
                CallPhase::Finished if can_poll && self.has_unseen_update(config, call) => {
                    MoveKind::Poll
                }
                _ => continue,
            };
            moves.push(Move::from_call(kind, call));
        }
    }

    fn push_message_faults(&self, config: &Config, moves: &mut Vec<Move>) {
        for message in self.iter_distinct_messages() {
            let kinds: &[MoveKind] = match message.kind {
                MessageKind::Tap => &[MoveKind::Duplicate],
                // A request with a stored reply is never executed, so it cannot fail.
                MessageKind::Request if self.has_stored_reply(message.get_call_index()) => {
                    &[MoveKind::Lose, MoveKind::Duplicate, MoveKind::ProviderDown]
                }
                MessageKind::Request if message.is_refund() => &[
                    MoveKind::Lose,
                    MoveKind::Duplicate,
                    MoveKind::ProviderDown,
                    MoveKind::DeferRefund,
                ],
                MessageKind::Request => &[
                    MoveKind::Lose,
                    MoveKind::Duplicate,
                    MoveKind::ProviderDown,
                    MoveKind::Decline,
                ],
                MessageKind::Reply => &[MoveKind::Lose],
                MessageKind::Webhook if config.can_lose_webhook => {
                    &[MoveKind::Lose, MoveKind::Duplicate]
                }
                MessageKind::Webhook => &[MoveKind::Duplicate],
                _ => &[],
            };
            for &kind in kinds {
                moves.push(Move::new(kind, message));
            }
        }
    }

    fn push_other_faults(&self, config: &Config, moves: &mut Vec<Move>) {
        let is_order_open = self.order_status == OrderStatus::Open;
        let mut is_server_busy = self.has_pending_write();
        for call in 0..CALL_COUNT {
            let phase = self.get_phase(call);
            is_server_busy |= self.get_call(call).is_active();
            if phase == CallPhase::AwaitingReply && self.is_call_in_flight(call) {
                moves.push(Move::from_call(MoveKind::Timeout, call));
            }
            let can_reuse_key =
                phase != CallPhase::Finished || (call < ATTEMPT_COUNT && is_order_open);
            if config.can_expire_key
                && self.has_stored_reply(call)
                && can_reuse_key
                && !self.in_flight.has_message(MessageKind::Request, call)
            {
                moves.push(Move::from_call(MoveKind::ExpireKey, call));
            }
        }
        if is_server_busy {
            moves.push(Move::from_kind(MoveKind::Crash));
        }
        if is_order_open {
            moves.push(Move::from_kind(MoveKind::ExpireOrder));
        }
        // A reversal happens within minutes of the debit, before any refund is requested.
        if self.get_phase(ATTEMPT_COUNT) == CallPhase::Unused {
            moves.extend(
                self.iter_record_targets(Status::Paid)
                    .map(|target| Move::new(MoveKind::Reverse, target)),
            );
        }
    }

    fn iter_distinct_messages(&self) -> impl Iterator<Item = Message> {
        self.get_messages()
            .chunk_by(Message::eq)
            .map(|copies| copies[0])
    }

    /// A move target for each record that has `status` on the statement.
    fn iter_record_targets(&self, status: Status) -> impl Iterator<Item = Message> {
        (0..RECORD_COUNT as u8)
            .filter(move |record| self.statement[usize::from(*record)] == status)
            .map(|record| Message {
                record,
                ..Message::default()
            })
    }

    fn is_call_in_flight(&self, call: u8) -> bool {
        self.in_flight.has_message(MessageKind::Request, call)
            || self.in_flight.has_message(MessageKind::Reply, call)
    }

    /// The fault that applying the move to this state would be, if any.
    pub fn classify_fault(&self, Move { kind, target }: Move) -> Option<Fault> {
        Some(match (kind, target.kind) {
            (MoveKind::Lose, MessageKind::Request) => Fault::RequestLost,
            (MoveKind::Lose, MessageKind::Reply) => Fault::ReplyLost,
            (MoveKind::Lose, _) => Fault::WebhookLost,
            (MoveKind::Duplicate, MessageKind::Tap) => Fault::DoubleTap,
            (MoveKind::Duplicate, MessageKind::Request) => Fault::SilentRetry,
            (MoveKind::Duplicate, _) => Fault::WebhookDuplicated,
            (MoveKind::Timeout, _) if self.is_call_in_flight(target.get_call_index()) => {
                Fault::Timeout
            }
            (MoveKind::ProviderDown, _) => Fault::ProviderDown,
            (MoveKind::Crash, _) => Fault::Crash,
            (MoveKind::Decline, _) => Fault::Decline,
            (MoveKind::ExpireKey, _) => Fault::KeyExpiry,
            (MoveKind::ExpireOrder, _) => Fault::OrderExpiry,
            (MoveKind::Reverse, _) => Fault::Reversal,
            (MoveKind::DeferRefund, _) => Fault::RefundFailure,
            (MoveKind::Deliver, MessageKind::Webhook) => {
                return self.classify_webhook_timing(target);
            }
            _ => return None,
        })
    }

    fn classify_webhook_timing(&self, webhook: Message) -> Option<Fault> {
        let is_older_webhook = |other: &Message| {
            other.kind == MessageKind::Webhook && other.record == webhook.record && *other < webhook
        };
        if self.get_messages().iter().any(is_older_webhook) {
            Some(Fault::WebhookReordered)
        } else if self.is_stale_update(webhook) {
            Some(Fault::WebhookLate)
        } else if self
            .in_flight
            .has_message(MessageKind::Reply, webhook.get_call_index())
        {
            Some(Fault::WebhookEarly)
        } else {
            None
        }
    }
}
