use std::sync::Arc;

use agent_traces::{EventIndex, Log};
use kit_model::Job;

/// The approximate number of bytes that are searched for each unit of a job's budget.
const BYTES_PER_UNIT: usize = 200;

/// Finds the events whose text contains a query, ignoring ASCII case.
pub struct LogSearch {
    log: Arc<Log>,
    /// Trimmed and in lowercase.
    query: String,
    matches: Vec<EventIndex>,
    searched_count: usize,
}

impl LogSearch {
    pub fn new(log: Arc<Log>, query: &str) -> Self {
        Self {
            log,
            query: query.trim().to_ascii_lowercase(),
            matches: Vec::new(),
            searched_count: 0,
        }
    }

    /// The matches so far, in ascending order. It is empty if `log` is not the log being searched.
    pub fn get_matches(&self, log: &Arc<Log>) -> &[EventIndex] {
        if Arc::ptr_eq(log, &self.log) {
            &self.matches
        } else {
            &[]
        }
    }
}

impl Job for LogSearch {
    fn run_step(&mut self, budget: u32) -> bool {
        let mut unit_count = 0;
        while unit_count < budget as usize
            && let Some(event) = self.log.get_events().get(self.searched_count)
        {
            let fields = [
                &event.name,
                &event.actor,
                &event.input,
                &event.output,
                &event.detail,
            ];
            if fields
                .iter()
                .any(|field| field.to_ascii_lowercase().contains(&self.query))
            {
                self.matches
                    .push(EventIndex::from_usize(self.searched_count));
            }
            let byte_count: usize = fields.iter().map(|field| field.len()).sum();
            unit_count += 1 + byte_count / BYTES_PER_UNIT;
            self.searched_count += 1;
        }
        self.searched_count == self.log.len()
    }

    fn get_progress_percent(&self) -> Option<u64> {
        (self.searched_count as u64 * 100).checked_div(self.log.len() as u64)
    }
}
