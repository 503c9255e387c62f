use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use linkcast_engine::{Dataset, OutsideModel};
use linkcast_io::Catalog;
use linkcast_tables::Key;

/// What the names in a spec can refer to.
#[derive(Clone, Default)]
pub struct Resources {
    /// The public data sets.
    pub catalog: Catalog,
    /// Data sets that have been read already. A spec that describes one of them gets it as it is.
    pub loaded: Vec<Arc<Dataset>>,
    /// The way to Python, where linkcast runs inside it.
    pub python: Option<LoadPython>,
}

/// Makes a model of a class in a Python file, with these keyword arguments.
pub type LoadPython =
    fn(file: &Path, class: &str, arguments: &[Key]) -> Result<Arc<dyn OutsideModel>>;
