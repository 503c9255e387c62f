//! Reads each data set of a plan once, and bins it in every way that the plan asks for.

use std::sync::Arc;

use linkcast_io::{Binning, Locations, Recording, Source};
use linkcast_network::synthetic;

use crate::executor::in_parallel;
use crate::plan::{Dataset, Job, Provider};
use crate::{Data, Plan, Watch};

pub struct Sources {
    /// By the data set's place in the plan, and binning.
    loaded: Vec<(usize, Binning, Arc<Data>)>,
    pub missing: Vec<String>,
}

fn binning(plan: &Plan, job: &Job) -> Binning {
    job.settings.binning(&plan.datasets[job.dataset].binning)
}

/// The binnings of each data set, in the order of the plan.
fn wanted(plan: &Plan) -> Vec<(usize, Vec<Binning>)> {
    let mut wanted: Vec<_> = (0..plan.datasets.len()).map(|at| (at, Vec::new())).collect();
    for job in plan.jobs() {
        let (own, binning) = (&mut wanted[job.dataset].1, binning(plan, job));
        if !own.contains(&binning) {
            own.push(binning);
        }
    }
    wanted
}

fn read(
    dataset: &Dataset,
    locations: &Locations,
    watch: &dyn Watch,
) -> linkcast_io::Result<Recording> {
    match &dataset.provider {
        Provider::Catalog(entry) => {
            entry.obtain(locations, &|transfer| watch.download(&entry.name, transfer))
        }
        Provider::File(path, options) => {
            let recording = Recording::read(&Source::at(path.clone())?, options)?;
            recording
                .notes
                .iter()
                .for_each(|note| watch.warn(&format!("{}: {note}", recording.name)));
            Ok(recording)
        }
        Provider::Synthetic(size) => Ok(Recording::of(
            &dataset.name,
            &synthetic::network(size.people, size.steps, size.seed),
        )),
    }
}

impl Sources {
    pub fn load(plan: &Plan, locations: &Locations, watch: &dyn Watch) -> Self {
        let load = |(at, binnings): &(usize, Vec<Binning>)| {
            let dataset = &plan.datasets[*at];
            let recording = match read(dataset, locations, watch) {
                Ok(recording) => recording,
                Err(error) => return vec![Err(error)],
            };
            let bin = |(binning, recording): (&Binning, Recording)| {
                let mut data = Data::new(&dataset.name, recording.into_network(binning)?.network);
                if let Provider::Catalog(entry) = &dataset.provider {
                    data.entry = Some(entry.clone());
                }
                Ok((*at, binning.clone(), Arc::new(data)))
            };
            binnings.iter().zip(std::iter::repeat_n(recording, binnings.len())).map(bin).collect()
        };
        let mut sources = Self { loaded: Vec::new(), missing: Vec::new() };
        for outcome in in_parallel(&wanted(plan), load).into_iter().flatten() {
            match outcome {
                Ok(loaded) => sources.loaded.push(loaded),
                Err(error) => sources.missing.push(error.0),
            }
        }
        sources
    }

    pub fn given(plan: &Plan, data: &Arc<Data>) -> Self {
        let all = wanted(plan)
            .into_iter()
            .flat_map(|(at, binnings)| binnings.into_iter().map(move |b| (at, b, data.clone())));
        Self { loaded: all.collect(), missing: Vec::new() }
    }

    pub fn of(&self, plan: &Plan, job: &Job) -> Option<&Arc<Data>> {
        let binning = binning(plan, job);
        self.loaded
            .iter()
            .find(|entry| entry.0 == job.dataset && entry.1 == binning)
            .map(|entry| &entry.2)
    }

    /// Each data set in its first binning, and the messages about those that are missing.
    pub fn into_parts(mut self) -> (Vec<(usize, Arc<Data>)>, Vec<String>) {
        self.loaded.dedup_by_key(|entry| entry.0);
        (self.loaded.into_iter().map(|entry| (entry.0, entry.2)).collect(), self.missing)
    }
}
