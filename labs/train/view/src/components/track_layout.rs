use kit_model::{Nanos, SECOND, Simulation};
use kit_view::{ColorRole, Drawing, Figure, Marker, TextAnchor, VIEWBOX_SIZE};
use leptos::prelude::*;
use train_model::RailwaySimulation;
use train_model::simulation::layout::{
    DIRTY_SECTION, LAP_LENGTH, LOOP_SECTION, PASSING_SECTION, TRAIN_LENGTH, Turnouts,
};
use train_model::simulation::{Message, TrainState};
use train_model::status::get_state_label;

use crate::state::use_lab_state;
use crate::track_geometry::{compute_track_point, format_track_path};

/// The track's `viewBox`, in track units.
const VIEW_LEFT: i32 = -1_600;
const VIEW_TOP: i32 = -820;
const VIEW_WIDTH: i32 = 3_200;
const VIEW_HEIGHT: i32 = 1_450;

/// The network link, in drawing units.
const THROTTLE_X: i32 = 3_000;
const STATION_X: i32 = 6_300;
const LINK_Y: i32 = 5_500;
const MAX_DISPLAYED_MESSAGES: usize = 24;

const BEAM_LENGTH: i32 = 240;
/// Rigid parts of a train, as the distances of their front and back from its head.
const CARS: &[(i32, i32)] = &[(0, 300), (330, 590), (620, TRAIN_LENGTH)];
const ROOFS: &[(i32, i32)] = &[(360, 560), (650, 850)];
const WINDOWS: &[(i32, i32)] = &[(40, 80)];

/// The track and trains from above, with the throttle's link to the station in the centre.
#[component]
pub fn TrackLayout() -> impl IntoView {
    let state = use_lab_state();
    let track_path = format_track_path(0, LAP_LENGTH, false, 140)
        + &format_track_path(LOOP_SECTION.start, LOOP_SECTION.end, true, 40);
    let track_layers = ["ballast", "sleepers", "rails", "gauge"]
        .into_iter()
        .map(|class| {
            let path_data = track_path.clone();
            view! { <path class=class d=path_data /> }
        })
        .collect_view();
    let dirt_path = move || {
        if state.get_simulation().dropouts_per_second > 0 {
            format_track_path(DIRTY_SECTION.start, DIRTY_SECTION.end, false, 1)
        } else {
            String::new()
        }
    };
    let turnouts = Memo::new(move |_| state.get_frame().turnouts);
    let drawing = move || draw_overlay(&state.get_frame(), state.train_index.get());
    let view_box = format!("{VIEW_LEFT} {VIEW_TOP} {VIEW_WIDTH} {VIEW_HEIGHT}");
    view! {
        <div class="layout">
            <svg
                viewBox=view_box
                role="img"
                aria-label="Two trains on an oval track with a passing loop"
            >
                {track_layers}
                <path class="dirt" d=dirt_path />
                <path class="blades" d=move || format_blades_path(turnouts.get()) />
                <HeadlightBeam train_index=0 />
                <HeadlightBeam train_index=1 />
                <TrainLayer class="cars active" train_index=0 parts=CARS />
                <TrainLayer class="cars strong" train_index=1 parts=CARS />
                <TrainLayer class="roofs" train_index=0 parts=ROOFS />
                <TrainLayer class="roofs" train_index=1 parts=ROOFS />
                <TrainLayer class="window" train_index=0 parts=WINDOWS />
                <TrainLayer class="window" train_index=1 parts=WINDOWS />
            </svg>
            <Figure drawing />
        </div>
    }
}

/// The parts of one train that share a style, as one SVG path.
#[component]
fn TrainLayer(
    /// The CSS classes.
    class: &'static str,
    /// The train to draw.
    train_index: usize,
    /// The distances of each part's front and back from the head of the train.
    parts: &'static [(i32, i32)],
) -> impl IntoView {
    let state = use_lab_state();
    let path_data = move || {
        let simulation = state.get_frame();
        let head = simulation.get_head_position(train_index);
        let is_on_loop = simulation.trains[train_index].is_on_loop;
        parts
            .iter()
            .map(|&(front, back)| format_track_path(head - back, head - front, is_on_loop, 1))
            .collect::<String>()
    };
    view! { <path class=class d=path_data /> }
}

