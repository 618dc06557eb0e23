use agent_model::{KeyGroup, PipelineStage, StageStatus};
use kit_model::ChoiceEnum;
use leptos::prelude::*;

use crate::state::use_lab_state;

/// The pipeline's stages, each with its status.
#[component]
pub fn StageList() -> impl IntoView {
    let replay = use_lab_state().replay;
    let chips = move || {
        let replay = replay.read();
        let entries = replay.get_state_entries(KeyGroup::Stages);
        entries
            .into_iter()
            .take(PipelineStage::ALL.len())
            .map(|(name, status)| {
                let class = get_chip_class(StageStatus::from_value(status));
                let name = name.to_owned();
                view! { <span class=class>{name}</span> }
            })
            .collect_view()
    };
    view! { <div class="stages">{chips}</div> }
}

/// `status` is `None` if an imported log has an unknown value.
fn get_chip_class(status: Option<StageStatus>) -> &'static str {
    match status {
        Some(StageStatus::Todo) => "chip todo",
        Some(StageStatus::InProgress) => "chip in-progress",
        Some(StageStatus::Done) => "chip done",
        Some(StageStatus::Blocked) => "chip blocked",
        None => "chip",
    }
}

/// The fields of the pull request that are set.
#[component]
pub fn PullRequestSummary() -> impl IntoView {
    let replay = use_lab_state().replay;
    let fields = move || {
        let replay = replay.read();
        let entries = replay.get_state_entries(KeyGroup::PullRequest);
        entries
            .into_iter()
            .map(|(name, value)| {
                let name = name.to_owned();
                let value = value.to_owned();
                view! {
                    <div class="field">
                        <span class="label">{name}</span>
                        <span>{value}</span>
                    </div>
                }
            })
            .collect_view()
    };
    view! {
        <div class="sidebar pull-request">
            <span class="label">"Pull request"</span>
            <div class="sidebar-items">{fields}</div>
        </div>
    }
}
