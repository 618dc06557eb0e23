use std::sync::LazyLock;

use kit_model::format::format_count;
use kit_view::{
    Axis, Chart, ColorRole, Drawing, Marker, Point, Swatch, TextAnchor, create_row, draw_chart,
};
use leptos::prelude::*;
use train_model::dcc::{HalfBitDuration, count_lost_packets};
use train_model::histogram::Histogram;
use train_model::parse_packet;
use train_model::simulation::TrainState;

use crate::state::use_lab_state;

const MAX_CHART_JITTER: HalfBitDuration = 6_000;
const JITTER_STEP_NS: usize = 500;
const TRIAL_COUNT: usize = 100;
/// Half of the size of a box in the state diagram.
const BOX_HALF_WIDTH: i32 = 1_450;
const BOX_HALF_HEIGHT: i32 = 1_200;

/// Each jitter, with the number of packets lost out of [`TRIAL_COUNT`].
static LOSS_CURVE: LazyLock<Vec<(HalfBitDuration, usize)>> = LazyLock::new(|| {
    let packet = parse_packet("loco 3 step 10").expect("the command is valid");
    (0..=MAX_CHART_JITTER)
        .step_by(JITTER_STEP_NS)
        .map(|jitter| (jitter, count_lost_packets(packet, jitter, TRIAL_COUNT)))
        .collect()
});

/// The half-bit histogram, packet loss against jitter, and the state diagram.
#[component]
pub fn Charts() -> impl IntoView {
    view! {
        <div class="charts">
            <HalfBitHistogram />
            <PacketLossChart />
            <StateDiagram />
        </div>
    }
}

#[component]
fn HalfBitHistogram() -> impl IntoView {
    let state = use_lab_state();
    let histogram = Memo::new(move |_| {
        state
            .get_simulation()
            .compute_histogram(state.train_index.get())
    });
    let legend = vec![
        (Swatch::Area(ColorRole::Soft), "windows"),
        (Swatch::Area(ColorRole::Succeeded), "legal"),
        (Swatch::Area(ColorRole::Failed), "illegal"),
    ];
    let drawing = move || histogram.with(draw_histogram);
    let rows = move || {
        let histogram = histogram.get();
        let mut rows = vec![create_row(["µs", "Legal", "Illegal"])];
        for (duration_us, bin) in histogram.iter() {
            let cells = [duration_us, bin.valid_count, bin.invalid_count];
            rows.push(create_row(cells.map(|number| number.to_string())));
        }
        rows
    };
    view! { <Chart title="Half-bits by length, in µs" legend drawing rows /> }
}

#[component]
fn PacketLossChart() -> impl IntoView {
    let state = use_lab_state();
    let jitter = Memo::new(move |_| state.get_simulation().encoder.config.jitter);
    let legend = vec![
        (Swatch::Line(ColorRole::Failed), "of 100 speed packets"),
        (Swatch::Line(ColorRole::Active), "this run"),
    ];
    let drawing = move || draw_loss_curve(jitter.get());
    let rows = || {
        let mut rows = vec![create_row(["Jitter, ns", "Lost of 100"])];
        for (jitter_ns, lost_count) in LOSS_CURVE.iter() {
            rows.push(vec![jitter_ns.to_string(), lost_count.to_string()]);
        }
        rows
    };
    view! { <Chart title="Packets lost against jitter, in µs" legend drawing rows /> }
}

#[component]
fn StateDiagram() -> impl IntoView {
    let state = use_lab_state();
    let current_state =
        Memo::new(move |_| state.get_simulation().trains[state.train_index.get()].state);
    let legend = vec![(
        Swatch::Marker(Marker::Active),
        "now; any state can go to Error",
    )];
    let drawing = move || draw_state_diagram(current_state.get());
    let rows = move || {
        let mut rows = vec![create_row(["State", "Now"])];
        for &train_state in TrainState::ALL {
            let cell = if train_state == current_state.get() {
                "yes"
            } else {
                "no"
            };
            rows.push(create_row([train_state.get_label(), cell]));
        }
        rows
    };
    view! { <Chart title="The train's state" legend drawing rows /> }
}

/// An axis from the first of `ticks` to the last.
fn create_axis(ticks: &[u32]) -> Axis {
    Axis {
        range: f64::from(ticks[0])..f64::from(ticks[ticks.len() - 1]),
        ticks: ticks
            .iter()
            .map(|tick| (f64::from(*tick), tick.to_string()))
            .collect(),
    }
}

