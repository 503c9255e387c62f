use std::path::PathBuf;

use linkcast_engine::Cache;
use linkcast_figures::Format;
use linkcast_spec::{SpecSource, parse_keywords};
use linkcast_suite::{Request, Run};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::class::workspace;
use crate::convert::{Columns, Keywords, columns, tables};
use crate::work::interruptible;

/// What to write, and where.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Output {
    folder: Option<PathBuf>,
    formats: Vec<String>,
    only: Vec<String>,
    look: Keywords,
}

/// Runs specs, writes their results if there is a folder for them, and returns every result table.
#[pyfunction]
pub fn run(
    py: Python<'_>,
    specs: Vec<PathBuf>,
    overrides: Keywords,
    output: Output,
    cache: Option<PathBuf>,
) -> PyResult<Bound<'_, PyDict>> {
    let Output { folder, formats, only, look } = output;
    let results = interruptible(py, |watch| {
        anyhow::ensure!(
            folder.is_some() || (formats.is_empty() && look.0.is_empty()),
            "formats and sizes have no effect without `out`"
        );
        let formats: Vec<Format> = formats
            .iter()
            .map(|name| name.parse().map_err(anyhow::Error::msg))
            .collect::<Result<_, _>>()?;
        let (specs, look, workspace) =
            (SpecSource::all_at(&specs)?, parse_keywords(look.0)?, workspace()?);
        let request = Request {
            specs,
            overrides: overrides.overrides(),
            only,
            look,
            notice: None,
            wants_all_tables: true,
        };
        let cache = Cache(cache.unwrap_or(workspace.cache.clone()));
        let results = Run::prepare(&request, &workspace, watch)?.finish(Some(&cache), watch)?;
        results.outcome.ensure_complete()?;
        folder
            .map(|folder| results.publish(watch)?.write(&folder, &formats, Vec::new()))
            .transpose()?;
        Ok(results)
    })?;
    tables(py, &results.outcome)
}

/// The declarations of the measures that experiments give, as JSON.
#[pyfunction]
pub fn measures(py: Python<'_>) -> PyResult<String> {
    interruptible(py, |_| Ok(serde_json::to_string(&linkcast_suite::all_measures())?))
}

/// The settings that differ between two results folders, and the changes.
#[pyfunction]
pub fn compare(py: Python<'_>, a: PathBuf, b: PathBuf) -> PyResult<[Columns<'_>; 2]> {
    let comparison = interruptible(py, |watch| {
        let comparison = linkcast_suite::compare(&a, &b)?;
        comparison.notes.iter().for_each(|note| watch.warn(note));
        Ok(comparison)
    })?;
    Ok([columns(py, &comparison.settings)?, columns(py, &comparison.changes)?])
}
