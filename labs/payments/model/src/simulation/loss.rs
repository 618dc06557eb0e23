//! Money that one party has lost at the end of a run, even if no invariant is violated.

use enum_map::Enum;

use super::state::PaymentState;
use crate::message::{ATTEMPT_COUNT, CALL_COUNT};
use crate::pricing::Pricing;
use crate::rupiah::Rupiah;

kit_model::choices! {
    /// No defence prevents these, because a bank can always reverse a debit or fail a refund.
    #[derive(Enum)]
    pub enum LossKind {
        UnpaidDelivery = "unpaid-delivery": "Delivered, then unpaid",
        RefundOwed = "refund-owed": "Refund still owed",
    }
}

/// A positive amount that the merchant or the customer has lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loss {
    pub kind: LossKind,
    pub amount: Rupiah,
}

impl PaymentState {
    /// Returns `None` if there is no loss, or the day has not closed.
    pub fn get_loss(&self, pricing: Pricing) -> Option<Loss> {
        let loss = if self.count_debits() == 0 {
            let amount = if self.is_delivered {
                pricing.price
            } else {
                Rupiah::ZERO
            };
            Loss {
                kind: LossKind::UnpaidDelivery,
                amount,
            }
        } else {
            let amount = pricing.compute_refund() * self.count_owed_refunds(pricing) as i64;
            Loss {
                kind: LossKind::RefundOwed,
                amount,
            }
        };
        (self.is_closed && loss.amount > Rupiah::ZERO).then_some(loss)
    }

    /// A failed refund is not owed if paying it would take the total of refunds above the price.
    fn count_owed_refunds(&self, pricing: Pricing) -> usize {
        let unpaid_count = (ATTEMPT_COUNT..CALL_COUNT)
            .filter(|call| self.get_call(*call).is_saved && self.count_payouts(*call) == 0)
            .count() as u64;
        (1..=unpaid_count)
            .filter(|count| pricing.can_cover_refunds(self.count_refunds() + count))
            .count()
    }
}
