//! Statements that a spec asks to have judged.

use linkcast_tables::Filter;
use schemars::JsonSchema;
use serde::Deserialize;

/// The tables of the verdicts by data set, of each claim's weakest check, and of every check.
pub const CLAIM_TABLES: [&str; 3] = ["claims_grid", "claims", "claims_checks"];

/// A statement, which is judged on each data set and then as a whole.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    /// The statement.
    pub text: String,
    /// The comparisons that it comes down to. It holds on a data set if they all do.
    pub checks: Vec<Check>,
    /// Whether it says "usually", and so needs to hold on only five data sets in seven.
    #[serde(default)]
    pub hedged: bool,
    /// Whether the report's opening sentences spell it out, whatever its verdict.
    #[serde(default)]
    pub headline: bool,
    /// What a reader of the verdict should know.
    #[serde(default)]
    pub note: String,
    /// Further checks, whose count is shown beside the verdict and does not change it.
    pub aside: Option<Aside>,
}

/// Checks that only inform.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Aside {
    /// What they check, as the start of a sentence that ends in their count.
    pub text: String,
    /// The comparisons.
    pub checks: Vec<Check>,
}

impl Claim {
    /// Its own checks and those of its aside.
    pub fn all_checks(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().chain(self.aside.iter().flat_map(|aside| &aside.checks))
    }
}

impl Check {
    /// The right side's result table.
    pub fn right_table(&self) -> &str {
        self.b_from.as_ref().unwrap_or(&self.from)
    }

    /// The right side's column.
    pub fn right_value(&self) -> &str {
        self.b_value.as_ref().unwrap_or(&self.value)
    }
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
    /// A key to average each side over before they are compared.
    pub mean_over: Option<String>,
    /// The margin of `close` and `no-worse`, or the limit of `below` and `above`.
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
    /// `a` is above the margin.
    Above,
    /// Spearman's rho over the `per` groups is positive. Undecided, whatever its sign, unless its exact p is below 0.05.
    Correlates,
}
