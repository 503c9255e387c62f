//! The entries of an experiment's `models`.

use anyhow::{Result, bail};
use linkcast_engine::{Contender, Kind, Models, Settings};
use linkcast_rollout::{REPEATED, Strategy};
use linkcast_tables::{Cell, Key};
use toml::{Table, Value};

use crate::Resources;
use crate::model_source::{ModelSource, usual_label};
use crate::origin::Place;
use crate::sweep::{Sweep, combinations, size};

/// One model, with the values of the parameters that are given beside its name.
pub struct ModelSweep {
    label: String,
    source: ModelSource,
    strategies: Vec<Strategy>,
    parameters: Vec<Sweep<Cell>>,
    pub place: Place,
}

impl From<Contender> for ModelSweep {
    fn from(Contender { label, predictor, strategies, .. }: Contender) -> Self {
        Self {
            label,
            source: ModelSource::Ready(predictor),
            strategies,
            parameters: Vec::new(),
            place: Place::default(),
        }
    }
}

/// The entries of a spec's `more_models`, which follow those of each experiment.
#[derive(Default)]
pub struct MoreModels<'a> {
    pub entries: &'a [Value],
    pub place: Place,
}

/// Reads the `models` and `strategies` of the experiment at `place`.
pub fn read_all(
    kind: &Kind,
    models: &[Value],
    strategies: Option<&Value>,
    more: &MoreModels<'_>,
    place: &Place,
) -> Result<Vec<ModelSweep>> {
    match (kind.models, models) {
        (Models::Needed, []) => {
            bail!(place.at("models").error(r#"name the models, as in models = ["sd", "scd"]"#))
        }
        (Models::None, [_, ..]) => {
            bail!(place.at("models").error("this `kind` of experiment takes no models"))
        }
        _ => {}
    }
    let usual = read_strategies(kind, strategies, place)?;
    if usual.is_some() && models.iter().all(|model| model.get("strategies").is_some()) {
        bail!(
            place
                .at("strategies")
                .error("`strategies` has no effect here, where no model lacks its own")
        );
    }
    let usual = usual.unwrap_or(vec![REPEATED]);
    let listed = models.iter().enumerate().map(|(at, model)| (model, place.at("models").at(at)));
    // An entry for every experiment joins those that can run it.
    let fits = |entry: &Value| {
        !models.is_empty()
            && if kind.has_strategies {
                entry.get("predictions").is_none()
            } else {
                entry.get("strategies").is_none()
            }
    };
    let added = more
        .entries
        .iter()
        .enumerate()
        .filter(|(_, model)| fits(model))
        .map(|(at, model)| (model, more.place.at(at)));
    listed.chain(added).map(|(model, place)| ModelSweep::read(kind, model, place, &usual)).collect()
}

fn read_strategies(
    kind: &Kind,
    listed: Option<&Value>,
    place: &Place,
) -> Result<Option<Vec<Strategy>>> {
    let Some(listed) = listed else { return Ok(None) };
    let Sweep { values, place, .. } = Sweep::read("strategies", listed, place)?;
    if !kind.has_strategies {
        bail!(place.error(r#"strategies need kind = "long-term" or "backtest""#));
    }
    values
        .iter()
        .map(|name| name.to_string().parse().map_err(|cause| place.error(cause)))
        .collect::<Result<_>>()
        .map(Some)
}

impl ModelSweep {
    fn read(kind: &Kind, value: &Value, place: Place, usual: &[Strategy]) -> Result<Self> {
        let mut keys = value
            .as_table()
            .cloned()
            .unwrap_or_else(|| Table::from_iter([("name".into(), value.clone())]));
        let mut text = |key: &str| {
            keys.remove(key).map(|value| place.at(key).parse::<String>(&value)).transpose()
        };
        let source = match (text("name")?, text("python")?, text("predictions")?) {
            (Some(typed), None, None) => {
                ModelSource::typed(&typed).map_err(|cause| place.error(cause))?
            }
            (None, Some(class), None) => {
                ModelSource::python(&class).map_err(|cause| place.error(cause))?
            }
            (None, None, Some(_)) if kind.has_strategies => bail!(place.error(
                "a file of predictions scores the next step, so it has no long-term strategies"
            )),
            (None, None, Some(path)) => ModelSource::Predictions(path),
            _ => bail!(place.error("a model needs one of `name`, `python` or `predictions`")),
        };
        let label = text("label")?.or_else(|| usual_label(value)).unwrap_or_default();
        let strategies = read_strategies(kind, keys.remove("strategies").as_ref(), &place)?
            .unwrap_or(usual.into());
        let parameters = keys
            .iter()
            .map(|(key, value)| Sweep::read(key, value, &place))
            .collect::<Result<_>>()?;
        Ok(Self { label, source, strategies, parameters, place })
    }

    /// The number of tasks per thousand steps, if every value needs as many as the default.
    pub fn tasks(&self) -> f64 {
        size(&self.parameters) * self.source.tasks() as f64
    }

    /// One for each combination of values.
    pub fn contenders(&self, resources: &Resources) -> Result<Vec<Contender>> {
        let contender = |values: Vec<&Cell>| {
            let given: Vec<Key> = self
                .parameters
                .iter()
                .zip(values)
                .map(|(sweep, value)| Key::new(&sweep.key, value.clone()))
                .collect();
            let predictor = self.source.predictor(&given, resources).map_err(|cause| {
                let cause = format!("{cause:#}");
                let named = self.parameters.iter().find(|sweep| cause.contains(&sweep.key));
                named.map_or(&self.place, |sweep| &sweep.place).error(cause)
            })?;
            Ok(Contender {
                label: self.label.clone(),
                parameters: given.into_iter().map(as_column).collect(),
                predictor,
                strategies: self.strategies.clone(),
            })
        };
        combinations(&self.parameters).into_iter().map(contender).collect()
    }
}

/// An outside model may call a parameter anything, even what a table calls something else.
fn as_column(Key { name, value }: Key) -> Key {
    let is_taken =
        Settings::NAMES.contains(&name.as_str()) || linkcast_engine::kinds::is_column(&name);
    Key::new(if is_taken { format!("model_{name}") } else { name }, value)
}
