//! A plan with its data: running it, whole or task by task.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use anyhow::{Result, bail, ensure};
use indexmap::{IndexMap, IndexSet};
use linkcast_io::{Locations, Table};

use crate::executor::{Executor, Search, cost, in_parallel, search_cost};
use crate::loading::Sources;
use crate::plan::Job;
use crate::results::{self, Finished, ResultTable};
use crate::task::Work;
use crate::{Cache, Cancelled, Data, Plan, Quiet, Watch};

/// A plan and the data sets that could be had for it.
pub struct Study {
    pub(crate) plan: Plan,
    sources: Sources,
}

/// The results of a study.
pub struct Outcome {
    pub(crate) plan: Plan,
    pub(crate) data: Vec<(usize, Arc<Data>)>,
    pub(crate) tables: IndexMap<String, ResultTable>,
    /// One message for each data set that could not be had.
    pub missing: Vec<String>,
    /// One message for each job that failed. The tables hold all the others.
    pub failures: Vec<String>,
    /// The number of tasks that were computed.
    pub computed: usize,
    /// The number of tasks that came from the cache.
    pub cached: usize,
}

/// Something that can be run on its own: a search, or one task.
struct Unit<'a> {
    job: &'a Job,
    data: &'a Data,
    /// The task's place among the job's; `None` for the job's search.
    task: Option<usize>,
    cost: u64,
}

impl Study {
    /// Reads the plan's data sets. Those that cannot be had are left out; see [`Study::missing`].
    pub fn load(plan: Plan, locations: &Locations, watch: &dyn Watch) -> Self {
        Self { sources: Sources::load(&plan, locations, watch), plan }
    }

    /// Uses data that is already loaded in place of every data set of the plan.
    pub fn on(plan: Plan, data: &Arc<Data>) -> Self {
        Self { sources: Sources::given(&plan, data), plan }
    }

    /// One message for each data set that could not be had.
    pub fn missing(&self) -> &[String] {
        &self.sources.missing
    }

    /// Whether there is any data to run on.
    pub fn has_data(&self) -> bool {
        self.jobs().next().is_some()
    }

    fn jobs(&self) -> impl Iterator<Item = (&Job, &Data)> {
        self.plan.jobs().filter_map(|job| Some((job, &**self.sources.of(&self.plan, job)?)))
    }

    /// Every search and task once, by an id that does not depend on what a search finds.
    fn units(&self, id: &dyn Fn(&Work, &Data) -> String) -> IndexMap<String, Unit<'_>> {
        let mut units = IndexMap::new();
        for (job, data) in self.jobs() {
            let works = |job: &Job| job.works(&data.network).unwrap_or_default();
            if let Some(trial) = job.search()
                && let Some(first) = works(&trial).first()
            {
                let cost = search_cost(&trial, data);
                units.entry(format!("s{}", id(first, data))).or_insert(Unit {
                    job,
                    data,
                    task: None,
                    cost,
                });
            }
            for (at, work) in works(job).iter().enumerate() {
                units.entry(format!("t{}", id(work, data))).or_insert(Unit {
                    job,
                    data,
                    task: Some(at),
                    cost: cost(work, data),
                });
            }
        }
        units
    }

    /// The searches (stage 1) and tasks (stage 2), with their ids, rough costs and state.
    pub fn tasks(&self, cache: &Cache) -> Table {
        let executor = Executor::new(Some(cache), &Quiet, false);
        let mut table = Table::new(["id", "stage", "cached", "cost", "task"]);
        for (id, unit) in self.units(&Work::key) {
            let work = unit
                .task
                .and_then(|at| unit.job.works(&unit.data.network).ok()?.into_iter().nth(at));
            let what = match (&work, work.as_ref().and_then(Work::block)) {
                (None, _) => "alpha search".into(),
                (_, Some(block)) => {
                    format!("steps {} to {}", block.steps[0], block.steps[block.steps.len() - 1])
                }
                (Some(Work::Jaccard { .. }), _) => "Jaccard at its gaps".into(),
                _ => format!("{:?}", unit.job.kind).to_lowercase(),
            };
            table.push([
                ("id", id[..17].into()),
                ("stage", (1 + usize::from(unit.task.is_some())).into()),
                ("cached", linkcast_io::Value::Flag(unit.run(&executor).is_ok())),
                ("cost", linkcast_io::Value::from(unit.cost as f64 / 1e6).rounded(2)),
                ("task", format!("{}: {what}", unit.job.description()).into()),
            ]);
        }
        table
    }

    /// Runs the searches and tasks with these ids into the cache.
    pub fn run_tasks(&self, ids: &[String], cache: &Cache, watch: &dyn Watch) -> Result<()> {
        let (executor, mut units) =
            (Executor::new(Some(cache), watch, true), self.units(&Work::key));
        units.retain(|id, _| ids.iter().any(|wanted| *wanted == id[..17]));
        if let Some(unknown) =
            ids.iter().find(|wanted| !units.keys().any(|id| id[..17] == **wanted))
        {
            bail!(
                "the specs have no task `{unknown}`; ids change with the spec, the data and the build, so list them again"
            );
        }
        let failures = run_stages(&units, &executor, watch)?;
        ensure!(failures.is_empty(), "{}", failures.join("\n"));
        let stored = Executor::new(Some(cache), &Quiet, false);
        ensure!(
            units.values().all(|unit| unit.run(&stored).is_ok()),
            "the results could not be stored in {}",
            cache.0.display()
        );
        Ok(())
    }

    /// Runs everything. It fails as a whole only when cancelled.
    pub fn run(self, cache: Option<&Cache>, watch: &dyn Watch) -> Result<Outcome> {
        let executor = Executor::new(cache, watch, true);
        run_stages(&self.units(&|work, data| executor.identity(work, data)), &executor, watch)?;
        let (mut tables, mut failures) = (IndexMap::new(), IndexSet::new());
        for (name, experiment) in &self.plan.experiments {
            let mut finished = Vec::new();
            for (job, data) in experiment
                .jobs
                .iter()
                .filter_map(|job| Some((job, self.sources.of(&self.plan, job)?)))
            {
                match finish(job, data, &executor) {
                    Ok(job) => finished.push(job),
                    Err(error) => _ = failures.insert(format!("{}: {error:#}", job.description())),
                }
            }
            tables.extend(results::tabulate(name, experiment, &finished)?);
        }
        let [computed, cached] =
            [&executor.computed, &executor.cached].map(|count| count.load(Ordering::Relaxed));
        let (data, missing) = self.sources.into_parts();
        Ok(Outcome {
            plan: self.plan,
            data,
            tables,
            missing,
            failures: failures.into_iter().collect(),
            computed,
            cached,
        })
    }
}

