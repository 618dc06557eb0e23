use kit_model::{Decimal, Settings};

use crate::choices::FeeRounding;
use crate::message::CHARGE_RECORD_COUNT;
use crate::params::{AMOUNT, FEE, REFUND_SIZE};
use crate::rupiah::Rupiah;

/// 100%, in billionths of a percent.
pub(crate) const FULL_RATE: u64 = 100 * Decimal::SCALE;

/// An order's price, and the fee and refund amounts that follow from it.
#[derive(Clone, Copy, Debug)]
pub struct Pricing {
    pub price: Rupiah,
    /// In billionths of a percent.
    fee_rate: u64,
    refund_percent: i64,
}

impl Pricing {
    pub(crate) fn from_settings(settings: &Settings) -> Self {
        Self {
            price: Rupiah(settings.get_integer(&AMOUNT) as i64),
            fee_rate: settings.get_decimal(&FEE).billionths,
            refund_percent: settings.get_integer(&REFUND_SIZE) as i64,
        }
    }

    /// The fee in our ledger, rounded to the nearest rupiah.
    pub fn compute_fee(self) -> Rupiah {
        self.compute_rounded_fee(FeeRounding::Nearest)
    }

    pub(crate) fn compute_rounded_fee(self, rounding: FeeRounding) -> Rupiah {
        let offset = match rounding {
            FeeRounding::Nearest => FULL_RATE / 2,
            FeeRounding::Down => 0,
        };
        Rupiah(((self.price.0 as u64 * self.fee_rate + offset) / FULL_RATE) as i64)
    }

    /// The amount of one refund.
    pub fn compute_refund(self) -> Rupiah {
        Rupiah(self.price.0 * self.refund_percent / 100)
    }

    /// Whether `refund_count` refunds total no more than the price.
    #[inline]
    pub(crate) fn can_cover_refunds(self, refund_count: u64) -> bool {
        refund_count as i64 * self.refund_percent <= 100
    }

    /// The amount that `record` debits from the customer. It is negative for a refund.
    pub fn compute_gross(self, record: usize) -> Rupiah {
        if record < CHARGE_RECORD_COUNT {
            self.price
        } else {
            -self.compute_refund()
        }
    }
}
