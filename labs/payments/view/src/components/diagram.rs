//! The sequence diagram. It consists of text and buttons positioned by CSS, so that it works with a
//! screen reader and a keyboard.

use kit_view::{Button, ScrollRegion};
use leptos::prelude::*;
use payments_model::diagram::{DiagramRow, RowStyle, create_step_rows};
use payments_model::{MessageKind, Move, MoveKind, Party};

use super::parties::Parties;
use crate::state::use_lab_state;

/// The parties, the diagram, and the menu for the selected message.
#[component]
pub fn DiagramPanel() -> impl IntoView {
    let state = use_lab_state();
    // This key replaces the rows at each step. Rows that were reused would move, which browsers
    // count as layout shift.
    let revision = Memo::new(move |previous: Option<&u64>| {
        state
            .playback
            .with(|_| previous.map_or(0, |revision| revision + 1))
    });
    view! {
        <div class="stage">
            <Parties />
            <ScrollRegion class="diagram" label="Sequence diagram">
                <For
                    each=move || [revision.get()]
                    key=|revision| *revision
                    children=|_| view! { <DiagramRows /> }
                />
            </ScrollRegion>
            <MoveMenu />
        </div>
    }
}

/// The rows of every step up to the one displayed when it is created, then the messages in flight.
#[component]
fn DiagramRows() -> impl IntoView {
    let playback = use_lab_state().playback.get_untracked();
    let run = &playback.run;
    let last_index = playback.get_step_index();
    let history_rows = (0..=last_index)
        .flat_map(|step_index| {
            let is_latest = step_index == last_index;
            create_step_rows(run, step_index)
                .into_iter()
                .map(move |row| view! { <HistoryRow row is_latest /> })
        })
        .collect_view();
    let in_flight_rows = playback
        .get_step()
        .in_flight
        .iter()
        .enumerate()
        .map(|(index, entry)| {
            let row_style = if entry.is_delayed {
                RowStyle::Delayed
            } else {
                RowStyle::Normal
            };
            let row = DiagramRow::from_message(&run.config, entry.message, row_style);
            let is_enabled = entry.message.kind != MessageKind::InboxEntry;
            view! { <InFlightRow row index is_enabled /> }
        })
        .collect_view();
    view! {
        <div class="rows">
            <div>{history_rows}</div>
            <div>{in_flight_rows}</div>
        </div>
    }
}

#[component]
fn HistoryRow(
    /// The arrow or note.
    row: DiagramRow,
    /// Whether `row` belongs to the displayed step, and so is animated.
    is_latest: bool,
) -> impl IntoView {
    let mut class = format_row_classes(&row);
    if is_latest {
        class += " is-latest";
    }
    view! {
        <div class=class>
            <RowContent row />
        </div>
    }
}

/// A button that selects a message in flight.
#[component]
fn InFlightRow(
    /// The message's arrow or note.
    row: DiagramRow,
    /// The message's index among those in flight.
    index: usize,
    /// Whether the message can be selected.
    is_enabled: bool,
) -> impl IntoView {
    let state = use_lab_state();
    let class = format!("{} in-flight", format_row_classes(&row));
    view! {
        <Button
            class
            is_enabled
            is_pressed=move || state.get_selection().message_index == Some(index)
            on_click=move || state.toggle_message_selection(index)
        >
            <RowContent row />
        </Button>
    }
}

#[component]
fn RowContent(row: DiagramRow) -> impl IntoView {
    let prefix = row.format_prefix();
    view! {
        <span class="visually-hidden">{prefix}</span>
        <span class="row-label">{row.text}</span>
        <span class="arrow-line"></span>
    }
}

/// A button for each move that is enabled for the selected message.
#[component]
fn MoveMenu() -> impl IntoView {
    let state = use_lab_state();
    let selected_message = Memo::new(move |_| {
        let index = state.get_selection().message_index?;
        let playback = state.playback.get();
        playback
            .get_step()
            .in_flight
            .get(index)
            .map(|entry| entry.message)
    });
    let move_kinds = move || {
        let target = selected_message.get();
        let playback = state.playback.get();
        let mut kinds: Vec<MoveKind> = playback
            .get_step()
            .enabled_moves
            .iter()
            .filter(|candidate| Some(candidate.target) == target)
            .map(|candidate| candidate.kind)
            .collect();
        // Each copy of a duplicated message has its own delay move.
        kinds.dedup();
        kinds
    };
    let inject_move = move |kind: MoveKind| {
        if let Some(target) = selected_message.get() {
            state.inject_move(Move { kind, target });
        }
    };
    view! {
        <div class="move-menu" hidden=move || selected_message.get().is_none()>
            <For each=move_kinds key=|kind| *kind let(kind)>
                <Button on_click=move || inject_move(kind)>{kind.get_label()}</Button>
            </For>
        </div>
    }
}

fn format_row_classes(row: &DiagramRow) -> String {
    let position_classes = match (row.source, row.destination) {
        (Party::Customer, Party::Customer) => "note lane-customer",
        (Party::Server, Party::Server) => "note lane-server",
        (Party::Provider, Party::Provider) => "note lane-provider",
        (_, Party::Customer) => "arrow is-leftward",
        (Party::Customer, _) => "arrow",
        (Party::Server, _) => "arrow provider-side",
        (Party::Provider, _) => "arrow provider-side is-leftward",
    };
    let style_class = match row.style {
        RowStyle::Normal => return format!("row {position_classes}"),
        RowStyle::Muted => "is-muted",
        RowStyle::Lost => "is-lost",
        RowStyle::Duplicated => "is-duplicated",
        RowStyle::Delayed => "is-delayed",
        RowStyle::Fault => "is-fault",
        RowStyle::Violation => "is-violated",
    };
    format!("row {position_classes} {style_class}")
}
