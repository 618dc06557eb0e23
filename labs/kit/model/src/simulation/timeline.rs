use super::actions::{Action, MAX_ACTIONS, decode_actions, encode_actions};
use super::interface::{MAX_CHECKPOINTS, Simulation};
use crate::{ACTIONS_PARAM_NAME, Nanos, Settings, UNTIL, serialize_report};

/// The run already has [`MAX_ACTIONS`] actions at or before the playhead.
#[derive(Debug, thiserror::Error)]
#[error("This run holds as many actions as it can. Reset it, or go back in time, to add more.")]
pub struct TooManyActionsError;

/// A simulation with a playhead. [`Self::seek_to`] moves the playhead immediately, and
/// [`Self::run_step`] then advances the simulation to it from the nearest checkpoint.
pub struct Timeline<S: Simulation> {
    settings: Settings,
    actions: Vec<(Nanos, S::Action)>,
    /// `checkpoints[i]` is at time `i * get_checkpoint_interval()`.
    checkpoints: Vec<Checkpoint<S>>,
    current: Checkpoint<S>,
    playhead: Nanos,
    is_at_playhead: bool,
}

#[derive(Clone)]
struct Checkpoint<S> {
    simulation: S,
    applied_action_count: usize,
    /// Events up to this time may have been handled, so an earlier time needs an older checkpoint.
    horizon: Nanos,
}

impl<S: Simulation> Timeline<S> {
    /// The playhead is at the `until` parameter, or at the end if that is empty.
    pub fn new(settings: Settings) -> Self {
        Self::from_simulation(S::from_settings(&settings), settings)
    }

    /// Like [`Self::new`], for a `simulation` at time 0 that may have a file.
    pub fn from_simulation(simulation: S, settings: Settings) -> Self {
        let playhead = settings
            .get_playhead()
            .unwrap_or(Nanos::MAX)
            .min(simulation.get_end_time());
        let actions = settings
            .iter()
            .find(|(name, _)| *name == ACTIONS_PARAM_NAME)
            .and_then(|(_, text)| decode_actions(text))
            .unwrap_or_default();
        let current = Checkpoint {
            simulation,
            applied_action_count: 0,
            horizon: Nanos::ZERO,
        };
        Self {
            settings,
            actions,
            checkpoints: vec![current.clone()],
            current,
            playhead,
            is_at_playhead: false,
        }
    }

    /// Restarts with `settings`, keeping the actions and the playhead. A playhead at the end of a
    /// file stays at its end, so that the report still covers the entire file.
    pub fn apply_settings(&mut self, settings: Settings) {
        self.replace_simulation(self.get_simulation().restart_with(&settings), settings);
    }

    /// Like [`Self::apply_settings`], for a `simulation` at time 0 that may have another file.
    pub fn replace_simulation(&mut self, simulation: S, settings: Settings) {
        let previous = self.get_simulation();
        let is_at_file_end =
            S::FILE_DRIVES_RUN && previous.has_file() && self.playhead == previous.get_end_time();
        let playhead = if is_at_file_end {
            Nanos::MAX
        } else {
            self.playhead
        };
        let actions = std::mem::take(&mut self.actions);
        *self = Self {
            actions,
            ..Self::from_simulation(simulation, settings)
        };
        self.seek_to(playhead);
    }

    /// The state at the playhead, if [`Self::is_at_playhead`].
    pub fn get_simulation(&self) -> &S {
        &self.current.simulation
    }

    pub fn get_playhead(&self) -> Nanos {
        self.playhead
    }

    pub fn is_at_playhead(&self) -> bool {
        self.is_at_playhead
    }

    pub fn seek_to(&mut self, time: Nanos) {
        self.playhead = time.min(self.get_simulation().get_end_time());
        self.is_at_playhead = false;
        let index =
            (self.playhead / self.get_checkpoint_interval()).min(self.checkpoints.len() as u64 - 1);
        let checkpoint = &self.checkpoints[index as usize];
        if !(checkpoint.horizon..=self.playhead).contains(&self.current.horizon) {
            self.current = checkpoint.clone();
        }
    }

    /// Moves the playhead back to the last checkpoint that the simulation has passed.
    pub fn cancel_seek(&mut self) {
        let reached_time = self.playhead.min(self.get_simulation().get_time());
        self.seek_to(reached_time.round_down_to(self.get_checkpoint_interval()));
    }

    /// Records `action` at the playhead, and discards any later actions.
    pub fn record_action(&mut self, action: S::Action) -> Result<(), TooManyActionsError> {
        let retained_count = self
            .actions
            .partition_point(|(time, _)| *time <= self.playhead);
        if retained_count >= MAX_ACTIONS {
            return Err(TooManyActionsError);
        }
        self.actions.truncate(retained_count);
        // A replacement keeps the previous time, so a long drag still records actions periodically.
        let replaced = self
            .actions
            .pop_if(|(time, previous)| action.should_replace(previous, self.playhead - *time));
        let time = replaced.map_or(self.playhead, |(time, _)| time);
        let unchanged_count = self.actions.len();
        self.actions.push((time, action));
        let is_valid = |checkpoint: &Checkpoint<S>| {
            checkpoint.horizon <= time && checkpoint.applied_action_count <= unchanged_count
        };
        self.checkpoints.retain(is_valid);
        if !is_valid(&self.current) {
            self.current = self.checkpoints[self.checkpoints.len() - 1].clone();
        }
        self.is_at_playhead = false;
        Ok(())
    }

    /// Advances toward the playhead by about `budget` events. Returns [`Self::is_at_playhead`].
    pub fn run_step(&mut self, budget: u32) -> bool {
        if self.is_at_playhead {
            return true;
        }
        let next_checkpoint_time = self.checkpoints.len() as u64 * self.get_checkpoint_interval();
        let next_action = self.actions.get(self.current.applied_action_count);
        let next_action_time = next_action.map_or(Nanos::MAX, |(time, _)| *time);
        let target = self
            .playhead
            .min(next_checkpoint_time)
            .min(next_action_time);
        self.current.horizon = target;
        if !self.current.simulation.advance_to(target, budget) {
            return false;
        }
        match next_action {
            Some((time, action)) if *time == target => {
                self.current.simulation.apply_action(action);
                self.current.applied_action_count += 1;
            }
            _ if target == next_checkpoint_time => self.checkpoints.push(self.current.clone()),
            _ => self.is_at_playhead = true,
        }
        self.is_at_playhead
    }

    pub fn run_to_playhead(&mut self) -> &S {
        while !self.run_step(u32::MAX) {}
        self.get_simulation()
    }

    /// The settings that reproduce this run, including its actions and playhead.
    pub fn to_settings(&self) -> Settings {
        let mut settings = self.settings.clone();
        settings.set_trusted_value(ACTIONS_PARAM_NAME, encode_actions(&self.actions));
        settings.set_trusted_value(UNTIL.name, self.playhead.to_decimal_secs().to_string());
        settings
    }

    /// The report on the run up to the playhead.
    pub fn create_report(&mut self) -> String {
        serialize_report(&self.to_settings(), &self.run_to_playhead().get_results())
    }

    fn get_checkpoint_interval(&self) -> Nanos {
        let simulation = self.get_simulation();
        simulation.get_end_time() / simulation.get_checkpoint_limit().clamp(1, MAX_CHECKPOINTS)
            + Nanos(1)
    }
}
