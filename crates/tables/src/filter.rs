use anyhow::Result;
use indexmap::IndexMap;
use polars::prelude::{
    BooleanChunked, ChunkCompareEq, ChunkCompareIneq, ChunkFillNullValue, ChunkFull, Column,
    DataFrame, DataType,
};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Cell;

/// Picks the rows that meet a condition on each named column.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
pub struct Filter(pub IndexMap<String, Condition>);

/// A value, a list of values, or bounds.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a value, a list of values, or a table of min, max and not")]
pub enum Condition {
    /// This value.
    Is(Cell),
    /// Any of these.
    Among(Vec<Cell>),
    /// Whatever meets all the bounds.
    Within(Bounds),
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bounds {
    min: Option<f64>,
    max: Option<f64>,
    not: Option<Box<Condition>>,
}

fn everywhere(value: bool, rows: usize) -> BooleanChunked {
    BooleanChunked::full("".into(), value, rows)
}

impl Condition {
    /// The values that it names as wanted.
    pub fn named(&self) -> &[Cell] {
        match self {
            Self::Is(value) => std::slice::from_ref(value),
            Self::Among(values) => values,
            Self::Within(_) => &[],
        }
    }

    fn mask(&self, column: &Column) -> Result<BooleanChunked> {
        let numbers = column.cast(&DataType::Float64)?;
        let numbers = numbers.f64()?;
        let Self::Within(Bounds { min, max, not }) = self else {
            let mut mask = everywhere(false, column.len());
            for value in self.named() {
                mask = mask
                    | match (value, value.number(), column.str()) {
                        (Cell::Missing, ..) => column.is_null(),
                        // A name such as 2024.10 is not the name 2024.1.
                        (Cell::Text(text), _, Ok(texts)) => texts.equal_missing(text.as_str()),
                        (_, Some(number), _) => numbers.equal_missing(number),
                        _ => column
                            .cast(&DataType::String)?
                            .str()?
                            .equal_missing(value.to_string().as_str()),
                    };
            }
            return Ok(mask);
        };
        let mut mask = everywhere(true, column.len());
        for within in
            [min.map(|min| numbers.gt_eq(min)), max.map(|max| numbers.lt_eq(max))].iter().flatten()
        {
            mask = mask & within.fill_null_with_values(false)?;
        }
        Ok(if let Some(not) = not { mask & !not.mask(column)? } else { mask })
    }
}

impl Filter {
    /// The filter that picks one value of one column.
    pub fn equal(column: &str, value: Cell) -> Self {
        Self(IndexMap::from([(column.into(), Condition::Is(value))]))
    }

    /// Whether it has a condition on this column.
    pub fn mentions(&self, column: &str) -> bool {
        self.0.contains_key(column)
    }

    /// Which rows pass.
    pub(crate) fn mask(&self, frame: &DataFrame) -> Result<BooleanChunked> {
        let mut mask = everywhere(true, frame.height());
        for (column, condition) in &self.0 {
            mask = mask & condition.mask(frame.column(column)?)?;
        }
        Ok(mask)
    }
}
