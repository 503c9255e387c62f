use anyhow::Result;
use indexmap::IndexMap;
use linkcast_engine::kinds::KINDS;
use linkcast_engine::measures::MEASURES;
use linkcast_engine::{Case, Contender, Dataset, Experiment, Settings, Synthetic};
use linkcast_models::registry::MODELS;
use linkcast_tables::Measure;

/// The measures in the tables of these experiments, each once.
pub(crate) fn measures_of(experiments: &[Experiment]) -> Vec<Measure> {
    let mut by_name = IndexMap::new();
    for measure in
        experiments.iter().flat_map(Experiment::layouts).flat_map(|layout| layout.measures)
    {
        by_name.entry(measure.name.clone()).or_insert(measure);
    }
    by_name.into_values().collect()
}

/// Every measure that a result table can hold.
pub fn all_measures() -> Result<Vec<Measure>> {
    // These experiments are never run: they only declare their columns.
    let contenders: Vec<_> =
        MODELS.iter().map(|entry| Contender::built_in(entry.name)).collect::<Result<_>>()?;
    let settings = Settings { measures: Some(MEASURES.into()), ..Settings::default() };
    let experiment = |&kind| {
        let dataset = Dataset::synthetic("", Synthetic { people: 2, steps: 1, seed: 0 });
        Ok(Experiment::new(
            "",
            vec![Case::new(kind, dataset.into(), &settings, &[], contenders.clone().into())?],
        ))
    };
    Ok(measures_of(&KINDS.iter().map(experiment).collect::<Result<Vec<_>>>()?))
}
