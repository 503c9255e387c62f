//! The entries of an experiment's `models`.

use anyhow::{Result, bail};
use linkcast_engine::{Contender, Kind, Predictor};
use linkcast_rollout::{REPEATED, Strategy};
use linkcast_tables::{Cell, Key};
use toml::{Table, Value};

use crate::origin::Place;
use crate::sweep::{Sweep, combinations, size};

/// One model, with the values of the parameters that are given beside its name.
pub struct ModelSweep {
    base: Contender,
    parameters: Vec<Sweep<Cell>>,
    pub place: Place,
}

impl From<Contender> for ModelSweep {
    fn from(base: Contender) -> Self {
        Self { base, parameters: Vec::new(), place: Place::default() }
    }
}

/// Reads the `models` and `strategies` of the experiment at `place`.
pub fn read_all(
    kind: &Kind,
    models: &[Value],
    strategies: Option<&Value>,
    place: &Place,
) -> Result<Vec<ModelSweep>> {
    if kind.has_models == models.is_empty() {
        let cause = if kind.has_models {
            r#"name the models, as in models = ["sd", "scd"]"#
        } else {
            "this `kind` of experiment takes no models"
        };
        bail!(place.at("models").error(cause));
    }
    let usual = read_strategies(kind, strategies, place)?;
    if usual.is_some() && models.iter().all(|model| model.get("strategies").is_some()) {
        bail!(
            place
                .at("strategies")
                .error("`strategies` has no effect here, since every model has its own")
        );
    }
    let usual = usual.unwrap_or(vec![REPEATED]);
    models
        .iter()
        .enumerate()
        .map(|(at, model)| ModelSweep::read(kind, model, place.at("models").at(at), &usual))
        .collect()
}

fn read_strategies(
    kind: &Kind,
    listed: Option<&Value>,
    place: &Place,
) -> Result<Option<Vec<Strategy>>> {
    let Some(listed) = listed else { return Ok(None) };
    let Sweep { values, place, .. } = Sweep::read("strategies", listed, place)?;
    if !kind.has_strategies {
        bail!(place.error(r#"strategies need kind = "long-term""#));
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
        let (name, label) = (text("name")?, text("label")?);
        let Some(name) = name else { bail!(place.error("a model needs a `name`")) };
        let mut base = Contender::built_in(&name).map_err(|cause| place.error(cause))?;
        base.label = label.unwrap_or(name);
        base.strategies = read_strategies(kind, keys.remove("strategies").as_ref(), &place)?
            .unwrap_or(usual.into());
        let parameters = keys
            .iter()
            .map(|(key, value)| Sweep::read(key, value, &place))
            .collect::<Result<_>>()?;
        Ok(Self { base, parameters, place })
    }

    /// The number of tasks per thousand steps, if every value needs as many as the default.
    pub fn tasks(&self) -> f64 {
        size(&self.parameters) * self.base.predictor.tasks() as f64
    }

    /// One for each combination of values.
    pub fn contenders(&self) -> Result<Vec<Contender>> {
        let contender = |values: Vec<&Cell>| {
            let mut contender = self.base.clone();
            for (Sweep { key, place, .. }, value) in self.parameters.iter().zip(values) {
                if let Predictor::BuiltIn(model) = &mut contender.predictor {
                    *model =
                        model.with(key, &value.to_string()).map_err(|cause| place.error(cause))?;
                }
                contender.parameters.push(Key::new(key, value.clone()));
            }
            Ok(contender)
        };
        combinations(&self.parameters).into_iter().map(contender).collect()
    }
}
