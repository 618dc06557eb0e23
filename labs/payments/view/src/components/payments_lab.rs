use kit_view::{Button, LabShell, ParamControl, Poster, PresetPicker};
use leptos::either::{Either, EitherOf3};
use leptos::prelude::*;
use payments_model::Mode;
use payments_model::params::{DEFENCES, MODE};

use super::day_mode::{DayDetails, DayPanel};
use super::diagram::DiagramPanel;
use super::more_settings::MoreSettings;
use super::search_mode::{SearchDetails, SearchPanel};
use super::step_mode::{StepDetails, StepPanel};
use crate::state::{provide_lab_state, use_lab_state};

/// The root component.
#[component]
pub fn PaymentsLab() -> impl IntoView {
    let state = provide_lab_state();
    if state.host.is_poster() {
        return Either::Left(view! {
            <Poster>
                <DiagramPanel />
            </Poster>
        });
    }
    let mode_panel = move || match state.mode.get() {
        Mode::Step => EitherOf3::A(view! { <StepPanel /> }),
        Mode::Search => EitherOf3::B(view! { <SearchPanel /> }),
        Mode::Day => EitherOf3::C(view! { <DayPanel /> }),
    };
    let details = || view! { <LabDetails /> };
    Either::Right(view! {
        <LabShell details>
            <ModeTabs />
            {mode_panel}
        </LabShell>
    })
}

#[component]
fn ModeTabs() -> impl IntoView {
    let state = use_lab_state();
    let render_tab = move |mode: Mode| {
        view! {
            <Button
                is_pressed=move || state.mode.get() == mode
                on_click=move || state.host.set_param(&MODE, mode.get_value())
            >
                {mode.get_label()}
            </Button>
        }
    };
    view! {
        <div class="mode-tabs" hidden=move || !state.host.is_expanded()>
            {Mode::ALL.iter().copied().map(render_tab).collect_view()}
        </div>
    }
}

/// Everything that a compact lab omits.
#[component]
fn LabDetails() -> impl IntoView {
    let state = use_lab_state();
    let mode_details = move || match state.mode.get() {
        Mode::Step => EitherOf3::A(view! { <StepDetails /> }),
        Mode::Search => EitherOf3::B(view! { <SearchDetails /> }),
        Mode::Day => EitherOf3::C(view! { <DayDetails /> }),
    };
    view! {
        <PresetPicker />
        {mode_details}
        <div class="results">
            <ParamControl param=&DEFENCES />
        </div>
        <MoreSettings />
    }
}
