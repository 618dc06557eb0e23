use agent_model::format::format_dollars;
use agent_model::{Safeguard, StateKey};
use agent_traces::Event;
use kit_model::ChoiceEnum;
use kit_model::format::{format_count, format_long_duration};
use kit_view::ScrollRegion;
use leptos::either::Either;
use leptos::prelude::*;

use crate::state::use_lab_state;

/// The first event of a queue has a state entry for every task.
const MAX_STATE_ENTRIES: usize = 20;

/// A label and its value. A field whose value is empty is not displayed.
type EventField = (&'static str, String);

/// Every field of the event at the playhead.
#[component]
pub fn Inspector() -> impl IntoView {
    let state = use_lab_state();
    let content = move || {
        let replay = state.throttled_replay.get();
        let Some(event) = replay.get_latest_event() else {
            return Either::Left(
                view! { <span class="label">"Choose an event to inspect it."</span> },
            );
        };
        let event_number_text = format_count(replay.state.event_count as u64);
        let heading = format!("{event_number_text}. {}", event.name);
        let inline_fields = format_inline_fields(event);
        let block_fields = format_block_fields(event);
        Either::Right(view! {
            <span class="heading">{heading}</span>
            <FieldList class="field" fields=inline_fields />
            <FieldList class="field-block" fields=block_fields />
        })
    };
    view! {
        <ScrollRegion class="inspector" label="The latest event">
            <div class="fields">{content}</div>
        </ScrollRegion>
    }
}

#[component]
fn FieldList(
    /// The CSS class of each field.
    class: &'static str,
    /// The fields, in order.
    fields: Vec<EventField>,
) -> impl IntoView {
    let render_field = |(label, value): EventField| {
        view! {
            <div class=class>
                <span class="label">{label}</span>
                <span>{value}</span>
            </div>
        }
    };
    fields
        .into_iter()
        .filter(|(_, value)| !value.is_empty())
        .map(render_field)
        .collect_view()
}

fn format_inline_fields(event: &Event) -> Vec<EventField> {
    let usage = event.usage;
    let safeguard = Safeguard::from_value(&event.rule);
    let fields = [
        (
            event.kind.get_label(),
            Some(event.outcome.get_label().to_owned()),
        ),
        ("By", Some(event.actor.to_string())),
        ("Starts at", event.start.map(format_long_duration)),
        ("Takes", event.duration.map(format_long_duration)),
        ("Input tokens", usage.input_tokens.map(format_count)),
        ("Of those, cached", usage.cached_tokens.map(format_count)),
        ("Output tokens", usage.output_tokens.map(format_count)),
        ("Subagent tokens", usage.subagent_tokens.map(format_count)),
        ("Cost", usage.cost.map(format_dollars)),
        (
            "Safeguard",
            safeguard.map(|safeguard| safeguard.get_label().to_owned()),
        ),
    ];
    fields
        .into_iter()
        .filter_map(|(label, value)| Some((label, value?)))
        .collect()
}

fn format_block_fields(event: &Event) -> Vec<EventField> {
    let status_key = StateKey::StatusMessage.to_text();
    let state_lines: Vec<_> = event
        .state_entries
        .iter()
        .filter(|(key, _)| *key != status_key)
        .take(MAX_STATE_ENTRIES)
        .map(|(key, value)| format!("{key} = {value}"))
        .collect();
    vec![
        ("Input", event.input.to_string()),
        ("Output", event.output.to_string()),
        ("Detail", event.detail.to_string()),
        ("State written", state_lines.join("\n")),
    ]
}
