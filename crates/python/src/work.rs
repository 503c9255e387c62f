//! Running work without the GIL.

use std::ffi::CString;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, mpsc};
use std::time::Duration;

use linkcast_engine::Watch;
use pyo3::exceptions::{PyUserWarning, PyValueError};
use pyo3::prelude::*;

const SIGNAL_CHECK: Duration = Duration::from_millis(50);

struct Interrupt {
    is_set: AtomicBool,
    warnings: mpsc::Sender<String>,
}

impl Watch for Interrupt {
    fn warn(&self, message: &str) {
        _ = self.warnings.send(message.into());
    }

    fn is_cancelled(&self) -> bool {
        self.is_set.load(Relaxed)
    }
}

/// Thread pools do not survive `fork`, so a child of the process that started them works on one thread.
fn on_living_threads<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static OWNER: OnceLock<u32> = OnceLock::new();
    if *OWNER.get_or_init(std::process::id) == std::process::id() {
        return work();
    }
    // polars then makes this thread a pool of its own, which linkcast's parallel code joins.
    polars_async::executor::ALLOW_RAYON_THREADS.set(false);
    polars_core::runtime::RAYON.install(work)
}

/// Runs `work` on another thread, while this one watches for Ctrl-C. Its errors become
/// `ValueError` and its warnings `UserWarning`.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&dyn Watch) -> anyhow::Result<T> + Send,
) -> PyResult<T> {
    let (warnings, warned) = mpsc::channel();
    let (interrupt, signal) =
        (Interrupt { is_set: AtomicBool::new(false), warnings }, Mutex::new(None));
    let outcome = py.detach(|| {
        std::thread::scope(|scope| {
            let (running, finished) = mpsc::channel::<()>();
            let worker = scope.spawn(|| {
                let _running = running;
                on_living_threads(|| work(&interrupt))
            });
            while finished.recv_timeout(SIGNAL_CHECK) == Err(mpsc::RecvTimeoutError::Timeout) {
                if let (Err(error), Ok(mut signal)) =
                    (Python::attach(|py| py.check_signals()), signal.lock())
                {
                    *signal = Some(error);
                    interrupt.is_set.store(true, Relaxed);
                }
            }
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    });
    signal.into_inner().ok().flatten().map_or(Ok(()), Err)?;
    for warning in warned.try_iter() {
        PyErr::warn(
            py,
            &py.get_type::<PyUserWarning>(),
            &CString::new(warning.replace('\0', " "))?,
            2,
        )?;
    }
    outcome.map_err(|error| PyValueError::new_err(format!("{error:#}")))
}
