//! Messages that describe what an import omitted or inferred, and why totals differ.

use kit_model::format::{format_count, format_plural};

use crate::counter::{Counter, Counters};
use crate::event::Usage;
use crate::formats::detection::Format;
use crate::log::Source;

/// The note for a counter that is not zero: "2 `noun`s are `predicate`".
struct CounterNote {
    counter: Counter,
    noun: &'static str,
    predicate: &'static str,
}

const COUNTER_NOTES: [CounterNote; 10] = [
    CounterNote {
        counter: Counter::CyclicSpans,
        noun: "span",
        predicate: "skipped for hanging from a cycle of parents.",
    },
    CounterNote {
        counter: Counter::Orphans,
        noun: "span",
        predicate: "shown at the top level, as the file lacks the parent.",
    },
    CounterNote {
        counter: Counter::RepeatedRecords,
        noun: "repeated record",
        predicate: "counted once.",
    },
    CounterNote {
        counter: Counter::OtherRecords,
        noun: "record",
        predicate: "not shown, being bookkeeping or a copy of other text.",
    },
    CounterNote {
        counter: Counter::InvalidTimestamps,
        noun: "timestamp",
        predicate: "not valid, and treated as unknown.",
    },
    CounterNote {
        counter: Counter::InvalidTokenCounts,
        noun: "token count",
        predicate: "not valid, and left out, so the totals may be too low.",
    },
    CounterNote {
        counter: Counter::CopiedRecords,
        noun: "record",
        predicate: "copied from the parent of this fork, and not counted.",
    },
    CounterNote {
        counter: Counter::SubagentFiles,
        noun: "subagent",
        predicate: "kept in other files, whose calls are not counted here.",
    },
    CounterNote {
        counter: Counter::UnexplainedInputTokens,
        noun: "input token",
        predicate: "reported by wrapper spans beyond the calls inside them, and not counted.",
    },
    CounterNote {
        counter: Counter::UnexplainedOutputTokens,
        noun: "output token",
        predicate: "reported by wrapper spans beyond the calls inside them, and not counted.",
    },
];

/// `total` is the sum over the log's events, and `has_times` is whether any event has a start.
pub fn create_notes(
    format: Format,
    source: &Source,
    counters: &Counters,
    total: Usage,
    has_times: bool,
) -> Vec<String> {
    let mut notes = Vec::new();
    if total.has_tokens() && !total.has_same_tokens(source.naive_usage) {
        notes.push(format_naive_usage_note(
            format,
            counters,
            source.naive_usage,
            total,
        ));
    }
    if source.declared_usage.has_tokens() && !total.has_same_tokens(source.declared_usage) {
        notes.push(format_declared_usage_note(
            counters,
            source.declared_usage,
            total,
        ));
    }
    for CounterNote {
        counter,
        noun,
        predicate,
    } in COUNTER_NOTES
    {
        let count = counters.get_count(counter);
        if count > 0 {
            let verb = if count == 1 { "is" } else { "are" };
            notes.push(format!("{} {verb} {predicate}", format_plural(count, noun)));
        }
    }
    if let Some(subagent_tokens) = total.subagent_tokens {
        notes.push(format!(
            "The session reports {} for subagents in other files. They are in the token total, \
             but not in input or output, and may be a lower bound. Join the files to count every \
             call.",
            format_plural(subagent_tokens, "token")
        ));
    }
    if !total.has_tokens() && !source.naive_usage.has_tokens() {
        notes.push("The file gives no token counts, so they are unknown.".to_owned());
    }
    if total.has_tokens() && format == Format::Claude {
        let note = "Output tokens are a lower bound: Claude Code can record a call before its \
                    count is final.";
        notes.push(note.to_owned());
    }
    notes.extend(get_timing_note(format, has_times).map(str::to_owned));
    notes
}

fn format_naive_usage_note(
    format: Format,
    counters: &Counters,
    naive: Usage,
    total: Usage,
) -> String {
    let cause = match format {
        Format::Claude => "each line of a model call repeats that call's usage",
        Format::Codex if counters.get_count(Counter::CopiedRecords) > 0 => {
            "a fork repeats its parent's usage"
        }
        Format::Codex => "Codex sends the same usage more than once",
        Format::Atif => "steps copied from an earlier context repeat their usage",
        _ => "wrapper spans repeat the usage of the calls inside them",
    };
    format!(
        "A plain sum gives {}, because {cause}. Counted once, there are {}.",
        format_tokens(naive),
        format_tokens(total)
    )
}

fn format_declared_usage_note(counters: &Counters, declared: Usage, total: Usage) -> String {
    let has_embedded_steps =
        counters.get_count(Counter::StepsWithEmbedded) > counters.get_count(Counter::Steps);
    let has_subagent_files = counters.get_count(Counter::SubagentFiles) > 0;
    let cause = if declared.input_tokens < total.input_tokens && has_embedded_steps {
        " Its figures may leave out the subagents that it embeds."
    } else if declared.input_tokens > total.input_tokens && has_subagent_files {
        " Its figures may include the subagents in other files."
    } else {
        ""
    };
    format!(
        "The file declares {}, but its steps add up to {}.{cause}",
        format_tokens(declared),
        format_tokens(total)
    )
}

fn get_timing_note(format: Format, has_times: bool) -> Option<&'static str> {
    match format {
        _ if !has_times => Some("The file gives no times, so it replays by step."),
        Format::Atif => Some("The file says when each step happened, but not how long it took."),
        Format::Claude | Format::Codex => Some(
            "Lengths are inferred. A model call runs from the line before it to its last line. A \
             tool call runs until its result, which includes any wait for permission.",
        ),
        _ => None,
    }
}

fn format_tokens(usage: Usage) -> String {
    let format_optional = |count: Option<u64>| count.map_or("unknown".to_owned(), format_count);
    format!(
        "{} input and {} output tokens",
        format_optional(usage.input_tokens),
        format_optional(usage.output_tokens)
    )
}
