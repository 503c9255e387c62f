use anyhow::{Result, bail};
use indexmap::IndexSet;
use linkcast_io::Value;
use linkcast_models::ModelSpec;
use linkcast_rollout::Strategy;
use serde_json::json;

use super::MAX_TASKS;
use crate::spec::{ExperimentSpec, Json, Kind, Map, Place, Settings, Sweep, combinations};

/// Settings that every table of model results lists, swept or not.
const ALWAYS_LISTED: [&str; 2] = ["protocol", "window"];

/// An experiment with its sweeps expanded.
#[derive(Debug, PartialEq)]
pub struct Experiment {
    pub kind: Kind,
    /// The columns that tell its jobs apart.
    pub keys: Vec<String>,
    pub jobs: Vec<Job>,
}

/// One data set, one choice of settings, and one model if the experiment has any.
#[derive(Clone, Debug, PartialEq)]
pub struct Job {
    pub kind: Kind,
    /// Its place in the plan's data sets.
    pub dataset: usize,
    /// The data set and settings, as cells. Jobs that share them are compared with each other.
    pub context: Vec<(String, Value)>,
    pub settings: Settings,
    pub predictor: Option<Predictor>,
    /// Whether it works on the steps before the evaluation instead, as a search must under past-only.
    pub looks_back: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Predictor {
    /// The model's label and the parameters given beside it, as cells.
    pub cells: Vec<(String, Value)>,
    pub model: ModelSpec,
    /// Tasks per thousand steps. It stays as it is when a search settles the model.
    pub blocks: usize,
    pub strategies: Vec<Strategy>,
}

impl Job {
    pub fn most_tasks(&self) -> usize {
        self.predictor.as_ref().map_or(1, |predictor| predictor.blocks)
    }

    /// The cells that identify it.
    pub fn cells(&self) -> Vec<(String, Value)> {
        self.context
            .iter()
            .chain(self.predictor.iter().flat_map(|predictor| &predictor.cells))
            .cloned()
            .collect()
    }

    pub fn description(&self) -> String {
        let cell = |(key, value): (String, Value)| {
            if key == "dataset" || key == "model" {
                value.to_string()
            } else {
                format!("{key}={value}")
            }
        };
        self.cells().into_iter().map(cell).collect::<Vec<_>>().join(" ")
    }
}

/// Reads settings, checking every value.
pub fn read_settings<'a>(settings: &Map, place: &Place<'a>) -> Result<Vec<Sweep<'a>>> {
    let read = |(key, value): (&String, &Json)| {
        if !Settings::has(key) {
            let known = serde_json::to_value(Settings::default())?;
            let known: Vec<_> =
                known.as_object().into_iter().flat_map(Map::keys).map(String::as_str).collect();
            bail!(
                place
                    .at(key)
                    .error(format!("unknown key `{key}`; the settings are {}", known.join(", ")))
            );
        }
        let sweep = Sweep::read(key, value, place)?;
        for value in &sweep.values {
            place
                .parse::<Settings>(&json!({ key: value }))?
                .check()
                .map_err(|cause| sweep.place.error(cause))?;
        }
        Ok(sweep)
    };
    settings.iter().map(read).collect()
}

/// One entry of `models`.
struct ModelSweep<'a> {
    label: String,
    model: ModelSpec,
    parameters: Vec<Sweep<'a>>,
    strategies: Vec<Strategy>,
}

impl<'a> ModelSweep<'a> {
    fn read(value: &Json, place: &Place<'a>, strategies: &[Strategy]) -> Result<Self> {
        let mut keys = value
            .as_object()
            .cloned()
            .unwrap_or_else(|| Map::from_iter([("name".into(), value.clone())]));
        let Some(name) = keys.shift_remove("name") else {
            bail!(place.error("a model needs a `name`"))
        };
        let name: String = place.at("name").parse(&name)?;
        let model: ModelSpec = name.parse().map_err(|cause| place.error(cause))?;
        let label =
            keys.shift_remove("label").map_or(Ok(name), |label| place.at("label").parse(&label))?;
        let strategies =
            read_strategies(keys.shift_remove("strategies").as_ref(), place, strategies)?;
        let parameters: Vec<_> = keys
            .iter()
            .map(|(key, value)| Sweep::read(key, value, place))
            .collect::<Result<_>>()?;
        for Sweep { key, values, place, .. } in &parameters {
            values
                .iter()
                .try_for_each(|value| model.clone().set(key, &value.to_string()))
                .map_err(|cause| place.error(cause))?;
        }
        Ok(Self { label, model, parameters, strategies })
    }

    fn predictors(&self) -> Result<Vec<Predictor>> {
        let predictor = |point: Vec<(String, Value)>| {
            let mut model = self.model.clone();
            point.iter().try_for_each(|(key, value)| model.set(key, &value.to_string()))?;
            let cells =
                [("model".into(), self.label.as_str().into())].into_iter().chain(point).collect();
            Ok(Predictor {
                cells,
                blocks: model.blocks(),
                model,
                strategies: self.strategies.clone(),
            })
        };
        combinations(&self.parameters).into_iter().map(predictor).collect()
    }
}

fn read_strategies(
    listed: Option<&Json>,
    place: &Place<'_>,
    otherwise: &[Strategy],
) -> Result<Vec<Strategy>> {
    let Some(listed) = listed else { return Ok(otherwise.into()) };
    let Sweep { values, place, .. } = Sweep::read("strategies", listed, place)?;
    values.iter().map(|name| name.to_string().parse().map_err(|cause| place.error(cause))).collect()
}

