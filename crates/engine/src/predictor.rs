use std::fmt::Debug;
use std::sync::Arc;

use anyhow::Result;
use linkcast_models::{FittedValue, Model, ModelSpec, Workload};
use linkcast_network::Network;
use linkcast_rollout::{REPEATED, Strategy};
use linkcast_tables::Key;
use serde::{Serialize, Serializer};

use crate::{Data, Description};

/// A model that is not in the registry, such as a Python class or a file of predictions.
pub trait OutsideModel: Debug + Send + Sync {
    /// Text that differs between any two models that could give different scores.
    fn identity(&self) -> String;

    /// A digest of whatever else decides its scores on one data set, for the cache.
    fn digest_on(&self, _dataset: &Description) -> Result<String> {
        Ok(String::new())
    }

    /// The model, before its first step.
    fn build(&self, setup: Setup<'_>) -> Result<Box<dyn Model>>;
}

/// What an [`OutsideModel`] is built for.
pub struct Setup<'a> {
    /// The data set.
    pub dataset: &'a Description,
    /// Its network as the protocol numbers it, for naming links and steps. Its future must not be passed on.
    pub network: &'a Network,
    /// L.
    pub window: usize,
    /// The setting `seed`.
    pub seed: u64,
    /// The steps at which the model will be fitted.
    pub steps: &'a [usize],
}

/// Where a model comes from.
#[derive(Clone, Debug)]
pub enum Predictor {
    /// From the registry.
    BuiltIn(ModelSpec),
    /// From anywhere else.
    Outside(Arc<dyn OutsideModel>),
}

impl Predictor {
    /// The registry's model, if it is one.
    pub fn built_in(&self) -> Option<&ModelSpec> {
        match self {
            Self::BuiltIn(model) => Some(model),
            Self::Outside(_) => None,
        }
    }

    /// A digest of what else decides an outside model's scores on a data set.
    pub(crate) fn digest_on(&self, dataset: &Description) -> Result<String> {
        match self {
            Self::BuiltIn(_) => Ok(String::new()),
            Self::Outside(model) => model.digest_on(dataset),
        }
    }

    /// The values that it learns and reports.
    pub fn fitted(&self) -> &'static [FittedValue] {
        self.built_in().map_or(&[], |model| model.entry().fitted)
    }

    /// The number of tasks that a thousand targets are cut into.
    pub fn tasks(&self) -> usize {
        self.built_in().map_or(1, |model| model.recipe().tasks())
    }

    /// A rough cost of one target, in microseconds.
    pub(crate) fn cost(&self, data: &Data, window: usize) -> f64 {
        const OUTSIDE: f64 = 1000.0;
        let links = data.network.link_count() as f64;
        let workload =
            Workload { links, contacts_per_step: data.contacts_per_step(), window: window as f64 };
        1.0 + self.built_in().map_or(OUTSIDE, |model| model.recipe().cost(workload))
    }

    fn identity(&self) -> String {
        match self {
            Self::BuiltIn(model) => model.to_string(),
            Self::Outside(model) => format!("outside {}", model.identity()),
        }
    }
}

impl PartialEq for Predictor {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Serialize for Predictor {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&self.identity())
    }
}

/// One of the models that an experiment compares.
#[derive(Clone, Debug, PartialEq)]
pub struct Contender {
    /// Its name in tables.
    pub label: String,
    /// The parameters that were given beside that name, which become columns.
    pub parameters: Vec<Key>,
    /// The model.
    pub predictor: Predictor,
    /// Its strategies, in a long-term experiment.
    pub strategies: Vec<Strategy>,
}

impl Contender {
    /// A model under this name, with repeated prediction as its strategy.
    pub fn new(label: impl Into<String>, predictor: Predictor) -> Self {
        Self { label: label.into(), parameters: Vec::new(), predictor, strategies: vec![REPEATED] }
    }

    /// A model of the registry, named as it is typed.
    pub fn built_in(typed: &str) -> Result<Self> {
        Ok(Self::new(typed, Predictor::BuiltIn(typed.parse()?)))
    }

    /// The keys of its rows.
    pub fn keys(&self) -> Vec<Key> {
        [Key::new("model", self.label.as_str())]
            .into_iter()
            .chain(self.parameters.clone())
            .collect()
    }
}
