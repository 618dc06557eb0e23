//! Detects a file that was parsed with the wrong field, encoding or time resolution.

use kit_model::SECOND;
use kit_model::format::{format_count, format_excerpt, format_plural};
use latency_logs::{FIRST_HOP_SUFFIX, Recording, Role};

use super::error::ReplayError;
use crate::choices::{LimitScope, TimestampMode};
use crate::config::Config;
use crate::replay::Replay;

/// Fails if no result for `recording` under `config` would be valid.
pub fn validate_recording(recording: &Recording, config: &Config) -> Result<(), ReplayError> {
    if recording.anomalies.has_minute_resolution && config.timestamp_mode == TimestampMode::Auto {
        return Err(ReplayError::MinuteResolution);
    }
    match config.scope {
        LimitScope::All => Ok(()),
        LimitScope::Client => validate_clients(recording),
    }
}

/// Fails if the recording's clients cannot have a limiter each.
fn validate_clients(recording: &Recording) -> Result<(), ReplayError> {
    if recording.clients.get_named_count() == 0 {
        return Err(ReplayError::MissingClientField {
            available_paths: recording.fields.format_available_paths(),
        });
    }
    match recording.anomalies.undecodable_client_line {
        Some(line_number) => Err(ReplayError::UndecodableClient { line_number }),
        None => Ok(()),
    }
}

/// The reasons that the results for `recording` under `config` may be misleading.
pub fn list_warnings(recording: &Recording, config: &Config) -> Vec<String> {
    let mut warnings = Vec::new();
    if recording.anomalies.undecodable_client_line.is_some()
        && let Err(error) = validate_clients(recording)
    {
        warnings.push(error.to_string());
    }
    if config.scope == LimitScope::Client {
        warnings.extend(list_client_warnings(recording));
    }
    if recording.anomalies.has_unordered_offsets && config.field_names.time.is_empty() {
        warnings.push(format!(
            "The values of \"{}\" are not dates and not in order, so they may be durations. \
             Set time_field to the field with each request's time.",
            format_path(recording, Role::Time)
        ));
    }
    let first_second = recording.entries[0].time / SECOND;
    let last_second = recording.entries[recording.entries.len() - 1].time / SECOND;
    if first_second < last_second && Replay::is_ambiguous(recording, config.timestamp_mode) {
        warnings.push(
            "The times are whole seconds from 0. They are replayed as written, but the smallest \
             bucket and the grid allow for rounding. Set stamps=exact or stamps=spread to say \
             which they are."
                .to_owned(),
        );
    }
    warnings
}

/// The warnings that apply only with a limiter for each client.
fn list_client_warnings(recording: &Recording) -> Vec<String> {
    let anomalies = &recording.anomalies;
    let request_count_text = format_plural(recording.entries.len() as u64, "request");
    let client_path = format_path(recording, Role::Client);
    let forwarded_path = format_path(recording, Role::Forwarded);
    let mut warnings = Vec::new();
    if recording.clients.get_named_count() == 1 && recording.entries.len() > 1 {
        warnings.push(format!(
            "The only client is {}. If that is a proxy or the server, set client_field.",
            format_excerpt(recording.clients.get_name(1))
        ));
    }
    if anomalies.anonymous_count > 0 {
        warnings.push(format!(
            "One limiter is shared by {} with no client.",
            format_plural(anomalies.anonymous_count, "request")
        ));
    }
    if anomalies.ignored_forwarded_count > 0 {
        warnings.push(format!(
            "X-Forwarded-For was ignored on {} of {request_count_text}, where {client_path} is public. \
             If that is your CDN, set client_field={forwarded_path}.",
            format_count(anomalies.ignored_forwarded_count)
        ));
    }
    if anomalies.ignored_first_hop_count > 0 {
        let list_path = if forwarded_path.is_empty() {
            &client_path
        } else {
            &forwarded_path
        };
        warnings.push(format!(
            "On {} of {request_count_text}, the list of addresses has several public ones, and the last was \
             taken as the client. If that is your CDN, set \
             client_field={list_path}{FIRST_HOP_SUFFIX}.",
            format_count(anomalies.ignored_first_hop_count)
        ));
    }
    warnings
}

/// The path of the field with `role`, or an empty string if there is none.
fn format_path(recording: &Recording, role: Role) -> String {
    format_excerpt(recording.fields.get_path(role).unwrap_or_default())
}
