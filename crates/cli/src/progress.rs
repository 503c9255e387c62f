use std::io::IsTerminal;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};
use linkcast_engine::Watch;
use linkcast_io::Transfer;

use crate::print;

/// Work that is over sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(400);
/// In a log, progress is one line this often.
const LOG_SECONDS: u64 = 30;

/// A progress bar with the time remaining on a terminal, and an occasional line in a log.
pub struct Progress {
    bar: ProgressBar,
    is_terminal: bool,
    began: Instant,
    /// The time since `began`, in log periods, of the last line.
    logged: AtomicU64,
    downloading: Mutex<String>,
}

impl Progress {
    pub fn new() -> Self {
        let is_terminal = std::io::stderr().is_terminal();
        Self {
            bar: ProgressBar::hidden(),
            is_terminal,
            began: Instant::now(),
            logged: AtomicU64::new(0),
            downloading: Mutex::default(),
        }
    }

    fn restart(&self, message: String, length: u64, counter: &str) {
        if let Ok(style) = ProgressStyle::with_template(&format!(
            "{{msg}} {{wide_bar}} {counter}, about {{eta}} left"
        )) {
            self.bar.set_style(style);
        }
        self.bar.reset();
        self.bar.set_length(length);
        self.bar.set_message(message);
    }

    fn show(&self) {
        let elapsed = self.began.elapsed();
        if self.is_terminal && elapsed > PATIENCE && self.bar.is_hidden() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        let period = elapsed.as_secs() / LOG_SECONDS;
        if !self.is_terminal && self.logged.fetch_max(period, Relaxed) < period {
            let done =
                self.bar.position().max(1) as f64 / self.bar.length().unwrap_or(1).max(1) as f64;
            let left =
                HumanDuration(self.bar.elapsed().mul_f64((1.0 / done - 1.0).clamp(0.0, 1e6)));
            print::note(format_args!(
                "{}: {:.0}%, about {left} left",
                self.bar.message(),
                100.0 * done
            ));
        }
    }

    /// Clears the bar, so that results can be printed.
    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }

    pub fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}

impl Watch for Progress {
    fn begin(&self, stage: &str, work: u64) {
        self.restart(stage.into(), work, "{percent}%");
    }

    fn advance(&self, work: u64) {
        self.bar.inc(work);
        // Costs are estimates, so the goal moves on where the work outgrows it.
        if self.bar.length().is_some_and(|length| self.bar.position() > length) {
            self.bar.set_length(self.bar.position() + self.bar.position() / 10);
        }
        self.show();
    }

    fn download(&self, name: &str, Transfer { received, total }: Transfer) {
        // Downloads run side by side, and the bar follows one of them to its end.
        let Ok(mut current) = self.downloading.lock() else { return };
        if current.is_empty() {
            name.clone_into(&mut current);
            self.restart(format!("downloading {name}"), total.unwrap_or(0), "{bytes}");
        }
        if *current == name {
            self.bar.set_position(received);
            self.show();
            if total.is_none_or(|total| received >= total) {
                current.clear();
            }
        }
    }

    fn warn(&self, message: &str) {
        self.bar.suspend(|| print::note(format_args!("warning: {message}")));
    }
}
