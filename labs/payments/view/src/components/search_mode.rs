//! Search mode: an exhaustive search for counterexamples.

use kit_model::FlagSet;
use kit_model::format::{format_count, format_plural};
use kit_view::{Button, ParamControl, StatusPanel, Table, TableRows, create_row};
use leptos::prelude::*;
use payments_model::params::{CONTRACT, FAULTS, FLOW};
use payments_model::status::format_search_verdict;
use payments_model::{Invariant, Search};

use super::job_button::{JobAction, JobButton};
use super::more_settings::ContractTerms;
use crate::state::use_lab_state;

/// What the search has established about one invariant.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum InvariantStatus {
    #[default]
    Searching,
    Violated,
    Verified,
    Inconclusive,
}

impl InvariantStatus {
    fn new(search: &Search, invariant: Invariant, is_running: bool) -> Self {
        if search.find_counterexample(invariant).is_some() {
            Self::Violated
        } else if search.is_exhaustive() && search.counterexamples.is_empty() {
            // A path ends at its first violation, so any counterexample can mask another.
            Self::Verified
        } else if is_running {
            Self::Searching
        } else {
            Self::Inconclusive
        }
    }

    fn get_label(self) -> &'static str {
        match self {
            Self::Searching => "…",
            Self::Violated => "Show",
            Self::Verified => "Holds",
            Self::Inconclusive => "Not found",
        }
    }

    fn to_css_class(self) -> &'static str {
        match self {
            Self::Violated => "invariant is-violated",
            Self::Verified => "invariant is-verified",
            Self::Searching | Self::Inconclusive => "invariant",
        }
    }
}

/// The state count, each invariant's result, the status and the main controls.
#[component]
pub fn SearchPanel() -> impl IntoView {
    let state = use_lab_state();
    let state_count = move || format_count(state.with_search(Search::get_state_count));
    let render_button = |invariant: Invariant| view! { <InvariantButton invariant /> };
    view! {
        <div class="mode-panel">
            <div class="mode-panel job">
                <div class="counter">
                    <span class="total">{state_count}</span>
                    <span>" states explored"</span>
                </div>
                <div class="invariants">
                    {Invariant::ALL.iter().copied().map(render_button).collect_view()}
                </div>
                <SearchStatus />
            </div>
            <div class="controls">
                <ParamControl param=&CONTRACT />
                <ParamControl param=&FLOW />
                <ParamControl param=&FAULTS />
            </div>
        </div>
    }
}

#[component]
fn InvariantButton(
    /// A click loads this invariant's counterexample, if there is one.
    invariant: Invariant,
) -> impl IntoView {
    let state = use_lab_state();
    let status = Memo::new(move |_| {
        let is_running = state.job_runner.is_running();
        state.with_search(|search| InvariantStatus::new(search, invariant, is_running))
    });
    view! {
        <Button
            class=move || status.get().to_css_class()
            is_enabled=move || status.get() == InvariantStatus::Violated
            on_click=move || state.load_counterexample(invariant)
        >
            <span class="code">{invariant.get_value()}</span>
            <span class="description">{invariant.get_label()}</span>
            <span class="state">{move || status.get().get_label()}</span>
        </Button>
    }
}

#[component]
fn SearchStatus() -> impl IntoView {
    let state = use_lab_state();
    let is_running = move || state.job_runner.is_running();
    let message = Memo::new(move |_| {
        if is_running() {
            state.with_search(format_progress_message)
        } else {
            state.with_search(format_search_verdict)
        }
    });
    // The invariant that has the shortest counterexample.
    let first_violation = Memo::new(move |_| {
        state.with_search(|search| {
            search
                .counterexamples
                .first()
                .map(|counterexample| counterexample.invariant)
        })
    });
    let is_failure = move || first_violation.get().is_some();
    let primary_action = move || {
        if let Some(invariant) = first_violation.get() {
            JobAction::ShowShortestRun(invariant)
        } else if state.with_search(|search| search.config.defences) == FlagSet::EMPTY {
            JobAction::EnableAllDefences
        } else {
            JobAction::DisableAllDefences
        }
    };
    let secondary_action = move || {
        if is_failure() && !is_running() {
            JobAction::EnableAllDefencesSecondary
        } else {
            JobAction::from_running_state(is_running())
        }
    };
    Effect::new(move || {
        if !is_running() {
            state.host.announce_message(message.get());
        }
    });
    view! {
        <StatusPanel message is_failure>
            <JobButton action=primary_action />
            <JobButton action=secondary_action />
        </StatusPanel>
    }
}

/// The contract's terms, and how often the search tried each fault.
#[component]
pub fn SearchDetails() -> impl IntoView {
    let state = use_lab_state();
    let rows = move || -> TableRows {
        let mut rows = vec![create_row(["Fault", "Times tried"])];
        for (fault, count) in state.with_search(|search| search.fault_counts) {
            rows.push(vec![fault.get_label().to_owned(), format_count(count)]);
        }
        rows
    };
    view! {
        <div class="results mode-panel">
            <span class="heading">"What the search covers"</span>
            <ContractTerms />
            <Table label="Faults tried" rows />
        </div>
    }
}

fn format_progress_message(search: &Search) -> String {
    let fault_count_text = format_plural(search.config.max_faults.into(), "fault");
    format!("Trying every order of events, with up to {fault_count_text}.")
}