fn draw_histogram(histogram: &Histogram) -> Drawing {
    let max_count = histogram
        .iter()
        .map(|(_, bin)| bin.get_total())
        .max()
        .unwrap_or(0);
    let y_axis = Axis::from_rounded_max(max_count.into(), format_count);
    draw_chart(&create_axis(&[40, 52, 64, 90, 120]), &y_axis, |plot| {
        // The timing windows of a 1 bit and a 0 bit.
        plot.draw_bar([(52.0, 0.0), (64.0, y_axis.range.end)], ColorRole::Soft);
        plot.draw_bar([(90.0, 0.0), (120.0, y_axis.range.end)], ColorRole::Soft);
        for (duration_us, bin) in histogram.iter() {
            let left = f64::from(duration_us) - 0.5;
            let right = left + 1.0;
            let invalid_count = f64::from(bin.invalid_count);
            let total = f64::from(bin.get_total());
            plot.draw_bar([(left, 0.0), (right, invalid_count)], ColorRole::Failed);
            plot.draw_bar(
                [(left, invalid_count), (right, total)],
                ColorRole::Succeeded,
            );
        }
    })
}

fn draw_loss_curve(current_jitter: HalfBitDuration) -> Drawing {
    let current_us = f64::from(current_jitter.min(MAX_CHART_JITTER)) / 1_000.0;
    let points: Vec<_> = LOSS_CURVE
        .iter()
        .map(|&(jitter, lost_count)| (f64::from(jitter) / 1_000.0, lost_count as f64))
        .collect();
    let x_axis = create_axis(&[0, 2, 4, 6]);
    let y_axis = create_axis(&[0, 50, 100]);
    draw_chart(&x_axis, &y_axis, |plot| {
        plot.draw_line(
            vec![(current_us, 0.0), (current_us, 100.0)],
            ColorRole::Active,
        );
        plot.draw_line(points, ColorRole::Failed);
    })
}

/// The centre of a state's box.
fn get_state_position(state: TrainState) -> Point {
    match state {
        TrainState::Stopped => (1_200, 1_500),
        TrainState::Accelerating => (5_000, 1_500),
        TrainState::Moving => (8_800, 1_500),
        TrainState::Error => (1_200, 8_500),
        TrainState::Braking => (5_000, 8_500),
        TrainState::Switching => (8_800, 8_500),
    }
}

fn draw_state_diagram(current_state: TrainState) -> Drawing {
    let mut drawing = Drawing::default();
    for &state in TrainState::ALL {
        let (x, y) = get_state_position(state);
        let top_left = (x - BOX_HALF_WIDTH, y - BOX_HALF_HEIGHT);
        let bottom_right = (x + BOX_HALF_WIDTH, y + BOX_HALF_HEIGHT);
        let is_current = state == current_state;
        let (box_color, arrow_color) = if is_current {
            (ColorRole::Soft, ColorRole::Active)
        } else {
            (ColorRole::Faint, ColorRole::Strong)
        };
        drawing.add_rect(top_left, bottom_right, box_color);
        drawing.add_label((x, y), TextAnchor::Middle, state.get_label());
        if is_current {
            drawing.add_marker(top_left, Marker::User);
        }
        for &successor in state.get_successors() {
            let arrow = compute_arrow_points((x, y), get_state_position(successor));
            drawing.add_line(&arrow, arrow_color);
        }
    }
    drawing
}

/// A polyline for an arrow between two boxes, given their centres.
fn compute_arrow_points(source: Point, target: Point) -> [Point; 5] {
    let dx = target.0 - source.0;
    let dy = target.1 - source.1;
    let interpolate_point =
        |percent: i32| (source.0 + dx * percent / 100, source.1 + dy * percent / 100);
    let tip_percent = if dy == 0 { 60 } else { 76 };
    let tip = interpolate_point(tip_percent);
    let (base_x, base_y) = interpolate_point(tip_percent - 6);
    let normal_x = dy / 70;
    let normal_y = -dx / 12;
    [
        interpolate_point(100 - tip_percent),
        tip,
        (base_x + normal_x, base_y + normal_y),
        tip,
        (base_x - normal_x, base_y - normal_y),
    ]
}
