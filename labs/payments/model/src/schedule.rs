//! The default order of moves, which applies when no fault is injected.

use crate::config::Config;
use crate::message::{Message, MessageKind};
use crate::moves::{Move, MoveKind};
use crate::simulation::{EventLog, PaymentState};

/// A message in flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QueuedMessage {
    pub message: Message,
    pub is_delayed: bool,
}

/// The classes of default move, highest priority first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    Write,
    Send,
    Delivery,
    Settlement,
    Timeout,
    CustomerRetry,
    DelayedDelivery,
    Poll,
    CloseDay,
}

/// A state, with the order in which its messages were sent.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    pub state: PaymentState,
    /// Oldest first.
    pub queue: Vec<QueuedMessage>,
    /// The state's enabled moves, and a delay for each message that is not yet delayed.
    pub enabled_moves: Vec<Move>,
}

impl Schedule {
    pub fn new(config: &Config) -> Self {
        let mut schedule = Self {
            state: PaymentState::new_initial(),
            queue: Vec::new(),
            enabled_moves: Vec::new(),
        };
        schedule.update_queue_and_moves(config);
        schedule
    }

    /// The next move if no fault is injected. Messages arrive in the order sent, except that a
    /// delayed message arrives after every timeout and customer retry.
    pub fn find_default_move(&self) -> Option<Move> {
        self.enabled_moves
            .iter()
            .filter_map(|candidate| Some((self.rank_move(*candidate)?, *candidate)))
            .min_by_key(|(rank, _)| *rank)
            .map(|(_, default_move)| default_move)
    }

    /// The move's priority and its queue index, or `None` if it never happens by default.
    fn rank_move(&self, Move { kind, target }: Move) -> Option<(Priority, usize)> {
        let priority = match kind {
            MoveKind::Deliver => return self.rank_delivery(target),
            MoveKind::Send => Priority::Send,
            MoveKind::FailRefund | MoveKind::Approve => Priority::Settlement,
            MoveKind::Timeout if !self.is_reply_expected(target.get_call_index()) => {
                Priority::Timeout
            }
            MoveKind::RetryPayment => Priority::CustomerRetry,
            MoveKind::Poll => Priority::Poll,
            MoveKind::CloseDay => Priority::CloseDay,
            _ => return None,
        };
        Some((priority, 0))
    }

    fn rank_delivery(&self, message: Message) -> Option<(Priority, usize)> {
        let index = self.find_queue_index(message)?;
        let priority = if self.queue[index].is_delayed {
            Priority::DelayedDelivery
        } else if message.kind.is_write() {
            Priority::Write
        } else {
            Priority::Delivery
        };
        Some((priority, index))
    }

    /// Whether `call` has a request or reply in flight that is not delayed.
    fn is_reply_expected(&self, call: u8) -> bool {
        self.queue.iter().any(|entry| {
            !entry.is_delayed
                && entry.message.get_call_index() == call
                && matches!(
                    entry.message.kind,
                    MessageKind::Request | MessageKind::Reply
                )
        })
    }

    /// The index of the oldest copy of `message`, preferring one that is not delayed.
    fn find_queue_index(&self, message: Message) -> Option<usize> {
        let find_copy = |is_delayed: bool| {
            self.queue.iter().position(|entry| {
                *entry
                    == QueuedMessage {
                        message,
                        is_delayed,
                    }
            })
        };
        find_copy(false).or_else(|| find_copy(true))
    }

    pub fn apply_move(&mut self, config: &Config, next_move: Move, log: &mut EventLog) {
        if let Some(index) = self.find_queue_index(next_move.target) {
            match next_move.kind {
                MoveKind::Delay => self.queue[index].is_delayed = true,
                MoveKind::Duplicate => {}
                _ => {
                    self.queue.remove(index);
                }
            }
        }
        self.state.apply_move(config, next_move, log);
        self.update_queue_and_moves(config);
    }

    fn update_queue_and_moves(&mut self, config: &Config) {
        let messages = self.state.get_messages();
        self.queue.retain(|entry| messages.contains(&entry.message));
        for copies in messages.chunk_by(Message::eq) {
            let queued_count = self
                .queue
                .iter()
                .filter(|entry| entry.message == copies[0])
                .count();
            for &message in copies.iter().skip(queued_count) {
                self.queue.push(QueuedMessage {
                    message,
                    is_delayed: false,
                });
            }
        }
        self.state
            .collect_enabled_moves(config, &mut self.enabled_moves);
        for entry in &self.queue {
            if !entry.is_delayed && entry.message.kind != MessageKind::InboxEntry {
                self.enabled_moves
                    .push(Move::new(MoveKind::Delay, entry.message));
            }
        }
    }
}
