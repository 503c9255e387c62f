//! A table that a spec cuts from a result table.
//!
//! A key that the spec does not mention but that tells its rows apart, such as one swept by
//! `--set`, is added, so that different results are never shown as one.

use anyhow::Result;
use indexmap::{IndexMap, IndexSet};
use polars::prelude::DataFrame;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    BLOCKS, Cell, Contest, Filter, Measure, RANGE, ResultTable, Role, bounds_of, frame, reshape,
};

/// Which rows and columns to show, and in what shape.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct View {
    /// The rows to take.
    #[serde(rename = "where")]
    pub filter: Filter,
    /// The columns to take, with their ranges; all by default.
    pub columns: Vec<String>,
    /// Rows of outside values, added to the rows that agree on the keys they share.
    pub published: Vec<IndexMap<String, Cell>>,
    /// A key to average over. Ratios get the geometric mean.
    pub mean_over: Option<String>,
    /// A column to sort by, best first, among the rows that differ only in model and strategy.
    pub sort: Option<String>,
    /// A key whose values become columns.
    pub across: Option<String>,
    /// A measure by which to rank the models across the data sets, with mean rank, wins and mean gain.
    pub leaderboard: Option<String>,
}

impl View {
    /// The view of a table, to which the further columns of another may be joined.
    pub fn of(&self, source: &ResultTable, with: Option<&ResultTable>) -> Result<ResultTable> {
        let mut table = source.filter(&self.filter)?;
        if let Some(other) = with {
            table.join(&other.frame, &other.measures)?;
        }
        if !self.published.is_empty() {
            table.join(&frame::from_rows(self.published.clone())?, &[])?;
        }
        if let Some(column) = &self.leaderboard {
            let columns = [
                table.keys_of(&[Role::Model]),
                table.leaderboard_columns(column),
                self.columns.clone(),
            ]
            .concat();
            let (mean_over, sort) =
                (Some("dataset".into()), self.sort.clone().or(Some(column.clone())));
            return Self { columns, mean_over, sort, ..Self::default() }
                .of(&table.with_places(column)?, None);
        }
        let reshaped: Vec<String> = self.mean_over.iter().chain(&self.across).cloned().collect();
        let listed =
            if self.columns.is_empty() { frame::names(&table.frame) } else { self.columns.clone() };
        let listed: IndexSet<String> =
            listed.into_iter().filter(|column| !reshaped.contains(column)).collect();
        let (mut keys, values): (Vec<_>, Vec<_>) =
            listed.into_iter().partition(|column| table.is_key(column));
        keys.extend(table.further_keys(&[&keys[..], &reshaped].concat())?);

        if self.mean_over.is_some() {
            table = table.mean_by(&keys.iter().chain(&self.across).cloned().collect::<Vec<_>>())?;
        }
        if let Some(column) = &self.sort {
            table = table.with_frame(reshape::ranked(&table, column)?);
        }
        if table.frame.height() == 0 || (self.columns.is_empty() && reshaped.is_empty()) {
            return Ok(table);
        }
        self.shaped(&table, &keys, &values)
    }

    /// Which cells of its result compete, given the table that it was cut from.
    pub fn contests(&self, source: &ResultTable, result: &ResultTable) -> Result<Vec<Contest>> {
        let of_models = source.keys_of(&[Role::Model]);
        Contest::all_of(result, self.across.as_ref().is_some_and(|key| of_models.contains(key)))
    }

    fn shaped(
        &self,
        table: &ResultTable,
        keys: &[String],
        values: &[String],
    ) -> Result<ResultTable> {
        let with_range =
            |column: &String| table.measure(column).map_or(vec![column.clone()], Measure::columns);
        let columns: IndexSet<String> = values.iter().flat_map(with_range).collect();
        let columns = Vec::from_iter(columns);
        let shown = values.iter().filter_map(|column| table.measure(column));
        let mut shaped = match &self.across {
            None => table.with_frame(table.frame.select(keys.iter().chain(&columns))?),
            Some(across) => {
                // With a single measure, the level alone names its column.
                let only = values.first().filter(|first| columns == with_range(first));
                let rename = |level: &Cell, column: &str| match only {
                    Some(measure) => format!("{level}{}", &column[measure.len()..]),
                    None => format!("{level}_{column}"),
                };
                let mut wide =
                    table.with_frame(reshape::pivot(&table.frame, keys, across, &columns, rename)?);
                for level in frame::cells(
                    &reshape::first_rows(&table.frame, std::slice::from_ref(across))?,
                    across,
                )? {
                    let renamed = |measure: &Measure| Measure {
                        name: rename(&level, &measure.name).into(),
                        ..measure.clone()
                    };
                    wide.measures.extend(shown.clone().map(renamed));
                }
                wide
            }
        };
        // These say whether a range is an interval or a spread.
        let has_ranges =
            values.iter().any(|column| frame::has(&table.frame, &bounds_of(column)[0]));
        let firsts = reshape::first_rows(&table.frame, keys)?;
        for explainer in
            [Some(&BLOCKS), self.mean_over.as_ref().map(|_| &RANGE)].into_iter().flatten()
        {
            if let Ok(column) = firsts.column(&explainer.name)
                && has_ranges
            {
                shaped.frame.with_column(column.clone())?;
            }
        }
        Ok(shaped)
    }
}

impl ResultTable {
    /// Adds another frame's further columns to the rows that agree with it on the keys they share.
    fn join(&mut self, other: &DataFrame, declared: &[Measure]) -> Result<()> {
        let shared =
            self.keys.iter().map(|key| key.name.clone()).filter(|key| frame::has(other, key));
        let joined = reshape::left_join(&self.frame, other, &shared.collect::<Vec<_>>())?;
        for name in frame::names(&joined).split_off(self.frame.width()) {
            let is_covered = self.measures.iter().any(|measure| measure.columns().contains(&name));
            let undeclared = || Measure {
                name: name.clone().into(),
                label: name.clone().into(),
                ..Measure::new("", "", "")
            };
            if !is_covered {
                self.measures.push(
                    declared
                        .iter()
                        .find(|measure| measure.name == name)
                        .cloned()
                        .unwrap_or_else(undeclared),
                );
            }
        }
        self.frame = joined;
        Ok(())
    }
}
