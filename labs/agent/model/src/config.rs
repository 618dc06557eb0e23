use agent_traces::NanoUsd;
use kit_model::{ChoiceEnum, Decimal, FlagSet, Param, SEED, Settings};

use crate::choices::{Exposure, GitWorkflow, Incident, Mode, System};
use crate::params;
use crate::safeguard::Safeguard;

/// One percent in parts per million.
const PPM_PER_PERCENT: u64 = 10_000;

/// Inverts `safeguard` once the log has `event_count` events.
#[derive(Clone, Copy, Debug)]
pub struct Fork {
    pub safeguard: Safeguard,
    pub event_count: usize,
}

/// The typed values of the lab's parameters. A `_ppm` field is a probability in parts per million.
#[derive(Clone, Copy, Debug)]
pub struct Config {
    pub system: System,
    pub mode: Mode,
    pub safeguards: FlagSet,
    pub incident: Incident,
    pub fork: Option<Fork>,
    pub seed: u64,
    /// The worker is killed once the log has this many events.
    pub kill_event_count: Option<usize>,
    /// The one-based number of a run in the fleet, or 0 for a standalone run.
    pub run_number: u64,
    pub run_count: u64,
    pub incident_share_ppm: u64,
    pub fault_percent: u64,
    pub persistence_ppm: u64,
    pub exposure: Exposure,
    pub budget: NanoUsd,
    pub git_workflow: GitWorkflow,
    pub bug_rate_ppm: u64,
    pub stale_spec_rate_ppm: u64,
    pub early_exit_rate_ppm: u64,
    pub slowness_percent: u64,
}

impl Config {
    pub fn new(settings: &Settings) -> Self {
        let get_ppm = |param: &Param| {
            settings.get_decimal(param).billionths / (Decimal::SCALE / PPM_PER_PERCENT)
        };
        let fork = Safeguard::from_value(settings.get_text(&params::FORK)).map(|safeguard| Fork {
            safeguard,
            event_count: settings.get_integer(&params::FORK_AT) as usize,
        });
        let kill_event_count = settings.get_integer(&params::KILL) as usize;
        Self {
            system: settings.get_choice(&params::SYSTEM),
            mode: settings.get_choice(&params::MODE),
            safeguards: settings.get_flags(&params::SAFEGUARDS),
            incident: settings.get_choice(&params::INCIDENT),
            fork,
            seed: settings.get_integer(&SEED),
            kill_event_count: (kill_event_count > 0).then_some(kill_event_count),
            run_number: settings.get_integer(&params::RUN),
            run_count: settings.get_integer(&params::RUNS),
            incident_share_ppm: get_ppm(&params::INCIDENT_SHARE),
            fault_percent: settings.get_integer(&params::FAULTS),
            persistence_ppm: get_ppm(&params::PERSISTENCE),
            exposure: settings.get_choice(&params::EXPOSURE),
            budget: NanoUsd(settings.get_decimal(&params::BUDGET).billionths),
            git_workflow: settings.get_choice(&params::GIT),
            bug_rate_ppm: get_ppm(&params::BUGS),
            stale_spec_rate_ppm: get_ppm(&params::STALE_SPECS),
            early_exit_rate_ppm: get_ppm(&params::BAILS),
            slowness_percent: settings.get_integer(&params::SLOWNESS),
        }
    }

    pub fn is_fleet(&self) -> bool {
        self.system == System::Durable && self.mode == Mode::Fleet
    }
}
