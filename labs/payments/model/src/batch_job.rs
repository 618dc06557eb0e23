use kit_model::{Job, Settings, serialize_report};

use crate::choices::Mode;
use crate::config::Config;
use crate::day::DaySimulation;
use crate::params::{LIMIT, MODE, PAYMENTS};
use crate::report::{DayResults, SearchResults};
use crate::search::Search;

/// The long-running computation of the search and day modes.
pub enum BatchJob {
    Search(Box<Search>),
    Day(Box<DaySimulation>),
}

impl BatchJob {
    /// Returns `None` in step mode.
    pub fn from_settings(settings: &Settings) -> Option<Self> {
        match settings.get_choice::<Mode>(&MODE) {
            Mode::Step => None,
            Mode::Search => {
                let search = Search::new(
                    Config::from_settings(settings),
                    settings.get_integer(&LIMIT),
                );
                Some(Self::Search(Box::new(search)))
            }
            Mode::Day => Some(Self::Day(Box::new(DaySimulation::from_settings(settings)))),
        }
    }

    /// Returns `settings` with `limit` or `payments` lowered so that a finished job reproduces this
    /// job's current results.
    pub fn to_settings(&self, settings: &Settings) -> Settings {
        let mut settings = settings.clone();
        let (param, completed_count) = match self {
            Self::Search(search) if !search.is_finished() => (&LIMIT, search.get_state_count()),
            Self::Day(day) if !day.is_finished() => (&PAYMENTS, day.completed_order_count),
            _ => return settings,
        };
        settings
            .set_value(param.name, &completed_count.to_string())
            .expect("an unfinished job's count is within the parameter's range");
        settings
    }

    /// The report on the results so far.
    pub fn create_report(&self, settings: &Settings) -> String {
        let settings = self.to_settings(settings);
        match self {
            Self::Search(search) => serialize_report(&settings, &SearchResults::new(search)),
            Self::Day(day) => serialize_report(&settings, &DayResults::new(day)),
        }
    }
}

impl Job for BatchJob {
    fn run_step(&mut self, budget: u32) -> bool {
        match self {
            Self::Search(search) => search.run_step(budget),
            Self::Day(day) => day.run_step(budget),
        }
    }

    fn get_progress_percent(&self) -> Option<u64> {
        match self {
            Self::Search(search) => search.get_progress_percent(),
            Self::Day(day) => day.get_progress_percent(),
        }
    }
}
