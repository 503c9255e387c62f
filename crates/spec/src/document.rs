//! The spec format. These types are also the source of its JSON Schema.

use std::path::PathBuf;

use indexmap::IndexMap;
use linkcast_engine::Synthetic;
use linkcast_figures::{Plot, one_or_many};
use linkcast_io::{Duration, ReadOptions};
use linkcast_tables::{Filter, View};
use schemars::JsonSchema;
use serde::Deserialize;
use toml::{Table, Value};

use crate::Claim;
use crate::schema::{self as parts, SweptSettings};

/// The schema as JSON text.
pub fn schema() -> String {
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    format!("{:#}\n", generator.into_root_schema_for::<Spec>().as_value())
}

/// A linkcast spec: data sets, experiments on them, and the tables, figures and claims to make.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(transform = parts::closed)]
pub struct Spec {
    /// The version of the spec format: 1.
    pub format: Option<u32>,
    /// Specs to build on, relative to this one. Tables merge key by key; all else is replaced.
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(schema_with = "parts::strings")]
    pub extends: Vec<String>,
    /// The heading of this spec's part of the report.
    pub title: String,
    /// The text below that heading.
    pub description: String,
    /// The heading of the whole report, when several specs run together.
    pub report: String,
    /// Names from the catalog, or tables that describe a file.
    #[schemars(with = "Vec<DatasetEntry>")]
    pub datasets: Vec<Value>,
    /// Models to add to every experiment that has any, after its own.
    #[schemars(schema_with = "parts::models")]
    pub more_models: Vec<Value>,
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
    #[schemars(with = "SweptSettings")]
    pub settings: Table,
}

/// One measurement, made for every combination of its data sets, models and swept values.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(transform = parts::closed)]
pub struct ExperimentSpec {
    /// What is measured; short-term by default.
    #[schemars(schema_with = "parts::kinds")]
    pub kind: Option<String>,
    /// Data sets for this experiment, in place of the spec's.
    #[schemars(with = "Vec<DatasetEntry>")]
    pub datasets: Option<Vec<Value>>,
    /// Models, as `"sd:tau=1"` or `{ name = "sd", tau = [0.1, 1] }`. The first is the baseline.
    #[schemars(schema_with = "parts::models")]
    pub models: Vec<Value>,
    /// Long-term strategies; `repeated` by default.
    #[schemars(schema_with = "parts::strategies")]
    pub strategies: Option<Value>,
    /// Settings for this experiment.
    #[serde(flatten)]
    #[schemars(with = "SweptSettings")]
    pub settings: Table,
}

/// A name from the catalog, or a table.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes the schema")]
enum DatasetEntry {
    Name(String),
    Table(Box<DatasetSpec>),
}

/// A data set that is not just a name from the catalog.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(transform = parts::closed)]
pub struct DatasetSpec {
    /// Its name in tables; without `path` or `synthetic`, a name from the catalog.
    pub name: Option<String>,
    /// A contact file, relative to the spec.
    pub path: Option<PathBuf>,
    /// A generated network.
    pub synthetic: Option<Synthetic>,
    /// The width of a step. Without one, each distinct time is a step.
    pub bin: Option<Duration>,
    /// Whether bins start at multiples of their width instead of at the earliest time.
    pub align_bins: bool,
    /// Whether steps without contacts are kept.
    pub keep_empty: bool,
    /// The kind of contact, for the table of data sets.
    pub contact: Option<String>,
    /// Where it was recorded, for the same table.
    pub place: Option<String>,
    /// The local hour of the day at time 0, for accuracy by hour.
    pub hour_at_zero: Option<f64>,
    /// How to read the file.
    #[serde(flatten)]
    #[schemars(with = "ReadOptions")]
    pub reading: Table,
}

/// A table made from a result table.
#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(transform = parts::closed)]
pub struct TableSpec {
    /// The result table.
    pub from: String,
    /// Another result table, whose columns are added to the rows with the same keys.
    pub with: Option<String>,
    /// The heading.
    #[serde(default)]
    pub title: String,
    /// What it shows. A setting or a parameter in braces, such as {sd.tau}, becomes its value.
    #[serde(default)]
    pub caption: String,
    /// What to show of it.
    #[serde(flatten)]
    #[schemars(with = "View")]
    pub view: Table,
}

/// A figure drawn from a result table.
#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(transform = parts::closed)]
pub struct FigureSpec {
    /// The result table.
    pub from: String,
    /// The rows to draw.
    #[serde(default, rename = "where")]
    pub filter: Filter,
    /// The heading.
    #[serde(default)]
    pub title: String,
    /// What it shows. A setting or a parameter in braces, such as {sd.tau}, becomes its value.
    #[serde(default)]
    pub caption: String,
    /// How to draw it.
    #[serde(flatten)]
    #[schemars(with = "Plot")]
    pub plot: Table,
}