fn size(sweeps: &[Sweep<'_>]) -> f64 {
    sweeps.iter().map(|sweep| sweep.values.len() as f64).product()
}

fn refuse_beyond(room: usize, tasks: f64, place: &Place<'_>) -> Result<()> {
    if tasks > room as f64 {
        let total = tasks + (MAX_TASKS - room) as f64;
        bail!(place.error(format!("this sweep makes {total} tasks, more than the limit of {MAX_TASKS}; use fewer values or split it")));
    }
    Ok(())
}

impl Experiment {
    /// Expands an experiment, unless it would make more tasks than there is `room` for.
    pub fn new(
        spec: &ExperimentSpec,
        common: &[Sweep<'_>],
        datasets: &[(usize, String)],
        place: &Place<'_>,
        room: usize,
    ) -> Result<Self> {
        let (kind, own) = (spec.kind, read_settings(&spec.settings, place)?);
        if let Some(idle) = own.iter().find(|sweep| !Settings::matters(&sweep.key, kind)) {
            bail!(
                idle.place
                    .error(format!("`{}` has no effect on this `kind` of experiment", idle.key))
            );
        }
        let inherited = common.iter().filter(|sweep| {
            Settings::matters(&sweep.key, kind) && !spec.settings.contains_key(&sweep.key)
        });
        let sweeps: Vec<Sweep<'_>> = inherited.cloned().chain(own).collect();

        for share in sweeps.iter().filter(|sweep| sweep.is_swept) {
            if sweeps.iter().any(|other| other.key == format!("{}_steps", share.key)) {
                bail!(share.place.error(format!(
                    "sweeping `{0}` has no effect while `{0}_steps` is set",
                    share.key
                )));
            }
        }
        let has_models = matches!(kind, Kind::ShortTerm | Kind::LongTerm);
        if has_models == spec.models.is_empty() {
            bail!(place.at("models").error(if has_models {
                r#"name the models, as in models = ["sd", "scd"]"#
            } else {
                "this `kind` of experiment takes no models"
            }));
        } else if kind != Kind::LongTerm && spec.strategies.is_some() {
            bail!(place.at("strategies").error(r#"strategies need kind = "long-term""#));
        }
        let strategies = read_strategies(spec.strategies.as_ref(), place, &[Strategy::Repeated])?;
        let models =
            spec.models.iter().enumerate().map(|(at, model)| {
                ModelSweep::read(model, &place.at("models").at(at), &strategies)
            });
        let models: Vec<_> = models.collect::<Result<_>>()?;
        let per_context: f64 =
            models.iter().map(|own| size(&own.parameters) * own.model.blocks() as f64).sum();
        // Some values need more blocks than the default, so the count is checked again once expanded.
        refuse_beyond(room, datasets.len() as f64 * size(&sweeps) * per_context.max(1.0), place)?;

        let mut predictors: Vec<Option<Predictor>> = Vec::new();
        let mut identities = IndexSet::new();
        for (at, model) in models.iter().enumerate() {
            for predictor in model.predictors()? {
                if identities.insert(format!("{:?}", predictor.cells)) {
                    predictors.push(Some(predictor));
                } else if !predictors.contains(&Some(predictor)) {
                    bail!(
                        place
                            .at("models")
                            .at(at)
                            .error("an earlier model has the same name; give this one a `label`")
                    );
                }
            }
        }
        predictors.resize(predictors.len().max(1), None);
        let is_listed = |key: &str| match sweeps.iter().find(|sweep| sweep.key == key) {
            Some(sweep) if sweep.is_swept => true,
            _ => {
                has_models
                    && ALWAYS_LISTED.contains(&key)
                    && !(key == "window" && sweeps.iter().any(|s| s.key == "window_steps"))
            }
        };
        let listed: IndexSet<&str> = ALWAYS_LISTED
            .into_iter()
            .chain(sweeps.iter().map(|s| s.key.as_str()))
            .filter(|key| is_listed(key))
            .collect();

        let mut jobs = Vec::new();
        for (dataset, name) in datasets {
            for point in combinations(&sweeps) {
                let settings: Settings = place.parse_keys(
                    point.into_iter().map(|(key, value)| (key, json!(value))).collect(),
                )?;
                let values = serde_json::to_value(&settings)?;
                let cells = listed
                    .iter()
                    .map(|&key| Ok((key.to_owned(), serde_json::from_value(values[key].clone())?)));
                let context: Vec<_> = [Ok(("dataset".into(), name.as_str().into()))]
                    .into_iter()
                    .chain(cells)
                    .collect::<Result<_>>()?;
                let job = |predictor| Job {
                    kind,
                    dataset: *dataset,
                    context: context.clone(),
                    settings: settings.clone(),
                    predictor,
                    looks_back: false,
                };
                jobs.extend(predictors.iter().cloned().map(job));
            }
        }
        refuse_beyond(room, jobs.iter().map(Job::most_tasks).sum::<usize>() as f64, place)?;
        let keys: IndexSet<String> = jobs.iter().flat_map(Job::cells).map(|cell| cell.0).collect();
        Ok(Self { kind, keys: keys.into_iter().collect(), jobs })
    }
}
