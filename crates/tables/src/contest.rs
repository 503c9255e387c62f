use anyhow::Result;
use indexmap::IndexMap;
use polars::prelude::DataFrame;
use serde::{Deserialize, Serialize};

use crate::{Better, ResultTable, Role, frame};

/// Cells of a table that compete for being the best.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contest {
    /// One column, or one per model where models are columns.
    columns: Vec<String>,
    /// Rows compete if they agree on these keys.
    within: Vec<String>,
    better: Better,
    /// A gain or a ratio must beat this, or else the baseline is the best.
    neutral: Option<f64>,
}

impl Contest {
    /// The contests of a table. Its columns of one measure compete if `models_are_columns`.
    pub(crate) fn all_of(table: &ResultTable, models_are_columns: bool) -> Result<Vec<Self>> {
        let mut within = table.keys_of(&[Role::Dataset, Role::Setting, Role::Detail]);
        // Where there is only one model, its settings compete.
        if !models_are_columns
            && frame::groups(&table.frame, &within)?.len() == table.frame.height()
        {
            within = table.keys_of(&[Role::Dataset, Role::Detail]);
        }
        let mut contests = IndexMap::<&str, Self>::new();
        for measure in
            table.measures.iter().filter(|measure| frame::has(&table.frame, &measure.name))
        {
            if let Some(better) = measure.better {
                let new = || Self {
                    columns: Vec::new(),
                    within: within.clone(),
                    better,
                    neutral: measure.neutral,
                };
                let name = if models_are_columns { &measure.label } else { &measure.name };
                contests.entry(name).or_insert_with(new).columns.push(measure.name.to_string());
            }
        }
        Ok(contests.into_values().collect())
    }

    /// The row and the column of each winner. Cells that all tie have none.
    pub(crate) fn winners(&self, table: &DataFrame) -> Result<Vec<(usize, &str)>> {
        let sign = if self.better == Better::Higher { 1.0 } else { -1.0 };
        let columns: Vec<_> = self
            .columns
            .iter()
            .map(|name| (name.as_str(), frame::cells_or_missing(table, name)))
            .collect();
        let mut winners = Vec::new();
        for rows in frame::groups(table, &self.within)? {
            let cells = rows.iter().flat_map(|&row| {
                columns.iter().map(move |(name, cells)| ((row, *name), &cells[row]))
            });
            let merits: Vec<_> =
                cells.filter_map(|(place, cell)| Some((place, sign * cell.number()?))).collect();
            let all = || {
                merits
                    .iter()
                    .map(|&(_, merit)| merit)
                    .chain(self.neutral.map(|neutral| sign * neutral))
            };
            let best = all().fold(f64::MIN, f64::max);
            if all().any(|merit| merit < best) {
                winners.extend(
                    merits.iter().filter(|&&(_, merit)| merit == best).map(|&(place, _)| place),
                );
            }
        }
        Ok(winners)
    }
}
