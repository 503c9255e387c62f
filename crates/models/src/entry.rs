//! What a model declares about itself.

use std::fmt::Debug;

use crate::{AlphaSearch, Model, Parameter};

/// One model of the [registry](crate::registry).
#[derive(Debug)]
pub struct Entry {
    /// The name in specs and commands.
    pub name: &'static str,
    /// The name in figures.
    pub label: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    /// The shortest window it can be fitted on.
    pub min_window: usize,
    /// The fitted values that it reports, in the order of [`Model::fitted`].
    pub fitted: &'static [FittedValue],
    /// Whether its tendencies are calibrated probabilities.
    pub calibrated: bool,
    /// Its parameters, at their defaults.
    pub recipe: fn() -> Box<dyn Recipe>,
    /// Only a model without a recipe needs to give this.
    pub(crate) build: fn(recipe: &dyn Recipe, window: usize, seed: u64) -> Box<dyn Model>,
}

/// What an entry has unless it says otherwise.
pub(crate) const PLAIN: Entry = Entry {
    name: "",
    label: "",
    summary: "",
    min_window: 1,
    fitted: &[],
    calibrated: false,
    recipe: || Box::new(NoParameters),
    build: |recipe, window, seed| recipe.build(window, seed),
};

/// A value that a model learns from the data and reports.
#[derive(Debug)]
pub struct FittedValue {
    /// Its column in tables.
    pub name: &'static str,
    /// Its name in figures.
    pub label: &'static str,
    /// What it is.
    pub meaning: &'static str,
}

/// The sizes that a model's cost depends on.
#[derive(Clone, Copy, Debug)]
pub struct Workload {
    /// M.
    pub links: f64,
    /// The mean over all steps.
    pub contacts_per_step: f64,
    /// L.
    pub window: f64,
}

/// A model's parameters as typed fields, and how to build it from them.
pub trait Recipe: Debug + Send + Sync {
    /// The fields that can be set.
    fn parameters(&mut self) -> Vec<Parameter<'_>>;

    /// The model, for a window of so many steps.
    fn build(&self, window: usize, seed: u64) -> Box<dyn Model>;

    /// The search that must settle its `alpha` before it can be built, if any.
    fn search(&self) -> Option<AlphaSearch> {
        None
    }

    /// The number of tasks that a thousand targets are cut into. Each task starts cold, so only a
    /// costly model gains from several.
    fn tasks(&self) -> usize {
        1
    }

    /// A rough cost of one target, in microseconds.
    fn cost(&self, workload: Workload) -> f64 {
        0.004 * workload.links
    }
}

#[derive(Debug)]
struct NoParameters;

impl Recipe for NoParameters {
    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        Vec::new()
    }

    fn build(&self, _: usize, _: u64) -> Box<dyn Model> {
        unreachable!("an entry gives either its `recipe` or its own `build`")
    }
}
