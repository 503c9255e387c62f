//! The spec format. These types are also the source of its JSON Schema.

mod filter;
mod origin;
mod outputs;
mod overrides;
mod schema;
mod settings;
mod source;
mod sweep;

use std::path::PathBuf;

use indexmap::IndexMap;
use linkcast_figures::one_or_many;
use linkcast_io::ReadOptions;
use schemars::JsonSchema;
use serde::Deserialize;

pub use filter::Filter;
pub use origin::{Origin, Place};
pub use outputs::{Check, Claim, FigureSpec, TableSpec, Test};
pub use overrides::Override;
pub use schema::schema;
pub use settings::{BINNING, Settings, Spread};
pub use source::SpecSource;
pub use sweep::{Sweep, combinations};

pub type Json = serde_json::Value;
pub type Map = serde_json::Map<String, Json>;

/// A linkcast spec: data sets, experiments on them, and the tables, figures and claims to make.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Spec {
    /// The version of the spec format: 1.
    pub format: Option<u32>,
    /// Specs to build on, relative to this one. Tables merge key by key; all else is replaced.
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(schema_with = "schema::strings")]
    pub extends: Vec<String>,
    /// The heading of this spec's part of the report.
    pub title: String,
    /// The text below that heading.
    pub description: String,
    /// The heading of the whole report, when several specs run together.
    pub report: String,
    /// Names from the catalog, or tables that describe a file.
    #[schemars(schema_with = "schema::datasets")]
    pub datasets: Vec<Json>,
    /// What figures and pages call a column or a value.
    pub labels: IndexMap<String, String>,
    /// The experiments, by name. Each gives a table of that name.
    pub experiments: IndexMap<String, ExperimentSpec>,
    /// Tables to make from the results, by file name.
    pub tables: IndexMap<String, TableSpec>,
    /// Figures to draw from the results, by file name.
    pub figures: IndexMap<String, FigureSpec>,
    /// Claims to judge from the results, by name.
    pub claims: IndexMap<String, Claim>,
    /// Settings for all experiments.
    #[serde(flatten)]
    #[schemars(with = "schema::Swept<Settings>")]
    pub settings: Map,
}

/// One measurement, made for every combination of its data sets, models and swept values.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ExperimentSpec {
    /// What is measured.
    pub kind: Kind,
    /// Data sets for this experiment, in place of the spec's.
    #[schemars(schema_with = "schema::datasets")]
    pub datasets: Option<Vec<Json>>,
    /// Models, as `"sd:tau=1"` or `{ name = "sd", tau = [0.1, 1] }`. The first is the baseline.
    #[schemars(schema_with = "schema::models")]
    pub models: Vec<Json>,
    /// Long-term strategies; `repeated` by default.
    #[schemars(schema_with = "schema::strategies")]
    pub strategies: Option<Json>,
    /// Settings for this experiment.
    #[serde(flatten)]
    #[schemars(with = "schema::Swept<Settings>")]
    pub settings: Map,
}

/// What an experiment measures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// AUPR one step ahead.
    #[default]
    ShortTerm,
    /// Recall, inter-event times and spreading over a horizon.
    LongTerm,
    /// Autocorrelation and Jaccard similarity against lag.
    Memory,
    /// Sizes and clustering.
    Describe,
    /// The neighbourhood of one link, for drawing.
    Ego,
}

/// A data set that is not just a name from the catalog.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct DatasetSpec {
    /// Its name in tables; without `path` or `synthetic`, a name from the catalog.
    pub name: Option<String>,
    /// A contact file, relative to the spec.
    pub path: Option<PathBuf>,
    /// A generated network.
    pub synthetic: Option<Synthetic>,
    /// How to read the file, and its `bin`, `align_bins` and `keep_empty`.
    #[serde(flatten)]
    #[schemars(with = "ReadOptions")]
    pub options: Map,
}

/// A seeded synthetic network of 20 s steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Synthetic {
    /// The number of people.
    pub people: u32,
    /// The number of steps, some of which may be empty.
    pub steps: usize,
    /// The seed.
    #[serde(default)]
    pub seed: u64,
}
