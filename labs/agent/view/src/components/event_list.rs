//! The log as a virtualized list. Only the visible rows exist, so its length does not matter.

use agent_model::LogSearch;
use agent_traces::{EventIndex, Log};
use kit_model::format::{divide_rounded, format_count, format_plural};
use kit_view::{Button, JobRunner};
use leptos::html::Div;
use leptos::prelude::*;
use leptos::svg::Svg;

use super::event_row::{EventRow, RowContent};
use crate::interval::Interval;
use crate::state::{LabState, use_lab_state};

/// These two match the style sheet.
const VISIBLE_ROW_COUNT: usize = 12;
const ROW_HEIGHT_PX: usize = 28;
/// Browsers limit an element's height. A longer list moves by more than a pixel for each pixel of
/// scrolling.
const MAX_SCROLL_PX: usize = 8_000_000;
const SEARCH_LABEL: &str = "Search the log";

/// Converts between the list's first visible row and its scroll offset.
#[derive(Clone, Copy)]
struct ScrollRange {
    max_first_row: usize,
    max_offset_px: usize,
}

impl ScrollRange {
    fn new(row_count: usize) -> Self {
        let max_first_row = row_count.saturating_sub(VISIBLE_ROW_COUNT);
        Self {
            max_first_row,
            max_offset_px: (max_first_row * ROW_HEIGHT_PX).min(MAX_SCROLL_PX),
        }
    }

    fn compute_offset_px(self, first_row: usize) -> i32 {
        (first_row as u64 * self.max_offset_px as u64 / self.max_first_row.max(1) as u64) as i32
    }

    /// Rounds to the nearest row.
    fn compute_first_row(self, offset_px: i32) -> usize {
        let dividend = offset_px.max(0) as u64 * self.max_first_row as u64;
        divide_rounded(dividend, self.max_offset_px as u64) as usize
    }
}

#[derive(Clone, Copy)]
struct ListState {
    lab: LabState,
    search: JobRunner<LogSearch>,
    query: RwSignal<String>,
    is_infrastructure_visible: RwSignal<bool>,
    /// Whether the time axis spans the visible rows, instead of the entire log.
    is_zoomed: RwSignal<bool>,
    first_row: RwSignal<usize>,
}

impl ListState {
    fn new(lab: LabState) -> Self {
        Self {
            lab,
            search: JobRunner::default(),
            query: RwSignal::default(),
            is_infrastructure_visible: RwSignal::new(false),
            is_zoomed: RwSignal::new(false),
            first_row: RwSignal::new(0),
        }
    }

    /// Reads the log and the indexes of the listed events, which are `None` if all are listed.
    fn with_listed_events<T>(self, read: impl FnOnce(&Log, Option<&[EventIndex]>) -> T) -> T {
        let log = self.lab.get_log();
        let has_query = !self.query.read().trim().is_empty();
        if has_query {
            self.search.with_job(|search| {
                let matches = search.map(|search| search.get_matches(&log));
                read(&log, Some(matches.unwrap_or_default()))
            })
        } else if self.is_infrastructure_visible.get() {
            read(&log, None)
        } else {
            read(&log, Some(log.get_step_indexes()))
        }
    }

    fn get_row_count(self) -> usize {
        self.with_listed_events(|log, indexes| indexes.map_or(log.len(), <[EventIndex]>::len))
    }

    fn get_scroll_range(self) -> ScrollRange {
        ScrollRange::new(self.get_row_count())
    }

    fn get_played_count(self) -> usize {
        self.lab.throttled_replay.read().state.event_count
    }

    fn get_visible_rows(self) -> Vec<RowContent> {
        let first_row = self.first_row.get();
        let played_count = self.get_played_count();
        let is_zoomed = self.is_zoomed.get();
        self.with_listed_events(|log, indexes| {
            let visible_indexes: Vec<_> = (first_row..first_row + VISIBLE_ROW_COUNT)
                .filter_map(|row| match indexes {
                    Some(indexes) => indexes.get(row).copied(),
                    None => (row < log.len()).then(|| EventIndex::from_usize(row)),
                })
                .collect();
            let axis = visible_indexes
                .iter()
                .filter(|&&index| is_zoomed && !log.get_metadata(index).has_children)
                .filter_map(|&index| Interval::from_event(log, index))
                .reduce(Interval::merge_with)
                .unwrap_or_else(|| Interval::from_log(log));
            visible_indexes
                .into_iter()
                .map(|index| RowContent::new(log, index, played_count, axis))
                .collect()
        })
    }

