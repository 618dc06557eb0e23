use agent_model::{KeyGroup, Replay, StateKey, TaskFlaw, TaskStatus};
use kit_model::ChoiceEnum;
use kit_model::format::format_plural;
use leptos::prelude::*;

use crate::state::use_lab_state;

const MAX_VISIBLE_TASKS: usize = 1_000;
const MAX_VISIBLE_COMMITS: usize = 12;
/// The CSS classes and the label of each entry.
const LEGEND_ENTRIES: [(&str, &str); 5] = [
    ("task in-progress", "working"),
    ("task done", "done"),
    ("task blocked", "blocked"),
    ("task drifted", "drifted"),
    ("task buggy", "bug"),
];

struct Milestone {
    name: String,
    is_shipped: bool,
    tasks: Vec<TaskCell>,
}

struct TaskCell {
    id: String,
    class: String,
}

/// The queue's tasks, in one row for each milestone.
#[component]
pub fn TaskBoard() -> impl IntoView {
    let replay = use_lab_state().replay;
    let rows = move || {
        let milestones = group_tasks_by_milestone(&replay.read());
        milestones
            .into_iter()
            .map(|milestone| view! { <MilestoneRow milestone /> })
            .collect_view()
    };
    let legend_entries = LEGEND_ENTRIES.map(|(class, label)| {
        view! {
            <span class=class></span>
            <span class="label">{label}</span>
        }
    });
    view! {
        <div class="board">
            <div class="milestones" role="img" aria-label="The tasks, by milestone" tabindex="0">
                {rows}
            </div>
            <div class="task-legend">{legend_entries.collect_view()}</div>
        </div>
    }
}

#[component]
fn MilestoneRow(milestone: Milestone) -> impl IntoView {
    let Milestone {
        name,
        is_shipped,
        tasks,
    } = milestone;
    let label_class = if is_shipped {
        "label is-shipped"
    } else {
        "label"
    };
    let cells = tasks
        .into_iter()
        .map(|TaskCell { id, class }| view! { <span class=class>{id}</span> })
        .collect_view();
    view! {
        <div class="milestone">
            <span class=label_class>{name}</span>
            <div class="tasks">{cells}</div>
        </div>
    }
}

/// The milestones are in the order of their first tasks.
fn group_tasks_by_milestone(replay: &Replay) -> Vec<Milestone> {
    let mut milestones: Vec<Milestone> = Vec::new();
    let entries = replay.get_state_entries(KeyGroup::Tasks);
    for (suffix, value) in entries.into_iter().take(MAX_VISIBLE_TASKS) {
        let (name, id) = StateKey::split_task_suffix(suffix);
        let task = TaskCell {
            id: id.to_owned(),
            class: format_task_class(value),
        };
        if let Some(milestone) = milestones
            .iter_mut()
            .find(|milestone| milestone.name == name)
        {
            milestone.tasks.push(task);
        } else {
            let shipped_value = replay.get_state_value(StateKey::ShippedMilestone(name));
            milestones.push(Milestone {
                name: name.to_owned(),
                is_shipped: !shipped_value.is_empty(),
                tasks: vec![task],
            });
        }
    }
    milestones
}

/// `value` may come from an untrusted log, so only known statuses and flaws become classes.
fn format_task_class(value: &str) -> String {
    let mut classes = vec!["task"];
    for token in value.split(' ') {
        classes.extend(TaskStatus::from_value(token).map(get_status_class));
        classes.extend(TaskFlaw::from_value(token).map(get_flaw_class));
    }
    classes.join(" ")
}

fn get_status_class(status: TaskStatus) -> &'static str {
    match status {
        TaskStatus::Todo => "todo",
        TaskStatus::InProgress => "in-progress",
        TaskStatus::Done => "done",
        TaskStatus::Blocked => "blocked",
    }
}

fn get_flaw_class(flaw: TaskFlaw) -> &'static str {
    match flaw {
        TaskFlaw::Drifted => "drifted",
        TaskFlaw::Buggy => "buggy",
    }
}

/// The latest commits on the main branch, newest first.
#[component]
pub fn CommitHistory() -> impl IntoView {
    let replay = use_lab_state().replay;
    let title = move || {
        let commit_count = replay.read().get_state_entries(KeyGroup::Commits).len();
        format_plural(commit_count as u64, "commit")
    };
    let commits = move || {
        let replay = replay.read();
        let entries = replay.get_state_entries(KeyGroup::Commits);
        entries
            .into_iter()
            .rev()
            .take(MAX_VISIBLE_COMMITS)
            .map(|(_, subject)| {
                let subject = subject.to_owned();
                view! { <span class="commit">{subject}</span> }
            })
            .collect_view()
    };
    view! {
        <div class="sidebar commit-history">
            <span class="label">{title}</span>
            <div class="sidebar-items">{commits}</div>
        </div>
    }
}
