//! The native half of the `linkcast` Python package. Keywords cross as a spec's keys do, tables as
//! columns and arrays as bytes; `python/linkcast` gives them their Python shape.

mod class;
mod contacts;
mod convert;
mod frames;
mod model;
mod specs;
mod work;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the command line, and returns its exit code.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| linkcast::run_with(arguments, Some(class::load)))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<contacts::Contacts>()?;
    module.add_function(wrap_pyfunction!(specs::run, module)?)?;
    module.add_function(wrap_pyfunction!(specs::measures, module)?)?;
    module.add_function(wrap_pyfunction!(specs::compare, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)
}
