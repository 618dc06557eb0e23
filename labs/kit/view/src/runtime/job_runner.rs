use kit_model::Job;
use leptos::prelude::*;

use super::frame_scheduler::{FrameScheduler, TIME_SLICE_MS, get_time_ms};

const UNITS_PER_STEP: u32 = 500;
/// A static render shows a longer job unfinished, so that it does not stall the site build.
const MAX_STATIC_RENDER_STEPS: u32 = 6_000;
/// How often views of a running job are redrawn.
const REDRAW_INTERVAL_MS: f64 = 100.0;

/// Runs one [`Job`] at a time, in time slices, and lets views observe it.
pub struct JobRunner<J> {
    is_running: RwSignal<bool>,
    job_advanced: Trigger,
    state: StoredValue<RunnerState<J>, LocalStorage>,
}

struct RunnerState<J> {
    job: Option<J>,
    scheduler: Option<FrameScheduler>,
    last_redraw_ms: f64,
}

impl<J> Clone for JobRunner<J> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<J> Copy for JobRunner<J> {}

impl<J: 'static> Default for JobRunner<J> {
    fn default() -> Self {
        Self {
            is_running: RwSignal::new(false),
            job_advanced: Trigger::new(),
            state: StoredValue::new_local(RunnerState {
                job: None,
                scheduler: None,
                last_redraw_ms: 0.0,
            }),
        }
    }
}

impl<J: Job + 'static> JobRunner<J> {
    /// Whether there is a job that is neither finished nor stopped. Tracked.
    pub fn is_running(self) -> bool {
        self.is_running.get()
    }

    /// Replaces any previous job. A static render runs `job` synchronously.
    pub fn start_job(self, mut job: J) {
        let mut state = self.state.write_value();
        if cfg!(target_arch = "wasm32") {
            // Dropping the previous scheduler cancels the previous job's next slice.
            let scheduler = FrameScheduler::new(move || self.run_slice());
            state.scheduler.insert(scheduler).request_task();
            self.is_running.set(true);
        } else {
            for _ in 0..MAX_STATIC_RENDER_STEPS {
                if job.run_step(UNITS_PER_STEP) {
                    break;
                }
            }
        }
        state.job = Some(job);
        self.job_advanced.notify();
    }

    /// Stops running the job. Its partial result stays readable.
    pub fn stop_job(self) {
        self.is_running.set(false);
        self.job_advanced.notify();
    }

    /// Reads the latest job. Tracked: subscribers rerun when the job advances.
    pub fn with_job<T>(self, read: impl FnOnce(Option<&J>) -> T) -> T {
        self.job_advanced.track();
        read(self.state.read_value().job.as_ref())
    }

    fn run_slice(self) {
        let Some(mut state) = self.state.try_write_value() else {
            return;
        };
        let Some(job) = state
            .job
            .as_mut()
            .filter(|_| self.is_running.get_untracked())
        else {
            return;
        };
        let start_ms = get_time_ms();
        while get_time_ms() < start_ms + TIME_SLICE_MS {
            if job.run_step(UNITS_PER_STEP) {
                return self.stop_job();
            }
        }
        if start_ms - state.last_redraw_ms > REDRAW_INTERVAL_MS {
            state.last_redraw_ms = start_ms;
            self.job_advanced.notify();
        }
        if let Some(scheduler) = &state.scheduler {
            scheduler.request_task();
        }
    }
}
