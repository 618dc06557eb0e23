//! A log with its state at a playhead. Simulated runs and imported traces share this type.

use std::sync::Arc;

use agent_traces::{Event, EventIndex, Log, LogState, Outcome};
use kit_model::{ChoiceEnum, Nanos, Settings};

use crate::choices::System;
use crate::config::Config;
use crate::params::UNTIL;
use crate::safeguard::Safeguard;
use crate::simulation::queue::{PlanAnalysis, TaskPlan};
use crate::simulation::simulate_system;
use crate::state_keys::{Counter, KeyGroup, StateKey};

/// The tasks of a file that the user opened.
pub struct ImportedPlan {
    pub plan: TaskPlan,
    pub analysis: PlanAnalysis,
}

/// A log, and the state after the events up to the playhead.
#[derive(Clone)]
pub struct Replay {
    pub log: Arc<Log>,
    pub state: LogState,
    /// `None` if the log was imported.
    pub config: Option<Config>,
    /// The log of the run that this one was forked from.
    pub original_log: Option<Arc<Log>>,
    pub imported_plan: Option<Arc<ImportedPlan>>,
    /// The position on the timeline, which may be between two events.
    pub(crate) playhead: Nanos,
}

/// Compares the log's identity and the played event count, which is all that a view depends on.
impl PartialEq for Replay {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.log, &other.log) && self.state.event_count == other.state.event_count
    }
}

impl Replay {
    /// The playhead is before the first event of `log`.
    pub fn from_log(log: Arc<Log>) -> Self {
        Self {
            log,
            state: LogState::default(),
            config: None,
            original_log: None,
            imported_plan: None,
            playhead: Nanos::ZERO,
        }
    }

    /// Simulates the queue on `plan`.
    pub fn from_plan(settings: &Settings, plan: TaskPlan) -> Self {
        let analysis = PlanAnalysis::new(&plan);
        Self::simulate_run(settings, Some(Arc::new(ImportedPlan { plan, analysis })))
    }

    pub(crate) fn simulate_run(
        settings: &Settings,
        imported_plan: Option<Arc<ImportedPlan>>,
    ) -> Self {
        let config = Config::new(settings);
        let plan = imported_plan.as_ref().map(|imported| &imported.plan);
        let mut log = simulate_system(config, plan);
        log.source.params = settings
            .iter()
            .filter(|(name, _)| *name != UNTIL.name)
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .collect();
        log.source.skipped_count = plan.map_or(0, |plan| plan.skipped_row_count);
        let original_log = config.fork.map(|_| {
            Arc::new(simulate_system(
                Config {
                    fork: None,
                    ..config
                },
                plan,
            ))
        });
        Self {
            config: Some(config),
            original_log,
            imported_plan,
            ..Self::from_log(Arc::new(log))
        }
    }

    /// The same run, with the playhead before its first event.
    pub fn to_rewound(&self) -> Self {
        Self {
            state: LogState::default(),
            playhead: Nanos::ZERO,
            ..self.clone()
        }
    }

    /// The system that the log's first event names, or `System::Trace` if it names none.
    pub fn get_system(&self) -> System {
        let system_key = StateKey::System.to_text();
        self.log
            .get_events()
            .first()
            .and_then(|event| {
                event
                    .state_entries
                    .iter()
                    .find(|(key, _)| *key == system_key)
            })
            .and_then(|(_, value)| System::from_value(value))
            .unwrap_or(System::Trace)
    }

    /// Whether the log is imported, or is the generated sample trace.
    pub fn is_trace(&self) -> bool {
        self.config.is_none() || self.get_system() == System::Trace
    }

    /// Whether the playhead is before the last event, so that the totals in `state` are partial.
    pub fn is_partial(&self) -> bool {
        self.state.event_count < self.log.len()
    }

    /// Whether the event at `index` is at or before the playhead.
    pub fn has_played(&self, index: EventIndex) -> bool {
        index.to_usize() < self.state.event_count
    }

    /// The value of `key` at the playhead, or an empty string if it is unset.
    pub fn get_state_value(&self, key: StateKey<'_>) -> &str {
        self.state.get_value(&self.log, &key.to_text())
    }

    /// The keys of `group` without their prefix, and their values at the playhead.
    pub fn get_state_entries(&self, group: KeyGroup) -> Vec<(&str, &str)> {
        self.state.get_entries(&self.log, group.get_prefix())
    }

    /// The total of `counter` at the playhead, or 0 if it is unset.
    pub fn get_count(&self, counter: Counter) -> u64 {
        self.get_state_value(StateKey::Count(counter))
            .parse()
            .unwrap_or(0)
    }

    /// The name and total of each counter that is set. An imported log may have any names.
    pub fn get_counts(&self) -> Vec<(&str, u64)> {
        parse_counts(&self.log, &self.state)
    }

    /// The last event at or before the playhead.
    pub fn get_latest_event(&self) -> Option<&Event> {
        self.log
            .get_events()
            .get(self.state.event_count.checked_sub(1)?)
    }

    /// The first failure after the playhead, wrapping around to the start of the log.
    pub fn find_next_failure(&self) -> Option<EventIndex> {
        let failures = self.log.get_failure_indexes();
        let played_count = failures.partition_point(|&index| self.has_played(index));
        failures.get(played_count).or(failures.first()).copied()
    }

    /// The first event in which a fork and its original differ.
    pub fn find_divergence(&self) -> Option<EventIndex> {
        let fork_events = self.log.get_events();
        let original_events = self.original_log.as_ref()?.get_events();
        (0..fork_events.len().max(original_events.len()))
            .find(|&index| fork_events.get(index) != original_events.get(index))
            .map(EventIndex::from_usize)
    }

    /// Searches the entire log, regardless of the playhead.
    pub(crate) fn find_first_violation(&self) -> Option<EventIndex> {
        self.log
            .get_failure_indexes()
            .iter()
            .copied()
            .find(|&index| self.log[index].outcome == Outcome::Violation)
    }

    /// The safeguard that would have prevented the log's first violation.
    pub(crate) fn find_missing_safeguard(&self) -> Option<Safeguard> {
        Safeguard::from_value(&self.log[self.find_first_violation()?].rule)
    }
}

/// The name and total of each counter in `state`. A total that is not an integer is read as 0.
pub(crate) fn parse_counts<'a>(log: &'a Log, state: &LogState) -> Vec<(&'a str, u64)> {
    state
        .get_entries(log, KeyGroup::Counts.get_prefix())
        .into_iter()
        .map(|(name, total)| (name, total.parse().unwrap_or(0)))
        .collect()
}
