use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::Nanos;

/// A priority queue of events by due time. Events with equal due times are popped in FIFO order.
#[derive(Clone, Debug)]
pub struct EventQueue<Event> {
    heap: BinaryHeap<Entry<Event>>,
    next_sequence: u64,
}

impl<Event> Default for EventQueue<Event> {
    fn default() -> Self {
        Self {
            heap: BinaryHeap::new(),
            next_sequence: 0,
        }
    }
}

impl<Event> EventQueue<Event> {
    pub fn schedule_event(&mut self, due_time: Nanos, event: Event) {
        self.heap.push(Entry {
            due_time,
            sequence: self.next_sequence,
            event,
        });
        self.next_sequence += 1;
    }

    pub fn peek_due_time(&self) -> Option<Nanos> {
        self.heap.peek().map(|entry| entry.due_time)
    }

    /// Removes the earliest event, if it is due at or before `time`.
    pub fn pop_due_event(&mut self, time: Nanos) -> Option<(Nanos, Event)> {
        if self.peek_due_time()? > time {
            return None;
        }
        self.heap.pop().map(|entry| (entry.due_time, entry.event))
    }

    pub fn len(&self) -> usize {
        self.heap.len()
    }

    pub fn is_empty(&self) -> bool {
        self.heap.is_empty()
    }

    /// Every pending event with its due time, in arbitrary order.
    pub fn iter(&self) -> impl Iterator<Item = (Nanos, &Event)> {
        self.heap.iter().map(|entry| (entry.due_time, &entry.event))
    }
}

#[derive(Clone, Debug)]
struct Entry<Event> {
    due_time: Nanos,
    sequence: u64,
    event: Event,
}

impl<Event> Ord for Entry<Event> {
    /// Reversed, because `BinaryHeap` is a max-heap.
    fn cmp(&self, other: &Self) -> Ordering {
        (other.due_time, other.sequence).cmp(&(self.due_time, self.sequence))
    }
}

impl<Event> PartialOrd for Entry<Event> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<Event> PartialEq for Entry<Event> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<Event> Eq for Entry<Event> {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pop_due_event_orders_by_time_then_by_insertion() {
        let mut queue = EventQueue::default();
        for (due_time, name) in [(5, 'a'), (9, 'z'), (5, 'b'), (1, 'c'), (5, 'd')] {
            queue.schedule_event(Nanos(due_time), name);
        }
        let popped: String = std::iter::from_fn(|| queue.pop_due_event(Nanos(5)))
            .map(|(_, name)| name)
            .collect();
        assert_eq!(popped, "cabd");
        assert_eq!(queue.peek_due_time(), Some(Nanos(9)));
    }
}
