use kit_model::format::{format_count, format_percent};
use kit_view::{Chart, Table, TableRows, create_row, use_player};
use latency_model::Run;
use latency_model::format::format_optional_duration;
use leptos::prelude::*;

use crate::charts::distribution::{
    create_distribution_legend, draw_distribution_chart, list_distribution_rows,
};
use crate::charts::time_series::{
    create_attempt_legend, create_latency_legend, draw_attempt_chart, draw_latency_chart,
    list_attempt_rows, list_latency_rows,
};
use crate::charts::trace::{
    create_trace_legend, draw_trace_chart, format_trace_title, list_trace_rows,
};

/// The metrics up to the playhead: a table and four charts.
#[component]
pub fn ResultsPanel() -> impl IntoView {
    let frame = use_player::<Run>().throttled_frame;
    view! {
        <div class="results">
            <span class="heading">"Time to an answer, from the first attempt"</span>
            <Table label="Latency so far" rows=move || list_metric_rows(&frame.get()) />
            <div class="charts">
                <Chart
                    title="Mean latency over time"
                    legend=create_latency_legend()
                    drawing=move || draw_latency_chart(&frame.get())
                    rows=move || list_latency_rows(&frame.get())
                />
                <Chart
                    title="Attempts a second at chatty's limiter"
                    legend=create_attempt_legend()
                    drawing=move || draw_attempt_chart(&frame.get())
                    rows=move || list_attempt_rows(&frame.get())
                />
                <Chart
                    title="Latency distribution"
                    legend=create_distribution_legend()
                    drawing=move || draw_distribution_chart(&frame.get())
                    rows=move || list_distribution_rows(&frame.get())
                />
                <Chart
                    title=move || format_trace_title(&frame.get())
                    legend=create_trace_legend()
                    drawing=move || draw_trace_chart(&frame.get())
                    rows=move || list_trace_rows(&frame.get())
                />
            </div>
        </div>
    }
}

fn list_metric_rows(run: &Run) -> TableRows {
    let failure_header = if run.config.timeout.is_some() {
        "Refused or late"
    } else {
        "Refused"
    };
    let mut rows = vec![create_row([
        "Handler",
        "Mean",
        "p50",
        "p95",
        "p99",
        failure_header,
        "Answered",
        "Waiting",
    ])];
    for (variant, lane) in &run.lanes {
        let metrics = &lane.metrics;
        rows.push(vec![
            variant.get_value().to_owned(),
            format_optional_duration(metrics.latency.get_mean()),
            format_optional_duration(metrics.latency.get_percentile(50)),
            format_optional_duration(metrics.latency.get_percentile(95)),
            format_optional_duration(metrics.latency.get_percentile(99)),
            format_percent(metrics.count_failed(), metrics.count_finished()),
            format_count(metrics.count_answered()),
            format_count(run.count_in_flight(lane)),
        ]);
    }
    rows
}
