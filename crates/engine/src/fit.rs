//! A model and the steps at which one task fits it.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use linkcast_models::{Area, Walk};
use linkcast_network::Protocol;
use serde::Serialize;

use crate::evaluation::{Steps, cut_into_tasks};
use crate::queue::{Requests, Ticket};
use crate::search::{Found, Search};
use crate::task::{Runner, Task};
use crate::{Contender, Data, Predictor, Setup, Viewpoint, Watch};

#[derive(Serialize)]
pub struct Fit {
    predictor: Predictor,
    /// Of what an outside model reads for this data set.
    digest: String,
    search: Option<Ticket<Search>>,
    protocol: Protocol,
    window: usize,
    pub seed: u64,
    pub steps: Vec<usize>,
}

/// The queued tasks of one model.
pub struct Tickets<T: Task> {
    pub contender: Contender,
    search: Option<Ticket<Search>>,
    tasks: Vec<Ticket<T>>,
}

impl<T: Task> Tickets<T> {
    /// Queues each model's search, and then one task for each run of its steps. A model that cannot
    /// be run leaves `None` in its place.
    pub fn queue(
        requests: &mut Requests<'_>,
        contenders: &Arc<[Contender]>,
        viewpoint: &Viewpoint,
        steps: &Steps,
        area: Area,
        task: impl Fn(Fit, &Contender) -> T,
    ) -> Vec<Option<Self>> {
        let (Steps { window, sampled }, Viewpoint { protocol, seed, .. }) = (steps, *viewpoint);
        let queue_one = |requests: &mut Requests<'_>, contender: &Contender| {
            let predictor = &contender.predictor;
            predictor.built_in().map(|model| model.check_window(*window)).transpose()?;
            let digest = predictor.digest_on(&requests.data.description)?;
            let search =
                Search::of(predictor, viewpoint, area, &requests.data.network, *window, sampled[0]);
            let search = search.map(|search| requests.add(search, None));
            let add = |steps: &[usize]| {
                let fit = Fit {
                    predictor: predictor.clone(),
                    digest: digest.clone(),
                    search: search.clone(),
                    protocol,
                    window: *window,
                    seed,
                    steps: steps.into(),
                };
                requests.add(task(fit, contender), search.as_ref().map(Ticket::place))
            };
            // An outside model may keep state from one step to the next, so it gets them all.
            let tasks = match predictor {
                Predictor::BuiltIn(_) => {
                    cut_into_tasks(sampled, predictor.tasks()).map(add).collect()
                }
                Predictor::Outside(_) => [&sampled[..]].map(add).into(),
            };
            Ok(Self { contender: contender.clone(), search, tasks })
        };
        let queue = |contender: &Contender| {
            requests.on_behalf_of(&contender.keys(), |requests| queue_one(requests, contender))
        };
        contenders.iter().map(queue).collect()
    }

    /// The outputs in the order of their steps, unless a task failed.
    pub fn outputs(&self) -> Option<Vec<&T::Output>> {
        Ticket::outputs(&self.tasks)
    }

    /// What its search found, if it had one.
    pub fn found(&self) -> Option<&Found> {
        self.search.as_ref()?.output()
    }
}

impl Fit {
    pub fn describe(&self) -> String {
        format!("steps {} to {}", self.steps[0], self.steps[self.steps.len() - 1])
    }

    pub fn is_outside(&self) -> bool {
        self.predictor.built_in().is_none()
    }

    /// A rough cost of fitting at one step, in microseconds.
    pub fn step_cost(&self, data: &Data) -> f64 {
        self.settled().as_ref().unwrap_or(&self.predictor).cost(data, self.window)
    }

    /// The model, before its first step.
    pub fn walk<'a>(&self, data: &'a Data) -> Result<Walk<'a>> {
        let network = data.under(self.protocol);
        let model = match self.settled()? {
            Predictor::BuiltIn(model) => model.build(self.window, self.seed)?,
            Predictor::Outside(model) => {
                let Self { window, seed, ref steps, .. } = *self;
                model.build(Setup { dataset: &data.description, network, window, seed, steps })?
            }
        };
        Ok(Walk::new(network, model, self.window))
    }

    fn settled(&self) -> Result<Predictor> {
        let found =
            self.search.as_ref().map(|search| search.output().context("its search has not run"));
        settled(&self.predictor, found.transpose()?)
    }
}

fn settled(predictor: &Predictor, found: Option<&Found>) -> Result<Predictor> {
    Ok(match predictor.built_in().zip(found) {
        Some((model, found)) => Predictor::BuiltIn(model.with_alpha(found.alpha)?),
        None => predictor.clone(),
    })
}

/// A model that is fitted on the window before `step`, which is at most T.
pub fn fitted_at<'a>(
    predictor: &Predictor,
    viewpoint: &Viewpoint,
    data: &'a Data,
    step: usize,
    watch: &dyn Watch,
) -> Result<Walk<'a>> {
    let (Viewpoint { protocol, seed, .. }, total) = (*viewpoint, data.network.step_count());
    ensure!(step <= total, "step {step} is past the data, which has {total} steps");
    let window = viewpoint.window(&data.network, step)?;
    let evaluated_from = match protocol {
        Protocol::Paper => (total / 2).max(window).min(total - 1),
        Protocol::PastOnly => step,
    };
    let search =
        Search::of(predictor, viewpoint, Area::default(), &data.network, window, evaluated_from);
    let found = search.map(|search| Runner::new(None, watch).run(&search, data)).transpose()?;
    let predictor = settled(predictor, found.as_ref())?;
    let mut walk = Fit {
        predictor,
        digest: String::new(),
        search: None,
        protocol,
        window,
        seed,
        steps: vec![step],
    }
    .walk(data)?;
    walk.advance_to(step)?;
    Ok(walk)
}
