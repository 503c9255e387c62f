//! Task outputs as tidy tables.

mod long;
mod network;
mod short;

use std::sync::Arc;

use anyhow::{Result, ensure};
use indexmap::IndexMap;
use linkcast_io::{Table, Value};
use rustc_hash::FxHashMap;

pub use short::target_scores;

use crate::executor::Search;
use crate::plan::{Experiment, Job};
use crate::spec::Kind;
use crate::task::Output;
use crate::{Blocks, Data};

/// The model and strategy of rows that describe the real contacts.
pub const REAL: &str = "real";
/// Marks a column, in a list of them, that comes with `_low` and `_high`.
const WITH_RANGE: char = '~';

/// A job with the outputs of its tasks, in order.
pub struct Finished<'a> {
    pub job: Job,
    pub data: &'a Data,
    pub outputs: Vec<Arc<Output>>,
    pub search: Option<Search>,
}

#[derive(Clone, Debug)]
pub struct ResultTable {
    pub experiment: String,
    pub table: Table,
    /// The columns that tell its rows apart.
    pub keys: Vec<String>,
    /// Those of the keys that are settings.
    pub settings: Vec<String>,
    /// The series behind each estimate, by row and column, for paired comparisons.
    pub series: FxHashMap<(usize, String), Blocks>,
}

/// A row being put together.
struct Row {
    cells: Vec<(String, Value)>,
    series: Vec<(String, Blocks)>,
}

impl Row {
    fn new(cells: &[(String, Value)]) -> Self {
        Self { cells: cells.into(), series: Vec::new() }
    }

    /// Adds a cell. A swept key keeps its value, even where a result has the same name.
    fn with(mut self, column: &str, value: impl Into<Value>) -> Self {
        if self.cells.iter().all(|cell| cell.0 != column) {
            self.cells.push((column.into(), value.into()));
        }
        self
    }

    /// Adds a mean with its range. All estimates of a row share their blocks.
    fn estimate(self, column: &str, series: Option<Blocks>) -> Self {
        let Some(series) = series else { return self };
        let estimate = series.estimate();
        let mut row = self
            .with(column, estimate.mean)
            .with(&format!("{column}_low"), estimate.range[0])
            .with(&format!("{column}_high"), estimate.range[1]);
        if row.series.is_empty() {
            row = row
                .with("blocks", estimate.blocks)
                .with("range", if estimate.is_interval { "interval" } else { "spread" });
        }
        row.series.push((column.into(), series));
        row
    }
}

impl ResultTable {
    fn push(&mut self, row: Row) {
        let at = self.table.rows().len();
        self.series.extend(row.series.into_iter().map(|(column, series)| ((at, column), series)));
        self.table.push(row.cells);
    }
}

/// The experiment's tables with their columns, and no rows yet. The first is its main table.
pub fn shapes_of(name: &str, experiment: &Experiment) -> Vec<(String, ResultTable)> {
    let fitted = experiment
        .jobs
        .iter()
        .flat_map(|job| &job.predictor)
        .flat_map(|own| own.model.entry().fitted);
    let fitted: Vec<&str> =
        fitted.copied().collect::<indexmap::IndexSet<_>>().into_iter().collect();
    let short = format!("{} {}", short::COLUMNS, fitted.join(" "));
    let layouts: Vec<[&str; 3]> = match experiment.kind {
        Kind::ShortTerm => vec![["", "", &short], short::SEARCH],
        Kind::LongTerm => long::TABLES.into(),
        Kind::Memory => vec![network::MEMORY],
        Kind::Describe => vec![network::DESCRIPTION],
        Kind::Ego => vec![network::EGO],
    };
    let settings: Vec<String> =
        experiment.jobs[0].context[1..].iter().map(|cell| cell.0.clone()).collect();
    let shape = |[suffix, keys, values]: [&str; 3]| {
        let keys: Vec<String> = experiment
            .keys
            .iter()
            .map(String::as_str)
            .chain(keys.split_whitespace())
            .map(String::from)
            .collect();
        let values =
            values.split_whitespace().flat_map(|column| match column.strip_prefix(WITH_RANGE) {
                Some(column) => ["", "_low", "_high"].map(|end| format!("{column}{end}")).to_vec(),
                None => vec![column.to_owned()],
            });
        let table =
            Table::new(keys.iter().cloned().chain(values).collect::<indexmap::IndexSet<_>>());
        (
            format!("{name}{suffix}"),
            ResultTable {
                experiment: name.into(),
                table,
                keys,
                settings: settings.clone(),
                series: FxHashMap::default(),
            },
        )
    };
    layouts.into_iter().map(shape).collect()
}

/// The shapes of all experiments' tables, by name.
pub fn shapes(experiments: &IndexMap<String, Experiment>) -> Result<IndexMap<String, ResultTable>> {
    let mut all = IndexMap::new();
    for (name, shape) in
        experiments.iter().flat_map(|(name, experiment)| shapes_of(name, experiment))
    {
        let is_free = !crate::claims::TABLES.contains(&name.as_str())
            && all.insert(name.clone(), shape).is_none();
        ensure!(
            is_free,
            "the name `{name}` is taken by another result table; rename that experiment"
        );
    }
    Ok(all)
}

/// The experiment's tables, filled from the jobs that finished.
pub fn tabulate(
    name: &str,
    experiment: &Experiment,
    finished: &[Finished<'_>],
) -> Result<Vec<(String, ResultTable)>> {
    let (names, mut tables): (Vec<_>, Vec<_>) = shapes_of(name, experiment).into_iter().unzip();
    for compared in finished.chunk_by(|a, b| a.job.context == b.job.context) {
        // If the baseline failed, no other model may stand in for it.
        let first_model =
            |job: &Job| job.predictor.as_ref().map(|predictor| predictor.cells.clone());
        let has_baseline = first_model(&compared[0].job) == first_model(&experiment.jobs[0]);
        match experiment.kind {
            Kind::ShortTerm => short::add(compared, has_baseline, &mut tables)?,
            Kind::LongTerm => long::add(compared, has_baseline, &mut tables)?,
            _ => network::add(&compared[0], &mut tables[0]),
        }
    }
    Ok(names.into_iter().zip(tables).collect())
}
