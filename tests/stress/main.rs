//! Seeded stress tests of every lab and parser. `FIELDLAB_STRESS=100` multiplies their case counts
//! by 100.

mod labs;
mod parsers;
mod values;

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;

/// Only a case that never terminates takes this long.
const CASE_TIMEOUT: Duration = Duration::from_secs(300);
const MAX_REPORTED_FAILURES: usize = 10;

struct Watchdog(Sender<String>);

impl Watchdog {
    /// Restarts the timeout, and records `case` for the failure message.
    fn start_case(&self, case: &impl Display) {
        self.0.send(case.to_string()).unwrap();
    }
}

/// Calls `run_cases` on another thread. Fails if it panics, starts no case, or spends more than
/// [`CASE_TIMEOUT`] on one.
fn run_with_watchdog(run_cases: impl FnOnce(&Watchdog) + Send + 'static) {
    let (sender, receiver) = channel();
    let worker = std::thread::spawn(move || run_cases(&Watchdog(sender)));
    let mut current_case = None;
    loop {
        match receiver.recv_timeout(CASE_TIMEOUT) {
            Ok(case) => current_case = Some(case),
            Err(RecvTimeoutError::Timeout) => panic!("case timed out: {current_case:?}"),
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    if let Err(payload) = worker.join() {
        resume_unwind(payload);
    }
    assert!(current_case.is_some(), "no case was run");
}

/// Calls `assert_case` on each of `cases`, and fails with a list of those that panic.
fn check_cases<T: Display + 'static>(
    cases: impl Iterator<Item = T> + Send + 'static,
    assert_case: fn(&T),
) {
    run_with_watchdog(move |watchdog| {
        let failures: Vec<_> = cases
            .filter(|case| {
                watchdog.start_case(case);
                catch_unwind(AssertUnwindSafe(|| assert_case(case))).is_err()
            })
            .take(MAX_REPORTED_FAILURES)
            .map(|case| case.to_string())
            .collect();
        assert!(
            failures.is_empty(),
            "failed cases:\n{}",
            failures.join("\n")
        );
    });
}
