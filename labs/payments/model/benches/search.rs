//! States searched per second, compared with single-threaded stateright on the same transitions.

#[path = "../tests/model/reference.rs"]
mod reference;

use std::time::Instant;

use kit_model::Job;
use kit_test_support::parse_settings;
use payments_model::{Config, DaySimulation, LAB, Search};
use stateright::{Checker, Model};

use crate::reference::ReferenceModel;

const TRIAL_COUNT: usize = 3;

struct Throughput {
    item_count: u64,
    millions_per_second: f64,
}

/// The best of `TRIAL_COUNT` calls to `run_trial`, which returns the number of items processed.
fn measure_throughput(run_trial: impl Fn() -> u64) -> Throughput {
    (0..TRIAL_COUNT)
        .map(|_| {
            let start_time = Instant::now();
            let item_count = run_trial();
            Throughput {
                item_count,
                millions_per_second: item_count as f64 / start_time.elapsed().as_secs_f64() / 1e6,
            }
        })
        .max_by(|left, right| {
            left.millions_per_second
                .total_cmp(&right.millions_per_second)
        })
        .expect("TRIAL_COUNT is positive")
}

fn main() {
    for contract in ["stripe", "midtrans", "snap"] {
        let params = format!("mode=search defences=all faults=3 contract={contract}");
        let config = Config::from_settings(&parse_settings(&LAB, &params));
        let search = measure_throughput(|| {
            let mut search = Search::new(config.clone(), u32::MAX.into());
            search.run_to_completion();
            search.get_state_count()
        });
        let baseline = measure_throughput(|| {
            let checker = ReferenceModel(config.clone()).checker().threads(1);
            checker.spawn_bfs().join().unique_state_count() as u64
        });
        println!(
            "{:>6.2} million states/s, {:.1}x stateright's {:.2}  {contract}, {} states",
            search.millions_per_second,
            search.millions_per_second / baseline.millions_per_second,
            baseline.millions_per_second,
            search.item_count
        );
    }
    let day = measure_throughput(|| {
        let mut day = DaySimulation::from_settings(&parse_settings(&LAB, "mode=day"));
        day.run_to_completion();
        day.completed_order_count
    });
    println!(
        "{:>6.2} million payments/s, each under two sets of defences",
        day.millions_per_second
    );
}
