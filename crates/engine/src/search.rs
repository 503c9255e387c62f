//! The search for a model's penalty: a stage of its own, before the tasks that use it.

use anyhow::Result;
use linkcast_models::{AlphaSearch, Area, ModelSpec, Ranks, Walk};
use linkcast_network::{Network, Protocol, evenly_spaced};
use linkcast_tables::Measure;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::evaluation::cut_into_tasks;
use crate::task::{Running, Stage, Task};
use crate::{Data, Predictor, Viewpoint};

pub static CHOSEN_ALPHA: Measure =
    Measure::new("chosen_alpha", "Chosen α", "The Lasso's penalty, as its search settled it.");

/// Searches usually end about here.
const USUAL_END: f64 = 3e-4;
/// Each task starts cold, which costs as much as several targets.
const TASKS_PER_TRIAL: usize = 4;

#[derive(Clone, Serialize)]
pub struct Search {
    #[serde(serialize_with = "as_text")]
    model: ModelSpec,
    #[serde(skip)]
    rule: AlphaSearch,
    scoring: Scoring,
}

/// Where and how a penalty is scored.
#[derive(Clone, Serialize)]
struct Scoring {
    protocol: Protocol,
    window: usize,
    seed: u64,
    area: Area,
    targets: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Found {
    pub alpha: f64,
    /// In the order in which they were scored.
    pub tried: Vec<Tried>,
}

#[derive(Serialize, Deserialize)]
pub struct Tried {
    pub alpha: f64,
    pub aupr: f64,
}

fn as_text<S: serde::Serializer>(model: &ModelSpec, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(model)
}

impl Search {
    /// The search that a model needs before it is evaluated from step `first` on, if any.
    ///
    /// Under the paper's protocol it scores the evaluation's own steps. Under past-only it scores
    /// the second half of those before them.
    pub fn of(
        predictor: &Predictor,
        viewpoint: &Viewpoint,
        area: Area,
        network: &Network,
        window: usize,
        first: usize,
    ) -> Option<Self> {
        let (model, Viewpoint { protocol, seed, .. }) = (predictor.built_in()?, *viewpoint);
        let rule = model.recipe().search()?;
        let steps = match protocol {
            Protocol::Paper => first..network.step_count(),
            Protocol::PastOnly => first.max(2) / 2..first.max(2),
        };
        let contacts_per_step =
            network.snapshots().during(steps.clone()).len() as f64 / steps.len() as f64;
        let targets =
            evenly_spaced(steps.start, steps.end - 1, rule.target_count(contacts_per_step));
        let scoring = Scoring { protocol, window: window.min(steps.start), seed, area, targets };
        Some(Self { model: model.clone(), rule, scoring })
    }

    fn trials(&self, alpha: f64) -> Result<Vec<Trial>> {
        let model = self.model.with_alpha(alpha)?;
        let trial = |targets: &[usize]| Trial {
            model: model.clone(),
            scoring: Scoring { targets: targets.into(), ..self.scoring.clone() },
        };
        Ok(cut_into_tasks(&self.scoring.targets, TASKS_PER_TRIAL).map(trial).collect())
    }
}

impl Task for Search {
    type Output = Found;
    const STAGE: Stage = Stage::Search;

    fn describe(&self) -> String {
        "alpha search".into()
    }

    fn cost(&self, data: &Data) -> f64 {
        let usual = AlphaSearch::grid().take_while(|&alpha| alpha > USUAL_END);
        usual
            .filter_map(|alpha| self.trials(alpha).ok())
            .flatten()
            .map(|trial| trial.cost(data))
            .sum()
    }

    fn run(&self, data: &Data, running: &Running<'_>) -> Result<Found> {
        let mut tried = Vec::new();
        let alpha = self.rule.run(|alpha| {
            let trials = self.trials(alpha)?;
            let scores: Vec<_> = trials
                .par_iter()
                .map(|trial| running.runner.run(trial, data))
                .collect::<Result<_>>()?;
            let scores: Vec<f64> =
                scores.into_iter().flatten().filter(|aupr| !aupr.is_nan()).collect();
            let aupr = scores.iter().sum::<f64>() / scores.len() as f64;
            tried.push(Tried { alpha, aupr });
            anyhow::Ok(aupr)
        })?;
        Ok(Found { alpha, tried })
    }
}

/// One penalty on some of the search's targets. It is cached, so that a search resumes.
#[derive(Serialize)]
struct Trial {
    #[serde(serialize_with = "as_text")]
    model: ModelSpec,
    scoring: Scoring,
}

impl Task for Trial {
    /// The AUPR of each target.
    type Output = Vec<f64>;

    fn describe(&self) -> String {
        self.model.to_string()
    }

    fn cost(&self, data: &Data) -> f64 {
        Predictor::BuiltIn(self.model.clone()).cost(data, self.scoring.window)
            * self.scoring.targets.len() as f64
    }

    fn run(&self, data: &Data, running: &Running<'_>) -> Result<Vec<f64>> {
        let Scoring { protocol, window, seed, area, ref targets } = self.scoring;
        let (network, mut ranks) = (data.under(protocol), Ranks::default());
        let mut walk = Walk::new(network, self.model.build(window, seed)?, window);
        let score = |&target: &usize| {
            walk.advance_to(target)?;
            running.tick(targets.len())?;
            Ok(ranks.area(area, walk.tendencies(1), network.snapshot(target)))
        };
        targets.iter().map(score).collect()
    }
}
