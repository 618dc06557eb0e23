//! Checks the invariants that are properties of a state.

use super::checkout::TapResponse;
use super::state::{OrderStatus, PaymentState};
use crate::config::Config;
use crate::invariant::Invariant;
use crate::message::{ATTEMPT_COUNT, CALL_COUNT, RECORD_COUNT, Status};

impl PaymentState {
    /// Adds to `violations`. I3 and I4 are properties of a write, so `write_status` checks them.
    pub(super) fn check_invariants(&mut self, config: &Config) {
        if self.count_debits() > 1 {
            self.violations.insert(Invariant::SingleDebit);
        }
        if self.posting_counts.iter().any(|count| *count > 1) {
            self.violations.insert(Invariant::SinglePosting);
        }
        if !config.pricing.can_cover_refunds(self.count_refunds())
            || (ATTEMPT_COUNT..CALL_COUNT).any(|call| self.count_payouts(call) > 1)
        {
            self.violations.insert(Invariant::RefundsWithinDebit);
        }
        if !self.is_closed {
            return;
        }
        if (0..RECORD_COUNT).any(|record| {
            self.posting_counts[record] != u8::from(self.statement[record] == Status::Paid)
        }) {
            self.violations.insert(Invariant::LedgerMatchesStatement);
        }
        if self.count_debits() > usize::from(self.is_delivered) {
            self.violations.insert(Invariant::DebitFulfilled);
        }
        if self.count_debits() == 0
            && self.order_status == OrderStatus::Open
            && self.is_payment_blocked(config)
        {
            self.violations.insert(Invariant::NotBlocked);
        }
    }

    /// Whether one more tap would fail to cause a debit even with no fault.
    fn is_payment_blocked(&self, config: &Config) -> bool {
        match self.get_tap_response(config) {
            TapResponse::Ignore => true,
            TapResponse::ReuseAttempt(call) => self.has_stored_reply(call),
            TapResponse::StartAttempt => false,
        }
    }
}
