//! One order's steps, from the first tap to the end of the day.

use kit_model::{FlagSet, Settings};

use crate::config::Config;
use crate::defence::{ALL_DEFENCES, Defence, add_defences, remove_defences};
use crate::moves::{Fault, Move};
use crate::params::PLAN;
use crate::plan::{MAX_PLAN_STEPS, PlanStep, parse_plan};
use crate::schedule::{QueuedMessage, Schedule};
use crate::simulation::{Event, EventLog, PaymentState};

/// Each fault adds only a few moves, so no plan reaches this limit.
const MAX_MOVES: usize = 8 * MAX_PLAN_STEPS;

/// A move, and the state after it.
#[derive(Clone, Debug)]
pub struct Step {
    /// `None` for step 0, which is the initial state.
    pub applied_move: Option<Move>,
    pub fault: Option<Fault>,
    pub events: Vec<Event>,
    pub state: PaymentState,
    /// Oldest first.
    pub in_flight: Vec<QueuedMessage>,
    pub enabled_moves: Vec<Move>,
}

impl Step {
    fn from_schedule(schedule: &Schedule) -> Self {
        Self {
            applied_move: None,
            fault: None,
            events: Vec::new(),
            state: schedule.state,
            in_flight: schedule.queue.clone(),
            enabled_moves: schedule.enabled_moves.clone(),
        }
    }
}

/// The steps that result from a plan. There is always at least one.
#[derive(Clone, Debug)]
pub struct Run {
    pub config: Config,
    pub plan: Vec<PlanStep>,
    pub steps: Vec<Step>,
}

impl Run {
    /// Applies each step of `plan` as soon as it is enabled, and skips any that never is.
    pub fn new(config: Config, plan: Vec<PlanStep>) -> Self {
        let mut schedule = Schedule::new(&config);
        let mut steps = vec![Step::from_schedule(&schedule)];
        for next_move in expand_plan(&config, &plan) {
            let fault = schedule.state.classify_fault(next_move);
            let mut log = EventLog::new_recording();
            schedule.apply_move(&config, next_move, &mut log);
            steps.push(Step {
                applied_move: Some(next_move),
                fault,
                events: log.into_events(),
                ..Step::from_schedule(&schedule)
            });
        }
        Self {
            config,
            plan,
            steps,
        }
    }

    pub fn from_settings(settings: &Settings) -> Self {
        let plan = parse_plan(settings.get_text(&PLAN)).expect("the plan parameter is validated");
        Self::new(Config::from_settings(settings), plan)
    }

    /// A run that begins with `moves`. Its plan omits each step that would happen by default.
    pub fn from_moves(config: Config, moves: &[Move]) -> Self {
        let mut plan: Vec<_> = moves.iter().copied().map(PlanStep::from_move).collect();
        let expected_moves = expand_plan(&config, &plan);
        for index in (0..plan.len()).rev() {
            let plan_step = plan.remove(index);
            if expand_plan(&config, &plan) != expected_moves {
                plan.insert(index, plan_step);
            }
        }
        Self::new(config, plan)
    }

    /// A run that equals this one up to `step_index`, and then applies `next_move`. The rest of the
    /// plan is discarded.
    pub fn create_branch(&self, step_index: usize, next_move: Move) -> Self {
        let moves: Vec<_> = self.steps[..=step_index]
            .iter()
            .filter_map(|step| step.applied_move)
            .chain([next_move])
            .collect();
        Self::from_moves(self.config.clone(), &moves)
    }

    /// The run of the same plan under `defences`.
    pub fn with_defences(&self, defences: FlagSet) -> Self {
        Self::new(self.config.with_defences(defences), self.plan.clone())
    }

    pub fn get_last_index(&self) -> usize {
        self.steps.len() - 1
    }

    pub fn get_final_state(&self) -> &PaymentState {
        &self.steps[self.get_last_index()].state
    }

    pub fn has_violation(&self) -> bool {
        !self.get_final_state().violations.is_empty()
    }

    /// The index of the first step that violates an invariant.
    pub fn find_violation_index(&self) -> Option<usize> {
        self.steps
            .iter()
            .position(|step| !step.state.violations.is_empty())
    }

    /// Finds, by trial, defences to add so that the same plan violates nothing: a single defence if
    /// one suffices, or else a minimal set. Returns `None` if there is no violation or no fix.
    pub fn find_fix(&self) -> Option<FlagSet> {
        if !self.has_violation() {
            return None;
        }
        let is_fix = |added: FlagSet| {
            !self
                .with_defences(add_defences(self.config.defences, added))
                .has_violation()
        };
        let disabled = remove_defences(ALL_DEFENCES, self.config.defences);
        let single_fix = Defence::iter_enabled(disabled)
            .map(Defence::to_flags)
            .find(|added| is_fix(*added));
        if single_fix.is_some() {
            return single_fix;
        }
        let mut added = disabled;
        for defence in Defence::iter_enabled(disabled).rev() {
            let candidate = added.with_flag(defence, false);
            if is_fix(candidate) {
                added = candidate;
            }
        }
        is_fix(added).then_some(added)
    }
}

/// Every move of the run: those that `plan` selects, and the default moves around them.
fn expand_plan(config: &Config, plan: &[PlanStep]) -> Vec<Move> {
    let mut schedule = Schedule::new(config);
    let mut moves = Vec::new();
    for plan_step in plan {
        let mut lookahead = schedule.clone();
        let previous_count = moves.len();
        if advance_schedule(config, &mut lookahead, Some(*plan_step), &mut moves) {
            schedule = lookahead;
        } else {
            moves.truncate(previous_count);
        }
    }
    advance_schedule(config, &mut schedule, None, &mut moves);
    moves
}

/// Applies moves and appends them to `moves`, until one matches `plan_step` or the run ends.
/// Returns whether one matched.
fn advance_schedule(
    config: &Config,
    schedule: &mut Schedule,
    plan_step: Option<PlanStep>,
    moves: &mut Vec<Move>,
) -> bool {
    while moves.len() < MAX_MOVES {
        let planned_move = plan_step.and_then(|plan_step| {
            schedule
                .enabled_moves
                .iter()
                .copied()
                .find(|candidate| plan_step.is_match(*candidate))
        });
        let Some(next_move) = planned_move.or_else(|| schedule.find_default_move()) else {
            break;
        };
        schedule.apply_move(config, next_move, &mut EventLog::default());
        moves.push(next_move);
        if planned_move.is_some() {
            return true;
        }
    }
    false
}
