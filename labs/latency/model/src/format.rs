//! Formats times, recordings and sizing results for display.

use kit_model::format::{
    format_count, format_duration, format_excerpt, format_percent_adaptive, format_plural,
};
use kit_model::{DAY, Nanos, SECOND};
use latency_logs::{FieldSelection, MIN_ABSOLUTE_TIME, Recording, Role, format_timestamp};

use crate::choices::Algorithm;
use crate::sizing::{CountRange, SizingResult};

/// An nginx log format with millisecond arrival times, which the lab can import.
pub const NGINX_LOG_FORMAT: &str = concat!(
    r#"log_format timed escape=json '{"msec":$msec,"request_time":$request_time,"#,
    r#""remote_addr":"$remote_addr","x_forwarded_for":"$http_x_forwarded_for"}';"#
);

/// Like [`format_duration`], with a dash for `None`.
pub fn format_optional_duration(duration: Option<Nanos>) -> String {
    duration.map_or_else(|| "–".to_owned(), format_duration)
}

/// A time on the file's clock, to the second: `2027-01-31 12:00:00` in UTC, or `90 s`.
pub fn format_file_time(time: Nanos) -> String {
    if time < MIN_ABSOLUTE_TIME {
        format!("{} s", time / SECOND)
    } else {
        format_timestamp(time)
    }
}

/// Like [`format_file_time`], shortened to the month and day, or to the time of day, for an axis
/// that covers `axis_duration`.
pub fn format_axis_time(time: Nanos, axis_duration: Nanos) -> String {
    let text = format_file_time(time);
    if time < MIN_ABSOLUTE_TIME {
        return text;
    }
    let substring = if axis_duration > DAY * 2 {
        text.get(5..10)
    } else {
        text.get(11..)
    };
    substring.unwrap_or(&text).to_owned()
}

/// Describes the imported requests, the skipped lines and the selected fields.
pub fn format_import_summary(recording: &Recording) -> String {
    let mut text = format!(
        "{} from {} ({}), {} skipped",
        format_plural(recording.entries.len() as u64, "request"),
        format_plural(recording.clients.get_named_count() as u64, "named client"),
        recording.format,
        format_plural(recording.skipped.get_total_count(), "line"),
    );
    for (index, (reason, line_count)) in recording.skipped.list_reasons().into_iter().enumerate() {
        let separator = if index == 0 { ':' } else { ',' };
        text += &format!("{separator} {reason} ({})", format_count(line_count));
    }
    text += &format!(
        ".\nIt takes {}. {}",
        format_selected_fields(&recording.fields),
        recording.fields.format_available_paths()
    );
    for example in &recording.skipped.examples {
        text += &format!("\n{example}");
    }
    text
}

fn format_selected_fields(fields: &FieldSelection) -> String {
    let primary_paths = fields
        .paths
        .iter()
        .filter_map(|(role, path)| Some((role, path.as_ref()?)));
    let alternative_paths = fields.alternatives.iter().map(|(role, path)| (*role, path));
    primary_paths
        .chain(alternative_paths)
        .map(|(role, path)| format!("{} from {}", get_role_label(role), format_excerpt(path)))
        .collect::<Vec<_>>()
        .join(", ")
}

fn get_role_label(role: Role) -> &'static str {
    match role {
        Role::Time => "time",
        Role::Client => "client",
        Role::Forwarded => "client behind a proxy",
        Role::Cost => "cost",
        Role::Elapsed => "duration",
    }
}

/// States how many requests are refused or delayed, and from how many clients.
pub fn format_refusal_summary(result: &SizingResult) -> String {
    let refused_count = u64::from(result.totals.refused_count);
    let request_count = u64::from(result.totals.request_count);
    let request_count_text = format_plural(request_count, "request");
    if result.rule.algorithm == Algorithm::None {
        return format!("No limiter is chosen, so all {request_count_text} pass.");
    }
    let format_estimate = |count: u64| {
        let qualifier = if count == 0 || result.even_spread.is_none() {
            ""
        } else if result.recording.anomalies.has_mixed_costs {
            "about "
        } else {
            "up to "
        };
        format!("{qualifier}{}", format_count(count))
    };
    let mut text = format!(
        "This limit refuses {} of {request_count_text}",
        format_estimate(refused_count)
    );
    if refused_count > 0 {
        text += &format!(
            ". That is {}",
            format_percent_adaptive(refused_count, request_count)
        );
        if result.recording.clients.get_named_count() > 0 {
            text += &format!(
                ", from {}",
                format_plural(result.refused_client_count, "client")
            );
        }
    }
    if result.delayed_count > 0 {
        text += &format!(". It delays {}", format_estimate(result.delayed_count));
    }
    if let Some(even_spread) = result.even_spread
        && refused_count > 0
    {
        let refused_count_text = format_count(even_spread.refused_count);
        text += &format!(". Evenly spread, it would refuse {refused_count_text}");
    } else if let Some(ambiguity) = result.ambiguity
        && ambiguity.refused_count_if_rounded > refused_count
    {
        let refused_count_text = format_count(ambiguity.refused_count_if_rounded);
        text += &format!(". If the times are rounded, it may refuse {refused_count_text}");
    }
    text + "."
}

/// States the smallest bucket that refuses nothing.
pub fn format_recommendation(result: &SizingResult) -> String {
    let rate = result.rule.rate;
    let capacity_text = format_plural(result.smallest_burst, "token");
    let (assumption, optimistic_burst) = match (result.even_spread, result.ambiguity) {
        (Some(even_spread), _) => ("Evenly spread traffic", even_spread.smallest_burst),
        (None, Some(ambiguity)) if ambiguity.smallest_burst_if_exact < result.smallest_burst => {
            ("Exact times", ambiguity.smallest_burst_if_exact)
        }
        _ => {
            return format!(
                "At {rate} a second, the smallest bucket that refuses nothing holds {capacity_text}."
            );
        }
    };
    format!(
        "At {rate} a second, the smallest bucket that is certain to refuse nothing \
         holds {capacity_text}. {assumption} would need {}.",
        format_count(optimistic_burst)
    )
}

/// States the assumption about rounded timestamps. Returns `None` if they are not rounded.
pub fn format_rounding_caveat(result: &SizingResult) -> Option<String> {
    result.even_spread.is_some().then(|| {
        format!(
            "The file gives only whole seconds, so the figures and charts are for the worst \
             arrival times within them. Spread at random {} times, {} were refused and the \
             smallest bucket held {}. For exact figures, log milliseconds. In nginx:",
            result.random_spread_count,
            format_range(result.refused_range),
            format_range(result.smallest_burst_range),
        )
    })
}

fn format_range(range: CountRange) -> String {
    if range.min == range.max {
        format_count(range.max)
    } else {
        format!("{} to {}", format_count(range.min), format_count(range.max))
    }
}
