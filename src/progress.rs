//! Progress reporting on stderr.

use std::sync::atomic::{AtomicU64, Ordering};

use indicatif::{ProgressBar, ProgressStyle};
use kit_model::format::format_count;

/// A task with fewer items finishes too quickly to need progress output.
const MIN_REPORTED_ITEMS: u64 = 500;

/// Draws a bar if stderr is a terminal, and otherwise prints a line at every 25%.
pub struct Progress {
    bar: ProgressBar,
    label: &'static str,
    completed_count: AtomicU64,
    /// 0 disables reporting.
    total_count: u64,
}

impl Progress {
    /// Reports nothing if `total_count` is below [`MIN_REPORTED_ITEMS`].
    pub fn new(label: &'static str, total_count: usize) -> Self {
        let total_count = total_count as u64;
        if total_count >= MIN_REPORTED_ITEMS {
            return Self::new_visible(label, total_count);
        }
        Self {
            bar: ProgressBar::hidden(),
            label,
            completed_count: 0.into(),
            total_count: 0,
        }
    }

    /// Reports for any `total_count`, for tasks whose items are slow.
    pub fn new_visible(label: &'static str, total_count: u64) -> Self {
        let style = ProgressStyle::with_template("{msg} {bar:30} {pos}/{len}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(total_count)
            .with_style(style)
            .with_message(label);
        Self {
            bar,
            label,
            completed_count: 0.into(),
            total_count,
        }
    }

    pub fn complete_item(&self) {
        self.bar.inc(1);
        let completed_count = self.completed_count.fetch_add(1, Ordering::Relaxed) + 1;
        if completed_count > self.total_count || !self.bar.is_hidden() {
            return;
        }
        let get_quarter = |count: u64| count * 4 / self.total_count;
        if get_quarter(completed_count) > get_quarter(completed_count - 1) {
            eprintln!(
                "{}: {} of {}",
                self.label,
                format_count(completed_count),
                format_count(self.total_count)
            );
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
