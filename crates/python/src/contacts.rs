use std::path::PathBuf;
use std::sync::Arc;

use linkcast_engine::{Cache, Contender, Predictor, Watch};
use linkcast_io::{Binning, ReadOptions};
use linkcast_network::Notation;
use linkcast_spec::{Draft, parse_keywords, settings_of};

use linkcast_suite::contacts::{self, CANDIDATE_COLUMNS, ForecastOptions};
use linkcast_tables::DataFrame;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::class::workspace;
use crate::convert::{Columns, Keywords, columns, columns_of_rows, tables};
use crate::frames::Input;
use crate::model::{PythonModel, Raised};
use crate::work::interruptible;

/// An object that follows `linkcast.Model`.
#[derive(FromPyObject)]
struct ModelObject {
    name: String,
    /// Makes a driver for it.
    start: Py<PyAny>,
}

#[derive(FromPyObject)]
enum NamedModel {
    Typed(String),
    Object(ModelObject),
}

impl NamedModel {
    fn contender(self, raised: &Raised) -> anyhow::Result<Contender> {
        match self {
            Self::Typed(typed) => linkcast_spec::contender(&typed, &workspace()?.resources),
            Self::Object(ModelObject { name, start }) => {
                let model = PythonModel::new(format!("object {name}"), start, Some(raised.clone()));
                Ok(Contender::new(name, Predictor::Outside(Arc::new(model))))
            }
        }
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct ForecastArguments {
    horizon: String,
    model: Option<NamedModel>,
    strategy: Option<String>,
    counts: Vec<usize>,
    members: usize,
    pairs: bool,
    person: Option<String>,
    has_backtest: bool,
    top: Option<usize>,
}

fn warn_of(notes: &[String], watch: &dyn Watch) {
    notes.iter().for_each(|note| watch.warn(note));
}

/// Runs work that may call a Python model, and raises that model's own exception if it had one.
fn with_models<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Raised, &dyn Watch) -> anyhow::Result<T> + Send,
) -> PyResult<T> {
    let raised = Raised::default();
    let outcome = interruptible(py, |watch| work(&raised, watch));
    raised.get().map_or(outcome, |error| Err(error.clone_ref(py)))
}

#[pyclass(frozen)]
pub struct Contacts(contacts::Contacts);

#[pymethods]
impl Contacts {
    #[new]
    fn new(
        py: Python<'_>,
        input: Input,
        reading: Keywords,
        bin: Option<&str>,
        aligned: bool,
        keep_empty: bool,
    ) -> PyResult<Self> {
        interruptible(py, |watch| {
            let binning = Binning { bin: bin.map(str::parse).transpose()?, aligned, keep_empty };
            let options: ReadOptions = parse_keywords(reading.0)?;
            let groups = options.groups.clone();
            let options = ReadOptions { groups: None, ..options }.with_groups(groups.as_deref());
            let contacts = match input {
                Input::Path(path) => contacts::Contacts::open(path, options, binning, watch),
                frame => contacts::Contacts::load(frame.source()?, options, binning),
            }?;
            warn_of(&contacts.notes, watch);
            Ok(Self(contacts))
        })
    }

    /// Whether the catalog has a data set of this name.
    #[staticmethod]
    fn is_in_catalog(py: Python<'_>, name: &str) -> PyResult<bool> {
        interruptible(py, |_| Ok(workspace()?.resources.catalog.find(name).is_some()))
    }

    fn inspect(&self, py: Python<'_>) -> PyResult<String> {
        interruptible(py, |_| Ok(serde_json::to_string(&self.0.inspect()?)?))
    }

    fn has_dates(&self) -> bool {
        self.0.data.network.clock().notation != Notation::Number
    }

    fn links(&self) -> Vec<[&str; 2]> {
        let network = &self.0.data.network;
        (0..network.link_count() as u32).map(|link| network.link_names(link)).collect()
    }

    /// `keywords` are those of a spec's experiment. The `objects` follow its models.
    fn measure<'py>(
        &self,
        py: Python<'py>,
        keywords: Keywords,
        objects: Vec<NamedModel>,
        by: Option<String>,
    ) -> PyResult<Columns<'py>> {
        let table = with_models(py, |raised, watch| {
            let mut draft = Draft::from_keywords(keywords.0, &workspace()?.resources)?;
            for object in objects {
                draft.add(object.contender(raised)?);
            }
            let by = by.map(|name| toml::Value::from(name).try_into()).transpose()?;
            let measured = self.0.clone().measure(&draft, by, watch)?;
            measured.outcome.ensure_complete()?;
            Ok(measured.table)
        })?;
        columns(py, &table)
    }

    fn tendencies<'py>(
        &self,
        py: Python<'py>,
        model: NamedModel,
        step: Option<usize>,
        gap: usize,
        settings: Keywords,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let scores = with_models(py, |raised, watch| {
            self.0.tendencies(
                &model.contender(raised)?,
                step,
                gap,
                &settings_of(&settings.0)?,
                watch,
            )
        })?;
        Ok(PyBytes::new(
            py,
            &scores.iter().flat_map(|score| score.to_le_bytes()).collect::<Vec<_>>(),
        ))
    }

    /// The contacts and their backtest.
    fn forecast<'py>(
        &self,
        py: Python<'py>,
        arguments: ForecastArguments,
        settings: Keywords,
    ) -> PyResult<[Columns<'py>; 2]> {
        let ForecastArguments {
            horizon,
            model,
            strategy,
            counts,
            members,
            pairs,
            person,
            has_backtest,
            top,
        } = arguments;
        let forecast = with_models(py, |raised, watch| {
            let options = ForecastOptions {
                horizon: horizon.parse().map_err(anyhow::Error::msg)?,
                model: model.map(|model| model.contender(raised)).transpose()?,
                strategy: strategy
                    .map(|name| name.parse().map_err(anyhow::Error::msg))
                    .transpose()?,
                counts: counts.into(),
                members,
                pairs,
                person,
                has_backtest,
                top,
                settings: settings_of(&settings.0)?,
            };
            let forecast = self.0.forecast(&options, watch)?;
            warn_of(&forecast.notes, watch);
            Ok(forecast)
        })?;
        let backtest = forecast
            .backtest
            .as_ref()
            .map_or_else(DataFrame::empty, |backtest| backtest.table.clone());
        Ok([columns_of_rows(py, &forecast.columns(), forecast.rows())?, columns(py, &backtest)?])
    }

    fn candidates<'py>(&self, py: Python<'py>, settings: Keywords) -> PyResult<Columns<'py>> {
        let candidates = interruptible(py, |_| self.0.candidates(&settings_of(&settings.0)?))?;
        columns_of_rows(py, &CANDIDATE_COLUMNS, candidates.rows())
    }

    fn score<'py>(
        &self,
        py: Python<'py>,
        predictions: Input,
        settings: Keywords,
    ) -> PyResult<Columns<'py>> {
        let measured = interruptible(py, |watch| {
            self.0.clone().score(&predictions.source()?, settings_of(&settings.0)?, watch)
        })?;
        columns(py, &measured.table)
    }

    fn analyze<'py>(
        &self,
        py: Python<'py>,
        out: PathBuf,
        overrides: Keywords,
    ) -> PyResult<Columns<'py>> {
        let analysis = interruptible(py, |watch| {
            let workspace = workspace()?;
            let cache = Cache(workspace.cache.clone());
            let analysis =
                self.0.analyze(&overrides.overrides(), &out, workspace, &cache, watch)?;
            analysis.outcome.ensure_complete()?;
            Ok(analysis)
        })?;
        tables(py, &analysis.outcome)
    }
}
