//! What a kind of experiment must provide.

use std::sync::Arc;

use anyhow::Result;
use indexmap::IndexSet;
use linkcast_tables::{Key, Measure, Row, TableBuilder};

use crate::queue::{Requests, describe};
use crate::{Contender, Reader};

/// Reads the settings that a kind has.
type Prepare = fn(&mut Reader<'_>, Arc<[Contender]>) -> Arc<dyn Procedure>;

/// A kind of experiment. [`KINDS`](crate::kinds::KINDS) lists them.
#[derive(Debug)]
pub struct Kind {
    /// Its name in specs.
    pub name: &'static str,
    /// What it measures.
    pub summary: &'static str,
    /// Whether it compares models.
    pub models: Models,
    /// Whether those models have strategies.
    pub has_strategies: bool,
    /// The figure that it gets where a spec shows nothing of it.
    pub figure: UsualFigure,
    pub(crate) prepare: Prepare,
}

/// Whether a kind of experiment compares models.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Models {
    /// It takes none.
    None,
    /// They join forecasts of its own.
    Optional,
    /// It needs one.
    Needed,
}

/// The figure that suits a kind of experiment.
#[derive(Clone, Copy, Debug)]
pub enum UsualFigure {
    /// No figure.
    None,
    /// A drawing of links.
    Network,
    /// Curves on a logarithmic axis.
    Curves {
        /// The column along that axis.
        x: &'static str,
        /// The measures.
        y: &'static [&'static Measure],
    },
    /// These measures against whatever is swept.
    Comparison(&'static [&'static Measure]),
}

/// The columns of one of an experiment's tables, after the keys of its data, settings and models.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// What follows the experiment's name in the table's. The main table has nothing.
    pub suffix: &'static str,
    /// Further keys.
    pub keys: &'static [&'static str],
    /// The measures.
    pub measures: Vec<Measure>,
    /// Those of them that a terminal leaves out.
    pub details: Vec<Measure>,
}

impl Layout {
    pub(crate) fn new(
        suffix: &'static str,
        keys: &'static [&'static str],
        measures: &[&Measure],
    ) -> Self {
        Self { suffix, keys, ..Self::default() }.and(measures.iter().copied())
    }

    pub(crate) fn and<'a>(mut self, measures: impl IntoIterator<Item = &'a Measure>) -> Self {
        self.measures.extend(measures.into_iter().cloned());
        self
    }

    pub(crate) fn and_details<'a>(
        mut self,
        measures: impl IntoIterator<Item = &'a Measure> + Clone,
    ) -> Self {
        self.details.extend(measures.clone().into_iter().cloned());
        self.and(measures)
    }
}

/// The settings of one case, as its kind has them.
pub(crate) trait Procedure: Send + Sync {
    /// Its tables, the main one first.
    fn layouts(&self) -> Vec<Layout>;

    /// Queues its tasks.
    fn queue(&self, requests: &mut Requests<'_>) -> Result<Box<dyn Pending>>;
}

/// A case whose tasks are queued.
pub(crate) trait Pending: Send + Sync {
    /// Writes its rows, once the tasks have run. What failed gets none.
    fn tabulate(&self, sheets: &mut Sheets<'_>);
}

/// Where one case writes its rows.
pub(crate) struct Sheets<'a> {
    /// The keys of the case, which begin each row.
    pub keys: &'a [Key],
    /// By suffix. Tables that nothing uses are not here.
    pub tables: &'a mut Vec<(&'static str, TableBuilder)>,
    pub notes: &'a mut IndexSet<String>,
}

impl Sheets<'_> {
    /// Whether anything uses this table.
    pub fn wants(&self, suffix: &str) -> bool {
        self.tables.iter().any(|(name, _)| *name == suffix)
    }

    /// Begins a row of a table that is wanted, as the main one always is.
    pub fn row(&mut self, suffix: &str, keys: &[Key]) -> Row<'_> {
        let table =
            self.tables.iter_mut().find_map(|(name, table)| (*name == suffix).then_some(table));
        table.expect("the table is wanted").row(self.keys.iter().chain(keys))
    }

    /// Notes something that a reader of one model's rows should know.
    pub fn note(&mut self, model: &[Key], text: &str) {
        self.notes.insert(format!("{}: {text}", describe(&[self.keys, model].concat())));
    }
}
