//! The lab's fields of a report, in output order. The guide documents each field.

use std::sync::Arc;

use enum_map::EnumMap;
use kit_model::{Decimal, Job, MILLISECOND, Nanos, SECOND};
use latency_logs::{FieldSelection, Role};
use serde::Serialize;

use crate::choices::Variant;
use crate::config::Config;
use crate::export::{Snippets, create_snippets};
use crate::format::format_file_time;
use crate::simulation::{Lane, LaneMetrics, Outcome};
use crate::sizing::{CountRange, GRID_SIZE, PassOutcome, SizingAnalysis, SizingJob, SizingResult};

#[derive(Serialize)]
pub struct RunReport {
    #[serde(rename = "requests")]
    request_count: u64,
    #[serde(rename = "admitted")]
    admitted_count: u64,
    #[serde(rename = "refused")]
    refused_count: u64,
    #[serde(rename = "skipped")]
    skipped_count: u64,
    #[serde(rename = "skipped_because")]
    skipped_examples: Vec<String>,
    warnings: Vec<String>,
    smallest_burst: Option<u64>,
    #[serde(rename = "stopped_early_at_s")]
    stop_time_s: Option<f64>,
    variants: Vec<VariantReport>,
    file: Option<FileReport>,
    configuration: Option<Snippets>,
}

impl RunReport {
    /// Runs any remaining sizing work on `analysis` to completion.
    pub fn new(
        config: &Config,
        lanes: &EnumMap<Variant, Lane>,
        request_count: u64,
        stop_time: Option<Nanos>,
        analysis: Option<&Arc<SizingAnalysis>>,
    ) -> Self {
        let sizing_result = analysis.and_then(|analysis| compute_sizing_result(analysis, config));
        let sizing_result = sizing_result.as_deref();
        let skipped_lines = sizing_result.map(|result| &result.recording.skipped);
        let chatty_metrics = &lanes[Variant::Chatty].metrics;
        Self {
            request_count,
            admitted_count: chatty_metrics.admitted_count,
            refused_count: chatty_metrics.refused_count,
            skipped_count: skipped_lines.map_or(0, |lines| lines.get_total_count()),
            skipped_examples: skipped_lines
                .map(|lines| lines.examples.clone())
                .unwrap_or_default(),
            warnings: analysis
                .map(|analysis| analysis.list_warnings(config))
                .unwrap_or_default(),
            smallest_burst: sizing_result.map(|result| result.smallest_burst),
            stop_time_s: stop_time.map(|time| time.as_f64() / SECOND.as_f64()),
            variants: lanes
                .iter()
                .map(|(variant, lane)| VariantReport::new(variant, &lane.metrics, request_count))
                .collect(),
            file: sizing_result.map(FileReport::new),
            configuration: create_snippets(&config.rule, config.scope),
        }
    }
}

/// Returns `None` if the file cannot be replayed with `config`.
fn compute_sizing_result(
    analysis: &Arc<SizingAnalysis>,
    config: &Config,
) -> Option<Arc<SizingResult>> {
    let mut job = SizingJob::try_new(None, analysis.clone(), config)?;
    job.run_to_completion();
    job.result
}

#[derive(Serialize)]
struct VariantReport {
    name: &'static str,
    mean_ms: Option<f64>,
    p50_ms: Option<f64>,
    p95_ms: Option<f64>,
    p99_ms: Option<f64>,
    #[serde(rename = "refused_share")]
    failure_ratio: f64,
    #[serde(rename = "answered")]
    answered_count: u64,
    #[serde(rename = "limited")]
    limited_count: u64,
    #[serde(rename = "overflowed")]
    overflowed_count: u64,
    #[serde(rename = "timed_out")]
    timed_out_count: u64,
    #[serde(rename = "in_flight")]
    in_flight_count: u64,
    #[serde(rename = "admitted")]
    admitted_count: u64,
    #[serde(rename = "refused")]
    refused_count: u64,
    #[serde(rename = "retries")]
    retry_count: u64,
}

impl VariantReport {
    fn new(variant: Variant, metrics: &LaneMetrics, request_count: u64) -> Self {
        let to_millis = |latency: Nanos| latency.as_f64() / MILLISECOND.as_f64();
        Self {
            name: variant.get_value(),
            mean_ms: metrics.latency.get_mean().map(to_millis),
            p50_ms: metrics.latency.get_percentile(50).map(to_millis),
            p95_ms: metrics.latency.get_percentile(95).map(to_millis),
            p99_ms: metrics.latency.get_percentile(99).map(to_millis),
            failure_ratio: metrics.count_failed() as f64 / metrics.count_finished().max(1) as f64,
            answered_count: metrics.count_answered(),
            limited_count: metrics.outcome_counts[Outcome::Limited],
            overflowed_count: metrics.outcome_counts[Outcome::Overflowed],
            timed_out_count: metrics.outcome_counts[Outcome::TimedOut],
            in_flight_count: request_count - metrics.count_finished(),
            admitted_count: metrics.admitted_count,
            refused_count: metrics.refused_count,
            retry_count: metrics.retry_count,
        }
    }
}

