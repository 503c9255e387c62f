//! Models that a spec or a flag names as a class in a Python file.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use linkcast_engine::OutsideModel;
use linkcast_suite::Workspace;
use linkcast_tables::Key;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::to_python;
use crate::model::{PythonModel, with_traceback};

/// What `linkcast._classes.load` returns.
#[derive(FromPyObject)]
struct Loaded {
    /// The code that it runs.
    digest: String,
    start: Py<PyAny>,
}

pub fn load(file: &Path, class: &str, arguments: &[Key]) -> Result<Arc<dyn OutsideModel>> {
    let call = |py: Python<'_>| -> PyResult<Loaded> {
        let keywords = PyDict::new(py);
        arguments
            .iter()
            .try_for_each(|Key { name, value }| keywords.set_item(name, to_python(py, value)?))?;
        py.import("linkcast._classes")?.call_method1("load", (file, class, keywords))?.extract()
    };
    let Loaded { digest, start } =
        Python::attach(|py| call(py).map_err(|error| anyhow!(with_traceback(py, &error))))?;
    Ok(Arc::new(PythonModel::new(format!("{class} {arguments:?} {digest}"), start, None)))
}

/// The workspace of the working folder, in which specs can name Python models.
pub fn workspace() -> Result<Workspace> {
    let mut workspace = Workspace::find()?;
    workspace.resources.python = Some(load);
    Ok(workspace)
}
