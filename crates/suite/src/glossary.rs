use indexmap::IndexMap;
use linkcast_engine::Layout;
use linkcast_engine::kinds::all_layouts;
use linkcast_tables::{Measure, ResultTable};

/// The measures in these tables and in leaderboards of them, each once.
pub(crate) fn measures_of(layouts: impl IntoIterator<Item = Layout>) -> Vec<Measure> {
    let mut by_name = IndexMap::new();
    for measure in layouts.into_iter().flat_map(|layout| layout.measures) {
        by_name.entry(measure.name.clone()).or_insert(measure);
    }
    by_name.into_values().chain(ResultTable::leaderboard_measures().map(Clone::clone)).collect()
}

/// Every measure that a result table can hold.
pub fn all_measures() -> Vec<Measure> {
    measures_of(all_layouts())
}
