//! Cuts a figure's data from a result table.
//!
//! A key that the plot does not mention but that tells its rows apart, such as one swept by
//! `--set`, is given a role, so that different results are never drawn as one.

use anyhow::Result;
use indexmap::IndexSet;
use linkcast_tables::{BLOCKS, RANGE, ResultTable, bounds_of, frame};

use crate::Plot;
use crate::kind::Axes;

impl Plot {
    /// The rows and columns that it draws, and the plot with a role for every key that they need.
    pub fn select(&self, source: &ResultTable) -> Result<(Self, ResultTable)> {
        let drawn = if self.value.is_some() { self.value.as_slice() } else { &self.y };
        let mut table = source.with_any_of(std::slice::from_ref(&self.x))?.with_any_of(drawn)?;
        let named = self
            .columns()
            .into_iter()
            .filter(|(_, column)| table.is_key(column) || !drawn.iter().any(|y| y == column));
        let named: Vec<String> =
            named.flat_map(|(_, column)| [column.to_owned(), format!("{column}_end")]).collect();
        let named: Vec<String> =
            named.into_iter().filter(|column| frame::has(&table.frame, column)).collect();
        let further = table.further_keys(&[&named[..], self.mean_over.as_slice()].concat())?;
        if self.mean_over.is_some() {
            table = table.mean_by(&Vec::from_iter(IndexSet::<_>::from_iter(
                [&named[..], &further].concat(),
            )))?;
        }
        let plot = self.with_roles_for(further);
        let family = |(_, column): (&str, &str)| {
            [[column.to_owned()].as_slice(), &bounds_of(column), &[format!("{column}_end")]]
                .concat()
        };
        let mut columns: IndexSet<String> = plot.columns().into_iter().flat_map(family).collect();
        if drawn.iter().any(|column| frame::has(&table.frame, &bounds_of(column)[0])) {
            columns.extend([&BLOCKS, &RANGE].map(|measure| measure.name.to_string()));
        }
        columns.retain(|column| frame::has(&table.frame, column));
        Ok((plot, table.with_frame(table.frame.select(columns)?)))
    }

    fn with_roles_for(&self, mut keys: Vec<String>) -> Self {
        let mut plot = self.clone();
        if keys.len() > 1 && keys[0] == "dataset" && plot.panels.is_empty() {
            plot.panels.push(keys.remove(0));
        }
        for role in [&mut plot.series, &mut plot.style] {
            if role.is_none() && !keys.is_empty() && self.kind.axes != Axes::Cells {
                *role = Some(keys.remove(0));
            }
        }
        plot.panels.extend(keys);
        plot
    }
}
