use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

/// How a table is drawn. Columns named `Y_low` and `Y_high` become error bars or bands for `Y`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Plot {
    /// The kind of plot.
    pub kind: Kind,
    /// The column along the horizontal axis.
    pub x: String,
    /// The column along the vertical axis; several give one panel each.
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany")]
    pub y: Vec<String>,
    /// The column that colours tell apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub series: Option<String>,
    /// The column that dashes or marker shapes tell apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub style: Option<String>,
    /// The column that gives one panel per value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub panels: Option<String>,
    /// The scale of the horizontal axis.
    pub x_scale: Scale,
    /// The scale of the vertical axis.
    pub y_scale: Scale,
}

/// The kinds of plot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Curves, with bands or error bars.
    #[default]
    Lines,
    /// Markers.
    Points,
    /// Grouped bars, one group per value of `x`.
    Bars,
    /// Links drawn from (`x`, `y`) to the same columns ending in `_end`, without axes.
    Network,
}

/// The scale of an axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    /// Equal differences are equally long.
    #[default]
    Linear,
    /// Equal ratios are equally long. Values at or below zero are left out.
    Log,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

/// Reads a list of strings, or a single string as a list of one.
pub fn one_or_many<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    Ok(match OneOrMany::deserialize(input)? {
        OneOrMany::One(name) => vec![name],
        OneOrMany::Many(names) => names,
    })
}

impl Plot {
    /// The columns that tell curves and panels apart, each with the key that names it.
    pub fn groupings(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let named = [("panels", &self.panels), ("series", &self.series), ("style", &self.style)];
        named.into_iter().filter_map(|(key, column)| Some((key, column.as_deref()?)))
    }
}
