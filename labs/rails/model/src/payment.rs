use crate::amount::Rupiah;
use crate::calendar::WibTimestamp;
use crate::enums::{Merchant, Purpose};
use crate::rail::{Price, Rail};

/// The payment that the rails are evaluated for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Payment {
    pub amount: Rupiah,
    pub sent_at: WibTimestamp,
    pub purpose: Purpose,
    pub merchant: Merchant,
}

impl Payment {
    pub fn with_amount(self, amount: Rupiah) -> Self {
        Self { amount, ..self }
    }

    /// `Rp 5,000,000 sent Mon 11 Jan, 10:15 WIB`.
    pub fn format_summary(self) -> String {
        format!("{} sent {} WIB", self.amount, self.sent_at.format_label())
    }

    /// The upper price on `rail`, if `rail` accepts this payment and its charge is known.
    pub fn find_price(self, rail: &Rail) -> Option<Price> {
        let charge = rail.find_charge(self.amount, self.merchant).value?;
        let is_accepted =
            rail.purpose == self.purpose && rail.get_amount_range().contains(&self.amount);
        is_accepted.then_some(charge.high)
    }

    /// The fee at the price from [`Self::find_price`].
    pub fn compute_fee(self, rail: &Rail) -> Option<Rupiah> {
        Some(self.find_price(rail)?.compute_fee(self.amount))
    }
}
