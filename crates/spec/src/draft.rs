//! An experiment before its sweeps are expanded. A spec, flags and keywords all make one.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use indexmap::{IndexMap, IndexSet};
use linkcast_engine::kinds::KINDS;
use linkcast_engine::{Case, Contender, Dataset, Experiment, Kind, Settings};
use toml::Table;

use crate::Resources;
use crate::document::ExperimentSpec;
use crate::kind::kind_named;
use crate::models::{self, ModelSweep, MoreModels};
use crate::origin::Place;
use crate::schema::SweptSettings;
use crate::sweep::{MAX_TASKS, Sweep, combinations, size};

/// An experiment without its data, and with its sweeps still folded.
pub struct Draft {
    kind: &'static Kind,
    models: Vec<ModelSweep>,
    /// From flags.
    fixed: Settings,
    /// From a spec or from keywords.
    sweeps: Vec<Sweep<Settings>>,
    resources: Resources,
    place: Place,
}

/// A setting that an experiment was given.
pub(crate) struct Given {
    pub sweep: Sweep<Settings>,
    /// Whether any of its cases reads it.
    pub is_used: bool,
}

/// Reads keywords that are settings, each with one value.
pub fn settings_of(keywords: &Table) -> Result<Settings> {
    let mut settings = Settings::default();
    for sweep in Sweep::read_all::<SweptSettings>(keywords, &Place::default())? {
        ensure!(!sweep.is_swept, "`{}` takes one value here, and cannot be swept", sweep.key);
        settings.overlay(&sweep.values[0]);
    }
    Ok(settings)
}

/// The number of tasks, if each case has at most a thousand steps.
pub(crate) fn task_count(experiment: &Experiment) -> usize {
    experiment.cases.len()
        * experiment
            .contenders()
            .iter()
            .map(|contender| contender.predictor.tasks())
            .sum::<usize>()
            .max(1)
}

impl Draft {
    /// An experiment from flags.
    pub fn new(kind: &'static Kind, contenders: Vec<Contender>, settings: Settings) -> Self {
        let models = contenders.into_iter().map(ModelSweep::from).collect();
        Self {
            kind,
            models,
            fixed: settings,
            sweeps: Vec::new(),
            resources: Resources::default(),
            place: Place::default(),
        }
    }

    /// An experiment from keywords, which are those of a spec's `[experiments.NAME]` but for the data.
    pub fn from_keywords(keywords: Table, resources: &Resources) -> Result<Self> {
        let spec: ExperimentSpec = Place::default().parse(&keywords.into())?;
        ensure!(
            spec.datasets.is_none(),
            "`datasets` has no effect here, where the contacts are given"
        );
        Self::from_spec(&spec, &[], &MoreModels::default(), resources, &Place::default())
    }

    /// A spec's experiment, which takes the `common` settings unless it has its own.
    pub(crate) fn from_spec(
        spec: &ExperimentSpec,
        common: &[Sweep<Settings>],
        more_models: &MoreModels<'_>,
        resources: &Resources,
        place: &Place,
    ) -> Result<Self> {
        let Some(kind) = kind_named(spec.kind.as_deref()) else {
            let name = spec.kind.as_deref().unwrap_or_default();
            let known: Vec<_> = KINDS.iter().map(|kind| kind.name).collect();
            bail!(
                place.at("kind").error(format!(
                    "there is no kind `{name}`; the kinds are {}",
                    known.join(", ")
                ))
            );
        };
        let is_replaced = |key: &str| {
            [key].into_iter().chain(Settings::rival(key)).any(|key| spec.settings.contains_key(key))
        };
        let mut sweeps: Vec<_> =
            common.iter().filter(|sweep| !is_replaced(&sweep.key)).cloned().collect();
        sweeps.extend(Sweep::read_all::<ExperimentSpec>(&spec.settings, place)?);
        let models =
            models::read_all(kind, &spec.models, spec.strategies.as_ref(), more_models, place)?;
        Ok(Self {
            kind,
            models,
            fixed: Settings::default(),
            sweeps,
            resources: resources.clone(),
            place: place.clone(),
        })
    }

