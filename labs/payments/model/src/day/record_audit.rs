//! Compares each of an order's records between the ledger and the statement.

use super::order::OrderOutcome;
use crate::choices::FeeRounding;
use crate::contract::SECONDS_PER_DAY;
use crate::ledger::Discrepancy;
use crate::message::{CHARGE_RECORD_COUNT, RECORD_COUNT, Status};
use crate::pricing::Pricing;
use crate::rupiah::Rupiah;
use crate::simulation::PaymentState;

/// One record's amounts in our ledger and on the provider's statement.
#[derive(Clone, Copy)]
pub(super) struct RecordAmounts {
    pub ledger_gross: Rupiah,
    pub ledger_fee: Rupiah,
    pub statement_gross: Rupiah,
    pub statement_fee: Rupiah,
}

impl RecordAmounts {
    fn new(state: &PaymentState, record: usize, pricing: Pricing, rounding: FeeRounding) -> Self {
        let ledger_count = i64::from(state.posting_counts[record]);
        let statement_count = i64::from(state.statement[record] == Status::Paid);
        let gross = pricing.compute_gross(record);
        let (our_fee, provider_fee) = if record < CHARGE_RECORD_COUNT {
            (pricing.compute_fee(), pricing.compute_rounded_fee(rounding))
        } else {
            (Rupiah::ZERO, Rupiah::ZERO)
        };
        Self {
            ledger_gross: gross * ledger_count,
            ledger_fee: our_fee * ledger_count,
            statement_gross: gross * statement_count,
            statement_fee: provider_fee * statement_count,
        }
    }

    /// The absolute difference between the net amounts in the ledger and on the statement.
    pub fn compute_drift(self) -> Rupiah {
        ((self.ledger_gross - self.ledger_fee) - (self.statement_gross - self.statement_fee)).abs()
    }
}

/// One record's amounts before and after reconciliation, and its discrepancy at midnight.
pub(super) struct RecordAudit {
    pub record: usize,
    pub discrepancy: Option<Discrepancy>,
    pub midnight_amounts: RecordAmounts,
    pub morning_amounts: RecordAmounts,
}

/// Audits each record that is on the statement at midnight, for an order that began at `start_s`.
pub(super) fn audit_records(
    outcome: &OrderOutcome,
    start_s: u64,
    pricing: Pricing,
    rounding: FeeRounding,
) -> impl Iterator<Item = RecordAudit> {
    (0..RECORD_COUNT)
        .filter(move |record| outcome.midnight_state.statement[*record] != Status::Absent)
        .map(move |record| {
            let midnight_state = &outcome.midnight_state;
            let mut midnight_amounts =
                RecordAmounts::new(midnight_state, record, pricing, rounding);
            let has_fee_mismatch = midnight_amounts.ledger_fee != midnight_amounts.statement_fee;
            let is_booked_late = midnight_state.posting_counts[record] > 0
                && start_s + outcome.booking_lags_s[record] >= SECONDS_PER_DAY;
            let discrepancy = midnight_state
                .find_discrepancy(record)
                .or(has_fee_mismatch.then_some(Discrepancy::Amount))
                .or(is_booked_late.then_some(Discrepancy::Timing));
            if discrepancy == Some(Discrepancy::Timing) {
                // The ledger has no entry yet at midnight.
                midnight_amounts.ledger_gross = Rupiah::ZERO;
                midnight_amounts.ledger_fee = Rupiah::ZERO;
            }
            RecordAudit {
                record,
                discrepancy,
                midnight_amounts,
                morning_amounts: RecordAmounts::new(
                    &outcome.morning_state,
                    record,
                    pricing,
                    rounding,
                ),
            }
        })
}
