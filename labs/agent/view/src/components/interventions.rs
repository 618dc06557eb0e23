use agent_model::params::{FORK, FORK_AT};
use agent_model::{Safeguard, System, get_kill_changes};
use kit_model::ChoiceEnum;
use kit_view::{Button, Select, SelectOption};
use leptos::prelude::*;

use crate::state::use_lab_state;

/// The controls that kill the worker or fork the run at the playhead. A trace has none.
#[component]
pub fn Interventions() -> impl IntoView {
    let state = use_lab_state();
    let system = Memo::new(move |_| {
        let run = state.run.read();
        if run.is_trace() {
            System::Trace
        } else {
            run.get_system()
        }
    });
    view! {
        <div class="actions" hidden=move || system.get() == System::Trace>
            <Show when=move || system.get() == System::Durable>
                <KillButton label="Kill here, resume" should_resume=true />
                <KillButton label="Kill here, retry" should_resume=false />
            </Show>
            <Show when=move || system.get() != System::Trace>
                <ForkControls system />
            </Show>
        </div>
    }
}

#[component]
fn KillButton(
    /// The text of the button.
    label: &'static str,
    /// Whether the next worker resumes from the log, instead of retrying the last step.
    should_resume: bool,
) -> impl IntoView {
    let state = use_lab_state();
    let is_in_progress = move || {
        let replay = state.throttled_replay.read();
        replay.state.event_count > 0 && replay.is_partial()
    };
    let kill_worker = move || {
        let event_count = state.replay.read_untracked().state.event_count;
        let changes = get_kill_changes(&state.get_settings(), event_count, should_resume);
        state.host.set_params(&changes);
        state.seek_to_outcome(Some(Safeguard::Resume));
    };
    view! {
        <Button is_enabled=is_in_progress on_click=kill_worker>
            {label}
        </Button>
    }
}

#[component]
fn ForkControls(
    /// The system whose safeguards are offered.
    system: Memo<System>,
) -> impl IntoView {
    let state = use_lab_state();
    let selection = RwSignal::new(None::<Safeguard>);
    let selected_name = move || {
        let system = system.get();
        selection
            .get()
            .filter(|safeguard| safeguard.get_spec().system == system)
            .or_else(|| Safeguard::iter_for_system(system).next())
            .map_or("", Safeguard::get_value)
            .to_owned()
    };
    let options = move || {
        Safeguard::iter_for_system(system.get())
            .map(|safeguard| SelectOption::new(safeguard.get_value(), safeguard.get_label()))
            .collect::<Vec<_>>()
    };
    let fork_run = move || {
        let event_count = state.replay.read_untracked().state.event_count;
        let name = untrack(selected_name);
        state.host.set_param(&FORK_AT, &event_count.to_string());
        state.host.set_param(&FORK, &name);
        state.seek_to_outcome(None);
    };
    view! {
        <div class="actions">
            <Button on_click=fork_run>"Fork here, and flip:"</Button>
            <Select
                label="The safeguard to flip"
                options
                value=selected_name
                on_change=move |name: String| selection.set(Safeguard::from_value(&name))
            />
        </div>
    }
}
