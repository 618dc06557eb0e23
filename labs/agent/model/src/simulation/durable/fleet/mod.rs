//! A day of durable runs. Each run is the same simulation that can be replayed alone.

mod report;
mod totals;

use kit_model::{Job, Settings, serialize_report};

pub use totals::{FleetTotals, StepTotals};

use super::run::DurableRun;
use crate::config::Config;
use crate::params::RUNS;
use report::FleetReport;

/// The approximate cost of one run, in the budget units of [`Job::run_step`].
const BUDGET_UNITS_PER_RUN: u32 = 100;

/// The [`Job`] that simulates a day's runs.
pub struct Fleet {
    pub totals: FleetTotals,
    settings: Settings,
    config: Config,
}

impl Fleet {
    pub fn new(settings: &Settings) -> Self {
        Self {
            totals: FleetTotals::default(),
            settings: settings.clone(),
            config: Config {
                fork: None,
                ..Config::new(settings)
            },
        }
    }

    /// Simulates all of the day's runs.
    pub fn simulate_all_runs(settings: &Settings) -> Self {
        let mut fleet = Self::new(settings);
        fleet.run_to_completion();
        fleet
    }

    /// The settings that reproduce the runs simulated so far. Before the first run, the `runs`
    /// parameter is unchanged, since its minimum is 1.
    pub fn get_snapshot_settings(&self) -> Settings {
        let mut settings = self.settings.clone();
        if self.totals.run_count > 0 {
            settings
                .set_value(RUNS.name, &self.totals.run_count.to_string())
                .expect("run_count does not exceed the runs parameter");
        }
        settings.clear_playback();
        settings
    }

    /// The JSON report of the runs simulated so far.
    pub fn create_report(&self) -> String {
        serialize_report(
            &self.get_snapshot_settings(),
            &FleetReport::new(&self.totals),
        )
    }
}

impl Job for Fleet {
    fn run_step(&mut self, budget: u32) -> bool {
        let remaining_count = self.config.run_count - self.totals.run_count;
        let batch_size = u64::from(budget.div_ceil(BUDGET_UNITS_PER_RUN)).min(remaining_count);
        for _ in 0..batch_size {
            let config = Config {
                run_number: self.totals.run_count + 1,
                ..self.config
            };
            self.totals.add_run(DurableRun::simulate_to_end(config));
        }
        self.totals.run_count == self.config.run_count
    }

    fn get_progress_percent(&self) -> Option<u64> {
        Some(self.totals.run_count * 100 / self.config.run_count)
    }
}
