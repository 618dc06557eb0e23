use serde::Serialize;

use super::actions::Action;
use crate::format::format_stopwatch;
use crate::{Nanos, Param, Settings};

/// The most checkpoints that a timeline keeps, evenly spaced through the run.
pub(super) const MAX_CHECKPOINTS: u64 = 16;

/// The targets of the Step buttons.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StepTimes {
    /// The latest step at or before the current time.
    pub previous: Nanos,
    /// The first step after the current time.
    pub next: Nanos,
}

/// A model with a clock. Its state at any time is a function of its settings and past actions.
pub trait Simulation: Clone {
    type Action: Action;

    /// Whether an open file supplies the run's events. If not, opening or closing a file keeps the
    /// actions and the playhead.
    const FILE_DRIVES_RUN: bool = true;

    /// The parameters that control how a file is parsed. Reset and presets keep their values while
    /// a file is open.
    const FILE_PARAMS: &[&Param] = &[];

    /// The state at time 0.
    fn from_settings(settings: &Settings) -> Self;

    /// Like [`Self::from_settings`], but keeps this simulation's file, if it has one.
    fn restart_with(&self, settings: &Settings) -> Self {
        Self::from_settings(settings)
    }

    fn has_file(&self) -> bool {
        false
    }

    /// Lowers the number of checkpoints, for a simulation whose state is large.
    fn get_checkpoint_limit(&self) -> u64 {
        MAX_CHECKPOINTS
    }

    /// Handles the events due by `target`, but stops after about `budget` events. Returns whether
    /// `target` was reached. How an interval is divided among calls must not affect any result.
    fn advance_to(&mut self, target: Nanos, budget: u32) -> bool;

    fn apply_action(&mut self, action: &Self::Action);

    /// The current simulated time.
    fn get_time(&self) -> Nanos;

    fn get_end_time(&self) -> Nanos;

    /// The playhead of the static render and the first view, chosen to be representative.
    fn get_initial_time(&self) -> Nanos;

    fn get_step_times(&self) -> StepTimes;

    /// The lab-specific fields of the report.
    fn get_results(&self) -> impl Serialize;

    /// The text of the transport bar's clock.
    fn format_clock(&self) -> String {
        format!("{} s", format_stopwatch(self.get_time()))
    }

    /// Simulated seconds per real second, at the transport bar's 1×.
    fn get_time_scale(&self) -> u64 {
        1
    }
}
