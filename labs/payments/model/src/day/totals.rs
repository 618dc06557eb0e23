use std::cmp::Reverse;

use enum_map::EnumMap;

use super::order::OrderOutcome;
use super::record_audit::RecordAudit;
use crate::invariant::Invariant;
use crate::ledger::Discrepancy;
use crate::pricing::Pricing;
use crate::rupiah::Rupiah;
use crate::simulation::{LossKind, Screen};

/// The number of orders that had one kind of bad outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProblemCount {
    pub order_count: u64,
    /// A phrase that follows the count.
    pub label: &'static str,
}

/// A day's counters under one set of defences.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DayTotals {
    /// Orders that violated an invariant or displayed a false confirmation.
    pub violating_order_count: u64,
    /// Orders that violated I3, or displayed "Paid" at midnight with no debit.
    pub false_confirmation_count: u64,
    /// Orders that violated each invariant.
    pub violation_counts: EnumMap<Invariant, u64>,
    /// The difference between ledger and statement before reconciliation, by the order's start
    /// hour.
    pub drift_by_hour: [Rupiah; 24],
    /// The difference between ledger and statement after the day has closed.
    pub morning_drift: Rupiah,
    pub discrepancy_counts: EnumMap<Discrepancy, u64>,
    /// Orders that exceeded the state's capacity.
    pub overflowed_order_count: u64,
    /// Orders that sampled more faults from one hazard than the limit.
    pub capped_order_count: u64,
    /// Orders that ended with neither a debit nor a delivery, such as those declined twice.
    pub incomplete_order_count: u64,
    /// Orders that ended with each kind of loss.
    pub loss_counts: EnumMap<LossKind, u64>,
}

impl DayTotals {
    pub fn get_double_charge_count(&self) -> u64 {
        self.violation_counts[Invariant::SingleDebit]
    }

    /// The orders that violated `invariant`. For I3, this includes every false confirmation.
    pub fn get_affected_order_count(&self, invariant: Invariant) -> u64 {
        match invariant {
            Invariant::BackedConfirmation => self.false_confirmation_count,
            _ => self.violation_counts[invariant],
        }
    }

    /// The drift caused by orders that started in the first `hour_count` hours.
    pub fn compute_cumulative_drift(&self, hour_count: usize) -> Rupiah {
        self.drift_by_hour[..hour_count].iter().copied().sum()
    }

    /// The violations that occurred or, if none did, the other bad outcomes. Most frequent first.
    pub fn rank_problems(&self) -> Vec<ProblemCount> {
        let mut problems: Vec<ProblemCount> = if self.violating_order_count > 0 {
            Invariant::ALL
                .iter()
                .map(|&invariant| ProblemCount {
                    order_count: self.get_affected_order_count(invariant),
                    label: invariant.get_violation_label(),
                })
                .collect()
        } else {
            vec![
                ProblemCount {
                    order_count: self.incomplete_order_count,
                    label: "never went through",
                },
                ProblemCount {
                    order_count: self.loss_counts[LossKind::UnpaidDelivery],
                    label: "left goods unpaid",
                },
                ProblemCount {
                    order_count: self.loss_counts[LossKind::RefundOwed],
                    label: "left a refund owed",
                },
            ]
        };
        problems.retain(|problem| problem.order_count > 0);
        problems.sort_by_key(|problem| Reverse(problem.order_count));
        problems
    }

    pub(super) fn add_outcome(&mut self, outcome: &OrderOutcome, pricing: Pricing) {
        let OrderOutcome {
            midnight_state,
            morning_state,
            ..
        } = outcome;
        let violations = morning_state.violations;
        for invariant in violations.iter() {
            self.violation_counts[invariant] += 1;
        }
        let has_stale_confirmation =
            midnight_state.get_screen() == Screen::Paid && midnight_state.count_debits() == 0;
        self.false_confirmation_count +=
            u64::from(has_stale_confirmation || violations.contains(Invariant::BackedConfirmation));
        self.violating_order_count += u64::from(has_stale_confirmation || !violations.is_empty());
        if let Some(loss) = morning_state.get_loss(pricing) {
            self.loss_counts[loss.kind] += 1;
        }
        self.incomplete_order_count +=
            u64::from(morning_state.count_debits() == 0 && !morning_state.is_delivered);
        self.capped_order_count += u64::from(outcome.is_capped);
        self.overflowed_order_count += u64::from(morning_state.has_overflowed);
    }

    /// Adds one record of an order that began `start_s` seconds after midnight.
    pub(super) fn add_record_audit(&mut self, audit: &RecordAudit, start_s: u64) {
        self.drift_by_hour[(start_s / 3_600) as usize] += audit.midnight_amounts.compute_drift();
        self.morning_drift += audit.morning_amounts.compute_drift();
        if let Some(discrepancy) = audit.discrepancy {
            self.discrepancy_counts[discrepancy] += 1;
        }
    }
}
