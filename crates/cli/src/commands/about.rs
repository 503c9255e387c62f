use anyhow::Result;
use linkcast_engine::measures::MEASURES;
use linkcast_models::registry::MODELS;
use linkcast_rollout::STRATEGIES;
use serde::Serialize;

use crate::print;

#[derive(Serialize)]
struct ListedModel {
    name: &'static str,
    summary: &'static str,
    parameters: Vec<ListedParameter>,
}

#[derive(Serialize)]
struct ListedParameter {
    name: &'static str,
    default: String,
    help: &'static str,
    values: String,
}

pub fn models(as_json: bool) -> Result<()> {
    let listed = MODELS.iter().map(|entry| {
        let mut recipe = (entry.recipe)();
        let parameters = recipe.parameters().into_iter();
        let parameters = parameters.map(|each| ListedParameter {
            name: each.name,
            default: each.value,
            help: each.help,
            values: each.domain,
        });
        ListedModel { name: entry.name, summary: entry.summary, parameters: parameters.collect() }
    });
    if as_json {
        return print::json(&listed.collect::<Vec<_>>());
    }
    let mut models = Vec::new();
    for ListedModel { name, summary, parameters } in listed {
        models.push(vec![name.into(), summary.into()]);
        let line = |ListedParameter { name, default, help, values }| {
            vec![String::new(), format!("  {name}={default}: {help} ({values})")]
        };
        models.extend(parameters.into_iter().map(line));
    }
    let strategies: Vec<_> = STRATEGIES
        .iter()
        .map(|strategy| vec![strategy.name.into(), strategy.summary.into()])
        .collect();
    let measures: Vec<_> = MEASURES
        .iter()
        .map(|each| vec![each.measure.name.to_string(), each.measure.meaning.to_string()])
        .collect();
    let [models, strategies, measures] =
        [models, strategies, measures].map(|rows| print::aligned(&rows));
    print::out(format_args!(
        "{models}\nWrite a model as sd or scd:tau=1,alpha=1e-5.\n\nStrategies\n{strategies}\nMeasures\n{measures}"
    ))
}
