//! Presents a [`Run`], which has no clock, as a [`Simulation`] with a playhead.

use std::sync::Arc;

use kit_model::{FlagSet, Nanos, NoAction, Settings, Simulation, StepTimes};
use serde::Serialize;

use crate::message::MessageKind;
use crate::report::RunResults;
use crate::run::{Run, Step};

/// How long each step is displayed.
const STEP_DURATION: Nanos = Nanos::from_millis(800);

/// The playhead at which the step at `step_index` is first displayed.
pub fn step_index_to_playhead(step_index: usize) -> Nanos {
    STEP_DURATION * step_index as u64
}

/// The index of the step that is displayed at `playhead`.
pub fn playhead_to_step_index(playhead: Nanos) -> usize {
    (playhead / STEP_DURATION) as usize
}

/// A run with a playhead.
#[derive(Clone)]
pub struct Playback {
    pub run: Arc<Run>,
    /// The result of [`Run::find_fix`].
    pub fix: Option<FlagSet>,
    playhead: Nanos,
}

impl Playback {
    /// The index of the displayed step.
    pub fn get_step_index(&self) -> usize {
        playhead_to_step_index(self.playhead).min(self.run.get_last_index())
    }

    /// The displayed step.
    pub fn get_step(&self) -> &Step {
        &self.run.steps[self.get_step_index()]
    }
}

impl Simulation for Playback {
    /// Injected faults are stored in the plan rather than as timed actions, so that they keep their
    /// meaning when a defence adds or removes steps.
    type Action = NoAction;

    fn from_settings(settings: &Settings) -> Self {
        let run = Run::from_settings(settings);
        Self {
            fix: run.find_fix(),
            run: Arc::new(run),
            playhead: Nanos::ZERO,
        }
    }

    fn advance_to(&mut self, target: Nanos, _budget: u32) -> bool {
        self.playhead = target;
        true
    }

    fn apply_action(&mut self, action: &NoAction) {
        match *action {}
    }

    fn get_time(&self) -> Nanos {
        self.playhead
    }

    fn get_end_time(&self) -> Nanos {
        step_index_to_playhead(self.run.get_last_index())
    }

    /// The first violation or, if the plan is empty, the first step with a reply to interfere with.
    fn get_initial_time(&self) -> Nanos {
        let has_reply = |step: &Step| {
            step.in_flight
                .iter()
                .any(|entry| entry.message.kind == MessageKind::Reply)
        };
        let reply_index = self
            .run
            .steps
            .iter()
            .position(has_reply)
            .filter(|_| self.run.plan.is_empty());
        let step_index = self
            .run
            .find_violation_index()
            .or(reply_index)
            .unwrap_or(self.run.get_last_index());
        step_index_to_playhead(step_index)
    }

    fn get_step_times(&self) -> StepTimes {
        let step_index = self.get_step_index();
        StepTimes {
            previous: step_index_to_playhead(step_index),
            next: step_index_to_playhead(step_index + 1),
        }
    }

    fn get_results(&self) -> impl Serialize {
        RunResults::new(&self.run, self.get_step_index(), self.fix)
    }

    fn format_clock(&self) -> String {
        format!("{} / {}", self.get_step_index(), self.run.get_last_index())
    }
}

/// Equal when they display the same step of the same run, so that a view does not redraw between
/// steps.
impl PartialEq for Playback {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.run, &other.run) && self.get_step_index() == other.get_step_index()
    }
}
