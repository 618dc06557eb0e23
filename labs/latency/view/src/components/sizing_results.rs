use kit_model::format::{format_count, format_excerpt, format_percent_adaptive};
use kit_view::{Button, Chart, ParamGroup, Table, TableRows, create_row, use_host};
use latency_model::format::{
    NGINX_LOG_FORMAT, format_file_time, format_import_summary, format_recommendation,
    format_refusal_summary, format_rounding_caveat,
};
use latency_model::params::{BURST, DELAY, LIMIT, LIMITER, PER, RATE, STAMPS, WINDOW};
use latency_model::sizing::SizingResult;
use leptos::prelude::*;

use super::settings_controls::is_param_applicable;
use crate::charts::sizing::{
    create_grid_legend, create_refusal_legend, draw_grid_chart, draw_refusal_chart,
    format_grid_title, format_refusal_title, list_grid_rows, list_refusal_rows,
};
use crate::state::use_sizing_state;

/// The warnings, progress, results and limiter controls for the open file.
#[component]
pub fn SizingResults() -> impl IntoView {
    let state = use_sizing_state();
    // `None` rather than an empty string, so that CSS's `:empty` matches.
    let warnings = move || {
        let warnings = state.list_warnings();
        (!warnings.is_empty()).then(|| warnings.join("\n"))
    };
    let limiter_params = vec![
        &RATE, &BURST, &LIMIT, &WINDOW, &PER, &LIMITER, &DELAY, &STAMPS,
    ];
    view! {
        <p class="error" role="status">
            {warnings}
        </p>
        <SizingProgress />
        <SizingSummary />
        <ParamGroup
            title="Try another limit"
            params=limiter_params
            is_applicable=is_param_applicable
        />
        <RoundingCaveat />
        <SizingCharts />
    }
}

/// Displayed while the sizing job is incomplete. The results after it are then stale.
#[component]
fn SizingProgress() -> impl IntoView {
    let state = use_sizing_state();
    let runner = state.sizing_runner;
    let percent = Memo::new(move |_| state.get_progress_percent());
    let is_incomplete = move || percent.get().is_some();
    let message = move || {
        if runner.is_running() {
            format!("Working: {}%", percent.get().unwrap_or(100))
        } else {
            "Stopped. Change a setting to go on.".to_owned()
        }
    };
    view! {
        <Show when=is_incomplete>
            <div class="sizing-progress">
                <span>{message}</span>
                <Show when=move || runner.is_running()>
                    <Button on_click=move || runner.stop_job()>"Cancel"</Button>
                </Show>
            </div>
        </Show>
    }
}

/// The result as text, and a button that applies the recommended bucket.
#[component]
fn SizingSummary() -> impl IntoView {
    let host = use_host();
    let state = use_sizing_state();
    let import_summary =
        move || state.with_result(|result| format_import_summary(&result.recording));
    let refusal_summary = move || state.with_result(format_refusal_summary);
    let recommendation = move || state.with_result(format_recommendation);
    let button_label = move || {
        let burst = state.with_result(SizingResult::get_recommended_burst);
        format!("Use a bucket of {}", format_count(burst))
    };
    let apply_recommendation = move || {
        if let Some(result) = state.get_result() {
            host.set_params(&result.list_recommended_changes());
        }
    };
    view! {
        <Show when=move || state.get_result().is_some()>
            <div class="sizing-summary">
                <span class="note">{import_summary}</span>
                <span class="refusal-summary">{refusal_summary}</span>
                <span class="recommendation">{recommendation}</span>
                <Button on_click=apply_recommendation>{button_label}</Button>
            </div>
        </Show>
    }
}

/// Displayed if the file's timestamps are rounded to seconds.
#[component]
fn RoundingCaveat() -> impl IntoView {
    let state = use_sizing_state();
    let caveat = Memo::new(move |_| state.with_result(format_rounding_caveat));
    view! {
        <Show when=move || caveat.read().is_some()>
            <div class="caveat">
                <span class="note">{move || caveat.get()}</span>
                <span class="code">{NGINX_LOG_FORMAT}</span>
            </div>
        </Show>
    }
}

#[component]
fn SizingCharts() -> impl IntoView {
    let state = use_sizing_state();
    view! {
        <div class="sizing-charts" hidden=move || state.get_result().is_none()>
            <div class="charts">
                <Chart
                    title=move || state.with_result(format_refusal_title)
                    legend=create_refusal_legend()
                    drawing=move || state.with_result(draw_refusal_chart)
                    rows=move || state.with_result(list_refusal_rows)
                />
                <Chart
                    title=move || state.with_result(format_grid_title)
                    legend=create_grid_legend()
                    drawing=move || state.with_result(draw_grid_chart)
                    rows=move || state.with_result(list_grid_rows)
                />
            </div>
            <Table label="Most refused clients" rows=move || state.with_result(list_client_rows) />
        </div>
    }
}

fn list_client_rows(result: &SizingResult) -> TableRows {
    let mut rows = vec![create_row([
        "Most refused",
        "Refused",
        "Of",
        "Share",
        "First refused",
    ])];
    for client in &result.most_refused_clients {
        let refused_count = u64::from(client.stats.refused_count);
        let request_count = u64::from(client.stats.request_count);
        rows.push(vec![
            format_excerpt(result.recording.clients.get_name(client.client_id)),
            format_count(refused_count),
            format_count(request_count),
            format_percent_adaptive(refused_count, request_count),
            format_file_time(client.stats.first_refusal_time),
        ]);
    }
    rows
}
