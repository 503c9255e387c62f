use std::sync::Arc;

use anyhow::Result;
use indexmap::IndexMap;
use polars::prelude::{BooleanChunked, ChunkFull, DataFrame};

use crate::{Blocks, Cell, Filter, Measure, frame};

/// Stored numbers have this many significant digits.
const STORED_DIGITS: usize = 6;

/// A tidy table of results.
#[derive(Clone, Debug)]
pub struct ResultTable {
    /// The keys, then the measures.
    pub frame: DataFrame,
    /// The columns that tell its rows apart.
    pub keys: Vec<KeyColumn>,
    /// What the other columns are.
    pub measures: Vec<Measure>,
    /// For each measure with an interval, the series behind each row's estimate.
    pub(crate) blocks: IndexMap<String, Vec<Option<Arc<Blocks>>>>,
}

/// A column that tells rows apart.
#[derive(Clone, Debug, PartialEq)]
pub struct KeyColumn {
    /// Its name.
    pub name: String,
    /// What its values are.
    pub role: Role,
}

/// What the values of a key are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The names of data sets.
    Dataset,
    /// Those of a setting.
    Setting,
    /// What tells competitors apart: the model, one of its parameters, or the strategy.
    Model,
    /// Whatever gives one model several rows, such as the gap.
    Detail,
}

impl KeyColumn {
    /// A key of this name.
    pub fn new(name: impl Into<String>, role: Role) -> Self {
        Self { name: name.into(), role }
    }
}

impl ResultTable {
    /// The names of the keys that have one of these roles.
    pub fn keys_of(&self, roles: &[Role]) -> Vec<String> {
        let chosen = self.keys.iter().filter(|key| roles.contains(&key.role));
        chosen.map(|key| key.name.clone()).collect()
    }

    /// Whether a column is a key.
    pub fn is_key(&self, column: &str) -> bool {
        self.keys.iter().any(|key| key.name == column)
    }

    /// The declaration of a column, if it is a measure.
    pub fn measure(&self, column: &str) -> Option<&Measure> {
        self.measures.iter().find(|measure| measure.name == column)
    }

    /// The series behind one estimate.
    pub fn blocks(&self, column: &str, row: usize) -> Option<&Blocks> {
        self.blocks.get(column)?[row].as_deref()
    }

    /// The rows that pass a filter.
    pub fn filter(&self, filter: &Filter) -> Result<Self> {
        if filter.0.is_empty() { Ok(self.clone()) } else { self.masked(&filter.mask(&self.frame)?) }
    }

    /// The rows that have a value in at least one of these columns.
    pub fn with_any_of(&self, columns: &[String]) -> Result<Self> {
        let mut mask = BooleanChunked::full("".into(), false, self.frame.height());
        for column in columns {
            mask = mask | self.frame.column(column)?.is_not_null();
        }
        self.masked(&mask)
    }

    fn masked(&self, mask: &BooleanChunked) -> Result<Self> {
        let mut blocks = self.blocks.clone();
        for series in blocks.values_mut() {
            let mut passes = mask.iter();
            series.retain(|_| passes.next() == Some(Some(true)));
        }
        Ok(Self {
            frame: self.frame.filter(mask)?,
            keys: self.keys.clone(),
            measures: self.measures.clone(),
            blocks,
        })
    }

    /// The table with another frame, whose rows need not be the same ones.
    pub fn with_frame(&self, frame: DataFrame) -> Self {
        let keys = self.keys.iter().filter(|key| frame::has(&frame, &key.name)).cloned().collect();
        Self { frame, keys, measures: self.measures.clone(), blocks: IndexMap::new() }
    }

    /// The keys beyond `used` that are needed to tell the rows apart.
    pub fn further_keys(&self, used: &[String]) -> Result<Vec<String>> {
        let mut columns: Vec<String> =
            indexmap::IndexSet::<_>::from_iter(used.to_vec()).into_iter().collect();
        let first_further = columns.len();
        let mut known = frame::groups(&self.frame, &columns)?.len();
        for key in self.keys.iter().filter(|key| !used.contains(&key.name)) {
            if known == self.frame.height() {
                break;
            }
            columns.push(key.name.clone());
            let now = frame::groups(&self.frame, &columns)?.len();
            if now == known {
                columns.pop();
            }
            known = now;
        }
        Ok(columns.split_off(first_further))
    }

    /// The frame as it is stored: what was computed is rounded, and what the user gave is not.
    pub fn rounded(&self) -> Result<DataFrame> {
        let (mut rounded, given) =
            (self.frame.clone(), self.keys_of(&[Role::Setting, Role::Model]));
        for column in self.frame.columns().iter().filter(|column| column.dtype().is_float()) {
            if !given.iter().any(|key| key == column.name().as_str()) {
                let cells: Vec<Cell> = frame::cells_in(column)
                    .iter()
                    .map(|cell| cell.rounded(STORED_DIGITS))
                    .collect();
                rounded.with_column(frame::column(column.name(), &cells))?;
            }
        }
        Ok(rounded)
    }
}
