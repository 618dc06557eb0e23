//! Converts unlinked events to a log incrementally: resolves parents, sorts siblings, deduplicates
//! usage, and appends the events depth-first.

use std::collections::BinaryHeap;
use std::mem;

use kit_model::Nanos;
use kit_model::format::{format_count, format_excerpt};

use crate::counter::Counter;
use crate::error::ImportError;
use crate::event::{Event, Kind, Usage};
use crate::log::Log;
use crate::text::append_pair;
use crate::units::EventIndex;
use crate::unlinked::{Parent, UnlinkedEvent, UnlinkedLog};

const STEPS_PER_POLL: u32 = 1_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EventOrder {
    /// Depth-first, with siblings by start. A parent's usage may repeat that of its descendants.
    Spans,
    /// Depth-first, with siblings in file order.
    Conversation,
    /// File order.
    Saved,
}

/// The tree links of one unlinked event, as indexes of other unlinked events.
#[derive(Clone, Copy, Default)]
struct Node {
    parent: Option<u32>,
    first_child: Option<u32>,
    next_sibling: Option<u32>,
    /// Valid once the event has been appended.
    log_index: EventIndex,
}

/// Totals over the descendants of an event.
#[derive(Clone, Copy, Default)]
struct DescendantTotals {
    usage: Usage,
    /// The part of `usage` that is not inside a tool call.
    direct_usage: Usage,
    /// Tokens that wrappers report in excess of `usage`.
    excess_input_tokens: u64,
    excess_output_tokens: u64,
    /// Whether there is a model call that is not inside a tool call.
    has_model_call: bool,
    /// The start of the first child that has one.
    start: Option<Nanos>,
}

/// The next unit of work. Each `u32` is the index of an unlinked event.
#[derive(Clone, Copy)]
enum Step {
    Link(u32),
    Sort,
    Enter(u32),
    Leave(u32),
    /// Contains an index in `Linker::sequence`.
    Append(usize),
}

pub struct LinkedLog {
    pub log: Log,
    pub total_usage: Usage,
}

pub struct Linker {
    order: EventOrder,
    next_step: Step,
    nodes: Vec<Node>,
    first_root: Option<u32>,
    /// Starts and indexes. Unlike a sort, popping from a heap can be interrupted.
    unsorted: BinaryHeap<(Nanos, u32)>,
    /// One element for the current event and for each of its ancestors.
    totals_stack: Vec<DescendantTotals>,
    /// The events that are reachable from a root, in the log's order.
    sequence: Vec<u32>,
    /// Subtracted from each start.
    time_origin: Nanos,
    log: Log,
    total_usage: Usage,
}

impl Linker {
    pub fn new(order: EventOrder, event_count: usize) -> Self {
        Self {
            order,
            next_step: Step::Link(0),
            nodes: Vec::with_capacity(event_count),
            first_root: None,
            unsorted: BinaryHeap::with_capacity(event_count),
            totals_stack: Vec::new(),
            sequence: Vec::with_capacity(event_count),
            time_origin: if order == EventOrder::Saved {
                Nanos::ZERO
            } else {
                Nanos::MAX
            },
            log: Log::with_capacity(event_count),
            total_usage: Usage::default(),
        }
    }

    /// Performs up to [`STEPS_PER_POLL`] steps, and returns the log if it is then complete.
    pub fn poll_log(
        &mut self,
        unlinked: &mut UnlinkedLog,
    ) -> Result<Option<LinkedLog>, ImportError> {
        for _ in 0..STEPS_PER_POLL {
            self.next_step = match self.next_step {
                Step::Link(index) if index == unlinked.get_next_index() => Step::Sort,
                Step::Link(index) => self.link_event(unlinked, index),
                Step::Sort => self.sort_next_event(),
                Step::Enter(index) => self.enter_event(unlinked, index),
                Step::Leave(index) => self.leave_event(unlinked, index),
                Step::Append(position) if position == self.sequence.len() => {
                    return Ok(Some(LinkedLog {
                        log: mem::take(&mut self.log),
                        total_usage: self.total_usage,
                    }));
                }
                Step::Append(position) => {
                    self.append_event(unlinked, self.sequence[position])?;
                    Step::Append(position + 1)
                }
            };
        }
        Ok(None)
    }

    fn link_event(&mut self, unlinked: &mut UnlinkedLog, index: u32) -> Step {
        let reference = unlinked[index].parent;
        let parent = match reference {
            Parent::None => None,
            Parent::Index(parent) => Some(parent),
            Parent::Key(key) => unlinked.find_index(key),
        };
        if self.order == EventOrder::Spans && parent.is_none() {
            unlinked.counters.add_count(Counter::Roots, 1);
            if matches!(reference, Parent::Key(_)) {
                unlinked.counters.add_count(Counter::Orphans, 1);
                append_pair(
                    unlinked[index].event.detail.to_mut(),
                    "parent",
                    "not in this file",
                );
            }
        }
        self.nodes.push(Node {
            parent,
            ..Node::default()
        });
        match self.order {
            EventOrder::Spans => self
                .unsorted
                .push((unlinked[index].event.start.unwrap_or(Nanos::MAX), index)),
            EventOrder::Conversation => self.unsorted.push((Nanos::MAX, index)),
            EventOrder::Saved => self.sequence.push(index),
        }
        Step::Link(index + 1)
    }

    /// Inserts the latest unsorted event at the front of its list of siblings.
    fn sort_next_event(&mut self) -> Step {
        let Some((_, index)) = self.unsorted.pop() else {
            return self.first_root.map_or(Step::Append(0), Step::Enter);
        };
        let parent = self.nodes[index as usize].parent;
        let first_sibling = match parent.and_then(|parent| self.nodes.get_mut(parent as usize)) {
            Some(parent) => &mut parent.first_child,
            None => &mut self.first_root,
        };
        self.nodes[index as usize].next_sibling = first_sibling.replace(index);
        Step::Sort
    }