    /// Moves `first_row` if the latest event is not visible, and returns the new scroll offset.
    fn reveal_latest_event(self) -> Option<i32> {
        let played_count = self.get_played_count();
        let played_row_count = self.with_listed_events(|_, indexes| match indexes {
            Some(indexes) => indexes.partition_point(|index| index.to_usize() < played_count),
            None => played_count,
        });
        let latest_row = played_row_count.saturating_sub(1);
        let range = self.get_scroll_range();
        let first_row = self.first_row.get_untracked();
        let end_row = first_row + VISIBLE_ROW_COUNT;
        if (first_row..end_row).contains(&latest_row) && first_row <= range.max_first_row {
            return None;
        }
        // Playback scrolls by one row. A jump centers the latest event.
        let rows_above = if latest_row == end_row {
            VISIBLE_ROW_COUNT - 1
        } else {
            VISIBLE_ROW_COUNT / 2
        };
        let new_first_row = latest_row
            .saturating_sub(rows_above)
            .min(range.max_first_row);
        self.first_row.set(new_first_row);
        Some(range.compute_offset_px(new_first_row))
    }
}

/// The searchable list of a run's events.
#[component]
pub fn EventList() -> impl IntoView {
    let list = ListState::new(use_lab_state());
    if !list.lab.host.is_interactive {
        untrack(|| list.reveal_latest_event());
    }
    Effect::new(move || {
        let log = list.lab.get_log();
        let query = list.query.get();
        if query.trim().is_empty() {
            list.search.stop_job();
        } else {
            list.search.start_job(LogSearch::new(log, &query));
        }
    });
    view! {
        <div class="event-list">
            <ListToolbar list />
            <ListScroller list />
        </div>
    }
}

#[component]
fn ListToolbar(list: ListState) -> impl IntoView {
    let status = move || {
        let event_count = list.lab.get_log().len() as u64;
        let row_count = list.get_row_count() as u64;
        if list.search.is_running() {
            "Searching".to_owned()
        } else if row_count == event_count {
            format_plural(event_count, "event")
        } else {
            format!(
                "{} of {}",
                format_count(row_count),
                format_count(event_count)
            )
        }
    };
    let has_infrastructure = move || {
        let log = list.lab.get_log();
        log.get_step_indexes().len() < log.len()
    };
    view! {
        <div class="toolbar">
            <input
                type="text"
                aria-label=SEARCH_LABEL
                placeholder=SEARCH_LABEL
                autocomplete="off"
                on:input:target=move |event| list.query.set(event.target().value())
            />
            <div class="toggles">
                <span class="label">{status}</span>
                <Show when=has_infrastructure>
                    <ToggleButton label="Plumbing" is_pressed=list.is_infrastructure_visible />
                </Show>
                <ToggleButton label="Zoom" is_pressed=list.is_zoomed />
            </div>
        </div>
    }
}

#[component]
fn ToggleButton(label: &'static str, is_pressed: RwSignal<bool>) -> impl IntoView {
    let toggle_value = move || is_pressed.set(!is_pressed.get_untracked());
    view! {
        <Button is_pressed on_click=toggle_value>
            {label}
        </Button>
    }
}

#[component]
fn ListScroller(list: ListState) -> impl IntoView {
    let scroller_ref = NodeRef::<Div>::new();
    let spacer_ref = NodeRef::<Svg>::new();
    // One effect sets both, because the browser clamps the offset to the current height.
    Effect::new(move || {
        let Some((scroller, spacer)) = scroller_ref.get().zip(spacer_ref.get()) else {
            return;
        };
        let height_px = list.get_scroll_range().max_offset_px;
        spacer
            .set_attribute("height", &height_px.to_string())
            .expect("height is a valid attribute name");
        if let Some(offset_px) = list.reveal_latest_event() {
            scroller.set_scroll_top(offset_px);
        }
    });
    let initial_height_px = untrack(|| list.get_scroll_range()).max_offset_px;
    let scroll_to_offset = move |offset_px: i32| {
        let range = untrack(|| list.get_scroll_range());
        list.first_row.set(range.compute_first_row(offset_px));
    };

    let rows = Memo::new(move |_| list.get_visible_rows());
    let slots = move || 0..rows.read().len();
    let render_slot = move |slot: usize| {
        let content = Memo::new(move |_| rows.read().get(slot).cloned().unwrap_or_default());
        view! { <EventRow content /> }
    };
    view! {
        <div
            class="event-scroller"
            role="group"
            aria-label="Events"
            tabindex="0"
            node_ref=scroller_ref
            on:scroll:target=move |event| scroll_to_offset(event.target().scroll_top())
        >
            <div class="event-rows">
                <For each=slots key=|slot| *slot children=render_slot />
            </div>
            // The spacer is an SVG because its height is an attribute. A strict content security
            // policy forbids inline styles.
            <svg aria-hidden="true" width="1" height=initial_height_px node_ref=spacer_ref />
        </div>
    }
}
