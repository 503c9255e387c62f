use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use linkcast_tables::ResultTable;

use crate::Data;

/// The results of a study.
pub struct Outcome {
    /// Each experiment's main table, and those of its others that were wanted, by name.
    pub tables: IndexMap<String, ResultTable>,
    /// The data sets that could be had, each in the first binning that was used.
    pub data: Vec<Arc<Data>>,
    /// One message for each that could not.
    pub missing: Vec<String>,
    /// One message for each model or case that failed. The tables hold all the others.
    pub failures: Vec<String>,
    /// What a reader of the tables should know, such as that a model fell back on a simpler one.
    pub notes: Vec<String>,
    /// The number of tasks that were computed.
    pub computed: usize,
    /// The number of tasks that came from the cache.
    pub cached: usize,
}

impl Outcome {
    /// A result table: an experiment's own, or one of its details such as `NAME_gaps`.
    pub fn table(&self, name: &str) -> Result<&ResultTable> {
        self.tables.get(name).with_context(|| format!("there is no result table `{name}`"))
    }

    /// Whether every data set was had and every task finished.
    pub fn is_complete(&self) -> bool {
        self.missing.is_empty() && self.failures.is_empty()
    }

    /// Fails with every message unless the outcome is complete.
    pub fn ensure_complete(&self) -> Result<()> {
        ensure!(self.is_complete(), "{}", [&self.missing[..], &self.failures].concat().join("\n"));
        Ok(())
    }
}