    fn enter_event(&mut self, unlinked: &UnlinkedLog, index: u32) -> Step {
        self.sequence.push(index);
        self.totals_stack.push(DescendantTotals::default());
        if let Some(start) = unlinked[index].event.start {
            self.time_origin = self.time_origin.min(start);
        }
        self.nodes[index as usize]
            .first_child
            .map_or(Step::Leave(index), Step::Enter)
    }

    fn leave_event(&mut self, unlinked: &mut UnlinkedLog, index: u32) -> Step {
        let node = self.nodes[index as usize];
        let mut descendants = self.totals_stack.pop().unwrap_or_default();
        if self.order == EventOrder::Spans {
            deduplicate_usage(unlinked, index, &mut descendants);
        }
        let UnlinkedEvent { event, parent, .. } = &mut unlinked[index];
        // A request that contains an entire run is displayed by default.
        if event.kind == Kind::Infrastructure
            && matches!(parent, Parent::None)
            && node.first_child.is_some()
        {
            event.kind = Kind::Step;
        }
        if event.kind == Kind::Agent {
            event.start = event.start.or(descendants.start);
        }
        if let Some(parent_totals) = self.totals_stack.last_mut() {
            parent_totals.add_child(event, &descendants);
        }
        match (node.next_sibling, node.parent) {
            (Some(sibling), _) => Step::Enter(sibling),
            (None, Some(parent)) => Step::Leave(parent),
            (None, None) => Step::Append(0),
        }
    }

    fn append_event(&mut self, unlinked: &mut UnlinkedLog, index: u32) -> Result<(), ImportError> {
        let mut event = mem::replace(&mut unlinked[index].event, Event::new(Kind::Step, ""));
        if event.actor.is_empty()
            && let Some(key) = unlinked[index].actor_key
            && let Some(actor) = unlinked.find_actor_name(key)
        {
            event.actor = actor.clone();
        }
        let model_name = mem::take(&mut unlinked[index].model_name);
        if event.kind == Kind::Model && !model_name.is_empty() {
            let span_name = mem::replace(&mut event.name, model_name);
            append_pair(event.detail.to_mut(), "span name", &span_name);
        }
        let parent = self.nodes[index as usize]
            .parent
            .and_then(|parent| self.nodes.get(parent as usize))
            .map(|parent| parent.log_index);
        event.parent = parent;
        event.start = event.start.map(|start| start - self.time_origin);
        self.total_usage.add_usage(event.usage);
        self.nodes[index as usize].log_index = self.log.append_event(event).map_err(|cause| {
            let parent = parent.and_then(|parent| self.log.get_events().get(parent.to_usize()));
            ImportError::InvalidEvent {
                line: unlinked[index].line,
                parent_name: format_excerpt(parent.map_or("", |parent| &parent.name)),
                cause,
            }
        })?;
        Ok(())
    }
}

impl DescendantTotals {
    fn add_child(&mut self, child: &Event, descendants: &Self) {
        self.usage.add_usage(descendants.usage);
        self.usage.add_usage(child.usage);
        self.excess_input_tokens = self
            .excess_input_tokens
            .saturating_add(descendants.excess_input_tokens);
        self.excess_output_tokens = self
            .excess_output_tokens
            .saturating_add(descendants.excess_output_tokens);
        if child.kind != Kind::Tool {
            self.direct_usage.add_usage(descendants.direct_usage);
            self.direct_usage.add_usage(child.usage);
            self.has_model_call |= descendants.has_model_call || child.kind == Kind::Model;
        }
        self.start = self.start.or(child.start);
    }
}

/// Removes from the span at `index` the usage that its descendants also report.
fn deduplicate_usage(unlinked: &mut UnlinkedLog, index: u32, descendants: &mut DescendantTotals) {
    let event = &mut unlinked.events[index as usize].event;
    let reported = event.usage;
    // A model call's usage excludes that of its tool calls, unless the counts are identical.
    let is_identical = reported.has_tokens() && reported.has_same_tokens(descendants.usage);
    let repeated = if event.kind == Kind::Model && !is_identical {
        descendants.direct_usage
    } else {
        descendants.usage
    };
    let is_wrapper = repeated.has_tokens();
    if is_wrapper {
        event.usage = Usage {
            cost: reported.cost,
            ..Usage::default()
        };
    }
    if repeated.cost.is_some() {
        event.usage.cost = None;
    }
    let is_counted = event.usage.has_tokens();
    if event.kind == Kind::Model && !is_counted && (is_wrapper || descendants.has_model_call) {
        event.kind = Kind::Step;
    }
    unlinked
        .counters
        .add_count(Counter::UsageSpans, is_counted.into());
    if !is_wrapper {
        return;
    }
    let mut record_excess =
        |counter: Counter, reported: Option<u64>, counted: Option<u64>, total_excess: &mut u64| {
            let excess = reported
                .unwrap_or(0)
                .saturating_sub(counted.unwrap_or(0))
                .saturating_sub(*total_excess);
            if excess > 0 {
                *total_excess += excess;
                append_pair(event.detail.to_mut(), counter.into(), &format_count(excess));
                unlinked.counters.add_count(counter, excess);
            }
        };
    record_excess(
        Counter::UnexplainedInputTokens,
        reported.input_tokens,
        descendants.usage.input_tokens,
        &mut descendants.excess_input_tokens,
    );
    record_excess(
        Counter::UnexplainedOutputTokens,
        reported.output_tokens,
        descendants.usage.output_tokens,
        &mut descendants.excess_output_tokens,
    );
}
