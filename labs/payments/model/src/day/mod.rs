//! A day of orders with random faults, simulated under the selected defences and under all of them.

mod discrepancy_csv;
mod hazard;
mod order;
mod record_audit;
mod totals;

use kit_model::{Job, SEED, Settings};

use self::discrepancy_csv::{DiscrepancyRow, serialize_discrepancies};
use self::hazard::{HAZARD_COUNT, HAZARDS};
use self::order::{Order, create_stream};
use self::record_audit::audit_records;
pub use self::totals::{DayTotals, ProblemCount};
use crate::choices::FeeRounding;
use crate::config::Config;
use crate::contract::SECONDS_PER_DAY;
use crate::params::{PAYMENTS, ROUNDING};
use crate::rupiah::Rupiah;

const MAX_CSV_ROWS: usize = 200_000;
/// The approximate time to simulate one order under both sets of defences.
const ORDER_COST_MICROS: u32 = 4;
/// The random stream for an order's price and start time. Lower indexes belong to the hazards.
const ORDER_STREAM_INDEX: usize = HAZARD_COUNT;

/// A value under each of the two sets of defences that a day compares.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DefenceComparison<T> {
    /// Under the `defences` parameter.
    pub selected: T,
    /// Under all defences.
    pub defended: T,
}

/// A resumable simulation of one day's orders.
pub struct DaySimulation {
    pub completed_order_count: u64,
    pub totals: DefenceComparison<DayTotals>,
    configs: DefenceComparison<Config>,
    order_count: u64,
    seed: u64,
    hazard_rates: [u64; HAZARD_COUNT],
    fee_rounding: FeeRounding,
    /// The first `MAX_CSV_ROWS` discrepancies under the selected defences.
    discrepancy_rows: Vec<DiscrepancyRow>,
}

impl DaySimulation {
    pub fn from_settings(settings: &Settings) -> Self {
        let config = Config::from_settings(settings);
        Self {
            completed_order_count: 0,
            totals: DefenceComparison::default(),
            configs: DefenceComparison {
                defended: config.with_all_defences(),
                selected: config,
            },
            order_count: settings.get_integer(&PAYMENTS),
            seed: settings.get_integer(&SEED),
            hazard_rates: HAZARDS.map(|hazard| settings.get_decimal(hazard.rate_param).billionths),
            fee_rounding: settings.get_choice(&ROUNDING),
            discrepancy_rows: Vec::new(),
        }
    }

    pub fn is_finished(&self) -> bool {
        self.completed_order_count >= self.order_count
    }

    /// The discrepancies under the selected defences, as CSV.
    pub fn export_csv(&self) -> String {
        serialize_discrepancies(&self.discrepancy_rows).expect("writing to memory cannot fail")
    }

    /// The number of discrepancies that were counted but exceed the CSV's row limit.
    pub fn count_omitted_rows(&self) -> u64 {
        self.totals
            .selected
            .discrepancy_counts
            .values()
            .sum::<u64>()
            - self.discrepancy_rows.len() as u64
    }

    fn simulate_next_order(&mut self) {
        let index = self.completed_order_count;
        let mut random = create_stream(self.seed, index, ORDER_STREAM_INDEX);
        let mut pricing = self.configs.selected.pricing;
        let mean_price = pricing.price.0;
        pricing.price = Rupiah(mean_price / 2 + random.sample_below(mean_price as u64 + 1) as i64);
        let start_s = random.sample_below(SECONDS_PER_DAY);
        let order = Order {
            seed: self.seed,
            index,
            start_s,
            hazard_rates: &self.hazard_rates,
        };

        let outcome = order.simulate_outcome(&self.configs.selected);
        self.totals.selected.add_outcome(&outcome, pricing);
        for audit in audit_records(&outcome, start_s, pricing, self.fee_rounding) {
            self.totals.selected.add_record_audit(&audit, start_s);
            if let Some(discrepancy) = audit.discrepancy
                && self.discrepancy_rows.len() < MAX_CSV_ROWS
            {
                self.discrepancy_rows.push(DiscrepancyRow {
                    order_number: index + 1,
                    start_s,
                    record: audit.record,
                    discrepancy,
                    amounts: audit.midnight_amounts,
                });
            }
        }

        let outcome = order.simulate_outcome(&self.configs.defended);
        self.totals.defended.add_outcome(&outcome, pricing);
        for audit in audit_records(&outcome, start_s, pricing, self.fee_rounding) {
            self.totals.defended.add_record_audit(&audit, start_s);
        }
        self.completed_order_count += 1;
    }
}

impl Job for DaySimulation {
    fn run_step(&mut self, budget: u32) -> bool {
        let batch_size = u64::from(budget.div_ceil(ORDER_COST_MICROS));
        let target_count = self
            .order_count
            .min(self.completed_order_count + batch_size);
        while self.completed_order_count < target_count {
            self.simulate_next_order();
        }
        self.is_finished()
    }

    fn get_progress_percent(&self) -> Option<u64> {
        (self.completed_order_count * 100).checked_div(self.order_count)
    }
}
