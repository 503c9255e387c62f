//! A researcher's own contact file: inspecting, measuring, analysing and forecasting it, and
//! scoring outside models on it. The command line and the Python package both call these.

mod analyze;
mod forecast;
mod inspect;
mod outside;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use linkcast_io::{Binning, Catalog, ReadOptions, Recording, RowCounts, Source, Table, Value};
use linkcast_models::Walk;
use linkcast_network::{Clock, Protocol};
use serde_json::json;

pub use analyze::Analysis;
pub use forecast::{Counts, Forecast, ForecastOptions, Horizon};
pub use outside::{CANDIDATE_COLUMNS, Outside};

use crate::executor::Executor;
use crate::plan::layout::part;
use crate::spec::{Json, Map};
use crate::{Data, Outcome, Plan, SpecSource, Study, Watch};

/// The name of the one experiment that a command runs.
const EXPERIMENT: &str = "result";

/// The keys of an experiment as a spec would give them: `models`, `strategies` and settings.
pub type Options = Map;

/// A contact file, read and binned.
pub struct Contacts {
    /// The network.
    pub data: Arc<Data>,
    /// Choices made in reading that the user should know of.
    pub notes: Vec<String>,
    source: Source,
    options: ReadOptions,
    binning: Binning,
    rows: RowCounts,
    columns: String,
    delimiter: &'static str,
}

/// A file's name without its folder and extensions.
pub(crate) fn name_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = [".gz", ".zip", ".tar"]
        .iter()
        .fold(&*name, |name, packing| name.strip_suffix(packing).unwrap_or(name));
    name.rsplit_once('.')
        .filter(|(stem, extension)| !stem.is_empty() && extension.len() < 8)
        .map_or(name, |parts| parts.0)
        .into()
}

/// A length in ticks, in the largest unit that suits it.
pub(crate) fn spoken(ticks: i64, clock: &Clock) -> String {
    let units = ticks as f64 / clock.ticks_per_unit() as f64;
    let Some(seconds) = clock.unit_seconds.map(|unit| unit * units) else {
        return Value::from(units).to_string();
    };
    let suits = |&(size, _): &(f64, &str)| seconds >= 2.0 * size || seconds == size;
    let (size, unit) = [(86_400.0, "d"), (3600.0, "h"), (60.0, "min")]
        .into_iter()
        .find(suits)
        .unwrap_or((1.0, "s"));
    format!("{} {unit}", Value::from(seconds / size).rounded(3))
}

impl Contacts {
    /// Reads and bins a file.
    pub fn load(source: Source, options: ReadOptions, binning: Binning) -> Result<Self> {
        let recording = Recording::read(&source, &options)?;
        let (columns, delimiter, notes) =
            (recording.columns.clone(), recording.delimiter, recording.notes.clone());
        let loaded = recording.into_network(&binning)?;
        let data = Arc::new(Data::new(name_of(Path::new(&source.to_string())), loaded.network));
        Ok(Self { data, notes, source, options, binning, rows: loaded.rows, columns, delimiter })
    }

    fn plan(&self, kind: &str, mut options: Options) -> Result<Plan> {
        options.insert("kind".into(), kind.into());
        let spec = json!({ "datasets": [{ "name": self.data.name, "path": "" }], "experiments": { EXPERIMENT: options } });
        Plan::new(&[SpecSource::Tree(spec)], &[], &Catalog::default())
    }

    /// Runs one experiment of this `kind`, as a spec names it. Its main table is [`Contacts::main_table`].
    pub fn run(&self, kind: &str, options: Options, watch: &dyn Watch) -> Result<Outcome> {
        Study::on(self.plan(kind, options)?, &self.data).run(None, watch)
    }

    /// The main table of an outcome of [`Contacts::run`].
    pub fn main_table(outcome: &Outcome) -> Result<Table> {
        without_dataset(outcome.table(EXPERIMENT)?)
    }

    /// The main table of one experiment, which must succeed as a whole.
    pub fn measure(&self, kind: &str, options: Options, watch: &dyn Watch) -> Result<Table> {
        let outcome = self.run(kind, options, watch)?;
        outcome.ensure_complete()?;
        Self::main_table(&outcome)
    }

    /// The first of `options`' models, fitted on the window before `step`, which is at most T.
    fn fitted(&self, options: Options, step: usize, watch: &dyn Watch) -> Result<Walk<'_>> {
        let plan = self.plan("short-term", options)?;
        let mut job = plan.experiments[EXPERIMENT].jobs[0].clone();
        if job.settings.protocol == Protocol::PastOnly {
            // A search may use all that comes before the step, and nothing else.
            job.settings.evaluate_from =
                (step as f64 / self.data.network.step_count() as f64).min(1.0);
        }
        let (job, _) = crate::study::settled(&job, &self.data, &Executor::new(None, watch, true))?;
        let (settings, network) = (&job.settings, self.data.under(job.settings.protocol));
        anyhow::ensure!(
            network.step_count() > 1,
            "the data has only one step, which is too little to learn from; check the time column and --bin"
        );
        let window = settings.window_steps.unwrap_or(part(settings.window, network.step_count()));
        let model =
            job.predictor.as_ref().map(|own| own.model.build(window, settings.seed)).transpose()?;
        let mut walk =
            Walk::new(network, model.ok_or_else(|| anyhow::anyhow!("name a model"))?, window);
        walk.advance_to(step)?;
        Ok(walk)
    }

    /// A model's tendency for each link of the network at a gap from the window before `step`.
    /// Links that are no candidates get NaN.
    pub fn tendencies(
        &self,
        model: &str,
        step: usize,
        gap: usize,
        mut options: Options,
        watch: &dyn Watch,
    ) -> Result<Vec<f64>> {
        anyhow::ensure!(gap > 0, "the gap counts from 1");
        options.insert("models".into(), json!([model]));
        let mut walk = self.fitted(options, step, watch)?;
        let (own, network) = (walk.network(), &self.data.network);
        let by_pair: rustc_hash::FxHashMap<_, _> = walk
            .tendencies(gap)
            .iter()
            .zip(0..)
            .map(|(&score, link)| (own.link_names(link), score))
            .collect();
        Ok((0..network.link_count() as u32)
            .map(|link| by_pair.get(&network.link_names(link)).copied().unwrap_or(f64::NAN))
            .collect())
    }
}

fn without_dataset(table: &Table) -> Result<Table> {
    Ok(table.select(0..table.rows().len(), &table.columns()[1..])?)
}

fn with(mut options: Options, more: Json) -> Options {
    options.extend(more.as_object().cloned().unwrap_or_default());
    options
}
