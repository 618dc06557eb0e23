use kit_model::{EventQueue, Nanos, SECOND};

use super::metrics::LaneMetrics;
use super::pool::WorkerPool;
use super::request::{Outcome, Request};
use super::ring_buffer::RingBuffer;
use crate::choices::{LimitScope, RetryPolicy};
use crate::config::{Config, HandlerCosts};
use crate::limiter::{KeyedLimiter, SlidingLog};

const MAX_COMPLETED_ATTEMPTS: usize = 64;
const MAX_TRACES: usize = 32;

/// A recently completed attempt, retained for the scene's exit animation.
#[derive(Clone, Copy, Debug)]
pub struct CompletedAttempt {
    pub time: Nanos,
    pub outcome: Outcome,
    /// 0 unless `outcome` is [`Outcome::Answered`].
    pub worker_index: u8,
    pub request: Request,
}

/// The breakdown of one request's latency. The five components sum to `total_time`.
#[derive(Clone, Copy, Debug)]
pub struct Trace {
    pub request: Request,
    pub outcome: Outcome,
    pub total_time: Nanos,
    /// Failed attempts and the delays between them.
    pub retry_time: Nanos,
    /// Delayed by the limiter or queued.
    pub wait_time: Nanos,
    pub trip_time: Nanos,
    pub serialization_time: Nanos,
    pub work_time: Nanos,
}

#[derive(Clone, Copy, Debug)]
enum Event {
    Retry,
    /// The limiter's delay of an admitted attempt ends.
    Release {
        send_time: Nanos,
    },
    Reply {
        send_time: Nanos,
        worker_index: u8,
    },
    Timeout,
}

/// One handler variant with its own clients, limiter and workers.
#[derive(Clone, Debug)]
pub struct Lane {
    pub costs: HandlerCosts,
    pub limiter: KeyedLimiter,
    pub pool: WorkerPool,
    pub metrics: LaneMetrics,
    pub completed_attempts: RingBuffer<CompletedAttempt, MAX_COMPLETED_ATTEMPTS>,
    pub traces: RingBuffer<Trace, MAX_TRACES>,
    /// The attempts that the limiter is currently delaying.
    pub delayed_count: u64,
    events: EventQueue<(Request, Event)>,
    /// The admissions in the latest window, for [`LaneMetrics::peak_window_tokens`].
    recent_admissions: SlidingLog,
}

impl Lane {
    pub(crate) fn new(config: &Config, costs: HandlerCosts) -> Self {
        Self {
            costs,
            limiter: KeyedLimiter::new(config.rule),
            pool: WorkerPool::new(config.worker_count, config.queue_capacity),
            metrics: LaneMetrics::new(config.duration),
            completed_attempts: RingBuffer::default(),
            traces: RingBuffer::default(),
            delayed_count: 0,
            events: EventQueue::default(),
            recent_admissions: SlidingLog::default(),
        }
    }

    pub(crate) fn count_pending_events(&self) -> usize {
        self.events.len()
    }

    /// Each scheduled retry, with the time at which it reaches the limiter.
    pub fn iter_pending_retries(&self) -> impl Iterator<Item = (Nanos, &Request)> {
        self.events
            .iter()
            .filter(|(_, (_, event))| matches!(event, Event::Retry))
            .map(|(due_time, (request, _))| (due_time, request))
    }

    /// The trace of the request with `key`, if it is still retained.
    pub(crate) fn find_trace(&self, key: u64) -> Option<&Trace> {
        self.traces.iter().find(|trace| trace.request.key == key)
    }

    /// Handles the events due by `time`, at one unit of `budget` each. Returns whether all were
    /// handled.
    pub(crate) fn process_events(
        &mut self,
        config: &Config,
        time: Nanos,
        budget: &mut u32,
    ) -> bool {
        while *budget > 0
            && let Some((now, (request, event))) = self.events.pop_due_event(time)
        {
            *budget -= 1;
            match event {
                Event::Retry => self.handle_attempt(config, now, request),
                Event::Release { send_time } => {
                    self.delayed_count -= 1;
                    self.enqueue_attempt(config, now, request, send_time);
                }
                Event::Reply {
                    send_time,
                    worker_index,
                } => {
                    self.completed_attempts.push_item(CompletedAttempt {
                        time: now,
                        outcome: Outcome::Answered,
                        worker_index,
                        request,
                    });
                    self.finish_request(now, request, Outcome::Answered, send_time);
                }
                Event::Timeout => self.fail_attempt(config, now, request, Outcome::TimedOut),
            }
        }
        self.events
            .peek_due_time()
            .is_none_or(|due_time| due_time > time)
    }

