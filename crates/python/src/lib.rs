//! The native half of the `linkcast` Python package. Options cross as JSON, tables as columns and
//! arrays as bytes; `python/linkcast` gives them their Python shape.

mod contacts;
mod model;
mod work;

use std::ffi::OsString;
use std::path::PathBuf;

use linkcast_suite::{Cache, Plan, Study, Workspace};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use work::{interruptible, parsed, tables};

/// Runs specs, writes their results if there is a folder for them, and returns every result table.
#[pyfunction]
fn run(
    py: Python<'_>,
    specs: Vec<PathBuf>,
    overrides: Vec<String>,
    out: Option<PathBuf>,
    formats: Vec<String>,
    cache: Option<PathBuf>,
) -> PyResult<Bound<'_, PyDict>> {
    let outcome = interruptible(py, |watch| {
        let (workspace, formats) =
            (Workspace::find()?, parsed::<linkcast_figures::Format>(&formats)?);
        let plan = Plan::new(&Workspace::specs(&specs)?, &parsed(&overrides)?, &workspace.catalog)?;
        let outcome = Study::load(plan, &workspace.locations, watch)
            .run(Some(&Cache(cache.unwrap_or(workspace.cache))), watch)?;
        outcome.ensure_complete()?;
        out.map(|out| outcome.write(&out, &formats, Vec::new(), watch)).transpose()?;
        Ok(outcome)
    })?;
    tables(py, &outcome)
}

/// Runs the command line, and returns its exit code.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| linkcast::run(arguments))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<contacts::Contacts>()?;
    module.add_function(wrap_pyfunction!(run, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)
}
