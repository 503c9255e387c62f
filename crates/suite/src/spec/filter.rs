use anyhow::Result;
use indexmap::IndexMap;
use linkcast_io::{Table, Value};
use schemars::JsonSchema;
use serde::Deserialize;

/// Picks the rows that meet a condition on each named column.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
pub struct Filter(pub IndexMap<String, Condition>);

/// A value, a list of values, or bounds.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a value, a list of values, or a table of min, max and not")]
pub enum Condition {
    Is(Value),
    Among(Vec<Value>),
    Within(Bounds),
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bounds {
    min: Option<f64>,
    max: Option<f64>,
    not: Option<Box<Condition>>,
}

impl Condition {
    /// The values that it names as wanted.
    pub fn named(&self) -> &[Value] {
        match self {
            Self::Is(value) => std::slice::from_ref(value),
            Self::Among(values) => values,
            Self::Within(_) => &[],
        }
    }

    fn holds(&self, cell: &Value) -> bool {
        let Self::Within(Bounds { min, max, not }) = self else {
            return self.named().iter().any(|value| {
                value == cell || value.number().is_some_and(|n| cell.number() == Some(n))
            });
        };
        let number = cell.number().unwrap_or(f64::NAN);
        min.is_none_or(|min| number >= min)
            && max.is_none_or(|max| number <= max)
            && not.as_ref().is_none_or(|not| !not.holds(cell))
    }
}

impl Filter {
    /// Adds the condition that a column has this value.
    pub fn require(&mut self, column: &str, value: &Value) {
        self.0.insert(column.into(), Condition::Is(value.clone()));
    }

    /// The numbers of the rows that pass.
    pub fn rows(&self, table: &Table) -> Result<Vec<usize>> {
        let conditions: Vec<_> = self
            .0
            .iter()
            .map(|(name, condition)| Ok((table.column(name)?, condition)))
            .collect::<Result<_>>()?;
        let passes = |&row: &usize| {
            conditions.iter().all(|(at, condition)| condition.holds(&table.rows()[row][*at]))
        };
        Ok((0..table.rows().len()).filter(passes).collect())
    }
}
