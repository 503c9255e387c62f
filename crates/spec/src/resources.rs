use std::sync::Arc;

use linkcast_engine::Dataset;
use linkcast_io::Catalog;

/// What the names in a spec can refer to.
#[derive(Clone, Default)]
pub struct Resources {
    /// The public data sets.
    pub catalog: Catalog,
    /// Data sets that have been read already. A spec that describes one of them gets it as it is.
    pub loaded: Vec<Arc<Dataset>>,
}
