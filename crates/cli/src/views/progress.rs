//! A progress bar that appears on a terminal once the work has taken a second.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

const STEPS: u64 = 1 << 40;

pub(crate) struct Progress {
    task: &'static str,
    started: Instant,
    done: AtomicU64,
    bar: OnceLock<ProgressBar>,
}

impl Progress {
    pub fn new(task: &'static str) -> Self {
        Self { task, started: Instant::now(), done: AtomicU64::new(0), bar: OnceLock::new() }
    }

    /// Records that this share of the work has just been done.
    pub fn advance(&self, share: f64) {
        let steps = (share * STEPS as f64) as u64;
        let done = self.done.fetch_add(steps, Relaxed) + steps;
        if self.started.elapsed() > Duration::from_secs(1) {
            // indicatif draws nothing unless standard error is a terminal.
            let style = || {
                ProgressStyle::with_template("{msg} {wide_bar} {percent}%")
                    .unwrap_or_else(|_| ProgressStyle::default_bar())
            };
            self.bar
                .get_or_init(|| ProgressBar::new(STEPS).with_style(style()).with_message(self.task))
                .set_position(done);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.get().inspect(|bar| bar.finish_and_clear());
    }
}
