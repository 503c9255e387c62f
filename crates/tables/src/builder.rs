use std::sync::Arc;

use anyhow::Result;
use indexmap::IndexMap;

use crate::{
    BLOCKS, Blocks, Cell, Estimate, KeyColumn, Measure, RANGE, ResultTable, bounds_of, frame,
};

/// The value of one key column.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    /// The column.
    pub name: String,
    /// The value.
    pub value: Cell,
}

impl Key {
    /// A key with this value.
    pub fn new(name: impl Into<String>, value: impl Into<Cell>) -> Self {
        Self { name: name.into(), value: value.into() }
    }
}

/// Gathers the rows of a [`ResultTable`].
pub struct TableBuilder {
    keys: Vec<KeyColumn>,
    measures: Vec<Measure>,
    columns: IndexMap<String, Vec<Cell>>,
    blocks: IndexMap<String, Vec<Option<Arc<Blocks>>>>,
}

/// The newest row of a [`TableBuilder`]. Cells that are not set are missing.
pub struct Row<'a>(&'a mut TableBuilder);

impl TableBuilder {
    /// A table without rows. A key displaces a measure of the same name, as when `targets` is swept.
    pub fn new(keys: Vec<KeyColumn>, mut measures: Vec<Measure>) -> Self {
        measures.retain(|measure| keys.iter().all(|key| key.name != measure.name));
        let names = keys
            .iter()
            .map(|key| key.name.clone())
            .chain(measures.iter().flat_map(Measure::columns));
        let estimated = measures.iter().filter(|measure| measure.has_interval);
        Self {
            columns: names.map(|name| (name, Vec::new())).collect(),
            blocks: estimated.map(|measure| (measure.name.to_string(), Vec::new())).collect(),
            keys,
            measures,
        }
    }

    /// Begins a row with these keys.
    pub fn row<'k>(&mut self, keys: impl IntoIterator<Item = &'k Key>) -> Row<'_> {
        self.columns.values_mut().for_each(|cells| cells.push(Cell::Missing));
        self.blocks.values_mut().for_each(|series| series.push(None));
        let mut row = Row(self);
        keys.into_iter().for_each(|key| row.put(&key.name, key.value.clone()));
        row
    }

    /// The table.
    pub fn finish(self) -> Result<ResultTable> {
        let Self { keys, measures, columns, blocks } = self;
        Ok(ResultTable { frame: frame::from_columns(columns)?, keys, measures, blocks })
    }
}

impl Row<'_> {
    /// Fills a cell, unless it has a value already.
    pub(crate) fn put(&mut self, column: &str, value: Cell) {
        let cell = self.0.columns.get_mut(column).and_then(|cells| cells.last_mut());
        let cell = cell.unwrap_or_else(|| panic!("the table does not declare `{column}`"));
        if cell.is_missing() {
            *cell = value;
        }
    }

    /// Sets one more key.
    pub fn key(&mut self, name: &str, value: impl Into<Cell>) -> &mut Self {
        self.put(name, value.into());
        self
    }

    /// Sets a measure.
    pub fn set(&mut self, measure: &Measure, value: impl Into<Cell>) -> &mut Self {
        self.key(&measure.name, value)
    }

    /// Sets a measure and its range from a series. The row's first one also sets [`BLOCKS`] and [`RANGE`].
    pub fn estimate(&mut self, measure: &Measure, series: impl Into<Option<Blocks>>) -> &mut Self {
        if let Some(series) = series.into() {
            self.set_estimate(measure, series.estimate());
            if let Some(kept) = self.0.blocks.get_mut(&*measure.name).and_then(|all| all.last_mut())
            {
                *kept = Some(series.into());
            }
        }
        self
    }

    /// The same from an estimate that has no series behind it.
    pub fn set_estimate(&mut self, measure: &Measure, estimate: Estimate) -> &mut Self {
        let [low, high] = bounds_of(&measure.name);
        self.set(measure, estimate.mean).key(&low, estimate.low).key(&high, estimate.high);
        self.set(&BLOCKS, estimate.blocks).set(&RANGE, estimate.kind.name())
    }
}
