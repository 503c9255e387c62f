//! Where an entry of `models` gets its model: the registry, a Python class, or files of predictions.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use linkcast_engine::{Contender, Predictions, Predictor};
use linkcast_io::Source;
use linkcast_models::ModelSpec;
use linkcast_tables::{Cell, Key};

use crate::Resources;

/// What stands between a Python file's stem and its class.
pub const CLASS_MARK: &str = ".py:";
const WITHOUT_PYTHON: &str = "this linkcast has no Python in it. Install the Python package (`pip install .` in a \
    checkout), and use the `linkcast` command that comes with it, or `python -m linkcast`";

pub enum ModelSource {
    BuiltIn(ModelSpec),
    Python {
        file: PathBuf,
        class: String,
        arguments: Vec<Key>,
    },
    /// A path, in which each parameter stands in braces.
    Predictions(String),
    /// One that the caller has made.
    Ready(Predictor),
}

/// A model as it is typed: `sd`, `lasso:alpha=1e-3` or `mine.py:PowerLaw:exponent=1`.
pub fn contender(typed: &str, resources: &Resources) -> Result<Contender> {
    Ok(Contender::new(typed, ModelSource::typed(typed)?.predictor(&[], resources)?))
}

impl ModelSource {
    pub fn typed(text: &str) -> Result<Self> {
        if text.contains(CLASS_MARK) || text.ends_with(".py") {
            Self::python(text)
        } else {
            Ok(Self::BuiltIn(text.parse()?))
        }
    }

    pub fn python(text: &str) -> Result<Self> {
        let (stem, rest) = text
            .split_once(CLASS_MARK)
            .context("name the file and the class, as in mine.py:PowerLaw")?;
        let (class, arguments) = rest.split_once(':').unwrap_or((rest, ""));
        let argument = |text: &str| {
            let (name, value) =
                text.split_once('=').with_context(|| format!("write `{text}` as name=value"))?;
            let value = value.trim();
            let number =
                value.parse().map(Cell::Integer).or_else(|_| value.parse().map(Cell::Number));
            Ok(Key::new(
                name.trim(),
                number.or_else(|_| value.parse().map(Cell::Flag)).unwrap_or_else(|_| value.into()),
            ))
        };
        let arguments = arguments
            .split(',')
            .filter(|text| !text.is_empty())
            .map(argument)
            .collect::<Result<_>>()?;
        Ok(Self::Python {
            file: format!("{stem}.py").into(),
            class: class.trim().into(),
            arguments,
        })
    }

    /// The number of tasks per thousand steps, with its parameters as they are.
    pub fn tasks(&self) -> usize {
        if let Self::BuiltIn(model) = self { model.recipe().tasks() } else { 1 }
    }

    /// The model with these further parameters.
    pub fn predictor(&self, parameters: &[Key], resources: &Resources) -> Result<Predictor> {
        Ok(match self {
            Self::Ready(predictor) => predictor.clone(),
            Self::BuiltIn(model) => Predictor::BuiltIn(
                parameters.iter().try_fold(model.clone(), |model, Key { name, value }| {
                    model.with(name, &value.to_string())
                })?,
            ),
            Self::Python { file, class, arguments } => {
                let load = resources.python.context(WITHOUT_PYTHON)?;
                Predictor::Outside(load(file, class, &[arguments, parameters].concat())?)
            }
            Self::Predictions(pattern) => {
                let mut path = pattern.clone();
                for Key { name, value } in parameters {
                    let mark = format!("{{{name}}}");
                    ensure!(
                        path.contains(&mark),
                        "`{name}` has no effect here; it needs {mark} in the path of the predictions"
                    );
                    path = path.replace(&mark, &value.to_string());
                }
                Predictor::Outside(Arc::new(Predictions(Source::Path(path.into()))))
            }
        })
    }
}

/// The name of an entry of `models` that has no `label`: the model as typed, the class, or the file.
pub fn usual_label(entry: &toml::Value) -> Option<String> {
    let text = |key: &str| entry.get(key)?.as_str();
    let class = || Some(text("python")?.split_once(CLASS_MARK)?.1.into());
    let file = || {
        let name = linkcast_engine::Description::name_of(text("predictions")?.as_ref());
        let plain: String = name.split(['{', '}']).step_by(2).collect();
        Some(plain.trim_matches(['-', '_', '.', ' ']).to_owned())
            .filter(|name| !name.is_empty())
            .or(Some("predictions".into()))
    };
    entry.as_str().or(text("name")).map(String::from).or_else(class).or_else(file)
}