    /// Adds a model after the others.
    pub fn add(&mut self, contender: Contender) {
        self.models.push(contender.into());
    }

    /// The experiment on one data set. A setting that it does not read is refused.
    pub fn on(&self, name: &str, dataset: Arc<Dataset>) -> Result<Experiment> {
        let (experiment, given) = self.expand(name, &[dataset], MAX_TASKS)?;
        let idle_flags = self
            .fixed
            .keys()
            .into_iter()
            .map(|key| key.name)
            .filter(|name| !experiment.cases[0].used.has(name));
        let idle_keywords =
            given.into_iter().filter(|given| !given.is_used).map(|given| given.sweep.key);
        match idle_flags.chain(idle_keywords).next() {
            Some(name) => bail!(Settings::why_idle(&name)),
            None => Ok(experiment),
        }
    }

    /// Expands it, unless that would make more tasks than there is `room` for. Settings that no
    /// case reads are left out, and it is for the caller to refuse them.
    pub(crate) fn expand(
        &self,
        name: &str,
        datasets: &[Arc<Dataset>],
        room: usize,
    ) -> Result<(Experiment, Vec<Given>)> {
        let refuse_beyond_room = |tasks: f64| {
            let total = tasks + (MAX_TASKS - room) as f64;
            let cause = || {
                format!(
                    "this sweep makes {total} tasks, more than the limit of {MAX_TASKS}; use fewer values or split it"
                )
            };
            if tasks > room as f64 { Err(self.place.error(cause())) } else { Ok(()) }
        };
        let per_case = self.models.iter().map(ModelSweep::tasks).sum::<f64>().max(1.0);
        refuse_beyond_room(datasets.len() as f64 * size(&self.sweeps) * per_case)?;
        let contenders = self.contenders()?;
        let mut cases = self.cases(&self.sweeps, datasets, &contenders)?;
        let read: IndexSet<String> =
            cases.iter().flat_map(|case| case.used.keys()).map(|key| key.name).collect();
        let (used, idle): (Vec<_>, Vec<_>) =
            self.sweeps.iter().cloned().partition(|sweep| read.contains(&sweep.key));
        if idle.iter().any(|sweep| sweep.is_swept) {
            cases = self.cases(&used, datasets, &contenders)?;
        }
        let experiment = Experiment::new(name, cases);
        // Some values need more tasks than the default does.
        refuse_beyond_room(task_count(&experiment) as f64)?;
        let given = self
            .sweeps
            .iter()
            .map(|sweep| Given { sweep: sweep.clone(), is_used: read.contains(&sweep.key) });
        Ok((experiment, given.collect()))
    }

    fn contenders(&self) -> Result<Arc<[Contender]>> {
        let mut by_keys = IndexMap::new();
        for model in &self.models {
            for mut contender in model.contenders(&self.resources)? {
                let mut named = IndexSet::new();
                contender.strategies.retain(|strategy| named.insert(strategy.name));
                if *by_keys
                    .entry(format!("{:?}", contender.keys()))
                    .or_insert_with(|| contender.clone())
                    != contender
                {
                    bail!(
                        model
                            .place
                            .error("an earlier model has the same name; give this one a `label`")
                    );
                }
            }
        }
        Ok(by_keys.into_values().collect())
    }

    fn cases(
        &self,
        sweeps: &[Sweep<Settings>],
        datasets: &[Arc<Dataset>],
        contenders: &Arc<[Contender]>,
    ) -> Result<Vec<Case>> {
        let swept: Vec<&str> =
            sweeps.iter().filter(|sweep| sweep.is_swept).map(|sweep| sweep.key.as_str()).collect();
        let (mut cases, points) = (Vec::new(), combinations(sweeps));
        for (dataset, point) in
            datasets.iter().flat_map(|dataset| points.iter().map(move |point| (dataset, point)))
        {
            let mut settings = self.fixed.clone();
            point.iter().for_each(|one| settings.overlay(one));
            cases.push(Case::new(
                self.kind,
                dataset.clone(),
                &settings,
                &swept,
                contenders.clone(),
            )?);
        }
        Ok(cases)
    }
}
