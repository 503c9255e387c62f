//! What a results folder keeps so that it can be compared with another.

use indexmap::{IndexMap, IndexSet};
use linkcast_tables::{Blocks, ResultTable};
use serde::{Deserialize, Serialize};

/// The file that holds a folder's [`Samples`], by experiment.
pub const SAMPLES: &str = "samples.json";

/// Each setting and parameter of an experiment, with its values.
pub type Values = IndexMap<String, IndexSet<String>>;

/// What lies behind an experiment's main table.
#[derive(Default, Serialize, Deserialize)]
pub struct Samples {
    pub settings: Values,
    /// For each measure with an interval, one series per row. Gains follow from them.
    pub series: IndexMap<String, Vec<Option<Blocks>>>,
}

impl Samples {
    pub fn of(table: &ResultTable, settings: Values) -> Self {
        let measures = table
            .measures
            .iter()
            .filter(|measure| measure.has_interval && measure.neutral.is_none());
        let series = |name: &str| {
            (0..table.frame.height())
                .map(|row| table.blocks(name, row).map(Blocks::rounded))
                .collect()
        };
        Self {
            settings,
            series: measures
                .map(|measure| (measure.name.to_string(), series(&measure.name)))
                .collect(),
        }
    }
}
