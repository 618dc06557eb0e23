use agent_model::params::{MODE, RUN};
use agent_model::{Config, Mode, System};
use kit_view::Button;
use leptos::prelude::*;

use crate::state::use_lab_state;
use crate::tabs::Tab;

#[component]
pub fn TabBar() -> impl IntoView {
    view! {
        <div class="mode-tabs">
            <TabButton tab=Tab::from_system(System::Durable) prefix="Durable " name="run" />
            <TabButton tab=Tab::FLEET prefix="A day's " name="fleet" />
            <TabButton tab=Tab::from_system(System::Queue) prefix="Overnight " name="queue" />
            <TabButton tab=Tab::from_system(System::Pipeline) prefix="Code " name="review" />
            <TabButton tab=Tab::from_system(System::Trace) prefix="Your " name="trace" />
        </div>
    }
}

#[component]
fn TabButton(
    /// The tab that a click selects.
    tab: Tab,
    /// The start of the label, which a narrow lab omits.
    prefix: &'static str,
    /// The rest of the label.
    name: &'static str,
) -> impl IntoView {
    let state = use_lab_state();
    let select_tab = move || {
        if state.tab.get_untracked() == tab {
            return;
        }
        if tab.is_fleet() && Config::new(&state.get_settings()).run_number != 0 {
            // Returns from one of a fleet's runs to the same fleet.
            state.host.set_param(&RUN, "0");
            state.host.set_param(&MODE, Mode::Fleet.get_value());
        } else {
            state.select_tab(tab);
        }
    };
    view! {
        <Button is_pressed=move || state.tab.get() == tab on_click=select_tab>
            <span class="tab-prefix">{prefix}</span>
            <span class="tab-name">{name}</span>
        </Button>
    }
}
