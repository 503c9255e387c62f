//! Running work without the GIL, and handing its results to Python.

use std::ffi::CString;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use linkcast_io::{Table, Value};
use linkcast_suite::Watch;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyUserWarning, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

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
                work(&interrupt)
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

pub fn parsed<T: FromStr<Err = String>>(texts: &[String]) -> anyhow::Result<Vec<T>> {
    texts.iter().map(|text| text.parse().map_err(anyhow::Error::msg)).collect()
}

/// A table as a dict of lists. A missing cell is NaN, which keeps numeric columns numeric.
pub fn columns<'py>(py: Python<'py>, table: &Table) -> PyResult<Bound<'py, PyDict>> {
    let cell = |value: &Value| match value {
        Value::Missing => f64::NAN.into_bound_py_any(py),
        Value::Flag(flag) => flag.into_bound_py_any(py),
        Value::Integer(number) => number.into_bound_py_any(py),
        Value::Number(number) => number.into_bound_py_any(py),
        Value::Text(text) => text.into_bound_py_any(py),
    };
    let columns = PyDict::new(py);
    for (at, name) in table.columns().iter().enumerate() {
        columns.set_item(
            name,
            table.rows().iter().map(|row| cell(&row[at])).collect::<PyResult<Vec<_>>>()?,
        )?;
    }
    Ok(columns)
}

/// Every result table, by name.
pub fn tables<'py>(
    py: Python<'py>,
    outcome: &linkcast_suite::Outcome,
) -> PyResult<Bound<'py, PyDict>> {
    let tables = PyDict::new(py);
    outcome.tables().try_for_each(|(name, table)| tables.set_item(name, columns(py, table)?))?;
    Ok(tables)
}
