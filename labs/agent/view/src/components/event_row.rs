use agent_traces::{EventIndex, Kind, LOOP_CALL_COUNT, Log, Outcome};
use kit_model::format::format_long_duration;
use kit_view::Button;
use leptos::prelude::*;

use crate::interval::Interval;
use crate::lanes::get_event_color;
use crate::state::use_lab_state;

const MAX_INDENT_DEPTH: u16 = 8;
const EN_SPACE: &str = "\u{2002}";
const NO_BREAK_SPACE: &str = "\u{a0}";
/// A row displays this much of a tool's arguments.
const MAX_ARGUMENT_BYTES: usize = 80;

/// What one row of the event list displays.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RowContent {
    index: EventIndex,
    class: String,
    is_latest: bool,
    name: String,
    arguments: String,
    duration: String,
    /// In drawing units.
    bar_x: i32,
    bar_width: i32,
}

impl RowContent {
    /// `played_count` events are at or before the playhead. The bar's time axis spans `axis`.
    pub fn new(log: &Log, index: EventIndex, played_count: usize, axis: Interval) -> Self {
        let event = &log[index];
        let interval = Interval::from_event(log, index);
        let bar_x = interval.map_or(0, |interval| axis.compute_x(interval.start));
        let duration = interval
            .map(Interval::get_duration)
            .filter(|duration| !duration.is_zero() && log.get_end_time().is_some());
        let arguments = if event.kind == Kind::Tool {
            &event.input[..event.input.floor_char_boundary(MAX_ARGUMENT_BYTES)]
        } else {
            ""
        };
        Self {
            index,
            class: format_row_class(log, index, played_count),
            is_latest: index.to_usize() + 1 == played_count,
            name: format_row_name(log, index),
            arguments: arguments.to_owned(),
            duration: duration.map_or_else(|| NO_BREAK_SPACE.to_owned(), format_long_duration),
            bar_x,
            bar_width: interval.map_or(0, |interval| (axis.compute_x(interval.end) - bar_x).max(1)),
        }
    }
}

fn is_loop(log: &Log, index: EventIndex) -> bool {
    log.get_metadata(index).repeat_count >= LOOP_CALL_COUNT
}

fn format_row_name(log: &Log, index: EventIndex) -> String {
    let metadata = log.get_metadata(index);
    let indent = EN_SPACE.repeat(usize::from(metadata.depth.min(MAX_INDENT_DEPTH)));
    let name = &log[index].name;
    if is_loop(log, index) {
        format!("{indent}{name} (loop ×{}) ", metadata.repeat_count)
    } else {
        format!("{indent}{name} ")
    }
}

fn format_row_class(log: &Log, index: EventIndex, played_count: usize) -> String {
    let event = &log[index];
    let outcome = if is_loop(log, index) {
        Outcome::Retried
    } else {
        event.outcome
    };
    let outcome_class = match outcome {
        Outcome::Done => "is-done",
        Outcome::Waiting => "is-waiting",
        Outcome::Retried => "is-retried",
        Outcome::Failed => "is-failed",
        Outcome::Caught => "is-caught",
        Outcome::Violation => "is-violation",
    };
    let color_class = get_event_color(event).to_css_class();
    let kind = event.kind.get_value();
    let playback_class = if index.to_usize() < played_count {
        ""
    } else {
        " is-unplayed"
    };
    format!("event-row {color_class} {outcome_class} kind-{kind}{playback_class}")
}

/// A button that seeks to an event, with the event's bar on a time axis.
#[component]
pub fn EventRow(
    /// It changes as the list scrolls, while the button stays and keeps the focus.
    content: Memo<RowContent>,
) -> impl IntoView {
    let state = use_lab_state();
    let seek_to_event = move || {
        let index = content.read_untracked().index;
        state.pause_at_event(index);
    };
    view! {
        <Button
            class=move || content.read().class.clone()
            is_pressed=move || content.read().is_latest
            on_click=seek_to_event
        >
            <span class="name">
                {move || content.read().name.clone()}
                <span class="label">{move || content.read().arguments.clone()}</span>
            </span>
            <svg viewBox="0 0 10000 10" preserveAspectRatio="none" aria-hidden="true">
                <rect
                    x=move || content.read().bar_x
                    width=move || content.read().bar_width
                    height="10"
                />
            </svg>
            <span class="duration">{move || content.read().duration.clone()}</span>
        </Button>
    }
}