/// The light at the leading end of a train. It blinks while the train is in its error state.
#[component]
fn HeadlightBeam(
    /// The train to draw.
    train_index: usize,
) -> impl IntoView {
    let state = use_lab_state();
    view! { <path class="beam" d=move || format_beam_path(&state.get_frame(), train_index) /> }
}

fn format_blades_path(turnouts: Turnouts) -> String {
    let west = format_track_path(
        LOOP_SECTION.start,
        PASSING_SECTION.start,
        turnouts.is_west_thrown,
        8,
    );
    let east = format_track_path(
        PASSING_SECTION.end,
        LOOP_SECTION.end,
        turnouts.is_east_thrown,
        8,
    );
    west + &east
}

/// A triangle, or an empty path if the light is off.
fn format_beam_path(simulation: &RailwaySimulation, train_index: usize) -> String {
    let train = &simulation.trains[train_index];
    let is_on = if train.state == TrainState::Error {
        simulation.get_time() % SECOND < SECOND / 2
    } else {
        simulation.is_headlight_on(train_index)
    };
    if !is_on {
        return String::new();
    }
    let head = simulation.get_head_position(train_index);
    let (start, end) = if train.decoder.is_reverse {
        (head - TRAIN_LENGTH, head - TRAIN_LENGTH - BEAM_LENGTH)
    } else {
        (head, head + BEAM_LENGTH)
    };
    let (x, y) = compute_track_point(start, train.is_on_loop);
    let (end_x, end_y) = compute_track_point(end, train.is_on_loop);
    let normal_x = (y - end_y) / 3;
    let normal_y = (end_x - x) / 3;
    format!(
        "M{x} {y}L{} {} {} {}z",
        end_x + normal_x,
        end_y + normal_y,
        end_x - normal_x,
        end_y - normal_y
    )
}

/// The network link, the selected train's state, and a marker on each train in its error state.
fn draw_overlay(simulation: &RailwaySimulation, train_index: usize) -> Drawing {
    let mut drawing = Drawing::default();
    drawing.add_label((THROTTLE_X - 200, LINK_Y), TextAnchor::End, "You");
    drawing.add_label((STATION_X + 250, LINK_Y), TextAnchor::Start, "Station");
    drawing.add_label(
        (VIEWBOX_SIZE / 2, LINK_Y + 1_300),
        TextAnchor::Middle,
        get_state_label(simulation, train_index),
    );
    let is_disconnected = simulation.network.is_disconnected();
    let link_color = if is_disconnected {
        ColorRole::Faint
    } else {
        ColorRole::Medium
    };
    drawing.add_line(&[(THROTTLE_X, LINK_Y), (STATION_X, LINK_Y)], link_color);
    // The feeder from the station to the track.
    drawing.add_line(&[(7_200, LINK_Y + 700), (7_200, 8_500)], ColorRole::Medium);
    if is_disconnected {
        drawing.add_marker(((THROTTLE_X + STATION_X) / 2, LINK_Y), Marker::Failed);
    }
    draw_messages(&mut drawing, simulation);
    for (index, train) in simulation.trains.iter().enumerate() {
        if train.state == TrainState::Error {
            let (x, y) = compute_track_point(simulation.get_head_position(index), train.is_on_loop);
            let position = (
                (x - VIEW_LEFT) * VIEWBOX_SIZE / VIEW_WIDTH,
                (y - VIEW_TOP) * VIEWBOX_SIZE / VIEW_HEIGHT,
            );
            drawing.add_marker(position, Marker::Failed);
        }
    }
    drawing
}

fn draw_messages(drawing: &mut Drawing, simulation: &RailwaySimulation) {
    let link_length = (STATION_X - THROTTLE_X) as u64;
    for entry in simulation
        .network
        .in_flight
        .iter()
        .take(MAX_DISPLAYED_MESSAGES)
    {
        let elapsed = simulation.get_time() - entry.send_time;
        // The extra nanosecond prevents division by zero.
        let delay = entry.arrival_time - entry.send_time + Nanos(1);
        let distance = (elapsed * link_length / delay).min(link_length) as i32;
        let (x, marker) = match entry.message {
            Message::Command { .. } => (THROTTLE_X + distance, Marker::User),
            Message::Query => (THROTTLE_X + distance, Marker::Abandoned),
            Message::Reply(_) => (STATION_X - distance, Marker::Succeeded),
        };
        drawing.add_marker((x, LINK_Y), marker);
    }
}
