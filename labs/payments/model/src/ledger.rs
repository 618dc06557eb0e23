//! The amounts that a [`PaymentState`]'s records total, in our ledger and on the provider's
//! statement.

use enum_map::{Enum, EnumMap};

use crate::message::{CHARGE_RECORD_COUNT, RECORD_COUNT, Status};
use crate::pricing::Pricing;
use crate::rupiah::Rupiah;
use crate::simulation::PaymentState;

/// An account in our double-entry ledger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum)]
pub enum Account {
    DueFromProvider,
    Fees,
    Refunds,
    Sales,
}

impl Account {
    /// The name on screen and in reports.
    pub fn get_label(self) -> &'static str {
        match self {
            Self::DueFromProvider => "Due from provider",
            Self::Fees => "Fees",
            Self::Refunds => "Refunds",
            Self::Sales => "Sales",
        }
    }
}

kit_model::choices! {
    /// A kind of difference between the ledger and the statement: a reconciliation break.
    #[derive(Enum)]
    pub enum Discrepancy {
        ProviderOnly = "provider-only": "Provider only",
        LedgerOnly = "ledger-only": "Ledger only",
        Duplicate = "duplicate": "Duplicate",
        Amount = "amount-differs": "Amount differs",
        Status = "status-differs": "Status differs",
        Timing = "timing": "Timing",
    }
}

/// The journal entry that books `record`. Debits are positive, and credits are negative.
pub fn create_journal_entry(pricing: Pricing, record: usize) -> EnumMap<Account, Rupiah> {
    let mut entry: EnumMap<Account, Rupiah> = EnumMap::default();
    if record < CHARGE_RECORD_COUNT {
        entry[Account::DueFromProvider] = pricing.price - pricing.compute_fee();
        entry[Account::Fees] = pricing.compute_fee();
        entry[Account::Sales] = -pricing.price;
    } else {
        entry[Account::DueFromProvider] = -pricing.compute_refund();
        entry[Account::Refunds] = pricing.compute_refund();
    }
    entry
}

impl PaymentState {
    pub fn compute_balances(&self, pricing: Pricing) -> EnumMap<Account, Rupiah> {
        let mut balances: EnumMap<Account, Rupiah> = EnumMap::default();
        for (record, &posting_count) in self.posting_counts.iter().enumerate() {
            for (account, amount) in create_journal_entry(pricing, record) {
                balances[account] += amount * i64::from(posting_count);
            }
        }
        balances
    }

    /// The amount that the customer has paid according to our ledger, net of refunds.
    pub fn compute_ledger_total(&self, pricing: Pricing) -> Rupiah {
        (0..RECORD_COUNT)
            .map(|record| pricing.compute_gross(record) * i64::from(self.posting_counts[record]))
            .sum()
    }

    /// The amount that the customer has actually paid, net of refunds.
    pub fn compute_statement_total(&self, pricing: Pricing) -> Rupiah {
        (0..RECORD_COUNT)
            .filter(|record| self.statement[*record] == Status::Paid)
            .map(|record| pricing.compute_gross(record))
            .sum()
    }

    /// The discrepancy in `record`, judged by status and posting count but not by amount or time.
    pub(crate) fn find_discrepancy(&self, record: usize) -> Option<Discrepancy> {
        let is_second_debit =
            record < CHARGE_RECORD_COUNT && self.statement[..record].contains(&Status::Paid);
        match (self.statement[record], self.posting_counts[record]) {
            (Status::Paid, _) if is_second_debit => Some(Discrepancy::Duplicate),
            (_, 2..) => Some(Discrepancy::Duplicate),
            (Status::Paid, 0) => Some(Discrepancy::ProviderOnly),
            (Status::Paid, _) | (_, 0) => None,
            (Status::Reversed, _) => Some(Discrepancy::Status),
            _ => Some(Discrepancy::LedgerOnly),
        }
    }
}
