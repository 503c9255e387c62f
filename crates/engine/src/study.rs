//! Experiments with their data: running them, whole or task by task.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, bail, ensure};
use indexmap::{IndexMap, IndexSet};
use linkcast_io::Locations;
use linkcast_tables::{Key, TableBuilder};

use crate::kind::{Pending, Sheets};
use crate::queue::{Entry, Queue, describe};
use crate::task::{Runner, in_parallel};
use crate::{Cache, Case, Data, Experiment, Outcome, Stage, Watch};

/// Experiments whose data has been read, as far as it could be had, and whose tasks are queued.
#[derive(Default)]
pub struct Study {
    experiments: Vec<QueuedExperiment>,
    queue: Queue,
    data: Vec<Arc<Data>>,
    missing: IndexSet<String>,
}

struct QueuedExperiment {
    name: String,
    /// By suffix.
    tables: Vec<(&'static str, TableBuilder)>,
    cases: Vec<QueuedCase>,
}

struct QueuedCase {
    keys: Vec<Key>,
    pending: Box<dyn Pending>,
}

/// A task, as a dry run lists it.
pub struct ListedTask {
    /// Its name for [`Study::run_tasks`]. It does not depend on what a search finds.
    pub id: String,
    /// When it can run.
    pub stage: Stage,
    /// Whether its output is in the cache.
    pub is_cached: bool,
    /// A rough cost.
    pub seconds: f64,
    /// What it is.
    pub description: String,
}

fn id_of(entry: &Entry) -> String {
    let mark = if entry.task.stage() == Stage::Search { 's' } else { 't' };
    format!("{mark}{}", &entry.task.cache_key()[..16])
}

/// Reads and bins the data sets side by side. Each remembers its binnings, and a failure to read.
fn read_ahead(experiments: &[Experiment], locations: Option<&Locations>, watch: &dyn Watch) {
    let mut cases: IndexMap<_, Vec<&Case>> = IndexMap::new();
    for case in experiments.iter().flat_map(|experiment| &experiment.cases) {
        cases.entry(Arc::as_ptr(&case.dataset)).or_default().push(case);
    }
    in_parallel(&cases.into_values().collect::<Vec<_>>(), |cases| {
        cases.iter().for_each(|case| _ = case.dataset.binned(&case.binning, locations, watch));
    });
}

impl Study {
    /// Reads the data sets and queues the tasks. A recording that nothing else holds is then freed.
    pub fn load(
        experiments: Vec<Experiment>,
        locations: Option<&Locations>,
        watch: &dyn Watch,
    ) -> Self {
        read_ahead(&experiments, locations, watch);
        let mut study = Self::default();
        for experiment in experiments {
            let tables = experiment
                .layouts()
                .iter()
                .map(|layout| (layout.suffix, experiment.empty_table(layout)))
                .collect();
            let cases = experiment
                .cases
                .into_iter()
                .filter_map(|case| study.queue_case(case, locations, watch))
                .collect();
            study.experiments.push(QueuedExperiment { name: experiment.name, tables, cases });
        }
        study
    }

    fn queue_case(
        &mut self,
        case: Case,
        locations: Option<&Locations>,
        watch: &dyn Watch,
    ) -> Option<QueuedCase> {
        let data = case.dataset.binned(&case.binning, locations, watch);
        let data = data.map_err(|error| self.missing.insert(format!("{error:#}"))).ok()?;
        if self.data.iter().all(|used| used.description != data.description) {
            self.data.push(data.clone());
        }
        let pending = self
            .queue
            .on_behalf_of(describe(&case.keys), &data, |requests| case.procedure.queue(requests))?;
        Some(QueuedCase { keys: case.keys, pending })
    }

    /// One message for each data set that could not be had.
    pub fn missing(&self) -> Vec<String> {
        self.missing.iter().cloned().collect()
    }

    /// One message for each model or case that is known to fail, even before a run.
    pub fn failures(&self) -> Vec<String> {
        self.queue.failures.iter().cloned().collect()
    }

    /// Whether there is any data to run on.
    pub fn has_data(&self) -> bool {
        !self.data.is_empty()
    }

    /// Every task once.
    pub fn tasks(&self, cache: &Cache) -> Vec<ListedTask> {
        let by_id: IndexMap<String, &Entry> =
            self.queue.entries().map(|entry| (id_of(entry), entry)).collect();
        let listed = |(id, Entry { task, owner, .. }): (String, &Entry)| ListedTask {
            id,
            stage: task.stage(),
            is_cached: task.is_in(cache),
            seconds: task.cost() / 1e6,
            description: format!("{owner}: {}", task.describe()),
        };
        by_id.into_iter().map(listed).collect()
    }

    /// Runs the tasks with these ids into the cache.
    pub fn run_tasks(mut self, ids: &[String], cache: &Cache, watch: &dyn Watch) -> Result<()> {
        let known: IndexSet<String> = self.queue.entries().map(id_of).collect();
        if let Some(unknown) = ids.iter().find(|id| !known.contains(*id)) {
            bail!(
                "the specs have no task `{unknown}`; ids change with the spec, the data and the build, so list them again"
            );
        }
        let is_wanted = |entry: &Entry| ids.contains(&id_of(entry));
        self.queue.failures.clear();
        self.queue.run(&Runner::new(Some(cache), watch), is_wanted)?;
        ensure!(self.queue.failures.is_empty(), "{}", self.failures().join("\n"));
        ensure!(
            self.queue.entries().all(|entry| !is_wanted(entry) || entry.task.is_in(cache)),
            "the results could not be stored in {}",
            cache.0.display()
        );
        Ok(())
    }

    /// Runs everything, and fills the main tables and those whose name `is_wanted`. A failed task
    /// leaves the others to finish.
    pub fn run(
        mut self,
        cache: Option<&Cache>,
        is_wanted: &dyn Fn(&str) -> bool,
        watch: &dyn Watch,
    ) -> Result<Outcome> {
        let runner = Runner::new(cache, watch);
        self.queue.run(&runner, |_| true)?;
        let (mut all, mut notes) = (IndexMap::new(), IndexSet::new());
        for QueuedExperiment { name, mut tables, cases } in self.experiments {
            tables.retain(|(suffix, _)| suffix.is_empty() || is_wanted(&format!("{name}{suffix}")));
            for QueuedCase { keys, pending } in &cases {
                pending.tabulate(&mut Sheets { keys, tables: &mut tables, notes: &mut notes });
            }
            for (suffix, table) in tables {
                all.insert(format!("{name}{suffix}"), table.finish()?);
            }
        }
        Ok(Outcome {
            tables: all,
            data: self.data,
            missing: self.missing.into_iter().collect(),
            failures: self.queue.failures.into_iter().collect(),
            notes: notes.into_iter().collect(),
            computed: runner.computed.load(Relaxed),
            cached: runner.cached.load(Relaxed),
        })
    }
}