/// Runs the searches, then the tasks, the costliest first. Returns the failures.
fn run_stages(
    units: &IndexMap<String, Unit<'_>>,
    executor: &Executor<'_>,
    watch: &dyn Watch,
) -> Result<Vec<String>> {
    let mut failures = Vec::new();
    for (is_search, stage) in [(true, "searching alpha"), (false, "computing")] {
        let mut own: Vec<&Unit<'_>> =
            units.values().filter(|unit| unit.task.is_none() == is_search).collect();
        own.sort_by_key(|unit| std::cmp::Reverse(unit.cost));
        if own.is_empty() {
            continue;
        }
        let cost = |unit: &&Unit<'_>| {
            if is_search {
                unit.cost
            } else {
                unit.work(executor).map_or(0, |work| cost(&work, unit.data))
            }
        };
        watch.begin(stage, own.iter().map(cost).sum());
        let run = |unit: &&Unit<'_>| {
            unit.run(executor).err().map(|error| format!("{}: {error:#}", unit.job.description()))
        };
        failures.extend(in_parallel(&own, run).into_iter().flatten());
    }
    ensure!(!watch.is_cancelled(), Cancelled);
    Ok(failures)
}

impl Unit<'_> {
    fn work(&self, executor: &Executor<'_>) -> Result<Work> {
        Ok(settled(self.job, self.data, executor)?
            .0
            .works(&self.data.network)?
            .swap_remove(self.task.unwrap_or(0)))
    }

    fn run(&self, executor: &Executor<'_>) -> Result<()> {
        let work = self.work(executor)?;
        if self.task.is_some() {
            executor.output(&work, self.data, true)?;
        }
        Ok(())
    }
}

/// The job with its model's penalty settled, and the search that settled it.
pub(crate) fn settled(
    job: &Job,
    data: &Data,
    executor: &Executor<'_>,
) -> Result<(Job, Option<Search>)> {
    let Some((trial, predictor)) = job.search().zip(job.predictor.as_ref()) else {
        return Ok((job.clone(), None));
    };
    let search = executor.search(&trial, data)?;
    Ok((job.with_model(predictor.model.with_alpha(search.alpha)?), Some(search)))
}

pub(crate) fn finish<'a>(
    job: &Job,
    data: &'a Data,
    executor: &Executor<'_>,
) -> Result<Finished<'a>> {
    let (job, search) = settled(job, data, executor)?;
    let outputs = job
        .works(&data.network)?
        .iter()
        .map(|work| executor.output(work, data, false))
        .collect::<Result<_>>()?;
    Ok(Finished { job, data, outputs, search })
}

impl Outcome {
    /// A result table: an experiment's own, or one of its details such as `NAME_gaps`.
    pub fn table(&self, name: &str) -> Result<&Table> {
        match self.tables.get(name) {
            Some(result) => Ok(&result.table),
            None => bail!("there is no result table `{name}`"),
        }
    }

    /// Every result table, by name.
    pub fn tables(&self) -> impl Iterator<Item = (&str, &Table)> {
        self.tables.iter().map(|(name, result)| (name.as_str(), &result.table))
    }

    /// Whether every data set was had and every job finished.
    pub fn is_complete(&self) -> bool {
        self.missing.is_empty() && self.failures.is_empty()
    }

    /// Fails with every message unless the outcome is complete.
    pub fn ensure_complete(&self) -> Result<()> {
        ensure!(self.is_complete(), "{}", [&self.missing[..], &self.failures].concat().join("\n"));
        Ok(())
    }
}
