use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use linkcast_io::{Binning, Source, Table};
use linkcast_network::Notation;
use linkcast_suite::own::{self, ForecastOptions, Outside};
use linkcast_suite::{Cache, Watch, Workspace};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use serde_json::from_str;

use crate::model::PythonModel;
use crate::work::{columns, interruptible, parsed};

type Columns<'py> = Bound<'py, PyDict>;

/// The CSV text of a data frame, or a path.
#[derive(FromPyObject)]
enum Input {
    Text(pyo3::pybacked::PyBackedBytes),
    Path(PathBuf),
}

impl From<Input> for Source {
    fn from(input: Input) -> Self {
        match input {
            Input::Text(bytes) => Self::Bytes { name: "frame".into(), bytes: bytes[..].into() },
            Input::Path(path) => Self::Path(path),
        }
    }
}

fn warn_of(notes: &[String], watch: &dyn Watch) {
    notes.iter().for_each(|note| watch.warn(note));
}

#[pyclass(frozen)]
pub struct Contacts(own::Contacts);

#[pymethods]
impl Contacts {
    #[new]
    fn new(
        py: Python<'_>,
        input: Input,
        reading: &str,
        bin: Option<&str>,
        aligned: bool,
        keep_empty: bool,
    ) -> PyResult<Self> {
        interruptible(py, |watch| {
            let binning = Binning { bin: bin.map(str::parse).transpose()?, aligned, keep_empty };
            let contacts = own::Contacts::load(input.into(), from_str(reading)?, binning)?;
            warn_of(&contacts.notes, watch);
            Ok(Self(contacts))
        })
    }

    fn inspect(&self) -> String {
        self.0.inspect().to_string()
    }

    fn has_dates(&self) -> bool {
        self.0.data.network.clock().notation != Notation::Number
    }

    fn links(&self) -> Vec<[&str; 2]> {
        let network = &self.0.data.network;
        (0..network.link_count() as u32).map(|link| network.link_names(link)).collect()
    }

    fn measure<'py>(&self, py: Python<'py>, kind: &str, options: &str) -> PyResult<Columns<'py>> {
        columns(py, &interruptible(py, |watch| self.0.measure(kind, from_str(options)?, watch))?)
    }

    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        options: &str,
        models: Vec<(String, Py<PyAny>)>,
    ) -> PyResult<Columns<'py>> {
        let raised = Arc::new(Mutex::new(None));
        let table = interruptible(py, |watch| {
            let outside = |(name, predict): (String, Py<PyAny>)| {
                let (predict, raised) = (Arc::new(predict), &raised);
                Outside {
                    name,
                    build: Box::new(move |network, window| {
                        Ok(Box::new(PythonModel::new(
                            predict.clone(),
                            raised.clone(),
                            network.names(),
                            window,
                        )))
                    }),
                }
            };
            self.0.evaluate_beside(
                from_str(options)?,
                &models.into_iter().map(outside).collect::<Vec<_>>(),
                watch,
            )
        });
        raised.lock().ok().and_then(|mut raised| raised.take()).map_or(Ok(()), Err)?;
        columns(py, &table?)
    }

    fn tendencies<'py>(
        &self,
        py: Python<'py>,
        model: &str,
        step: Option<usize>,
        gap: usize,
        options: &str,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let step = step.unwrap_or(self.0.data.network.step_count());
        let scores = interruptible(py, |watch| {
            self.0.tendencies(model, step, gap, from_str(options)?, watch)
        })?;
        Ok(PyBytes::new(
            py,
            &scores.iter().flat_map(|score| score.to_le_bytes()).collect::<Vec<_>>(),
        ))
    }

    /// `texts` are the horizon and any strategy, and `sizes` the members and the top pairs.
    fn forecast<'py>(
        &self,
        py: Python<'py>,
        texts: Vec<String>,
        model: Option<String>,
        counts: Vec<usize>,
        sizes: [usize; 2],
        options: &str,
    ) -> PyResult<(Columns<'py>, Columns<'py>)> {
        let (rows, backtest) = interruptible(py, |watch| {
            let (horizon, strategy) = (parsed(&texts[..1])?.remove(0), parsed(&texts[1..])?.pop());
            let options = ForecastOptions {
                horizon,
                model,
                strategy,
                counts: counts.into(),
                members: sizes[0],
                top: sizes[1],
                settings: from_str(options)?,
            };
            let forecast = self.0.forecast(&options, watch)?;
            warn_of(&forecast.notes, watch);
            Ok((forecast.table(), forecast.backtest.unwrap_or_default()))
        })?;
        Ok((columns(py, &rows)?, columns(py, &backtest)?))
    }

    fn candidates<'py>(&self, py: Python<'py>, options: &str) -> PyResult<Columns<'py>> {
        let table = interruptible(py, |_| {
            Ok(Table::from_rows(own::CANDIDATE_COLUMNS, self.0.candidates(&from_str(options)?)?))
        })?;
        columns(py, &table)
    }

    fn score<'py>(
        &self,
        py: Python<'py>,
        predictions: Input,
        options: &str,
    ) -> PyResult<Columns<'py>> {
        let table = interruptible(py, |watch| {
            let (table, notes) = self.0.score(&predictions.into(), from_str(options)?, watch)?;
            warn_of(&notes, watch);
            Ok(table)
        })?;
        columns(py, &table)
    }

    fn analyze<'py>(&self, py: Python<'py>, out: PathBuf, options: &str) -> PyResult<Columns<'py>> {
        let analysis = interruptible(py, |watch| {
            let analysis = self.0.analyze(
                from_str(options)?,
                &[],
                &out,
                Some(&Cache(Workspace::find()?.cache)),
                watch,
            )?;
            analysis.outcome.ensure_complete()?;
            Ok(analysis)
        })?;
        crate::work::tables(py, &analysis.outcome)
    }
}
