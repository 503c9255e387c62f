//! The values that an experiment really runs with, for captions and for comparing two runs.

use indexmap::{IndexMap, IndexSet};
use linkcast_engine::Experiment;

/// Each setting, and each parameter as `MODEL.PARAMETER`, with its values. Defaults are included.
pub fn values_of<'a>(
    experiments: impl IntoIterator<Item = &'a Experiment>,
) -> IndexMap<String, IndexSet<String>> {
    let mut values = IndexMap::<String, IndexSet<String>>::new();
    let mut add = |name: String, value: String| _ = values.entry(name).or_default().insert(value);
    for experiment in experiments {
        for case in &experiment.cases {
            case.used.keys().into_iter().for_each(|key| add(key.name, key.value.to_string()));
        }
        for contender in experiment.contenders() {
            let model = &contender.label;
            match contender.predictor.built_in() {
                Some(built_in) => built_in
                    .values()
                    .iter()
                    .for_each(|each| add(format!("{model}.{}", each.name), each.value.clone())),
                None => contender
                    .parameters
                    .iter()
                    .for_each(|key| add(format!("{model}.{}", key.name), key.value.to_string())),
            }
        }
    }
    values
}

/// The text with each `{name}` replaced by those values. Other braces stay as they are.
pub fn fill_in<'a>(text: &mut String, experiments: impl IntoIterator<Item = &'a Experiment>) {
    if text.contains('{') {
        for (name, values) in values_of(experiments) {
            *text = text.replace(&format!("{{{name}}}"), &Vec::from_iter(values).join(", "));
        }
    }
}
