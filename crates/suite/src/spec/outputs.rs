use indexmap::IndexMap;
use linkcast_figures::Plot;
use linkcast_io::Value;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Filter, Map};

/// A table made from a result table.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TableSpec {
    /// The result table.
    pub from: String,
    /// The rows to take.
    #[serde(default, rename = "where")]
    pub filter: Filter,
    /// The columns to take, with their intervals; all by default.
    #[serde(default)]
    pub columns: Vec<String>,
    /// Another result table, whose columns are added to the rows with the same keys.
    pub with: Option<String>,
    /// Rows of outside values, added to the rows that agree on the columns they share.
    #[serde(default)]
    pub published: Vec<IndexMap<String, Value>>,
    /// A key to average over. Ratios get the geometric mean.
    pub mean_over: Option<String>,
    /// A column to sort by, highest first, among the rows that differ only in model and strategy.
    pub sort: Option<String>,
    /// A key whose values become columns.
    pub across: Option<String>,
    /// The heading.
    #[serde(default)]
    pub title: String,
    /// What it shows.
    #[serde(default)]
    pub caption: String,
}

/// A figure drawn from a result table.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
pub struct FigureSpec {
    /// The result table.
    pub from: String,
    /// The rows to draw.
    #[serde(default, rename = "where")]
    pub filter: Filter,
    /// The heading.
    #[serde(default)]
    pub title: String,
    /// What it shows.
    #[serde(default)]
    pub caption: String,
    /// How to draw it.
    #[serde(flatten)]
    #[schemars(with = "Plot")]
    pub plot: Map,
}

/// A statement that holds if all its checks hold, and fails if any fails.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    /// The statement.
    pub text: String,
    /// The comparisons that it comes down to.
    pub checks: Vec<Check>,
}

/// Compares every row `a` with every row `b` that has the same values in the `per` columns.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Check {
    /// How they are compared.
    pub test: Test,
    /// The result table.
    pub from: String,
    /// The column to compare.
    pub value: String,
    /// Conditions on both sides.
    #[serde(default, rename = "where")]
    pub filter: Filter,
    /// The rows on the left.
    #[serde(default)]
    pub a: Filter,
    /// The rows on the right.
    #[serde(default)]
    pub b: Filter,
    /// The right side's result table, if it is another.
    pub b_from: Option<String>,
    /// The right side's column, if it is another.
    pub b_value: Option<String>,
    /// The columns that both sides must share; `dataset` by default.
    #[serde(default = "per_dataset")]
    pub per: Vec<String>,
    /// The margin of `close` and `no-worse`, or the limit of `below`.
    #[serde(default = "default_margin")]
    pub margin: f64,
    /// Whether to compare magnitudes.
    #[serde(default)]
    pub absolute: bool,
}

fn per_dataset() -> Vec<String> {
    vec!["dataset".into()]
}

fn default_margin() -> f64 {
    0.01
}

/// A comparison of `a` with `b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Test {
    /// The paired 95% interval of `a - b` lies above zero. Undecided while it includes zero.
    Beats,
    /// `a` is within the margin of `b`.
    Close,
    /// `a` is at most the margin below `b`.
    NoWorse,
    /// `a` is greater than `b`.
    Greater,
    /// `a` is below the margin.
    Below,
    /// Spearman's rho over the `per` groups is positive. Undecided unless its exact p is below 0.05.
    Correlates,
}