    /// Handles an attempt that reaches the limiter at `now`.
    pub(crate) fn handle_attempt(&mut self, config: &Config, now: Nanos, request: Request) {
        let cost = u64::from(request.cost);
        let decision = self.limiter.try_admit(request.client_id, now, cost);
        self.metrics
            .record_decision(now, decision.is_some(), request.retry_count > 0);
        let Some(delay) = decision else {
            self.fail_attempt(config, now, request, Outcome::Limited);
            return;
        };
        if config.rule.algorithm.is_window() && config.scope == LimitScope::All && cost > 0 {
            self.recent_admissions.record_admission(now, cost);
            let window_tokens = self
                .recent_admissions
                .evict_expired(config.rule.window, now);
            self.metrics.peak_window_tokens = self.metrics.peak_window_tokens.max(window_tokens);
        }
        if delay.is_zero() {
            self.enqueue_attempt(config, now, request, now);
            return;
        }
        self.delayed_count += 1;
        let release_time = now + delay;
        self.events
            .schedule_event(release_time, (request, Event::Release { send_time: now }));
        let deadline = config.get_deadline(now);
        if deadline < release_time {
            self.events
                .schedule_event(deadline, (request, Event::Timeout));
        }
    }

    fn enqueue_attempt(&mut self, config: &Config, now: Nanos, request: Request, send_time: Nanos) {
        let deadline = config.get_deadline(send_time);
        let service_time = request.scale_duration(self.costs.get_service_time());
        let task = self.pool.try_enqueue(now, request, service_time, deadline);
        if deadline < now {
            // The client timed out during the limiter's delay. The task still occupies a worker.
            return;
        }
        match task {
            None => self.fail_attempt(config, now, request, Outcome::Overflowed),
            Some(task) if task.finish_time > deadline => {
                self.events
                    .schedule_event(deadline, (request, Event::Timeout));
            }
            Some(task) => {
                let reply = Event::Reply {
                    send_time,
                    worker_index: task.worker_index,
                };
                self.events
                    .schedule_event(task.finish_time, (request, reply));
            }
        }
    }

    fn fail_attempt(&mut self, config: &Config, now: Nanos, request: Request, outcome: Outcome) {
        self.completed_attempts.push_item(CompletedAttempt {
            time: now,
            outcome,
            worker_index: 0,
            request,
        });
        self.metrics.timeouts_since_answer += u64::from(outcome == Outcome::TimedOut);
        match self.get_retry_delay(config, now, &request, outcome) {
            Some(delay) => {
                let retry = Request {
                    retry_count: request.retry_count + 1,
                    ..request
                };
                self.events
                    .schedule_event(now + delay, (retry, Event::Retry));
            }
            None => self.finish_request(now, request, outcome, now),
        }
    }

    /// Returns `None` if the client does not retry.
    fn get_retry_delay(
        &self,
        config: &Config,
        now: Nanos,
        request: &Request,
        outcome: Outcome,
    ) -> Option<Nanos> {
        if request.retry_count >= config.max_retries {
            return None;
        }
        match config.retry_policy {
            RetryPolicy::Never => None,
            RetryPolicy::Immediate => Some(self.costs.round_trip_time),
            RetryPolicy::AfterHeader if outcome == Outcome::Limited => {
                let limiter = self.limiter.get_active_limiter();
                let retry_after = limiter.get_retry_after(now, u64::from(request.cost))?;
                Some(retry_after.round_up_to(SECOND))
            }
            RetryPolicy::Backoff | RetryPolicy::AfterHeader => {
                let max_delay = Nanos(config.initial_backoff.0 << request.retry_count);
                Some(request.sample_retry_delay(max_delay))
            }
        }
    }

    /// Records a request's final outcome. `send_time` is when its answered attempt was sent, or
    /// `now` if it failed.
    fn finish_request(&mut self, now: Nanos, request: Request, outcome: Outcome, send_time: Nanos) {
        let total_time = now - request.arrival_time;
        self.metrics.record_outcome(now, outcome, total_time);
        if !request.is_traced {
            return;
        }
        let scale_cost = |average_duration| {
            if outcome == Outcome::Answered {
                request.scale_duration(average_duration)
            } else {
                Nanos::ZERO
            }
        };
        let costs = self.costs;
        let service_time = scale_cost(costs.get_service_time());
        let trip_time = scale_cost(costs.round_trip_time * costs.trip_count);
        let serialization_time = scale_cost(costs.serialization_time_per_trip * costs.trip_count);
        let retry_time = if request.retry_count > 0 {
            send_time - request.arrival_time
        } else {
            Nanos::ZERO
        };
        self.traces.push_item(Trace {
            request,
            outcome,
            total_time,
            retry_time,
            wait_time: total_time - retry_time - service_time,
            trip_time,
            serialization_time,
            work_time: service_time - trip_time - serialization_time,
        });
    }
}
