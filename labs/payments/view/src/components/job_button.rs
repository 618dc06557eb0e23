//! The buttons of the status panel in the search and day modes.

use kit_view::Button;
use leptos::prelude::*;
use payments_model::Invariant;
use payments_model::params::DEFENCES;

use crate::state::use_lab_state;

/// What a [`JobButton`] does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JobAction {
    /// Loads the counterexample of this invariant, which must be the shortest.
    ShowShortestRun(Invariant),
    EnableAllDefences,
    /// Like `EnableAllDefences`, as the secondary button.
    EnableAllDefencesSecondary,
    DisableAllDefences,
    Stop,
    Restart,
}

impl JobAction {
    /// `Stop` while the job is running, and otherwise `Restart`.
    pub fn from_running_state(is_running: bool) -> Self {
        if is_running {
            Self::Stop
        } else {
            Self::Restart
        }
    }

    fn get_label(self) -> &'static str {
        match self {
            Self::ShowShortestRun(_) => "Show shortest run",
            Self::EnableAllDefences => "Use every defence",
            Self::EnableAllDefencesSecondary => "Defend all",
            Self::DisableAllDefences => "Remove defences",
            Self::Stop => "Stop",
            Self::Restart => "Run again",
        }
    }

    fn to_css_class(self) -> &'static str {
        match self {
            Self::EnableAllDefences => "primary is-fix",
            Self::ShowShortestRun(_) | Self::DisableAllDefences => "primary",
            Self::EnableAllDefencesSecondary | Self::Stop | Self::Restart => "",
        }
    }
}

/// One button whose label and effect change, so that it keeps the focus.
#[component]
pub fn JobButton(
    /// The current effect of a click.
    #[prop(into)]
    action: Signal<JobAction>,
) -> impl IntoView {
    let state = use_lab_state();
    let action = Memo::new(move |_| action.get());
    let run_action = move || match action.get() {
        JobAction::ShowShortestRun(invariant) => state.load_counterexample(invariant),
        JobAction::EnableAllDefences | JobAction::EnableAllDefencesSecondary => {
            state.host.set_param(&DEFENCES, "all");
        }
        JobAction::DisableAllDefences => state.host.set_param(&DEFENCES, "none"),
        JobAction::Stop => state.job_runner.stop_job(),
        JobAction::Restart => state.restart_job(&state.get_settings()),
    };
    view! {
        <Button class=move || action.get().to_css_class() on_click=run_action>
            {move || action.get().get_label()}
        </Button>
    }
}