#[derive(Serialize)]
struct FileReport {
    format: &'static str,
    fields: FieldsReport,
    alternative_fields: Vec<String>,
    available_fields: Vec<String>,
    #[serde(rename = "requests")]
    request_count: u32,
    #[serde(rename = "clients")]
    client_count: usize,
    skipped_by_cause: Vec<SkipCauseReport>,
    start: String,
    #[serde(rename = "busiest_second")]
    peak_second_tokens: u64,
    #[serde(rename = "refused")]
    refused_count: u32,
    #[serde(rename = "delayed")]
    delayed_count: u64,
    even_spread: Option<PassOutcome>,
    #[serde(rename = "refused_if_rounded")]
    refused_count_if_rounded: Option<u64>,
    smallest_burst_if_exact: Option<u64>,
    #[serde(rename = "random_spreads")]
    random_spread_count: usize,
    refused_range: Option<[u64; 2]>,
    smallest_burst_range: Option<[u64; 2]>,
    #[serde(rename = "clients_refused")]
    refused_client_count: u64,
    most_refused: Vec<ClientReport>,
    #[serde(rename = "span_s")]
    bin_duration_s: u64,
    #[serde(rename = "refused_by_span")]
    refused_by_bin: Vec<u32>,
    bursts: [u64; GRID_SIZE],
    refused_by_rate: Vec<GridRowReport>,
}

impl FileReport {
    fn new(result: &SizingResult) -> Self {
        let recording = &result.recording;
        let to_bounds =
            |range: CountRange| (result.random_spread_count > 0).then_some([range.min, range.max]);
        let skip_reasons = recording.skipped.list_reasons();
        Self {
            format: recording.format,
            fields: FieldsReport::new(&recording.fields),
            alternative_fields: recording
                .fields
                .alternatives
                .iter()
                .map(|(_, path)| path.clone())
                .collect(),
            available_fields: recording.fields.available.clone(),
            request_count: result.totals.request_count,
            client_count: recording.clients.get_named_count(),
            skipped_by_cause: skip_reasons
                .into_iter()
                .map(|(cause, line_count)| SkipCauseReport { cause, line_count })
                .collect(),
            start: format_file_time(result.start_time),
            peak_second_tokens: result.grid.peak_second_tokens,
            refused_count: result.totals.refused_count,
            delayed_count: result.delayed_count,
            even_spread: result.even_spread,
            refused_count_if_rounded: result
                .ambiguity
                .map(|ambiguity| ambiguity.refused_count_if_rounded),
            smallest_burst_if_exact: result
                .ambiguity
                .map(|ambiguity| ambiguity.smallest_burst_if_exact),
            random_spread_count: result.random_spread_count,
            refused_range: to_bounds(result.refused_range),
            smallest_burst_range: to_bounds(result.smallest_burst_range),
            refused_client_count: result.refused_client_count,
            most_refused: list_client_reports(result),
            bin_duration_s: result.bin_duration / SECOND,
            refused_by_bin: result.bins.iter().map(|bin| bin.refused_count).collect(),
            bursts: result.grid.bursts,
            refused_by_rate: list_grid_rows(result),
        }
    }
}

#[derive(Serialize)]
struct FieldsReport {
    time: Option<String>,
    client: Option<String>,
    forwarded_for: Option<String>,
    cost: Option<String>,
    duration: Option<String>,
}

impl FieldsReport {
    fn new(fields: &FieldSelection) -> Self {
        Self {
            time: fields.paths[Role::Time].clone(),
            client: fields.paths[Role::Client].clone(),
            forwarded_for: fields.paths[Role::Forwarded].clone(),
            cost: fields.paths[Role::Cost].clone(),
            duration: fields.paths[Role::Elapsed].clone(),
        }
    }
}

#[derive(Serialize)]
struct SkipCauseReport {
    cause: &'static str,
    #[serde(rename = "lines")]
    line_count: u64,
}

#[derive(Serialize)]
struct ClientReport {
    client: String,
    #[serde(rename = "requests")]
    request_count: u32,
    #[serde(rename = "refused")]
    refused_count: u32,
    first_refused: String,
}

fn list_client_reports(result: &SizingResult) -> Vec<ClientReport> {
    result
        .most_refused_clients
        .iter()
        .map(|client| ClientReport {
            client: result
                .recording
                .clients
                .get_name(client.client_id)
                .to_owned(),
            request_count: client.stats.request_count,
            refused_count: client.stats.refused_count,
            first_refused: format_file_time(client.stats.first_refusal_time),
        })
        .collect()
}

#[derive(Serialize)]
struct GridRowReport {
    rate: f64,
    #[serde(rename = "refused")]
    refused_counts: [u64; GRID_SIZE],
}

fn list_grid_rows(result: &SizingResult) -> Vec<GridRowReport> {
    let grid = &result.grid;
    grid.rates
        .iter()
        .zip(grid.refused_counts)
        .map(|(rate, refused_counts)| GridRowReport {
            rate: rate.billionths as f64 / Decimal::SCALE as f64,
            refused_counts,
        })
        .collect()
}
