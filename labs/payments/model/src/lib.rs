//! The payments lab's model: a customer's app, our server with its ledger, and a provider with its
//! own statement.
//!
//! A [`PaymentState`] is the state of one order, and a [`Move`] is one transition. Three drivers
//! share those transitions: a [`Run`] follows a plan, a [`Search`] tries every move, and a
//! [`DaySimulation`] samples faults at random.

mod batch_job;
mod choices;
mod config;
mod contract;
mod day;
mod defence;
pub mod diagram;
mod dialect;
pub mod format;
mod invariant;
mod ledger;
mod message;
mod minute_list;
mod moves;
pub mod params;
mod plan;
mod playback;
mod presets;
mod pricing;
mod report;
mod run;
mod rupiah;
mod schedule;
mod search;
mod simulation;
pub mod status;
mod suggestion;
mod test_case;

use kit_model::{Job, Lab, Settings, Timeline};

pub use batch_job::BatchJob;
pub use choices::{FailurePolicy, FeeRounding, Flow, Mode, Provider, RepeatPolicy};
pub use config::Config;
pub use contract::Contract;
pub use day::{DaySimulation, DayTotals, DefenceComparison, ProblemCount};
pub use defence::{ALL_DEFENCES, Defence};
pub use dialect::Dialect;
pub use invariant::{Invariant, InvariantSet};
pub use ledger::{Account, Discrepancy, create_journal_entry};
pub use message::{Message, MessageKind, RECORD_IDS, Status};
pub use moves::{Fault, Move, MoveKind};
pub use plan::{PlanStep, format_plan, parse_plan};
pub use playback::{Playback, playhead_to_step_index, step_index_to_playhead};
pub use presets::merge_preset;
pub use pricing::Pricing;
pub use run::{Run, Step};
pub use rupiah::Rupiah;
pub use schedule::QueuedMessage;
pub use search::{Counterexample, Search};
pub use simulation::{Event, EventLog, Loss, LossKind, Party, PaymentState, Screen};
pub use suggestion::{Highlight, SuggestionDetails, create_suggestion, find_highlight};
pub use test_case::format_test_case;

pub static LAB: Lab = Lab {
    name: "payments",
    title: "Payments lab",
    question: "Is the green tick true?",
    tagline: "Lose one message, watch the money, then prove the fix.",
    tags: &["payments"],
    params: params::ALL,
    presets: presets::ALL,
};

/// [`create_report`] was given a file.
#[derive(Debug, thiserror::Error)]
#[error("the payments lab reads no file")]
pub struct UnexpectedFileError;

/// The report that `fieldlab run payments` prints.
pub fn create_report(
    settings: Settings,
    file_text: Option<&str>,
) -> Result<String, UnexpectedFileError> {
    if file_text.is_some() {
        return Err(UnexpectedFileError);
    }
    match BatchJob::from_settings(&settings) {
        Some(mut job) => {
            job.run_to_completion();
            Ok(job.create_report(&settings))
        }
        None => Ok(Timeline::<Playback>::new(settings).create_report()),
    }
}
