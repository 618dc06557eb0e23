//! The end of the day, and the nightly reconciliation against the provider's statement.

use super::event::{Event, EventLog};
use super::state::{CallPhase, OrderStatus, PaymentState};
use super::transition::Transition;
use crate::config::Config;
use crate::defence::Defence;
use crate::message::{CALL_COUNT, CHARGE_RECORD_COUNT, Message, RECORD_COUNT, Status};

impl PaymentState {
    /// Refunds every debit but the first, and makes the ledger agree with the statement.
    pub fn reconcile_ledger(&mut self, config: &Config, log: &mut EventLog) {
        log.push(Event::ProviderQuery("Fetch the statement"));
        let mut transition = Transition {
            state: self,
            config,
            log,
        };
        transition.refund_duplicate_debits();
        transition.correct_postings();
        transition.correct_order_status();
        for call in 0..CALL_COUNT {
            if transition.state.get_phase(call) == CallPhase::Unknown {
                transition.finish_call(call);
            }
        }
    }
}

impl Transition<'_> {
    pub(super) fn close_day(&mut self) {
        if self.config.has_defence(Defence::Reconcile) {
            self.state.reconcile_ledger(self.config, self.log);
        }
        self.state.is_closed = true;
    }

    fn refund_duplicate_debits(&mut self) {
        for record in (0..CHARGE_RECORD_COUNT).rev() {
            if self.state.statement[record] == Status::Paid && self.state.count_debits() > 1 {
                self.state.statement[record] = Status::Returned;
                self.log.push(Event::ProviderQuery("Refund the duplicate"));
            }
        }
    }

    fn correct_postings(&mut self) {
        for record in 0..RECORD_COUNT {
            let entry = self.state.get_statement_entry(record);
            let expected_count = u8::from(entry.status == Status::Paid);
            while self.state.posting_counts[record] != expected_count {
                let status = if self.state.posting_counts[record] < expected_count {
                    Status::Paid
                } else {
                    Status::Reversed
                };
                self.post_journal_entry(Message { status, ..entry });
            }
            if entry.status != Status::Paid {
                self.state.known_statuses[record] = entry.status;
            }
        }
    }

    fn correct_order_status(&mut self) {
        if self.state.order_status == OrderStatus::Paid && self.state.count_debits() == 0 {
            self.state.order_status = OrderStatus::Open;
        }
        for record in 0..RECORD_COUNT {
            let entry = self.state.get_statement_entry(record);
            let is_outdated = self.state.known_statuses[record] != Status::Paid
                || self.state.order_status == OrderStatus::Open;
            if entry.status == Status::Paid && is_outdated {
                self.write_status(entry);
            }
        }
    }
}
