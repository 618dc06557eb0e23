//! The chart of one request's latency breakdown in each lane.

use kit_model::Nanos;
use kit_model::format::format_duration;
use kit_view::{ColorRole, Drawing, Swatch, TableRows, TextAnchor, draw_chart};
use latency_model::{Outcome, Run, Trace, Variant};

use super::common::{
    Series, create_duration_axis, create_labeled_row, create_legend, create_variant_axis,
    draw_variant_labels, get_row_bottom, stack_values,
};

/// In the order of [`list_durations`].
const TRACE_SERIES: [Series; 5] = [
    Series::new("retrying", ColorRole::Retry),
    Series::new("waiting", ColorRole::Waiting),
    Series::new("serialising", ColorRole::Medium),
    Series::new("trips", ColorRole::Strong),
    Series::new("work", ColorRole::Soft),
];

pub fn format_trace_title(run: &Run) -> String {
    let is_manual = run
        .find_latest_traces()
        .is_some_and(|traces| traces[Variant::Chatty].request.is_manual);
    if is_manual {
        "Where your last request's time went".to_owned()
    } else {
        "Where one request's time went".to_owned()
    }
}

pub fn create_trace_legend() -> Vec<(Swatch, &'static str)> {
    create_legend(&TRACE_SERIES)
}

pub fn draw_trace_chart(run: &Run) -> Drawing {
    let traces = list_traces(run);
    let service_time = run.lanes[Variant::Chatty].costs.get_service_time();
    let max_duration = traces
        .iter()
        .map(|(_, trace)| trace.total_time)
        .fold(service_time, Nanos::max);
    // The extra third is for the label after the longest bar.
    let x_axis = create_duration_axis(max_duration * 4 / 3);
    draw_chart(&x_axis, &create_variant_axis(), |plot| {
        draw_variant_labels(plot, &x_axis);
        for (variant, trace) in traces {
            let bottom = get_row_bottom(variant);
            let durations_ns = list_durations(trace).map(|duration| duration.0);
            for (range, color) in stack_values(&durations_ns, &TRACE_SERIES) {
                plot.draw_bar(
                    [(range.start, bottom + 0.15), (range.end, bottom + 0.65)],
                    color,
                );
            }
            let label_position = (trace.total_time.as_f64(), bottom + 0.4);
            plot.draw_label(label_position, TextAnchor::Start, format_outcome(trace));
        }
    })
}

pub fn list_trace_rows(run: &Run) -> TableRows {
    let mut header = create_labeled_row("Handler", TRACE_SERIES.map(|series| series.label));
    header.push("total".to_owned());
    let mut rows = vec![header];
    for (variant, trace) in list_traces(run) {
        let durations = list_durations(trace).map(format_duration);
        let mut row = create_labeled_row(variant.get_value(), durations);
        row.push(format_outcome(trace));
        rows.push(row);
    }
    rows
}

/// Empty until a traced request has finished in every lane.
fn list_traces(run: &Run) -> Vec<(Variant, &Trace)> {
    run.find_latest_traces().into_iter().flatten().collect()
}

fn list_durations(trace: &Trace) -> [Nanos; 5] {
    [
        trace.retry_time,
        trace.wait_time,
        trace.serialization_time,
        trace.trip_time,
        trace.work_time,
    ]
}

/// The total latency of an answered request, or else the kind of failure.
fn format_outcome(trace: &Trace) -> String {
    match trace.outcome {
        Outcome::Answered => format_duration(trace.total_time),
        Outcome::Limited => "refused".to_owned(),
        Outcome::Overflowed => "queue full".to_owned(),
        Outcome::TimedOut => "timed out".to_owned(),
    }
}
