use std::collections::VecDeque;

use kit_model::Nanos;

use super::request::Request;

/// Workers behind one FIFO queue. A task's start and finish times are determined when it is
/// enqueued, so the pool needs no events of its own.
#[derive(Clone, Debug)]
pub struct WorkerPool {
    /// When each worker finishes all the tasks assigned to it.
    idle_times: Vec<Nanos>,
    /// The task that each worker last started.
    latest_tasks: Vec<Option<Task>>,
    queue: VecDeque<Task>,
    queue_capacity: usize,
}

/// One attempt's use of a worker.
#[derive(Clone, Copy, Debug)]
pub struct Task {
    pub request: Request,
    pub worker_index: u8,
    pub enqueue_time: Nanos,
    pub start_time: Nanos,
    pub finish_time: Nanos,
    /// When its client times out.
    pub deadline: Nanos,
}

impl WorkerPool {
    pub(super) fn new(worker_count: usize, queue_capacity: usize) -> Self {
        Self {
            idle_times: vec![Nanos::ZERO; worker_count],
            latest_tasks: vec![None; worker_count],
            queue: VecDeque::new(),
            queue_capacity,
        }
    }

    /// Assigns `request` to the first worker to become idle. Returns `None` if the queue is full.
    pub(super) fn try_enqueue(
        &mut self,
        now: Nanos,
        request: Request,
        service_time: Nanos,
        deadline: Nanos,
    ) -> Option<Task> {
        self.start_due_tasks(now);
        let (worker_index, idle_time) = self
            .idle_times
            .iter_mut()
            .enumerate()
            .min_by_key(|(_, idle_time)| **idle_time)?;
        let start_time = now.max(*idle_time);
        if start_time > now && self.queue.len() >= self.queue_capacity {
            return None;
        }
        *idle_time = start_time + service_time;
        let task = Task {
            request,
            worker_index: worker_index as u8,
            enqueue_time: now,
            start_time,
            finish_time: *idle_time,
            deadline,
        };
        self.queue.push_back(task);
        Some(task)
    }

    /// Moves each task that starts at or before `now` from the queue to its worker.
    pub(crate) fn start_due_tasks(&mut self, now: Nanos) {
        while let Some(task) = self.queue.pop_front_if(|task| task.start_time <= now) {
            self.latest_tasks[usize::from(task.worker_index)] = Some(task);
        }
    }

    /// The waiting tasks, head first.
    pub fn get_queue(&self) -> &VecDeque<Task> {
        &self.queue
    }

    pub fn iter_running_tasks(&self, now: Nanos) -> impl Iterator<Item = &Task> {
        self.latest_tasks
            .iter()
            .flatten()
            .filter(move |task| task.finish_time > now)
    }

    /// How long a request enqueued at `now` would wait for a worker.
    pub fn get_queue_delay(&self, now: Nanos) -> Nanos {
        self.idle_times
            .iter()
            .min()
            .map_or(Nanos::ZERO, |idle_time| idle_time.saturating_sub(now))
    }
}
