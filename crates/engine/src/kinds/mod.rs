//! One module per kind of experiment, and the list of them.

mod backtest;
mod describe;
mod ego;
mod long_term;
mod memory;
mod mixing;
mod rhythm;
mod short_term;

use std::sync::{Arc, LazyLock};

use linkcast_models::registry::MODELS;
use linkcast_tables::Measure;

pub use backtest::BACKTEST;
pub use long_term::{LONG_TERM, REAL};
pub use memory::MEMORY;
pub use short_term::{Breakdown, SHORT_TERM};

use crate::measures::MEASURES;
use crate::{Contender, Kind, Layout, Reader, Settings};

/// Every kind of experiment. The first is the default.
pub static KINDS: &[&Kind] = &[
    &SHORT_TERM,
    &LONG_TERM,
    &BACKTEST,
    &MEMORY,
    &rhythm::RHYTHM,
    &mixing::MIXING,
    &describe::DESCRIBE,
    &ego::EGO,
];

/// Whether any kind's tables can have a column of this name, apart from those of settings and parameters.
pub fn is_column(name: &str) -> bool {
    static COLUMNS: LazyLock<Vec<String>> = LazyLock::new(|| {
        let of = |layout: &Layout| {
            Vec::from_iter(
                layout
                    .keys
                    .iter()
                    .map(|&key| key.into())
                    .chain(layout.measures.iter().flat_map(Measure::columns)),
            )
        };
        all_layouts().iter().flat_map(of).chain(["dataset".into(), "model".into()]).collect()
    });
    COLUMNS.iter().any(|column| column == name)
}

/// The layouts of every kind's tables, with every measure and every fitted value.
pub fn all_layouts() -> Vec<Layout> {
    let contenders: Arc<[Contender]> =
        MODELS.iter().filter_map(|entry| Contender::built_in(entry.name).ok()).collect();
    let settings = Settings { measures: Some(MEASURES.into()), ..Settings::default() };
    let of = |kind: &&Kind| {
        Reader::new(&settings)
            .map(|mut reader| (kind.prepare)(&mut reader, contenders.clone()).layouts())
    };
    KINDS.iter().flat_map(of).flatten().collect()
}
